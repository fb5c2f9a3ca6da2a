"""The guides and `make reproduce`, run as their pages give them."""

import json
import os
import re
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("guide", ["recovery", "landing"])
def test_a_guide_leads_to_a_result(tmp_path, guide):
    page = (ROOT / f"docs/guide-{guide}.md").read_text()
    name, content = re.search(r"Save this as `(.*?)`.*?```yaml\n(.*?)```", page, re.DOTALL).groups()
    (tmp_path / name).write_text(content)
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    path = f"{PROGRAM.parent}:{os.environ['PATH']}"
    subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env={**os.environ, "PATH": path}, check=True
    )
    assert json.loads((tmp_path / "results/summary.json").read_text())["success_rate"] > 0.95
    for mentioned in re.findall(r"`(\S+/\S+\.(?:html|svg))`", page):
        assert (tmp_path / mentioned).is_file()


def test_reproduce_makes_a_page_of_its_own_runs(tmp_path):
    command = [sys.executable, ROOT / "scripts/reproduce/reproduce.py", PROGRAM, tmp_path]
    subprocess.run([*command, "--recoveries=200", "--spirals=16", "--landings=1"], check=True)
    page = (tmp_path / "index.html").read_text()
    links = re.findall(r'(?:src|href)="(.*?)"', page)
    assert sum(link.endswith(".svg") for link in links) >= 11
    assert all((tmp_path / link).is_file() for link in links)
    prl = json.loads((tmp_path / "recovery-straight/summary.json").read_text())["variants"][0]
    assert f"<td>0.147</td><td>{prl['metrics']['position_error_m']['mean']:.3g}</td>" in page
    assert subprocess.run(command).returncode == 2  # it replaces nothing unless told to
