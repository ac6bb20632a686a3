"""`nox -s deliver`: check everything again, and write one zip."""

from pathlib import Path

import click

from forge.lab import evidence
from forge.lab.attempt import check_work
from forge.lab.checkup import edited_course_files
from forge.lab.commands.common import host_runs, open_course, say, say_next, warn
from forge.lab.delivery import pack
from forge.lab.files import back_up, write_atomically
from forge.lab.layout import CAPSTONE
from forge.lab.progress import advice_for_course, stage_progress
from forge.lab.runner.pool import Pool


@click.command()
@click.option("--partial", is_flag=True, help="Deliver unfinished work, marked as partial.")
@click.pass_obj
def command(pool: Pool, partial: bool) -> int:
    """Run all your steps again, and pack your work and its evidence for your instructor."""
    course = open_course()
    say("Running all your steps again: earlier records count for nothing here.\n")
    records, stages, missing = {}, [], []
    for attempt in pool.map(lambda stage: check_work(course, stage, pool), course.parts):
        stage = attempt.stage
        if (
            attempt.records
            or course.path(evidence.evidence_file(course, stage.folder, "work")).exists()
        ):
            records[stage.folder] = attempt.records
        stages.append(progress := stage_progress(course, stage, attempt.records))
        gaps = [
            f"{step} is {progress.steps[step].state.replace('-', ' ')}" for step in progress.missing
        ]
        say(f"{stage.folder}: {', '.join(gaps) or 'done'}")
        missing += [f"{stage.key} {gap}" for gap in gaps]
    if on_hosts := host_runs(course):
        records[CAPSTONE] += on_hosts
        say("Your run on the real hosts is optional. It is kept as recorded, and not run again.")
    evidence.save(course, "work", records, warn)
    edits = list(edited_course_files(course))
    say(["", *edits])

    if (missing or edits) and not partial:
        say("Nothing was delivered. To deliver it as it is: nox -s deliver -- --partial")
        if not edits:
            say_next(advice_for_course(stages))
        return 1
    _write(*pack(course, missing + edits), is_partial=bool(missing or edits))
    return 0


def _write(archive: bytes, left_out: list[str], *, is_partial: bool) -> None:
    path = Path("submission.zip")
    for name in left_out:
        say(f"{name} is over 1 MiB, and was left out.")
    if path.exists():
        say(f"The earlier zip is kept as {back_up(path)}")
    write_atomically(path, archive)
    say(f"Wrote {path}{', marked as partial' if is_partial else ''}. Hand in that one file.")
