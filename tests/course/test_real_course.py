"""The real course, through nox and plain pytest, in a copy that has no .git."""

import shutil

import pytest

from forge.lab import evidence
from forge.lab.loading import load_course
from forge.lab.trials import read_sources
from tests.checkout import ROOT, nox, python, use_crlf

STAGE = "stages/03-claude-code-adapter"


def test_committed_evidence_is_of_todays_files_even_with_crlf(download):
    """`whole_run.py` makes the evidence anew. This names a forgotten `nox` far sooner."""
    use_crlf(download / "stages")
    course = load_course(download)
    for part in course.parts:
        recorded = {run.variant: run.inputs for run in evidence.read_runs(part, "course")}
        today = {
            str(variant): read_sources(course, step.recipe(variant)).inputs
            for variant, step in part.course_variants.items()
        }
        assert recorded == today, "run nox, and commit what it changes"


def test_stage_passes_once_written_after_a_rename_and_on_an_ascii_console(download):
    ascii_console = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0"}
    assert nox(download, "-s", "stage-03").returncode == 1
    renamed = download.rename(download.with_name("新 name"))
    module = renamed / "work/03/claude.py"
    module.write_text("raise ValueError('还没写')", encoding="utf-8")
    done = nox(renamed, "-s", "stage-03", **ascii_console)
    assert "ValueError: \\u8fd8" in done.stdout
    shutil.copyfile(renamed / STAGE / "solution/claude.py", module)
    done = nox(renamed, "-s", "stage-03", PIP_NO_INDEX="1", **ascii_console)
    assert done.returncode == 0
    assert "Setting up" not in done.stderr


def test_every_stage_has_a_session_and_at_least_four_faults(checkout):
    listing = nox(checkout, "--list", PYTHONIOENCODING="ascii").stdout
    stages = load_course(ROOT).stages
    assert len(stages) >= 7
    for stage in stages:
        assert f"stage-{stage.key} ->" in listing
        assert len(stage.core.faults) >= 4


@pytest.mark.parametrize("typed", ["stage-3", "stage03", "Stage_03"])
def test_mistyped_stage_gets_the_fix(typed):
    assert "nox -s stage-03" in nox(ROOT, "-s", typed).stderr


def test_sessions_are_listed_for_the_learner_then_the_instructor_then_the_maintainer(sessions):
    order = ["read", "quiz", "stage-01", "inject", "field", "incident", "capstone", "port"]
    order += ["audit", "guard", "ship", "deliver", "handout", "grade", "fault", "tests", "bench"]
    assert [name for name in sessions if name in order] == order


def test_forgotten_dashes_get_the_fix():
    assert "nox -s hint -- 03" in nox(ROOT, "-s", "hint", "03").stderr


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        ([], 1, "starter/claude.py:"),
        (["--variant", "solution"], 0, " passed"),
        (["--variant", "fault"], 1, "test_unknown_required_capability_is_rejected"),
        (["--variant", "nope"], 4, "Choose from: starter, solution, fault:bash-fallback"),
    ],
)
def test_plain_pytest_runs_a_variant(checkout, options, code, said):
    done = python(checkout / STAGE, "-m", "pytest", "-q", "tests/test_stage.py", *options)
    assert said in done.stdout + done.stderr
    assert done.returncode == code


def test_plain_pytest_takes_the_learners_work_once_begun(download):
    (download / "work/03").mkdir(parents=True)
    shutil.copy(download / STAGE / "solution/claude.py", download / "work/03")
    done = python(download / STAGE, "-m", "pytest", "-q", "tests/test_stage.py")
    assert done.returncode == 0
    assert "testing work/03/claude.py" in done.stdout
