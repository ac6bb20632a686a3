"""`nox -s inject -- 03`."""

import click

from forge.lab import workspace
from forge.lab.commands.common import open_stage, say
from forge.lab.course import Stage
from forge.lab.errors import LabError
from forge.lab.files import digest
from forge.lab.formats import FaultNotes


@click.command()
@click.argument("name", metavar="STAGE", required=False)
@click.option("--fault", metavar="ID", help="Inject this fault. The default is the main one.")
@click.option("--seed", metavar="TEXT", help="Pick a fault repeatably, say by a student's name.")
def command(name: str | None, fault: str | None, seed: str | None) -> None:
    """Put a faulty module in the drill folder, for you to repair."""
    if fault is not None and seed is not None:
        raise click.UsageError("Give --fault or --seed, not both.")
    course, stage = open_stage(name, "inject")
    fault = _choose(stage, fault, seed)
    notes = course.load(FaultNotes, stage.failure_file(fault))
    faulty = course.read(stage.module_file(f"fault:{fault}"))
    if backup := workspace.inject(course, stage, faulty, notes):
        say(f"Your earlier drill is kept as {backup.as_posix()}\n")
    say(
        [
            f"{stage.module_file('drill')} is the solution with one mistake. Find and mend it.",
            "",
            f"Symptom: {notes.symptom}",
            f"Target test: {notes.target_test}",
            f"An order of diagnosis is in {stage.drill_notes_file}.",
            "",
            f"Next: {stage.command} -- --variant drill   (shows the failure)",
        ]
    )


def _choose(stage: Stage, fault: str | None, seed: str | None) -> str:
    if seed is not None:
        return stage.faults[int(digest(ascii((stage.key, seed))), 16) % len(stage.faults)]
    if fault is not None and fault not in stage.faults:
        raise LabError(f"Unknown fault {fault!r}. Choose from: {', '.join(stage.faults)}")
    return fault or stage.faults[0]
