"""`nox -s inject -- 03`."""

from pathlib import Path

import click

from forge.lab import private, workspace
from forge.lab.commands.common import open_stage, say
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.files import digest
from forge.lab.formats import FaultNotes


@click.command()
@click.argument("name", metavar="STAGE", required=False)
@click.option("--fault", metavar="ID", help="Inject this fault. The default is the main one.")
@click.option("--seed", metavar="TEXT", help="Pick a fault repeatably, say by a student's name.")
@click.option("--list", "only_list", is_flag=True, help="List the faults, which gives them away.")
@click.option(
    "--from",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the fault from an instructor's private folder.",
)
def command(
    name: str | None, fault: str | None, seed: str | None, only_list: bool, folder: Path | None
) -> None:
    """Put a faulty module in the drill folder, for you to repair."""
    if fault is not None and seed is not None:
        raise click.UsageError("Give --fault or --seed, not both.")
    course, stage = open_stage(name, "inject")
    files = _fault_files(course, stage, folder)
    if only_list:
        say(f"{each}: {_notes(course, file).symptom}" for each, file in files.items())
        return
    file = files[_choose(stage, list(files), fault, seed)]
    notes, faulty = _notes(course, file), course.read(str(file))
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


def _fault_files(course: Course, stage: Stage, folder: Path | None) -> dict[str, Path]:
    if folder is None:
        return {each: course.path(stage.module_file(f"fault:{each}")) for each in stage.faults}
    home = private.stage_folders(course, folder).get(stage.key)
    if not home or not (files := private.faults_in(home, stage)):
        raise LabError(f"{folder} has no fault in {stage.folder}/faults/.")
    return files


def _notes(course: Course, module_file: Path) -> FaultNotes:
    return course.load(FaultNotes, str(module_file.with_name("failure.json")))


def _choose(stage: Stage, faults: list[str], fault: str | None, seed: str | None) -> str:
    if seed is not None:
        return faults[int(digest(ascii((stage.key, seed))), 16) % len(faults)]
    if fault is not None and fault not in faults:
        raise LabError(f"Unknown fault {fault!r}. Choose from: {', '.join(faults)}")
    return fault or faults[0]
