"""The flight library, given an exported scenario, repeats the simulator on this machine.

scripts/check_flight.py does the same on the microcontroller targets.
"""

import shutil
import subprocess

import pytest
from conftest import PROGRAM, ROOT

LIBRARY = PROGRAM.parent / "firmware/libaerodock_flight.a"
EMBEDDED = ROOT / "tests/embedded"
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-I", ROOT / "include"]


def build(folder, *sources):
    subprocess.run(["cc", *STRICT, *sources, LIBRARY], cwd=folder, check=True)
    return folder / "a.out"


def replay(aerodock, exported, flown):
    """Return how many calls differed, and how many steps there were."""
    options = [f"--set={setting}" for setting in exported[1:]]
    aerodock("export", exported[0], *options, "--name", "flight", "--out", "flight.c")
    program = build(aerodock.folder, "flight.c", EMBEDDED / "replay.c", EMBEDDED / "replay_here.c")
    record = PROGRAM.parent / "tests/embedded/record"
    recording = subprocess.check_output([record, flown[0], "2", *flown[1:]])
    return [int(count) for count in subprocess.check_output(program, input=recording).split()]


@pytest.mark.parametrize(
    "case",
    ["recovery-circle guidance.law=prl", "recovery-towed", "landing-cruise", "landing-fleet"],
)
def test_a_replay_gives_the_simulators_bits(aerodock, case):
    differing, steps = replay(aerodock, case.split(), case.split())
    assert differing == 0
    assert steps > 1000


def test_a_replay_notices_another_scenario(aerodock):
    other = ["recovery-towed", "sensor.noise_m=0.0321"]
    differing, _ = replay(aerodock, ["recovery-towed"], other)
    assert differing > 1000


def test_wrong_data_and_inputs_are_refused(aerodock, tmp_path):
    aerodock("export", "recovery-straight", "--out", "recovery.c")
    aerodock("export", "landing-slow", "--out", "landing.c")
    (tmp_path / "main.c").write_text("""
        #include <aerodock/flight.h>
        #include <assert.h>
        #include <math.h>
        #include <string.h>
        extern const ad_flight_data recovery_scenario, landing_scenario;
        int main(void) {
            ad_flight_landing landing;
            ad_flight_recovery recovery, before;
            ad_flight_recovery_output output;
            ad_flight_drogue drogue;
            ad_flight_data other = recovery_scenario;
            ad_flight_recovery_input good = {.position_m = {-900, 300, -200}, .speed_mps = 160,
                                             .error.position_m = {800, -300, 150}};
            other.size += 4;
            assert(!ad_flight_recovery_start(&recovery, &other));
            ad_flight_motion level = {.attitude = {1, 0, 0, 0}}, unset = {.attitude = {0}};
            assert(ad_flight_landing_start(&landing, &landing_scenario, &level));
            assert(!ad_flight_landing_start(&landing, &landing_scenario, &unset));
            assert(!ad_flight_landing_start(&landing, &recovery_scenario, &level));
            assert(ad_flight_recovery_start(&recovery, &recovery_scenario));
            assert(ad_flight_recovery_step(&recovery, &good, &output));
            assert(output.command.psi_radps < 0);
            memcpy(&before, &recovery, sizeof before);
            for (size_t at = 0; at < sizeof good - sizeof good.has_track; at += sizeof(float)) {
                ad_flight_recovery_input bad = good;
                memcpy((char *)&bad + at, &(float){NAN}, sizeof(float));
                assert(!ad_flight_recovery_step(&recovery, &bad, &output));
                assert(output.command.psi_radps == 0);
            }
            assert(memcmp(&before, &recovery, sizeof before) == 0);
            ad_flight_recovery_track(&recovery, &(ad_flight_vector){NAN, 0, 0}, &drogue);
            assert(isfinite(drogue.position_m.x) && !drogue.trusted);
            return 0;
        }""")
    subprocess.run(build(tmp_path, "main.c", "recovery.c", "landing.c"), check=True)


def test_the_examples_compile(tmp_path):
    examples = sorted((ROOT / "examples/firmware").glob("*.c"))
    assert examples
    subprocess.run(["cc", *STRICT, "-c", *examples], cwd=tmp_path, check=True)


def test_the_library_calls_only_memcpy_and_memset():
    lines = subprocess.check_output(["nm", "--undefined-only", LIBRARY], text=True).splitlines()
    assert {line.split()[-1] for line in lines if " U " in line} <= {"memcpy", "memset"}


def test_a_scenario_file_exports_with_its_settings_on_record(aerodock, tmp_path):
    # A path is the user's text, and has to stay inside the comment.
    folder = tmp_path / "vår */ ??/ x\\"
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "models/recovery-policy.safetensors", folder / "p\n#error.safetensors")
    text = 'base: recovery-wide\nguidance: {law: prl, policy: "p\\n#error.safetensors"}\n'
    (folder / "mine.yaml").write_text(text)
    aerodock("export", folder / "mine.yaml", "--set", "safety.margin_m=0.625", "--out", "s.c")
    assert "margin_m: 0.625" in (tmp_path / "s.c").read_text(encoding="utf-8")
    subprocess.run(["cc", "-I", ROOT / "include", "-c", "s.c"], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("track-spiral --out s.c", "a recovery or a landing"),
        ("recovery-wide --set guidance.law=ram --out s.c", "simulation only"),
        ("landing-slow --out s.onnx", "only as c"),
        ("shipped-policy --set step_s=0.02 --out s.c", "for a scenario"),
    ],
)
def test_what_cannot_fly_is_not_exported(aerodock, tmp_path, arguments, message):
    assert message in aerodock.refuses("export", *arguments.split())
    assert not list(tmp_path.iterdir())
