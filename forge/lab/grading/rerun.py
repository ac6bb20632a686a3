"""Run one submission's own files against this checkout's tests. Its evidence is not believed."""

import dataclasses
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from forge.lab import answers, evidence, feedback, workspace
from forge.lab.attempt import FIRST_RUN, Attempt, check_work
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.files import MIB, TEXT_LIMIT
from forge.lab.formats import Step
from forge.lab.grading.doubts import is_copy, overclaimed_steps
from forge.lab.grading.hidden import Hidden
from forge.lab.grading.intake import take
from forge.lab.grading.roster import Entry
from forge.lab.layout import VERIFICATION_FILE
from forge.lab.runner.pool import Pool
from forge.lab.verifier import verify

_HIDDEN_STEPS: tuple[Step, Step] = ("build", "transfer")


@dataclass
class StepFindings:
    """`hidden` holds each hidden check's outcome, and `detail` is fit to show the learner."""

    is_begun: bool = False
    has_passed: bool = False
    detail: list[str] = field(default_factory=list)
    hidden: list[bool] = field(default_factory=list)


@dataclass
class StageFindings:
    steps: dict[Step, StepFindings]
    explanation: str = ""
    failed_tests: list[str] = field(default_factory=list)
    missed_faults: list[str] = field(default_factory=list)
    overclaimed: list[Step] = field(default_factory=list)
    is_copy: bool = False
    broken_runs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Findings:
    """What the rerun showed, by stage key. It is small, so that a whole class fits in memory."""

    learner: str
    stages: dict[str, StageFindings]
    error: str = ""

    @property
    def trouble(self) -> str:
        """Why the submission could not be opened, or which of its runs did not finish."""
        return self.error or ", ".join(
            run for stage in self.stages.values() for run in stage.broken_runs
        )


def rerun(course: Course, entry: Entry, hidden: Mapping[str, Hidden], pool: Pool) -> Findings:
    with tempfile.TemporaryDirectory(prefix="forge-grade-") as folder:
        scratch = Path(folder)
        try:
            take(entry.path, _wanted_files(course), scratch)
            return Findings(entry.learner, _examine(course, scratch, hidden, pool))
        except LabError as error:
            cause = str(error)
        except Exception as error:  # Whatever one submission does, the rest of the class goes on.
            cause = f"It could not be graded ({type(error).__name__}: {error})."
    empty = {
        stage.key: StageFindings({step: StepFindings() for step in stage.steps})
        for stage in course.parts
    }
    return Findings(entry.learner, empty, cause)


def _wanted_files(course: Course) -> dict[str, int]:
    own = [workspace.step_file(stage, step) for stage in course.stages for step in stage.steps]
    records = [evidence.evidence_file(course, stage.folder, "work") for stage in course.parts]
    return dict.fromkeys(own, TEXT_LIMIT) | dict.fromkeys([*records, VERIFICATION_FILE], MIB)


def _examine(
    checkout: Course, scratch: Path, hidden: Mapping[str, Hidden], pool: Pool
) -> dict[str, StageFindings]:
    course = dataclasses.replace(checkout, work=scratch / "work")
    as_submitted = dataclasses.replace(course, root=scratch)
    # Open runs come first: their output is shown, so they must not follow a sight of hidden files.
    attempts = [check_work(course, stage, pool) for stage in course.parts]
    stages = {}
    for attempt in attempts:
        stage = attempt.stage
        stages[stage.key] = found = _open_findings(course, attempt)
        found.overclaimed = overclaimed_steps(as_submitted, attempt)
        if stage.key in hidden:
            _add_hidden(course, stage, hidden[stage.key], found, pool)
    return stages


def _open_findings(course: Course, attempt: Attempt) -> StageFindings:
    stage, steps = attempt.stage, {}
    for step in attempt.stage.steps:
        detail = list(
            feedback.describe_step(attempt, step, in_detail=step in attempt.failing_steps)
        )
        is_starter = (
            step == "build" and stage.module and not workspace.is_begun(course, stage, step)
        )
        if detail and not is_starter:
            steps[step] = StepFindings(True, attempt.has_passed(step), detail)
        else:
            steps[step] = StepFindings()
    found = StageFindings(steps)
    found.broken_runs = [
        f"{stage.key} {step} ({result.report.problem or result.verdict})"
        for step, variant in FIRST_RUN.items()
        if (result := attempt.results.get(variant)) and result.verdict not in ("pass", "fail")
    ]
    if not attempt.answers_error:
        found.explanation = answers.answer(course, stage, "explain")
    if "build" in steps and steps["build"].is_begun:
        build = attempt.results["work"]
        found.failed_tests = [name for name in build.tests_that("failed") if name in stage.tests]
        found.is_copy = bool(stage.module) and build.verdict == "pass" and is_copy(course, stage)
    found.missed_faults = [
        result.trial.variant.removeprefix("mine:fault:")
        for result in attempt.fault_results
        if result.verdict != "fail"
    ]
    return found


def _add_hidden(
    course: Course, stage: Stage, hidden: Hidden, found: StageFindings, pool: Pool
) -> None:
    """Only a step whose open check has passed meets the hidden ones."""
    build, transfer = (found.steps.get(step, StepFindings()) for step in _HIDDEN_STEPS)
    if build.has_passed:
        for number, result in enumerate(
            verify(pool, hidden.build_trials(course, stage, "work")), 1
        ):
            build.hidden.append(result.verdict == "pass")
            build.detail.append(f"hidden tests {number}: {feedback.summary(result)}")
            failed = [name for name in result.tests_that("failed") if name in result.trial.listed]
            found.failed_tests += [f"{name} (hidden)" for name in failed]
    if transfer.has_passed:
        results = verify(pool, hidden.fault_trials(course, stage, stage.own_tests_file))
        for number, (name, result) in enumerate(zip(hidden.faults, results, strict=True), 1):
            is_caught = result.verdict == "fail"
            transfer.hidden.append(is_caught)
            transfer.detail.append(f"hidden fault {number}: {'caught' if is_caught else 'missed'}")
            found.missed_faults += [] if is_caught else [f"{name} (hidden)"]
