"""`nox -s grade -- DIR --out DIR`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from forge.lab.commands.common import open_course, say, warn
from forge.lab.course import Course
from forge.lab.declared import departure
from forge.lab.errors import LabError
from forge.lab.grading import marks, review
from forge.lab.grading.hidden import Hidden, load_hidden
from forge.lab.grading.outputs import write_outputs
from forge.lab.grading.rerun import Findings, rerun
from forge.lab.grading.roster import Entry, find_submissions
from forge.lab.grading.waivers import read_waivers
from forge.lab.runner.pool import Pool, cores
from forge.lab.trials import make_trial
from forge.lab.verifier import verify

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("submissions", metavar="DIR", type=_FOLDER)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--hidden", type=_FOLDER, help="Tests and faults that learners have not seen.")
@click.option("--waivers", type=_FILE, help="A CSV file: learner, stage, step, reason.")
def command(submissions: Path, out: Path, hidden: Path | None, waivers: Path | None) -> None:
    """Grade every submission in DIR by running its files again."""
    if out.resolve() == submissions.resolve():
        raise click.UsageError("Give --out a folder of its own, apart from the submissions.")
    course = open_course()
    with Pool(offline=True) as pool:
        pool.warm(cores())
        # All that the instructor may have to mend is read before the long part.
        roster = find_submissions(submissions, filter(None, (out, hidden)))
        entries = roster.entries
        waived = read_waivers(course, waivers, [e.learner for e in entries]) if waivers else {}
        review.read_reviews(course, out)
        unseen = load_hidden(course, hidden, pool) if hidden else {}
        _rehearse(course, pool)
        out.mkdir(parents=True, exist_ok=True)
        findings = _rerun_all(course, entries, unseen, pool)

    reviews = review.read_reviews(course, out)  # Marking may have gone on meanwhile.
    grades = [marks.grade(course, each, waived, reviews) for each in findings]
    backup = write_outputs(course, grades, out)
    new_sheet = review.write_new_sheet(course, out, findings, reviews)

    say(f"Graded {len(grades)}. In {out}: grades.csv, report.html, feedback/ and gradescope/.")
    for each in findings:
        if each.error:
            say(f"Scored 0, {each.learner}: {each.error}")
    for name in roster.loose_files:
        say(f"Passed over, {name}: it is no zip and no folder.")
    if backup:
        say(f"The earlier grades.csv is kept as {backup.name}.")
    if pending := sum(mark.state == "pending" for grade in grades for mark in grade.marks):
        sheets = new_sheet or "the review sheets"
        say(f"Written answers pending: {pending}. Fill in `mark` in {sheets}, then run this again.")


def _rehearse(course: Course, pool: Pool) -> None:
    """If the solutions fail here, so would everyone."""
    results = list(verify(pool, [make_trial(course, stage, "solution") for stage in course.parts]))
    for result in results:
        if why := departure(course, result):
            folder = result.trial.stage.folder
            raise LabError(f"Nothing was graded. The solution of {folder} is broken here: {why}")
    if not all(result.report.was_offline for result in results):
        warn("This system cannot cut submissions off from the network. See docs/instructors.md.")


def _rerun_all(
    course: Course, entries: Sequence[Entry], hidden: Mapping[str, Hidden], pool: Pool
) -> list[Findings]:
    findings = pool.map(lambda entry: rerun(course, entry, hidden, pool), entries)
    label = f"Running {len(entries)} submissions"
    with click.progressbar(findings, len(entries), label, show_pos=True, file=sys.stderr) as bar:
        return list(bar)
