"""The class report: one HTML file that needs nothing else, and runs no script."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from forge.lab.course import Course
from forge.lab.grading.marks import Grade

_TOP = 10


def class_report(course: Course, grades: Sequence[Grade]) -> str:
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    findings = [grade.findings for grade in grades]
    stages = [(each.learner, key, stage) for each in findings for key, stage in each.stages.items()]
    failed = Counter((key, test) for _, key, stage in stages for test in stage.failed_tests)
    missed = Counter((key, fault) for _, key, stage in stages for fault in stage.missed_faults)
    claims = [(who, f"{key} {step}") for who, key, stage in stages for step in stage.overclaimed]
    copies = [(who, key) for who, key, stage in stages if stage.is_copy]
    errors = [(each.learner, each.trouble) for each in findings if each.trouble]
    return page.substitute(
        lab=escape(course.rules.lab),
        learners=len(grades),
        median=f"{statistics.median(grade.score for grade in grades):g}",
        pending=sum(mark.state == "pending" for grade in grades for mark in grade.marks),
        error_count=len(errors),
        heat_map=_heat_map(course, grades),
        failed=_table(("Stage", "Test", "Learners"), _most_common(failed)),
        missed=_table(("Stage", "Fault", "Learners"), _most_common(missed)),
        errors=_table(("Learner", "Why"), errors),
        claims=_table(("Learner", "Claimed, but not passed"), _by_learner(claims)),
        copies=_table(("Learner", "Stages"), _by_learner(copies)),
    )


def _heat_map(course: Course, grades: Sequence[Grade]) -> str:
    rows = []
    for grade in grades:
        cells = [_cell(grade.of(stage)) for stage in course.parts] + [_cell(grade)]
        name = escape(grade.findings.learner)
        rows.append(f'<tr><th scope="row">{name}</th>{"".join(cells)}</tr>')
    return _frame(["Learner", *(stage.key for stage in course.parts), "Total"], rows, "heat")


def _cell(grade: Grade) -> str:
    """Colour shows the share of the points marked so far. The text says it too."""
    if grade.findings.error:
        return '<td class="none">error</td>'
    marked = grade.max_score - grade.pending
    shade = f"shade{int(4 * grade.score / marked)}" if marked else "none"
    notes = ("<sup>P</sup>" if grade.pending else "") + ("<sup>W</sup>" if grade.waived else "")
    steps = escape("\n".join(f"{mark.stage.key} {mark.step}: {mark.state}" for mark in grade.marks))
    return f'<td class="{shade}" title="{steps}">{grade.score:g}/{grade.max_score:g}{notes}</td>'


def _most_common(counts: Counter[tuple[str, str]]) -> list[tuple[str, ...]]:
    return [(*names, str(count)) for names, count in counts.most_common(_TOP)]


def _by_learner(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, ...]]:
    grouped: dict[str, list[str]] = {}
    for learner, item in pairs:
        grouped.setdefault(learner, []).append(item)
    return [(learner, ", ".join(items)) for learner, items in grouped.items()]


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return "<p>None.</p>"
    cells = ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    return _frame(headings, [f"<tr>{row}</tr>" for row in cells], "list")


def _frame(headings: Sequence[str], rows: Sequence[str], kind: str) -> str:
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "\n".join(rows)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>'
