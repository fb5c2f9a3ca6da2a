# shellcheck shell=bash
# Completion of aerodock's commands in bash. The program makes the suggestions, from its own tables.
_aerodock() {
    local line=${COMP_LINE:0:COMP_POINT} current=$2 words kind word
    # Not COMP_WORDS, which bash has also split at each "=".
    # shellcheck disable=SC2162 # a backslash keeps a space in a word
    read -a words <<<"$line"
    [[ $line != *[^\\]' ' ]] || words+=('')
    local before=${words[-1]%"$current"}
    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word _; do
            COMPREPLY+=("${word#"$before"}")
        done
    } < <("${1/#\~/$HOME}" complete -- "${words[@]:1}" 2>/dev/null)
    case $kind in
    files) mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current") ;;
    folders) mapfile -t COMPREPLY < <(compgen -d -- "$current") ;;
    esac
    [[ $kind == words ]] || compopt -o filenames 2>/dev/null
    [[ ${COMPREPLY[0]-} != *[.=] ]] || compopt -o nospace 2>/dev/null
}

complete -F _aerodock aerodock
