"""Reading scenarios: layers, mistakes, and files as people really save them."""

import json
import os

import pytest
import yaml

BASE = "base: recovery-straight\n"


def settled(aerodock, source, *options):
    """The complete scenario that a run records."""
    aerodock("run", source, "--runs", 1, "--out", "out", "--force", *options)
    return yaml.safe_load((aerodock.folder / "out" / "scenario.yaml").read_text())


def test_layers_override_in_order(aerodock, tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/base.yaml").write_text(BASE + "carrier: {speed_mps: 150, heading_deg: 9}\n")
    (tmp_path / "cases/top.yaml").write_text("base: base.yaml\ncarrier.speed_mps: 140\nseed: 4\n")
    scenario = settled(aerodock, "cases/top.yaml", "--set", "carrier.turn_radius_m=1e6")
    assert scenario["carrier"]["speed_mps"] == 140
    assert scenario["carrier"]["heading_deg"] == 9
    assert scenario["carrier"]["turn_radius_m"] == 1_000_000
    assert scenario["hazard"]["model"] == "paper"
    assert scenario["seed"] == 4


def test_a_stated_offset_is_not_turned_by_an_inherited_bearing(aerodock):
    start = settled(aerodock, "recovery-wide", "--set", "start.offset_m=[900, 0, 0]")["start"]
    assert (start["offset_m"], start["bearing_spread_deg"]) == ([900, 0, 0], 0)


def test_every_preset_prints_as_a_file_that_means_the_same(aerodock, tmp_path):
    for preset in aerodock.json("presets")["presets"]:
        (tmp_path / "mine.yaml").write_text(aerodock("presets", preset["name"]).stdout)
        brief = ("--set", "time_limit_s=1")
        assert settled(aerodock, "mine.yaml", *brief) == settled(aerodock, preset["name"], *brief)


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("carrier:\n  sped_mps: 150", 3, "did you mean 'carrier.speed_mps'"),
        ("carrier:\n  speed: 150", 3, "did you mean 'carrier.speed_mps'"),
        ("time_limit: 20", 2, "did you mean 'time_limit_s'"),
        ("uav:\n  mass_kg: 1,5", 3, "found '1,5'; write a decimal point"),
        ("uav:\n  mass_kg: 12abc", 3, "expected a number from"),
        ("uav:\n  mass_kg: .nan", 3, "expected a number from"),
        ("uav:\n  mass_kg: -3", 3, "found '-3'"),
        ("uav:\n  mass_kg:", 3, "found nothing"),
        ("uav: 5", 2, "expected keys from"),
        ("safety:\n  filter: flase", 3, "true or false, found 'flase'; did you mean 'false'"),
        ("guidance:\n  law: afp", 3, "did you mean 'apf'"),
        ("guidance:\n  policy: missing.safetensors\n  law: prl", 3, "No such file"),
        ("start:\n  offset_m: [1, 2]", 3, "a list of 3 numbers"),
        ("uav:\n  mass_kg: 5\n  mass_kg: 6", 4, "duplicate key 'uav.mass_kg'"),
        ("uav:\n  mass_kg: 5\nuav.mass_kg: 6", 4, "duplicate key 'uav.mass_kg'"),
        ("uav:\n\tmass_kg: 5", 3, "spaces, not tabs"),
        ("uav:\n\u00a0\u00a0mass_kg: 5", 3, "bad.yaml:3 has a no-break space"),
        ("runs: 2.5", 2, "a whole number"),
        ("format: 2", 2, "needs a newer aerodock"),
        ("mission: recovry", 2, "did you mean 'recovery'"),
        ("carrier:\n  speed_mps: 300", 3, "uav.max_speed_mps"),
        ("carrier:\n  mass_kg: 70000", 3, "hazard.model"),
        ("carrier:\n  span_m: 30", 3, "hazard.model"),
        ("sweep:\n  seed: [1, 2]", 3, "cannot be swept"),
        ("---\nruns: 3", 3, "a second YAML document"),
    ],
)
def test_a_mistake_gets_its_line_and_what_was_expected(aerodock, tmp_path, text, line, expected):
    (tmp_path / "bad.yaml").write_text(BASE + text + "\n")
    message = aerodock.refuses("run", "bad.yaml", "--out", "out")
    assert f"bad.yaml:{line}: " in message
    assert expected in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("option", "value", "expected"),
    [
        ("--set", "uav.mass_kg", "expected KEY=VALUE"),
        ("--set", "uav.mass_kg=1,5", "found '1,5'"),
        ("--set", "carrier.mass_kg=1000", "hazard.model"),
        ("--sweep", "carrier.speed_mps=150,300", "(with carrier.speed_mps=300)"),
        ("--sweep", "carrier=1,2", "is a group"),
    ],
)
def test_a_mistake_in_an_option_names_the_option(aerodock, option, value, expected):
    message = aerodock.refuses("run", "recovery-straight", option, value)
    assert f"{option} {value}" in message
    assert expected in message


