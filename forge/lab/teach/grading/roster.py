"""Who is in the class: a plain list, or a platform's export of its gradebook."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from forge.lab.errors import LabError
from forge.lab.student import plain_id
from forge.lab.teach.grading.sheets import Row, Sheet, SheetReader, headings, time_in

Platform = Literal["canvas", "moodle-worksheet", "moodle", "blackboard", "github", "plain"]

# The headings by which each sheet is known, and its columns of ids, the preferred one first.
_FORMATS: dict[Platform, tuple[set[str], tuple[str, ...]]] = {
    "canvas": ({"id", "section", "sis login id"}, ("sis user id", "sis login id", "id")),
    "moodle-worksheet": (
        {"identifier", "grade", "last modified (grade)"},
        ("id number", "username", "email address", "identifier"),
    ),
    "moodle": ({"first name", "email address"}, ("id number", "id", "username", "email address")),
    "blackboard": ({"username", "last name"}, ("username", "student id", "id")),
    "github": ({"identifier", "github_username"}, ("identifier", "github_username")),
    "plain": ({"id"}, ("id", "email", "email address", "github")),
}
_NAME_COLUMNS = (
    *("student", "full name", "name"),
    *("first name", "firstname", "last name", "lastname", "surname"),
)
_MOODLE_EXTENSION = "Extension granted until:"  # It ends the worksheet's Status.


@dataclass(frozen=True)
class Person:
    """`ids` are all that stand for them. `account` is the number in a platform's file names.

    `row` is their place in the roster, which may give their team, their time and their deadline.
    """

    ids: tuple[str, ...]
    name: str
    account: str = ""
    row: str = ""
    team: str = ""
    submitted: datetime | None = None
    due: datetime | None = None

    @property
    def id(self) -> str:
        return self.ids[0]


@dataclass(frozen=True)
class Roster:
    """The people, and the sheet that they came from."""

    platform: Platform
    table: Sheet
    people: list[Person]


def read_roster(path: Path, sheets: SheetReader) -> Roster:
    """Read a roster. Every person needs an id of their own, or marks could go to another."""
    tables = sheets.tables(path, _platform)
    if not any(each.rows for each in tables):
        raise LabError(
            "{name} lists nobody. Give it the columns id and name, or use the gradebook that "
            "Canvas, Moodle or Blackboard exports, with English headings.",
            name=path,
        )
    if any(each.header != tables[0].header for each in tables):
        raise LabError("{name}: give its tabs the same headings, or hide all but one.", name=path)
    table = Sheet(tables[0].header, {at: row for each in tables for at, row in each.rows.items()})
    platform = _platform(headings(table.header))
    assert platform
    people = []
    for place, cells in table.records():
        if ids := tuple(filter(None, map(cells.get, _FORMATS[platform][1]))):
            name = " ".join(filter(None, map(cells.get, _NAME_COLUMNS)))
            team = cells.get("group", "") if platform == "moodle-worksheet" else ""
            account = _account(platform, cells)
            people.append(Person(ids, name, account, place, team, *_times(cells, place)))
        elif platform != "canvas":  # Below its header, Canvas has rows such as Points Possible.
            raise LabError("{place}: this person has no id.", place=place)
    counts = Counter(plain_id(person.id) for person in people)
    if twice := [name for name, count in counts.items() if count > 1]:
        raise LabError("{name} lists these ids more than once: {ids}", name=path, ids=twice)
    return Roster(platform, table, people)


def _platform(header: Row) -> Platform | None:
    if header[:2] == ["student", "id"] and "section" in header:
        return "canvas"  # Only those who may see them get the SIS columns.
    return next((name for name, (known, _) in _FORMATS.items() if known <= set(header)), None)


def _account(platform: Platform, cells: dict[str, str]) -> str:
    if platform == "moodle-worksheet":
        return "moodle:" + re.sub(r"\D", "", cells["identifier"])
    return f"canvas:{cells['id']}" if platform == "canvas" else ""


def _times(cells: dict[str, str], place: str) -> tuple[datetime | None, datetime | None]:
    """When someone handed in, and their own deadline. Moodle writes a dash for neither."""
    submitted = cells.get("submitted") or cells.get("last modified (submission)", "")
    extension = cells.get("status", "").partition(_MOODLE_EXTENSION)[2].strip()
    due = extension or cells.get("due date", "")
    return (
        time_in(submitted, place) if submitted.strip("-") else None,
        time_in(due, place, is_deadline=True) if due.strip("-") else None,
    )
