"""`nox -s fault -- 03 FILE --id ID`."""

import re
from pathlib import Path

import click

from forge.lab import authoring, private
from forge.lab.commands.common import open_course, say
from forge.lab.formats import SLUG
from forge.lab.runner.pool import Pool


@click.command()
@click.argument("name", metavar="STAGE")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--id", "fault", required=True, help="The fault's name, such as unsorted-tools.")
@click.option("--symptom", help="What a user would see. It should not give the mistake away.")
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write to this private folder, and leave the course as it is.",
)
@click.pass_obj
def command(
    pool: Pool, name: str, file: Path, fault: str, symptom: str | None, into: Path | None
) -> None:
    """Make a fault from FILE, your edited copy of a stage's solution."""
    if not re.fullmatch(SLUG, fault):
        raise click.UsageError("An id is lower-case letters and digits, joined by hyphens.")
    course = open_course()
    stage = course.stage(name)
    notes = authoring.describe_fault(course, stage, file, symptom, pool)
    home = Path(stage.home)
    if into:
        home = private.stage_folders(course, into).get(stage.key, into / stage.folder)
    folder = home / "faults" / fault
    authoring.write_fault(folder, course.read(str(file.resolve())), notes)
    say([f"Wrote {folder}. It breaks:", *(f"  {test}" for test in notes.failing_tests)])
    say("Learners will see the symptom and diagnosis in its failure.json, so read them over.")
    if not into:
        authoring.list_fault(course, stage, fault)
        say("Next: nox   (checks the course, and records the new fault)")