CLEAN = BASE + "# début\ncarrier:\n  speed_mps: 150\nsafety:\n  filter: false\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace("150", '"150.0"').replace("false", "no").rstrip().encode(),
        f"---\n{CLEAN}...\n".encode(),
    ],
    ids=["bom", "utf-16", "crlf", "upper-case", "quoted", "markers"],
)
def test_a_file_means_the_same_however_it_was_saved(aerodock, tmp_path, saved):
    (tmp_path / "mon scénario.yaml").write_bytes(saved)
    scenario = settled(aerodock, "mon scénario.yaml")
    assert (scenario["carrier"]["speed_mps"], scenario["safety"]["filter"]) == (150, False)


def test_an_alias_shares_a_value(aerodock, tmp_path):
    (tmp_path / "a.yaml").write_text(BASE + "carrier.speed_mps: &v 150\nstart.speed_mps: *v\n")
    assert settled(aerodock, "a.yaml")["start"]["speed_mps"] == 150


DOUBLING = "".join(f"  - &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "expected keys such as 'base:'"),
        ("base: a.yaml", "cycle"),
        (BASE + "#" * 2**20, "larger than the limit"),
        (BASE + "uav: " + "[" * 100_000, "limit of 32 levels"),
        (BASE + "uav: [" + "1," * 20_000 + "]", "limit of 10000"),
        (BASE + "start.offset_m:\n  - &a0 1\n" + DOUBLING, "a list of 3 numbers"),
        (BASE + "uav: &self {mass_kg: *self}", "found a group of keys"),
    ],
    ids=["empty", "cycle", "size", "depth", "nodes", "aliases", "self-alias"],
)
def test_limits(aerodock, tmp_path, text, expected):
    (tmp_path / "a.yaml").write_text(text)
    assert expected in aerodock.refuses("run", "a.yaml", timeout=20)


def test_a_scenario_may_come_through_a_pipe(aerodock):
    reader, writer = os.pipe()
    os.write(writer, (BASE + "runs: 3\n").encode())
    os.close(writer)
    assert aerodock.json("run", f"/dev/fd/{reader}", pass_fds=[reader])["runs"] == 3
    os.close(reader)


@pytest.mark.parametrize(
    ("preset", "key", "values", "choice", "ignoring", "heeding"),
    [
        ("recovery-wide", "guidance.apf.damping_per_s", "[1,1,1],[2,2,2]",
         "guidance.law", "prl", "apf"),
        ("recovery-wide", "hazard.k1", "1.1,2", "hazard.model", "paper", "computed"),
        ("track-spiral", "control.pid.gain_scale", "1,0.5", "control.law", "geometric", "pid"),
    ],
)  # fmt: skip
def test_a_setting_that_the_inherited_choice_ignores_is_pointed_out(
    aerodock, tmp_path, preset, key, values, choice, ignoring, heeding
):
    def fly(*options):
        (tmp_path / "base.yaml").write_text(f"base: {preset}\n{choice}: {ignoring}\n")
        sweep = ("--runs", 4, "--sweep", f"{key}={values}", "--json")
        result = aerodock("run", "base.yaml", *sweep, *options)
        first, second = (each["metrics"] for each in json.loads(result.stdout)["variants"])
        return first != second, result.stderr

    matters, said = fly()
    assert not matters
    assert f"{key} has no effect while {choice} is `{ignoring}`" in said
    assert fly("--set", f"{choice}={heeding}") == (True, "")


def test_the_summary_names_the_choices_that_are_not_swept(aerodock, tmp_path):
    (tmp_path / "mine.yaml").write_text(aerodock("presets", "recovery-straight").stdout)
    result = aerodock("run", "mine.yaml", "--runs", 4, "--set", "guidance.law=prl", "--out", "out")
    assert result.stderr == ""
    assert "guidance.law=prl, hazard.model=paper" in result.stdout
    assert "guidance.law=prl, hazard.model=paper" in (tmp_path / "out/report.html").read_text()
    swept = aerodock("run", "mine.yaml", "--runs", 4, "--sweep", "guidance.law=apf,prl")
    assert swept.stdout.splitlines()[1].startswith("hazard.model=paper")


def test_a_scenario_may_name_the_policy_that_is_yet_to_be_trained(aerodock, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        BASE + "guidance: {law: prl, policy: mine.safetensors}\n"
        "training: {updates: 1, validation_runs: 16}\n"
    )
    aerodock("train", "mine.yaml", "--out", "mine.safetensors")
    assert aerodock.json("run", "mine.yaml", "--runs", 1)["runs"] == 1


@pytest.mark.parametrize("command", ["hazard", "cfd", "tune"])
def test_only_run_takes_a_sweep(aerodock, tmp_path, command):
    (tmp_path / "a.yaml").write_text("mission: recovery\nsweep: {carrier.span_m: [20, 30]}\n")
    assert "sweeps carrier.span_m" in aerodock.refuses(command, "a.yaml", "--out", "out")


def test_the_other_missions_key_for_the_law_leads_to_the_uavs(aerodock):
    assert "'control.law'" in aerodock.refuses("run", "landing-slow", "--set", "guidance.law=pid")
