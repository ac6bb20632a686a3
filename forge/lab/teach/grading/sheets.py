"""Sheets that go to a spreadsheet program, and come back as it saved them."""

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from forge.lab.errors import LabError, unreadable
from forge.lab.files import KIB, MIB, read_text
from forge.lab.terminal import warn

Row = list[str]
Record = tuple[str, dict[str, str]]  # Where a row is, and its cells by their headings.

_SHEET_LIMIT = 64 * MIB
_LONGEST_CELL = 30_000  # Excel's limit is a little higher.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
# Where a cell may begin: some programs also split a line at semicolons and tabs.
_FORMULA = re.compile(r"(^|[;\t\n])(?=[\s\"]{0,99}[=+\-@＝＋－＠])")
_LOWEST_HEADER = 20


@dataclass(frozen=True)
class Sheet:
    """A CSV file or a workbook's tab. `rows` are those that are not empty, by their places."""

    header: Row
    rows: dict[str, Row]

    def records(self) -> Iterator[Record]:
        for place, row in self.rows.items():
            yield place, dict(zip(headings(self.header), map(str.strip, row), strict=True))


@dataclass(frozen=True)
class SheetReader:
    """Reads CSV and xlsx. `encoding` is for a CSV file that is not Unicode."""

    encoding: str | None = None

    def rows(self, path: Path, columns: Sequence[str]) -> list[Record]:
        """The rows of a sheet that must have each of some columns once."""
        tables = self.tables(path, lambda row: all(row.count(each) == 1 for each in columns))
        if not tables:
            raise LabError(
                "{name} needs a header row with {columns}, each once, and must be saved as CSV "
                "or xlsx.",
                name=path,
                columns=columns,
            )
        return [record for table in tables for record in table.records()]

    def tables(self, path: Path, is_header: Callable[[Row], object]) -> list[Sheet]:
        """Find the table in a CSV file or on each visible tab. It may lie below a title."""
        if path.stat().st_size > _SHEET_LIMIT:
            raise LabError(
                "{name} is over the limit of {limit} KiB. Is it the right file?",
                name=path,
                limit=_SHEET_LIMIT // KIB,
            )
        if path.suffix.lower() != ".xlsx":
            lines = io.StringIO(self._decode(path)).readlines()
            readers = (csv.reader(lines, delimiter=each, strict=True) for each in ",;\t")
            readings = (_table(str(path), enumerate(rows, 1), is_header) for rows in readers)
            return [table] if (table := next(filter(None, readings), None)) else []
        tables = []
        for name, rows in _tabs(path):
            if table := _table(name, rows.items(), is_header):
                tables.append(table)
            elif rows:
                warn("{name} was not read, as it lacks the headings.", name=name)
        return tables

    def _decode(self, path: Path) -> str:
        """A code page is never guessed: a few names are too little text to tell one by."""
        with contextlib.suppress(LabError):
            return read_text(path, str(path), _SHEET_LIMIT)
        try:
            return path.read_text(encoding=self.encoding or "utf-8")
        except UnicodeError as error:
            raise LabError(
                "{name} is not text in a known encoding. Save it as CSV UTF-8 or xlsx, or name "
                "its encoding: --encoding gbk for Chinese Windows, and cp1252 for Western.",
                name=path,
            ) from error


def headings(row: Row) -> Row:
    """A header's cells, written as the lab looks for them."""
    return [" ".join(cell.lower().split()) for cell in row]


def number_in(cell: str, most: float, place: str) -> float:
    """The number in a cell, with a decimal point or comma. It must be from 0 to `most`."""
    with contextlib.suppress(ValueError):
        if 0 <= (number := float(unicodedata.normalize("NFKC", cell).replace(",", "."))) <= most:
            return number
    raise LabError(
        "{place}: {cell!r} is not a number from 0 to {most}.", place=place, cell=cell, most=most
    )


