"""`nox -s stage-03`: check a learner's work, or show one variant."""

import click

from forge.lab import evidence, feedback, workspace
from forge.lab.attempt import Attempt, check_work
from forge.lab.commands.common import (
    language,
    open_course,
    say,
    say_next,
    say_next_in_course,
    warn,
)
from forge.lab.course import Course, Stage
from forge.lab.declared import departure
from forge.lab.errors import LabError
from forge.lab.formats import DrillNotes
from forge.lab.progress import advice_for_stage, stage_progress
from forge.lab.runner.pool import Pool
from forge.lab.trials import make_trial
from forge.lab.verifier import verify


@click.command()
@click.argument("name", metavar="")
@click.option("--variant", help="Run one of: starter, solution, fault, fault:ID, work, drill.")
@click.option("--quick", is_flag=True, help="Give feedback only, and write no evidence.")
@click.pass_obj
def command(pool: Pool, name: str, variant: str | None, quick: bool) -> int:
    """Check your work on a stage."""
    course = open_course()
    stage = course.stage(name)
    variant = stage.variant_named(variant) if variant is not None else None
    say(f"Stage {stage.folder}")
    if variant in (None, "work"):
        begin(course, stage)
    if variant:
        return show_variant(course, stage, pool, variant, quick=quick)

    attempt = check_work(course, stage, pool)
    say(["", *feedback.describe_attempt(attempt)])
    if not quick:
        evidence.save(course, "work", {stage.folder: attempt.records}, warn)
    if attempt.failing_steps:
        say(what_to_mend(course, attempt, f"then run {stage.command} again"))
        return 1
    if quick:
        say(f"No evidence was written. To record this: {stage.command}")
    else:
        _say_what_is_left(course, attempt)
    return 0


def begin(course: Course, stage: Stage) -> None:
    made = workspace.begin(course, stage, language(course))
    if made:
        say(f"Made for you: {', '.join(made)}")
    if stage.module_file("work") in made:
        say(f"The stage fails until you have written it. Lesson: {lesson(course, stage)}")


def lesson(course: Course, stage: Stage) -> str:
    return stage.lesson_file(language(course))


def what_to_mend(course: Course, attempt: Attempt, then: str) -> list[str]:
    stage, step = attempt.stage, attempt.failing_steps[0]
    lines = [f"Next: edit {workspace.step_file(stage, step)}, {then}."]
    if step == "build":
        lines.append(f"Stuck? For a hint: nox -s hint -- {stage.key}")
        if attempt.results["work"].verdict == "error":
            lines.append(f"To start again, with a backup: nox -s reset -- {stage.key}")
    elif step == "repair":
        try:
            notes = course.load(DrillNotes, stage.drill_notes_file)
        except LabError:
            return lines
        lines.append(f"The symptom: {notes.symptom}")
        lines.append(f"Stuck? {stage.drill_notes_file} has an order of diagnosis.")
    return lines


def _say_what_is_left(course: Course, attempt: Attempt) -> None:
    stage = attempt.stage
    progress = stage_progress(course, stage, attempt.records)
    if advice := advice_for_stage(progress):
        say(f"Left to do in this stage: {', '.join(progress.missing)}.")
        say_next(advice)
        return
    say(f"\nStage {stage.key} is done.")
    if progress.state("predict") == "not-begun":
        say(f"Optional: make your prediction with nox -s quiz -- {stage.key}")
    if progress.state("explain") == "not-begun":
        say(f"Optional: answer the design question under ## Explain in {stage.answers_file}")
    say_next_in_course(course)


def show_variant(course: Course, stage: Stage, pool: Pool, variant: str, *, quick: bool) -> int:
    if variant == "drill" and not workspace.is_begun(course, stage, "repair"):
        raise LabError(f"There is no drill yet. Get one with: nox -s inject -- {stage.key}")
    trial = make_trial(course, stage, variant)
    [result] = verify(pool, [trial])
    say(["", f"{variant}: {feedback.summary(result)}", *feedback.describe_result(result)])
    if not quick:
        owner: evidence.Owner = "work" if variant in ("work", "drill") else "course"
        evidence.save(course, owner, {stage.folder: [result.record()]}, warn, keep_others=True)
    if variant in ("work", "drill") and result.verdict != "pass":
        say(f"{variant} does not pass yet. Edit {stage.module_file(variant)}, then run this again.")
        return 1
    if why := departure(course, result):
        say(f"{variant} does not behave as declared: {why.splitlines()[0]}")
        return 1
    say(f"{variant} behaves as declared: it is meant to {trial.expected}.")
    return 0
