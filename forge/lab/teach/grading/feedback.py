"""What a learner is told of their marks: as text, and in Gradescope's format."""

import json
from collections.abc import Iterator

from forge.lab.feedback import summary
from forge.lab.findings import finding_lines
from forge.lab.i18n import Message, _
from forge.lab.teach.grading.grade_sheets import OWN_TASKS_RULE
from forge.lab.teach.grading.marks import Grade, Mark
from forge.lab.teach.rendering import render
from forge.lab.terminal import printable

_STATES = {
    "passed": Message("passed"),
    "partial": Message("partial"),
    "failed": Message("failed"),
    "not-begun": Message("not begun"),
    "not-own": Message("not yours"),
    "waived": Message("waived"),
    "pending": Message("pending"),
    "marked": Message("marked"),
    "set": Message("set"),
}


def feedback_text(grade: Grade) -> str:
    helpers = {"states": _STATES, "detail_of": _detail, "finding_lines": finding_lines}
    return render("feedback.txt.jinja", grade=grade, remarks=_remarks(grade), **helpers)


def gradescope_results(grade: Grade) -> str:
    """`results.json`. Whatever would tell a hidden check's outcome waits to be published."""
    has_hidden = any(map(_is_held_back, grade.marks))
    tests = [test for mark in grade.marks for test in _tests(grade, mark)]
    if grade.penalty:
        tests.append(_test(_("late penalty"), -grade.penalty, 0, str(grade.late.rule), has_hidden))
    points = _("{score} of {most}", score=grade.score, most=grade.max_score)
    lines = [*([] if has_hidden else [_("Score: {points}.", points=points)]), *_remarks(grade)]
    results = {"score": grade.score, "output": printable(" ".join(lines)), "tests": tests}
    return json.dumps(results, indent=2, ensure_ascii=False) + "\n"


def _is_held_back(mark: Mark) -> bool:
    """Answers that the private seed deals could be found by uploading again and again."""
    return bool(mark.hidden_max) or mark.step.needs_private_seed


def _remarks(grade: Grade) -> Iterator[str]:
    if not grade.learner.hand_ins:
        yield str(grade.rerun.error)
    elif error := grade.rerun.error:
        yield _("The submission could not be graded. {why}", why=error)
    elif grade.pending:
        yield _("Written answers still pending: {points} points.", points=grade.pending)
    if any(mark.hidden_max for mark in grade.marks):
        yield _("Some points are for hidden checks, which your copy of the lab lacks.")
    if grade.learner.ids and any(mark.state == "not-own" for mark in grade.marks):
        yield _("If your id is none of these, tell your instructor: {ids}", ids=grade.learner.ids)
    notes = (grade.other_assignment, grade.hand_in.unread, grade.choice, grade.late.rule)
    yield from (str(each) for each in notes if each)


def _detail(mark: Mark) -> str:
    return "\n".join([*_open_lines(mark), *_hidden_lines(mark)]).strip()


def _open_lines(mark: Mark) -> Iterator[str]:
    """What a learner may be told of a step, apart from its hidden checks."""
    report = mark.report
    if mark.state == "waived":
        yield _("Waived: {reason}", reason=mark.reason)
    elif mark.state == "set":
        yield _("Your instructor set this mark: {reason}", reason=mark.reason)
    elif mark.state == "not-own":
        yield str(OWN_TASKS_RULE)
    elif mark.state in ("passed", "partial", "failed"):
        yield from map(str, mark.step.describe(report.attempt, in_detail=not report.has_passed))
    for each in mark.reviews:
        told = _("Your instructor has yet to mark it.") if each in mark.unmarked else ""
        if mark.step.manual_share < 1 or len(report.questions) > 1:
            marked = _("{score} of {most}", score=each.mark, most=each.max_mark)
            told = f"{each.question.text} {told or (marked if each.max_mark else '')}"
        yield from filter(None, (told, each.comment))


def _hidden_lines(mark: Mark) -> Iterator[str]:
    """Of hidden checks, a learner is told the outcome alone."""
    if mark.hidden_max and not mark.report.hidden and mark.state != "not-begun":
        yield _("The hidden checks could not be run on this work.")
    for number, result in enumerate(mark.report.hidden if mark.hidden_max else [], 1):
        if not result.variant.fault:
            yield _("hidden tests {number}: {summary}", number=number, summary=summary(result))
        elif result.verdict == "fail":
            yield _("hidden fault {number}: caught", number=number)
        else:
            yield _("hidden fault {number}: missed", number=number)


def _tests(grade: Grade, mark: Mark) -> Iterator[object]:
    """Gradescope knows only passed and failed, so the name tells what is waived or pending."""
    suffix = f" ({mark.state})" if mark.state in ("waived", "pending") else ""
    name, state = f"{mark.step.part.folder} {mark.step.name}{suffix}", str(_STATES[mark.state])
    if mark.hidden_max and grade.scheme.assignment:  # The open check's result can show at once.
        score, most = mark.score - mark.hidden_score, mark.max_score - mark.hidden_max
        shown = "\n".join(_open_lines(mark)).strip() or state
        yield _test(name, score, most, shown, mark.step.needs_private_seed)
        hidden = "\n".join(_hidden_lines(mark)) or state
        yield _test(f"{name} (hidden)", mark.hidden_score, mark.hidden_max, hidden, True)
    else:
        may_pass, is_held = mark.state in ("passed", "marked", "set"), _is_held_back(mark)
        yield _test(name, mark.score, mark.max_score, _detail(mark) or state, is_held, may_pass)


def _test(
    name: str, score: float, most: float, output: str, is_held: bool, may_pass: bool = True
) -> object:
    score, most = round(score, 2), round(most, 2)
    return {
        "name": name,
        "score": score,
        "max_score": most,
        "status": "passed" if may_pass and abs(round(most - score, 2)) <= 0.01 else "failed",
        "output": printable(output),
        "visibility": "after_published" if is_held else "visible",
    }