def time_in(cell: str, place: str, *, is_deadline: bool = False) -> datetime:
    """The time in a cell, if it can be read in just one way. A day alone is due at its end."""
    from dateutil.parser import parse

    text = re.sub("[年月]", "-", unicodedata.normalize("NFKC", cell)).replace("日", " ")
    text = re.sub(r"(UTC|GMT)(?=[+-])", "", text)  # dateutil would read UTC+8 as POSIX does.
    clock = (23, 59) if is_deadline and not re.search(r"(?i):|\d ?[ap]m", text) else (0, 0)
    with contextlib.suppress(ValueError, OverflowError):
        readings: set[datetime] = {
            parse(
                text,
                default=default,
                dayfirst=first == "day",
                yearfirst=first == "year",
                tzinfos=_offset,
            )
            for default in (datetime(2001, 1, 1, *clock), datetime(2003, 3, 3, *clock))
            for first in (["year"] if re.match(r"\d{4}", text) else ["year", "month", "day"])
        }
        if len(readings) == 1:
            return readings.pop()
    raise LabError(
        "{place}: {time!r} is not a time, or could be more than one. Write it with the year "
        "first, as in 2027-03-01 23:59, or save the sheet as xlsx.",
        place=place,
        time=cell,
    )


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Write a sheet. The BOM is what makes Excel read Chinese names correctly."""
    buffer = io.StringIO()
    for row in rows:
        cells = (f"{e:g}" if isinstance(e, int | float) else as_text(str(e)) for e in row)
        csv.writer(buffer).writerow(cells)
    return buffer.getvalue().encode("utf-8-sig")


def as_text(cell: str, guard: str = "'") -> str:
    """Put a guard before anything that a spreadsheet could take for a formula."""
    return _FORMULA.sub(rf"\1{guard}", _CONTROL.sub(" ", cell[:_LONGEST_CELL]).strip())


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone and seconds is None:
        raise ValueError(zone)  # A name such as CST stands for several zones.
    return seconds


def _table(
    name: str, rows: Iterable[tuple[int, Row]], is_header: Callable[[Row], object]
) -> Sheet | None:
    header, body, number = Row(), {}, 0
    try:
        for number, row in rows:
            if not header:
                header = row if number <= _LOWEST_HEADER and is_header(headings(row)) else []
            elif "".join(row[len(header) :]).strip():
                raise LabError(
                    "{place} has more cells than the header. Put quotation marks round a cell "
                    "that holds a comma.",
                    place=f"{name}, row {number}",
                )
            elif "".join(row).strip() and row != header:
                body[f"{name}, row {number}"] = (row + [""] * len(header))[: len(header)]
    except csv.Error as error:
        if header:  # Above that, it may only be the wrong delimiter.
            raise LabError(
                "{place}: a quotation mark is not closed where the cell ends. Fix it, so that no "
                "later row is lost.",
                place=f"{name}, row {number + 1}",
            ) from error
    return Sheet(header, body) if header else None


def _tabs(path: Path) -> Iterator[tuple[str, dict[int, Row]]]:
    """Each visible tab's name, and its rows that are not empty, by their numbers."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        tabs: list[Any] = [each for each in book.worksheets if each.sheet_state == "visible"]
        for tab in tabs:
            tab.reset_dimensions()  # One formatted cell can make them a million rows.
            numbered = ((n, list(map(_shown, row))) for n, row in enumerate(tab.iter_rows(), 1))
            rows = {number: row for number, row in numbered if any(row)}
            width = max(map(len, rows.values()), default=0)
            padded = {number: row + [""] * (width - len(row)) for number, row in rows.items()}
            yield f"{path}, tab {tab.title}", padded
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise unreadable(path, str(error)) from error


def _shown(cell: Any) -> str:
    """A cell's text. Its format says whether 0.5 is 50%, and whether a day has a time."""
    value = cell.value
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{value * 100:g}%"
    if isinstance(value, datetime) and "h" not in cell.number_format.lower():
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
