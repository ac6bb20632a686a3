"""`nox -s capstone`: all of a learner's modules at work together."""

import click

from forge.lab import evidence, feedback, workspace
from forge.lab.commands.common import language, open_course, say, say_next_in_course, warn
from forge.lab.commands.stage import show_variant
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.runner.pool import Pool
from forge.lab.trials import make_trial
from forge.lab.verifier import verify


@click.command()
@click.option("--variant", default="work", help="Run `solution` in place of your modules.")
@click.option("--quick", is_flag=True, help="Give feedback only, and write no evidence.")
@click.pass_obj
def command(pool: Pool, variant: str, quick: bool) -> int:
    """Run the capstone on your own modules."""
    course = open_course()
    if not (capstone := course.capstone):
        raise LabError("This course has no capstone.")
    say(f"Capstone. Lesson: {capstone.lesson_file(language(course))}")
    if capstone.variant_named(variant) != "work":
        return show_variant(course, capstone, pool, variant, quick=quick)
    if missing := workspace.missing_modules(course, capstone):
        raise LabError(
            f"The capstone runs on your own modules, and these are missing: {', '.join(missing)}\n"
            f"To see it run on the course's: {capstone.command} -- --variant solution"
        )

    [result] = verify(pool, [make_trial(course, capstone, "work")])
    say(["", f"your modules: {feedback.summary(result)}", *feedback.describe_result(result)])
    if not quick:
        evidence.save(course, "work", {capstone.folder: [result.record()]}, warn, keep_others=True)
    if result.verdict != "pass":
        say(_where_to_look(course, capstone, pool))
        return 1
    if not quick:
        say_next_in_course(course)
    return 0


def _where_to_look(course: Course, capstone: Stage, pool: Pool) -> str:
    """A module that fails its own stage is the likely cause, and easier to debug there."""
    for result in verify(pool, [make_trial(course, stage, "work") for stage in course.stages]):
        if result.verdict != "pass":
            stage = result.trial.stage
            return f"Next: {stage.command}   ({stage.module_file('work')} fails its own stage)"
    return f"Next: mend the module that the failure points to, then run {capstone.command} again."
