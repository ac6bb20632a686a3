"""Doubts for an instructor to look into, each with its evidence. A flag never changes a mark."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence

from forge.lab.i18n import Message
from forge.lab.runner.jobs import PYTEST_ALTERED
from forge.lab.steps.base import Step
from forge.lab.teach.grading.cache import Cache
from forge.lab.teach.grading.likeness import Likeness, find_alike, given_code
from forge.lab.teach.grading.marks import Flag, Grade, Mark


def raise_flags(steps: Sequence[Step], grades: Sequence[Grade], cache: Cache) -> None:
    """Add to each grade the flags that its hand-in raises, alone or beside the others."""
    stating = Counter(grade.hand_in.stated_id for grade in grades)
    for grade in grades:
        grade.flags += _about_hand_in(grade)
        grade.flags += _about_id(grade, stating[grade.hand_in.stated_id])
        grade.flags += (flag for mark in grade.marks for flag in _about_work(grade, mark))
    by_name = {grade.learner.name: grade for grade in grades}
    for at, step in enumerate(steps):
        if written := {n: code for n, e in by_name.items() if (code := e.marks[at].report.code)}:
            inputs = (written, *given_code(step))
            find = functools.partial(find_alike, *inputs)
            for alike in cache.get_or_compute(ascii(inputs), list[Likeness], find):
                other = alike.other and by_name[alike.other].learner.title
                evidence = Message(
                    "{percent}% of the code beyond the starter is shared with {other}.",
                    percent=round(100 * alike.share),
                    other=other or Message("the solution"),
                )
                kind = "like-classmate" if other else "like-solution"
                by_name[alike.learner].flags.append(Flag(kind, evidence, str(step), alike))


def _about_hand_in(grade: Grade) -> Iterator[Flag]:
    late = grade.late
    yield from (Flag("match", doubt) for doubt in grade.learner.doubts)
    if stray := grade.other_assignment:
        yield Flag("assignment", stray)
    if late.rule and (late.is_unsure or late.is_open_ended):
        yield Flag("late", late.rule)


def _about_id(grade: Grade, stated_by: int) -> Iterator[Flag]:
    """A roster says whose an id is. With none, the work must state one that no other does."""
    learner, stated = grade.learner, grade.hand_in.stated_id
    marks = grade.marks if grade.scheme.assignment else []
    has_own_task = any(mark.step.depends_on_id and mark.score for mark in marks)
    if learner.person and stated and stated not in learner.ids:
        evidence = Message(
            "The id in their work is {stated!r}, which the roster does not give them. If it is "
            "mistyped, accept it with an override whose step is `id`.",
            stated=stated,
        )
        yield Flag("id", evidence)
    elif not learner.person and has_own_task and (not stated or stated_by > 1):
        yield Flag("id", Message("Their id is missing, or a classmate's too. Give --roster."))


def _about_work(grade: Grade, mark: Mark) -> Iterator[Flag]:
    report, result, where = mark.report, mark.report.attempt.first, str(mark.step)
    if result and result.report.cause == PYTEST_ALTERED:
        yield Flag("tampering", PYTEST_ALTERED, where)
    if report.borrowed:
        evidence = Message(
            "The module imports, reads or runs other code, which may be the solution, at {place}",
            place=report.borrowed,
        )
        yield Flag("borrowing", evidence, where)
    if result and mark.state == "not-own":
        evidence = Message(
            "This is not the task that their own id gives. The id in their work is: {stated}",
            stated=result.report.observed.get("id") or grade.hand_in.stated_id or "-",
        )
        yield Flag("not-own", evidence, where)
    if report.is_overclaimed:
        evidence = Message(
            "Their evidence says that this passes, and it does not. An edit after the last "
            "check has the same effect as a forged record."
        )
        yield Flag("overclaim", evidence, where)
