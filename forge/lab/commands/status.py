"""`nox -s status`: stages against steps, and the one command to run next."""

from typing import get_args

import click

from forge.lab.answers import ANSWER_STEPS
from forge.lab.commands.common import host_runs, open_course, progress_of, say, say_next, table_row
from forge.lab.course import Course
from forge.lab.formats import Level, StageStatus, Status, Step, StepStatus
from forge.lab.progress import Advice, StageProgress, advice_for_course, level_of

_INPUT_NAMES = {"engine": "the engine's rules", "rules": "the stage's rules"}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    """Show where you stand."""
    course = open_course()
    stages = [progress_of(course, stage) for stage in course.parts]
    advice = advice_for_course(stages)
    if as_json:
        click.echo(_status(course, stages, advice).to_json(), nl=False)
        return

    widths = [max(len(stage.folder) for stage in course.parts)] + [9] * len(course.steps)
    headings = [f"{step}*" if course.rules.steps[step].required else step for step in course.steps]
    say(table_row(["Stage", *headings], widths))
    for progress in stages:
        cells = [_cell(progress, step) for step in course.steps]
        say(table_row([progress.stage.folder, *cells], widths))
    done = sum(not progress.missing for progress in stages)
    say(f"\n{done} of {len(stages)} done. A stage needs the steps marked *.")
    say(_levels(course, stages))
    for progress in stages:
        for step, found in progress.steps.items():
            if found.changed:
                names = ", ".join(_INPUT_NAMES.get(name, name) for name in found.changed)
                stage = progress.stage
                say(f"{stage.key} {step} is stale: {names} changed. Check it: {stage.command}")
    say()
    say_next(advice)


def _levels(course: Course, stages: list[StageProgress]) -> str:
    reached = {run.level for run in host_runs(course)} | {
        level_of(step) for stage in stages for step in stage.steps if stage.state(step) == "passed"
    }
    shown = ", ".join(level for level in get_args(Level) if level in reached)
    others = ", ".join(level for level in get_args(Level) if level not in reached)
    return f"Evidence levels: {shown or 'none yet'}. Not reached: {others}."


def _cell(progress: StageProgress, step: Step) -> str:
    state = progress.state(step) or "-"
    return "present" if state == "passed" and step in ANSWER_STEPS else state.replace("-", " ")


def _status(course: Course, stages: list[StageProgress], advice: Advice) -> Status:
    found = [_stage_status(progress) for progress in stages]
    capstone = found.pop() if course.capstone else None
    return Status(lab=course.rules.lab, stages=found, capstone=capstone, next=advice.command)


def _stage_status(progress: StageProgress) -> StageStatus:
    steps = {
        step: StepStatus(state=found.state, changed=list(found.changed))
        for step, found in progress.steps.items()
    }
    return StageStatus(stage=progress.stage.key, done=not progress.missing, steps=steps)
