"""`nox -s doctor`."""

from pathlib import Path

import click

from forge.lab.checkup import findings
from forge.lab.commands.common import say
from forge.lab.course import load_readable_stages
from forge.lab.runner.pool import Pool


@click.command()
@click.pass_obj
def command(pool: Pool) -> int:
    """Name what is wrong with your copy of the lab, and how to mend it. It changes nothing."""
    course, unreadable = load_readable_stages(Path.cwd())
    problems = [f"{problem} Take that file from a fresh copy of the lab." for problem in unreadable]
    problems += findings(course, pool)
    if not problems:
        say(
            "Nothing is wrong: the course's files are unedited, the evidence and your files can "
            "be read, and the solutions pass on this machine."
        )
        return 0
    say([f"Problems: {len(problems)}", "", *(f"- {problem}" for problem in problems)])
    return 1
