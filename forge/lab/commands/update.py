"""`nox -s update`."""

import subprocess
import sys
from pathlib import Path

import click

from forge.lab import git
from forge.lab.commands.common import say, warn
from forge.lab.errors import LabError


@click.command()
def command() -> None:
    """Pull a newer course. Your files under work/ stay as they are."""
    root = Path.cwd()
    if not git.is_clone(root):
        raise LabError(
            "Updating needs git and a clone. Instead, download the newer lab, copy your work/ "
            "folder into it, and run there: nox -s status"
        )
    try:
        say("The course is updated." if git.pull(root) else "The course is up to date.")
    finally:
        # A new process, because the update may have brought a newer engine.
        done = subprocess.run(
            [sys.executable, "-m", "forge.lab", "rebuild"], stderr=subprocess.DEVNULL
        )
        if done.returncode:
            warn("verification.json is not rebuilt yet. To finish, run: nox")
