"""What the commands share: the course in the current folder, printing, and the language."""

import locale
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from forge.lab import evidence
from forge.lab.course import Course, Stage, load_course
from forge.lab.errors import LabError
from forge.lab.feedback import printable
from forge.lab.formats import Run
from forge.lab.progress import (
    Advice,
    StageProgress,
    advice_for_course,
    fresh_host_runs,
    stage_progress,
)

_STATE = re.compile(
    r"(?m)(?:(?<=^  )|(?<=: )|(?<=\w  )|(?<=   ))"
    r"(ok|pass|passed|FAIL|fail|failing|error|blocked|stale|WRONG)(?=  | \(|,|$)"
)
_COLOURS = {"ok": "green", "pass": "green", "passed": "green", "stale": "yellow"}

language_option = click.option("--lang", help="The language of hints and questions, such as en.")


def open_course() -> Course:
    return load_course(Path.cwd())


def open_stage(name: str | None, command: str) -> tuple[Course, Stage]:
    course = open_course()
    if name is None:
        raise click.UsageError(f"Name a stage, as in: nox -s {command} -- {course.stages[0].key}")
    return course, course.stage(name)


def language(course: Course, asked: str | None = None) -> str:
    """The edition that was asked for, else the system's language, else the course's first."""
    editions = course.rules.languages
    if asked and asked not in editions:
        raise LabError(f"There is no {asked!r} edition. Choose from: {', '.join(editions)}")
    system = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.getlocale()[0] or ""
    code = system.lower().replace("chinese", "zh")[:2]  # Windows spells the language out.
    return asked or (code if code in editions else editions[0])


def progress_of(course: Course, stage: Stage) -> StageProgress:
    return stage_progress(course, stage, evidence.readable_runs(course, stage.folder, "work", warn))


def host_runs(course: Course) -> list[Run]:
    if not (capstone := course.capstone):
        return []
    runs = evidence.readable_runs(course, capstone.folder, "work", lambda _: None)
    return fresh_host_runs(course, capstone, runs)


def say_next_in_course(course: Course) -> None:
    say_next(advice_for_course([progress_of(course, stage) for stage in course.parts]))


def say(lines: str | Iterable[str] = "") -> None:
    """Print with states in colour. Text from a learner's code cannot steer the terminal."""
    text = printable(lines if isinstance(lines, str) else "\n".join(lines))
    coloured = _STATE.sub(lambda word: click.style(word[1], fg=_COLOURS.get(word[1], "red")), text)
    click.echo(coloured, sys.stdout)  # Left to choose, click sends UTF-8 to an ASCII console.


def warn(text: str) -> None:
    click.echo(printable(text), sys.stderr)


def say_next(advice: Advice) -> None:
    say(f"Next: {advice.command}   ({advice.reason})")


def table_row(cells: Sequence[str], widths: Sequence[int]) -> str:
    return "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()
