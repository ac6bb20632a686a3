"""The grade sheet, and each learner's feedback and Gradescope results."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from forge.lab.course import Course
from forge.lab.feedback import printable
from forge.lab.files import back_up, digest, write_atomically
from forge.lab.formats import GradescopeResults, GradescopeTest
from forge.lab.grading.marks import Grade, Mark
from forge.lab.grading.report import class_report
from forge.lab.grading.sheets import to_csv


def write_outputs(course: Course, grades: Sequence[Grade], out: Path) -> Path | None:
    """Return the backup of an earlier, different grades.csv: someone may have edited it."""
    sheet, content = out / "grades.csv", to_csv(_rows(course, grades))
    backup = back_up(sheet) if sheet.exists() and sheet.read_bytes() != content else None
    write_atomically(sheet, content)
    write_atomically(out / "report.html", class_report(course, grades))
    for grade, name in zip(grades, _file_names(grades), strict=True):
        write_atomically(out / "feedback" / f"{name}.txt", _feedback(course, grade))
        write_atomically(out / "gradescope" / name / "results.json", _results(grade).to_json())
    return backup


def _rows(course: Course, grades: Sequence[Grade]) -> Iterator[list[str | float]]:
    stages = [stage.command.split()[-1] for stage in course.parts]
    yield ["learner", "score", "max_score", *stages, "pending", "waived", "error"]
    for grade in grades:
        yield [
            *(grade.findings.learner, grade.score, grade.max_score),
            *(grade.of(stage).score for stage in course.parts),
            *(grade.pending, ", ".join(grade.waived), grade.findings.trouble),
        ]


def _file_names(grades: Sequence[Grade]) -> list[str]:
    """Names that every system accepts, and that differ even where case does not count."""
    learners = [grade.findings.learner for grade in grades]
    names = [re.sub(r'[/\\:*?"<>|\x00-\x1f]|[. ]$', "_", learner[:60]) for learner in learners]
    counts = Counter(name.casefold() for name in names)
    return [
        name if counts[name.casefold()] == 1 else f"{name}-{digest(learner)[:8]}"
        for name, learner in zip(names, learners, strict=True)
    ]


def _feedback(course: Course, grade: Grade) -> str:
    lines = [f"{course.rules.lab}: {grade.findings.learner}", _headline(grade)]
    for stage in () if grade.findings.error else course.parts:
        part = grade.of(stage)
        lines += ["", f"{stage.folder}: {part.score:g} of {part.max_score:g}"]
        for mark in part.marks:
            lines.append(f"  {mark.step:<9} {mark.state:<10} {mark.score:g} of {mark.max_score:g}")
            is_telling = mark.state != "passed" or mark.step == "transfer" or "\n" in mark.detail
            if mark.detail and is_telling:
                lines.append(textwrap.indent(mark.detail, " " * 6))
    return printable("\n".join(lines)) + "\n"


def _headline(grade: Grade) -> str:
    line = f"Score: {grade.score:g} of {grade.max_score:g}."
    if grade.findings.error:
        return f"{line} The submission could not be graded. {grade.findings.error}"
    return (
        f"{line} Written answers still pending: {grade.pending:g} points."
        if grade.pending
        else line
    )


def _results(grade: Grade) -> GradescopeResults:
    tests = [_test(mark) for mark in grade.marks]
    return GradescopeResults(score=grade.score, output=printable(_headline(grade)), tests=tests)


def _test(mark: Mark) -> GradescopeTest:
    """Gradescope knows only passed and failed, so the name tells what is waived or pending."""
    is_full = mark.state in ("passed", "marked") and mark.score == mark.max_score
    suffix = f" ({mark.state})" if mark.state in ("waived", "pending") else ""
    return GradescopeTest(
        name=f"{mark.stage.folder} {mark.step}{suffix}",
        score=mark.score,
        max_score=mark.max_score,
        status="passed" if is_full else "failed",
        output=printable(mark.detail or mark.state),
    )
