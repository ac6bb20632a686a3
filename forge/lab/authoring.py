"""Turn an edited copy of a solution into a fault folder."""

import re
import tomllib
from pathlib import Path

from forge.lab.course import Course, Stage
from forge.lab.declared import error_cause
from forge.lab.errors import LabError
from forge.lab.faults import mistake
from forge.lab.feedback import behaviour
from forge.lab.files import write_atomically
from forge.lab.formats import FaultNotes
from forge.lab.runner.pool import Pool
from forge.lab.trials import trial_of
from forge.lab.verifier import verify

_DIAGNOSIS = [
    "Run the drill, and read what the target test expected and what it got.",
    "Find the promise in the docstrings that this breaks.",
    "Follow the wrong value back to the line that made it.",
]


def describe_fault(
    course: Course, stage: Stage, file: Path, symptom: str | None, pool: Pool
) -> FaultNotes:
    """Work out which tests the edit breaks. The first of them becomes the target."""
    name = str(file.resolve())
    trial = trial_of(
        course, stage, "fault:new", {course.module_name(stage): name}, stage.tests_file
    )
    [result] = verify(pool, [trial])
    if result.verdict == "pass":
        raise LabError(
            f"No test catches this fault, so nothing was written. Change what {file.name} does, or "
            f"add a test to {stage.tests_file} and list it in stage.toml."
        )
    if result.verdict != "fail":
        raise LabError(f"A fault must fail tests, not break the run. {error_cause(result)}")
    failing = result.tests_that("failed")
    return FaultNotes(
        file=f"{stage.module}.py",
        target_test=failing[0],
        symptom=symptom or f"It is no longer true that: {behaviour(failing[0])}.",
        diagnosis=_DIAGNOSIS,
        failing_tests=failing,
        mistake=mistake(course.read(stage.module_file("solution")), course.read(name)),
    )


def write_fault(folder: Path, faulty: str, notes: FaultNotes) -> None:
    if folder.exists():
        raise LabError(f"{folder} exists. Choose another id, or remove that folder first.")
    write_atomically(folder / notes.file, faulty)
    write_atomically(folder / "failure.json", notes.to_json())


def list_fault(course: Course, stage: Stage, fault: str) -> None:
    """Add a fault to `stage.toml`, and keep the rest of that file as its author wrote it."""
    name = f"{stage.home}/stage.toml"
    text = course.read(name)
    if fault in stage.faults:
        return
    last = f"""(?ms)^faults\\s*=.*?["']{stage.faults[-1]}["']"""
    edited = re.sub(last, lambda found: f'{found[0]}, "{fault}"', text, count=1)
    if tomllib.loads(edited) != tomllib.loads(text) | {"faults": [*stage.faults, fault]}:
        raise LabError(f'The fault is written. Add "{fault}" to the faults in {name} yourself.')
    write_atomically(course.path(name), edited)
