"""The documentation keeps up with the program."""

import re

from conftest import ROOT


def test_the_settings_page_is_current(aerodock):
    is_current = aerodock("settings").stdout == (ROOT / "docs/settings.md").read_text()
    assert is_current, "run `make settings-page`"


def test_the_example_scenario_runs(aerodock, tmp_path):
    page = (ROOT / "docs/scenarios.md").read_text()
    (tmp_path / "example.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    assert aerodock.json("run", "example.yaml", "--runs", 50)["success_rate"] > 0.9
