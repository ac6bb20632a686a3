"""The review sheets, in which an instructor marks the written answers. None is ever rewritten."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from forge.lab.errors import LabError
from forge.lab.files import digest, write_atomically
from forge.lab.steps.base import Question, Step
from forge.lab.teach.grading.sheets import Record, SheetReader, number_in, to_csv
from forge.lab.terminal import warn

Reviews = Mapping[str, Sequence[Record]]  # The rows by their ids. One may be in several sheets.

_HEADER = ("learner", "stage", "question", "rubric", "answer", "mark", "max_mark", "comment", "id")


@dataclass(frozen=True)
class ReviewRow:
    """One answer. `mark` is None until the instructor has filled it in."""

    learner: str
    step: Step
    question: Question
    max_mark: float
    is_listed: bool
    mark: float | None
    comment: str


def answer_id(learner: str, step: Step, question: Question) -> str:
    """Tie a mark to the very answer that earned it, in a form that no spreadsheet alters."""
    return "id-" + digest(ascii((learner, step.part.key + question.key, question.answer)))[:12]


def reviews_of(
    reviews: Reviews, names: Sequence[str], step: Step, questions: Sequence[Question]
) -> list[ReviewRow]:
    """Find what the sheets say of each answer, under any of a learner's names."""
    found = []
    for question in (each for each in questions if each.answer):
        most = round(step.rules.points * step.manual_share / len(questions), 2)
        rows = [row for name in names for row in reviews.get(answer_id(name, step, question), ())]
        marks = {number_in(row["mark"], most, place): place for place, row in rows if row["mark"]}
        if len(marks) > 1:
            raise LabError(
                "One answer has several marks. Keep one: {places}", places=[*marks.values()]
            )
        comment = "\n".join(dict.fromkeys(row["comment"] for _place, row in rows)).strip()
        mark = next(iter(marks), None)
        found.append(ReviewRow(names[0], step, question, most, bool(rows), mark, comment))
    return found


def sheets_in(out: Path) -> list[Path]:
    """The review sheets in a folder, in whatever format they were saved."""
    return sorted(out.glob("review*.*"))


def read_reviews(out: Path, sheets: SheetReader) -> Reviews:
    """Read every review sheet of a folder."""
    reviews: dict[str, list[Record]] = {}
    for sheet in sheets_in(out):
        if sheet.suffix.lower() in (".csv", ".xlsx"):
            for place, row in sheets.rows(sheet, ("id", "mark", "comment")):
                reviews.setdefault(row["id"], []).append((place, row))
        elif sheet.suffix != ".bak":
            warn("{name} was not read. Save it as CSV or xlsx.", name=sheet)
    return reviews


def write_new_sheet(out: Path, reviews: Sequence[ReviewRow]) -> None:
    """Put the answers that no sheet has yet into a new one, question by question."""
    new = [each for each in reviews if not each.is_listed]
    rows = []
    for each in sorted(new, key=lambda each: (str(each.step), each.question.key)):
        asked, key = each.question, answer_id(each.learner, each.step, each.question)
        rubric = f"\n{asked.rubric}".replace("\n- ", "\n• ")  # A dash would begin a formula.
        about = (each.learner, each.step.part.folder, asked.text, rubric)
        rows.append((*about, asked.answer, "", each.max_mark, "", key))
    names = itertools.chain(["review.csv"], (f"review-{n}.csv" for n in itertools.count(2)))
    if rows:
        sheet = next(out / name for name in names if not (out / name).exists())
        write_atomically(sheet, to_csv([_HEADER, *rows]))
