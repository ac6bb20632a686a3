"""`nox -s hint -- 03`."""

import click

from forge.lab.commands.common import language, language_option, open_stage, say
from forge.lab.hints import next_hint


@click.command()
@click.argument("name", metavar="STAGE", required=False)
@language_option
def command(name: str | None, lang: str | None) -> None:
    """Show the next of a stage's hints."""
    course, stage = open_stage(name, "hint")
    say(next_hint(course, stage, language(course, lang)))
