"""`nox`: run every variant of every stage, and check that each behaves as declared."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from forge.lab import evidence, page
from forge.lab.commands.common import say, table_row, warn
from forge.lab.consistency import inconsistencies
from forge.lab.course import Course, Stage, load_readable_stages
from forge.lab.declared import departure
from forge.lab.runner.pool import Pool
from forge.lab.trials import course_variants, make_trial
from forge.lab.verifier import Result, verify

_HEADINGS = ("Stage", "Starter", "Solution", "Faults", "Model answer")


@click.command()
@click.pass_obj
def command(pool: Pool) -> int:
    """Check the course itself. It leaves your own work and records alone."""
    course, problems = load_readable_stages(Path.cwd())
    widths = [max(map(len, course.rules.stages)), 9, 10, 15, 0]
    say([f"Checking the course {course.rules.lab}.", "", table_row(_HEADINGS, widths)])

    records = {}
    for stage, results in _results_by_stage(course, pool):
        departures = {name: departure(course, result) for name, result in results.items()}
        say(table_row(_cells(stage, departures), widths))
        problems += [f"{stage.folder}, {name}: {why}" for name, why in departures.items() if why]
        records[stage.folder] = [result.record() for result in results.values()]
    problems += inconsistencies(course)
    evidence.save(course, "course", records, warn)

    if problems:
        say(f"\nThe course does not behave as declared. Problems: {len(problems)}\n")
        say(f"- {textwrap.indent(problem, '  ').lstrip()}" for problem in problems)
        say("\nIf you did not mean to change the course's own files, see: nox -s doctor")
        return 1
    page.refresh(course)
    say(
        f"\nAll {sum(map(len, records.values()))} runs behave as declared. Wrote evidence/ and "
        "verification.json.\n"
        "Evidence level: offline. Not reached: integration, behaviour, review.\n\n"
        "That checked the course, not you. To begin, read stages/README.md and run:\n\n"
        f"    {course.stages[0].command}\n"
    )
    return 0


def _results_by_stage(course: Course, pool: Pool) -> Iterator[tuple[Stage, dict[str, Result]]]:
    """Keep every core busy across stages, and give each stage as soon as it is complete."""
    trials = [
        make_trial(course, stage, variant)
        for stage in course.parts
        for variant in course_variants(stage)
    ]
    numbered = enumerate(verify(pool, trials), 1)
    for stage in course.parts:
        results = {}
        for variant in course_variants(stage):
            done, results[variant] = next(numbered)
            _show_progress(f"{done} of {len(trials)} runs")
        _show_progress("")
        yield stage, results


def _show_progress(text: str) -> None:
    if sys.stdout.isatty():
        click.echo(f"\r{text:<24}\r", nl=False)


def _cells(stage: Stage, departures: dict[str, str | None]) -> list[str]:
    solution = "WRONG" if departures["solution"] else "passes"
    if not stage.module:
        return [stage.folder, "-", solution, "-", "-"]
    caught = sum(not departures[variant] for variant in stage.fault_variants)
    faults = f"{caught} of {len(stage.faults)}"
    model = [why for name, why in departures.items() if name.startswith("model:")]
    return [
        stage.folder,
        "WRONG" if departures["starter"] else "fails",
        solution,
        f"{faults} caught" if caught == len(stage.faults) else f"WRONG ({faults})",
        "WRONG" if any(model) else "works",
    ]
