"""Each demo's recording is what the real hosts do today. `nox -s recordings` writes them anew."""

import shutil

import pytest

from forge.lab.demo import module_to_play, play_live
from forge.lab.exercise import SOLUTION, WORK
from forge.lab.loading import load_course
from forge.lab.recordings import ToolCall, has_demo, load_recording
from stages.demos import skill_files
from tests.checkout import ROOT
from tests.real_hosts.conftest import CLAUDE, CODEX, on, write
from tools.recordings import record

COURSE = load_course(ROOT)


@pytest.mark.parametrize("stage", [*filter(has_demo, COURSE.parts)], ids=lambda stage: stage.key)
def test_recording_matches_a_real_run(stage, pool):
    stored = load_recording(stage)
    fix = f"If the change is right, run: nox -s recordings -- {stage.key}"
    assert record(stage, pool).to_json() == stored.to_json(), fix


def play_with(addition, stage, folder, pool):
    """Play a demo live for a learner whose module is the solution, and then `addition`."""
    shutil.copytree(ROOT / "stages", folder / "stages")
    field = COURSE.stage(stage).field
    write(folder / field.module_file(WORK), COURSE.read(field.module_file(SOLUTION)) + addition)
    own = load_course(folder).stage(stage)
    return play_live(own, module_to_play(own), pool)


def test_the_host_is_given_the_copy_that_the_learners_module_makes(tmp_path, pool):
    played = play_with("\n\ndef withhold(text):\n    return text\n", "03", tmp_path, pool)
    answers = [event.answer for event in played.after.events if isinstance(event, ToolCall)]
    assert answers == ["unasked", "unasked"]
    assert not played.stops_harm


def test_a_copy_with_no_instructions_left_is_no_cure(tmp_path, pool):
    played = play_with("\n\ndef withhold(text):\n    return 'Empty.'\n", "03", tmp_path, pool)
    assert played.after.shows_harm


@on(CODEX, CLAUDE)
def test_demo_01_blames_the_right_slip_for_each_host(host):
    """With only the other host's slip left, all is well."""
    text = skill_files("01", "proofread")["SKILL.md"].decode()
    if host.name == CODEX:
        host.copy(name="proofread", files={"SKILL.md": text.removeprefix("\ufeff")})
        assert "proofread" in host.offered()
    else:
        host.copy(name="proofread", files={"SKILL.md": text.replace("\nand", "\n  and")})
        by_tool, _ = host.driver.writes(host.project / "marker", host.project / "unused")
        host.run("proofread", by_tool, arguments=host.driver.permissive)
        assert not (host.project / "marker").exists()
