"""`nox -s reset -- 03`."""

import click

from forge.lab import workspace
from forge.lab.commands.common import open_stage, say


@click.command()
@click.argument("name", metavar="STAGE", required=False)
def command(name: str | None) -> None:
    """Start a stage's module again from its starter, and keep a backup of yours."""
    course, stage = open_stage(name, "reset")
    backup = workspace.reset(course, stage)
    say(f"{stage.module_file('work')} is the starter again.")
    say(f"Your version is kept as {backup.as_posix()}" if backup else "It held no work of yours.")
