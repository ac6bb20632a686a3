"""The second half of `nox -s update`. An older lab calls it by this name, so keep the name."""

import click

from forge.lab import evidence
from forge.lab.commands.common import open_course, progress_of, say


@click.command()
def command() -> None:
    """Derive verification.json again, and name the stages whose records have turned stale."""
    course = open_course()
    evidence.save(course, "work", {}, say)
    for stage in course.parts:
        if progress_of(course, stage).has("stale"):
            say(f"Your results for {stage.folder} are stale. Check again with: {stage.command}")
