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
@click.option("--hosts", is_flag=True, help="Try the install on the real host programs too.")
@click.option("--quick", is_flag=True, help="Give feedback only, and write no evidence.")
@click.pass_obj
def command(pool: Pool, variant: str, hosts: bool, quick: bool) -> int:
    """Run the capstone on your own modules."""
    course = open_course()
    if not (capstone := course.capstone):
        raise LabError("This course has no capstone.")
    say(f"Capstone. Lesson: {capstone.lesson_file(language(course))}")
    if capstone.variant_named(variant) != "work":
        code = show_variant(course, capstone, pool, variant, quick=quick)
        if hosts and code == 0:  # Never recorded: not every machine could reproduce it.
            return show_variant(course, capstone, pool, f"{variant}:hosts", quick=True)
        return code
    if missing := workspace.missing_modules(course, capstone):
        raise LabError(
            f"The capstone runs on your own modules, and these are missing: {', '.join(missing)}\n"
            f"To see it run on the course's: {capstone.command} -- --variant solution"
        )

    if not _passes(course, capstone, pool, "work", quick=quick):
        say(_where_to_look(course, pool))
        return 1
    if hosts:
        say("Starting the real hosts, with a scripted model. This takes a minute or two.")
        if not _passes(course, capstone, pool, "work:hosts", quick=quick):
            return 1
    if not quick:
        say_next_in_course(course)
    return 0


def _passes(course: Course, capstone: Stage, pool: Pool, variant: str, *, quick: bool) -> bool:
    [result] = verify(pool, [make_trial(course, capstone, variant)])
    say(["", f"{variant}: {feedback.summary(result)}", *feedback.describe_result(result)])
    for name, value in result.report.observed.items():
        say(f"  {name}: {value}")
    if not quick:
        evidence.save(course, "work", {capstone.folder: [result.record()]}, warn, keep_others=True)
    return result.verdict == "pass"


def _where_to_look(course: Course, pool: Pool) -> str:
    """A module that fails its own stage is the likely cause, and easier to debug there."""
    for result in verify(pool, [make_trial(course, stage, "work") for stage in course.stages]):
        if result.verdict != "pass":
            stage = result.trial.stage
            return f"Next: {stage.command}   ({stage.module_file('work')} fails its own stage)"
    return "Next: mend the module that the failure points to, then run the capstone again."
