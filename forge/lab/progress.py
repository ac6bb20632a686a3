"""Where a learner stands. It is derived from the evidence and their files, and never stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from forge.lab import answers, workspace
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.formats import Level, Run, State, Step, Verdict
from forge.lab.trials import make_trial, own_test_variants
from forge.lab.verdict import judge

MODULE_RUNS: dict[Step, str] = {"build": "work", "repair": "drill"}


@dataclass(frozen=True)
class StepProgress:
    state: State
    changed: tuple[str, ...] = ()


@dataclass(frozen=True)
class StageProgress:
    """`missing` holds the required steps that have not passed."""

    stage: Stage
    steps: dict[Step, StepProgress]
    missing: list[Step]

    def state(self, step: Step) -> State | None:
        return self.steps[step].state if step in self.steps else None

    def has(self, state: State) -> bool:
        return any(step.state == state for step in self.steps.values())


@dataclass(frozen=True)
class Advice:
    """The one command to run next, and why."""

    command: str
    reason: str


def deciding_runs(stage: Stage, step: Step) -> dict[str, Verdict]:
    """The variants that decide a step, each with the verdict that it needs."""
    if step == "transfer":
        on_solution, on_main_fault, *_ = own_test_variants(stage)
        return {on_solution: "pass", on_main_fault: "fail"}
    return {MODULE_RUNS.get(step, step): "pass"}


def level_of(step: Step) -> Level:
    return "static" if step in answers.ANSWER_STEPS else "offline"


def has_passed(stage: Stage, step: Step, runs: Sequence[Run]) -> bool:
    """Judge the recorded outcomes again. A record that contradicts itself counts for nothing."""
    needed = deciding_runs(stage, step)
    recorded = [run for run in runs if run.variant in needed]
    if sorted(run.variant for run in recorded) != sorted(needed):
        return False
    listed = (answers.ANSWERED,) if step in answers.ANSWER_STEPS else stage.tests
    if step == "transfer":  # The learner names these tests, and each run must have them all.
        listed = tuple(recorded[0].tests)
    return all(
        run.verdict == run.expected == judge(listed, run.tests, run.problem) == needed[run.variant]
        and run.level == level_of(step)
        for run in recorded
    )


def stage_progress(course: Course, stage: Stage, runs: Sequence[Run]) -> StageProgress:
    steps = {step: _step_progress(course, stage, step, runs) for step in stage.steps}
    missing = [
        step
        for step, progress in steps.items()
        if stage.steps[step].required and progress.state != "passed"
    ]
    return StageProgress(stage, steps, missing)


def fresh_host_runs(course: Course, stage: Stage, runs: Sequence[Run]) -> list[Run]:
    """The optional pass on the real hosts, if there is one and it still holds."""
    recorded = [run for run in runs if run.variant == "work:hosts"]
    trials = [make_trial(course, stage, run.variant) for run in recorded]
    return [
        run
        for run, trial in zip(recorded, trials, strict=True)
        if run.inputs == trial.inputs
        and run.verdict == judge(trial.listed, run.tests, run.problem) == "pass"
    ]


def advice_for_stage(progress: StageProgress) -> Advice | None:
    """What to do next in a stage, or None when it is done."""
    stage = progress.stage
    if not progress.missing:
        return None
    if any(progress.state(step) == "stale" for step in progress.missing):
        return Advice(stage.command, "checks what has changed")
    if not stage.module:
        return Advice(stage.command, "puts all your modules to work together")
    step = progress.missing[0]
    is_new = progress.state(step) == "not-begun"
    if step == "predict" or (
        step == "build" and is_new and progress.state("predict") == "not-begun"
    ):
        lesson = stage.lesson_file("en")
        return Advice(f"nox -s quiz -- {stage.key}", f"asks the opening question of {lesson}")
    if step == "repair" and is_new:
        return Advice(f"nox -s inject -- {stage.key}", "gives you a faulty module to repair")
    file = workspace.step_file(stage, step)
    if step == "build" and is_new:
        return Advice(stage.command, f"checks {file}, where you write the module")
    return Advice(stage.command, f"once you have worked on {file}, for the {step} step")


def advice_for_course(stages: Sequence[StageProgress]) -> Advice:
    """Finish a stage that is begun before starting another."""
    begun_first = sorted(
        stages, key=lambda stage: all(step.state == "not-begun" for step in stage.steps.values())
    )
    advice = next(filter(None, map(advice_for_stage, begun_first)), None)
    return advice or Advice("nox -s deliver", "every stage is done, so pack your submission")


def _step_progress(course: Course, stage: Stage, step: Step, runs: Sequence[Run]) -> StepProgress:
    recorded = [run for run in runs if run.variant in deciding_runs(stage, step)]
    if not recorded:
        if workspace.is_begun(course, stage, step):
            return StepProgress("stale", (workspace.step_file(stage, step),))
        return StepProgress("not-begun")
    changed = {name for run in recorded for name in _changed_inputs(course, stage, step, run)}
    if changed:
        return StepProgress("stale", tuple(sorted(changed)))
    return StepProgress("passed" if has_passed(stage, step, runs) else "failing")


def _changed_inputs(course: Course, stage: Stage, step: Step, run: Run) -> set[str]:
    if step not in answers.ANSWER_STEPS:
        current = make_trial(course, stage, run.variant).inputs
    else:
        try:
            current = answers.inputs(course, stage, step)
        except LabError:
            current = {}
    changed = {name for name, _ in current.items() ^ run.inputs.items()}
    # An edit that adds or drops an import changes the set of inputs. Name the edit alone.
    return changed & current.keys() & run.inputs.keys() or changed
