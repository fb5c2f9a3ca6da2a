"""The man page, and completion in real shells."""

import json
import os
import pty
import re
import select
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from test_commands import command_names


def options_of(aerodock, name):
    return set(re.findall(r"^  (--[a-z-]+)", aerodock(name, "--help").stdout, re.MULTILINE))


def test_the_man_page_has_every_command_and_option(aerodock):
    source = aerodock("manual").stdout
    assert aerodock.json("manual") == {"format": 1, "page": source}
    groff = ["groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=120n"]
    page = subprocess.run(groff, input=source, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    sections = dict(
        re.findall(r"^   aerodock (\S+)(.*?)(?=^ {0,3}\S)", page.stdout, re.MULTILINE | re.DOTALL)
    )
    assert list(sections) == command_names(aerodock)
    for name, text in sections.items():
        options = options_of(aerodock, name)
        assert options - {"--json", "--help"} <= set(text.split())
        assert (
            set(json.loads(aerodock("complete", "--json", "--", name, "-").stdout)["words"])
            == options
        )


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        ("train", "words", ["train", "train-detector"]),
        ("run recovery-s", "files", ["recovery-straight"]),
        ("presets track", "words", ["track-spiral"]),
        ("settings l", "words", ["landing"]),
        ("run --json --out ", "folders", []),
        ("export --format=o", "words", ["--format=onnx"]),
        ("run --runs 5 landing-slow --set cam", "words", ["camera."]),
        ("run recovery-wide --set cam", "words", []),
        ("run recovery-wide --set guidance.pol", "words", ["guidance.policy="]),
        ("run recovery-wide --set guidance.policy=", "files", []),
        ("run recovery-wide --sweep guidance.law=apf,p", "words", ["guidance.law=apf,prl"]),
        ("run --set safety.filter=f", "words", ["safety.filter=false"]),
        ("nonsense --", "words", []),
    ],
)
def test_suggestions(aerodock, line, kind, words):
    lines = aerodock("complete", "--", *line.split(" ")).stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == [kind, *words]


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        (["bash", "--norc", "-i"], 'source "$SCRIPTS/aerodock.bash"'),
        (["zsh", "-f", "-i"], 'fpath+=("$SCRIPTS"); autoload compinit; compinit -D -u'),
    ],
)
def test_tab_completes_in_a_shell(tmp_path, shell, setup):
    (tmp_path / "my results").mkdir()
    environment = {
        **os.environ,
        "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        "SCRIPTS": str(ROOT / "completion"),
        "HOME": str(tmp_path),
        "TERM": "vt100",
        "EDITOR": "",
        "VISUAL": "",
    }
    # Ctrl-A goes to the line's start, so that the completed words are only written down.
    keys = "aerodock ru\trecovery-w\t--swe\tguid\tl\tmi\t--out my\t"
    keys += "\x01PS1=do'ne>'; printf '%s\\n' >words \n"
    terminal, inner = pty.openpty()
    streams = {"stdin": inner, "stdout": inner, "stderr": inner}
    with subprocess.Popen(
        shell, cwd=tmp_path, env=environment, start_new_session=True, **streams
    ) as session:
        try:
            # Keys that come before the line editor has the terminal would be plain text.
            for text, prompt in [(f"{setup}; PS1=rea'dy>'\n", b"ready>"), (keys, b"done>")]:
                os.write(terminal, text.encode())
                shown = b""
                while prompt not in shown:
                    assert select.select([terminal], [], [], 120)[0], shown
                    shown += os.read(terminal, 4096)
        finally:
            session.kill()
            os.close(inner)
            os.close(terminal)
    words = (tmp_path / "words").read_text().rstrip("/\n").splitlines()
    expected = "aerodock|run|recovery-wide|--sweep|guidance.law=min-time|--out|my results"
    assert words == expected.split("|")
