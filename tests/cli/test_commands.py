"""What every command has in common, and the commands that only describe."""

import re

import pytest


def command_names(aerodock):
    return re.findall(r"^  ([a-z-]+)  *[A-Z]", aerodock("--help").stdout, re.MULTILINE)


def test_every_command_has_help_and_json(aerodock):
    names = command_names(aerodock)
    assert {"run", "presets"} <= set(names)
    for name in names:
        text = aerodock(name, "--help").stdout
        assert text.startswith(f"Usage: aerodock {name}")
        assert "--json" in text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["rum"], "did you mean 'run'"),
        (["run"], "needs SCENARIO"),
        (["run", "recovery-strait"], "recovery-straight"),
        (["run", "recovery-straight", "extra"], "unexpected argument 'extra'"),
        (["run", "recovery-straight", "--run", "5"], "did you mean '--runs'"),
        (["run", "recovery-straight", "--runs"], "--runs takes a value"),
        (["run", "recovery-straight", "--runs", "0"], "from 1 to"),
        (["run", "recovery-straight", "--runs", "12abc"], "found '12abc'"),
        (["run", "recovery-straight", "--lanes", "3"], "1, 4, 8 and 16"),
        (["presets", "recovery-cirlce"], "did you mean 'recovery-circle'"),
        (["settings", "recover"], "did you mean 'recovery'"),
    ],
)
def test_a_slip_is_named(aerodock, arguments, expected):
    assert expected in aerodock.refuses(*arguments)


def test_an_error_is_json_when_asked(aerodock):
    assert "nowhere" in aerodock.json("run", "nowhere", status=2)["error"]
