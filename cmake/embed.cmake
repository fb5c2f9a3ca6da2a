# aerodock_embed(TARGET FILE...) builds files into a target, for ad_find_embedded(). Each is named
# by its folder and its own name, as in "presets/recovery-straight.yaml".
function(aerodock_embed target)
  set(contents "")
  set(rows "")
  set(index 0)
  foreach(path ${ARGN})
    string(REGEX MATCH "[^/]+/[^/]+$" name "${path}")
    file(SIZE "${path}" size)
    # A compiler cache does not look inside #embed, so the source itself has to change.
    file(MD5 "${path}" digest)
    string(APPEND contents "alignas(64) static const unsigned char file_${index}[] = { // ${digest}\n"
                           "#embed \"${path}\" suffix(,)\n    0};\n")
    string(APPEND rows "    {\"${name}\", (const char *)file_${index}, ${size}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_files.c.in embedded_files.c @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c)
endfunction()
