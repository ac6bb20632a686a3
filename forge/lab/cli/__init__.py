"""The lab's commands. Each reads its arguments and calls one feature. They load lazily."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import click

from forge.lab import preference
from forge.lab.cli.common import asked_language, report_errors, require_language, run_command
from forge.lab.i18n import _, use_language
from forge.lab.loading import Lab, project_module
from forge.lab.runner.pool import Pool

_MODULES = {
    "checking": ("stage", "field", "status", "deliver"),
    "learning": ("demo", "quiz", "hint", "inject", "incident", "reset", "review", "id"),
    "watch": ("watch",),
    "site": ("read", "self-check"),
    "upkeep": ("doctor", "update", "rebuild", "language", "tutor"),
    "teaching": ("course", "fault", "translations", "handout", "grade", "autograde"),
}


def run(name: str, arguments: Sequence[str], pool: Pool) -> int:
    """Run a command here. Return the exit code: 0 fine, 1 a finding or a refusal, 2 wrong usage."""
    asked, lab = asked_language(arguments), Lab(Path.cwd(), pool)

    def start() -> int:
        require_language(asked, lambda: lab.course.rules.languages)
        session = f"stage-{arguments[0][:2]}" if name == "stage" and arguments else name
        return run_command(_command(name, lab), arguments, f"nox -s {session} --", lab)

    def in_language() -> int:
        with use_language(preference.chosen_language(asked, lab.root), lab.root):
            return report_errors(start)

    return report_errors(in_language)  # A catalog may be unreadable.


def _command(name: str, lab: Lab) -> click.Command:
    """Find a command of the lab's, or a project's own, or else the one that checks any project."""
    for home, names in _MODULES.items():
        if name in names:
            module = importlib.import_module(f"{__name__}.{home}")
            return cast("click.Command", getattr(module, name.replace("-", "_")))
    if not (lab.root / "stages" / name / "stage.toml").exists():
        raise click.UsageError(_("There is no command {name}. To list them: nox -l", name=name))
    from forge.lab.cli.checking import project_command

    part = lab.course.part(name)
    own: click.Command | None = getattr(project_module(lab.course, name), "command", None)
    return own or project_command(part)
