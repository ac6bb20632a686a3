"""Turn what the rerun showed into points, and say which of a learner's hand-ins counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from forge.lab.course import Part
from forge.lab.i18n import Message
from forge.lab.steps.base import Step
from forge.lab.teach.grading.lateness import Lateness, lateness, zoned
from forge.lab.teach.grading.likeness import Likeness
from forge.lab.teach.grading.people import Learner
from forge.lab.teach.grading.rerun import Rerun, StepReport
from forge.lab.teach.grading.review import ReviewRow, reviews_of
from forge.lab.teach.grading.scheme import Scheme
from forge.lab.teach.grading.submissions import HandIn

MarkState = Literal[
    "passed", "partial", "failed", "not-begun", "not-own", "waived", "pending", "marked", "set"
]


@dataclass(frozen=True)
class Mark:
    """The points for one step."""

    step: Step
    report: StepReport
    state: MarkState
    score: float
    max_score: float
    hidden_score: float = 0
    hidden_max: float = 0
    reviews: Sequence[ReviewRow] = ()
    reason: str = ""  # That of a ruling.
    earned: float = 0  # The score before a ruling.

    @property
    def unmarked(self) -> list[ReviewRow]:
        return [each for each in self.reviews if each.mark is None and each.max_mark]


@dataclass(frozen=True)
class Flag:
    """`kind` is one word for grades.csv, and `where` names the step, if it is about one."""

    kind: str
    evidence: Message
    where: str = ""
    likeness: Likeness | None = None


@dataclass
class Grade:
    """One learner's marks, for one hand-in. `choice` says why that one counts."""

    scheme: Scheme
    learner: Learner
    hand_in: HandIn
    rerun: Rerun
    marks: list[Mark]
    late: Lateness = field(default_factory=Lateness)
    choice: Message | None = None
    flags: list[Flag] = field(default_factory=list)

    def of(self, part: Part) -> "Grade":
        """The marks for one part, before any penalty."""
        return replace(self, marks=[e for e in self.marks if e.step.part == part], late=Lateness())

    @property
    def penalty(self) -> float:
        return round(sum(mark.score for mark in self.marks) * self.late.percent / 100, 2)

    @property
    def score(self) -> float:
        return round(sum(mark.score for mark in self.marks) - self.penalty, 2)

    @property
    def max_score(self) -> float:
        return round(sum(mark.max_score for mark in self.marks), 2)

    @property
    def pending(self) -> float:
        return round(sum(each.max_mark for mark in self.marks for each in mark.unmarked), 2)

    @property
    def share(self) -> float:
        return self.score / self.max_score if self.max_score else 1

    @property
    def is_excused(self) -> bool:
        return all(mark.state == "waived" for mark in self.marks)

    @property
    def other_assignment(self) -> Message | None:
        """Say so if the hand-in came from another assignment's hand-out."""
        if (name := self.hand_in.assignment) in (None, self.scheme.title):
            return None
        return Message(
            "This hand-in was delivered for {name}, which is not the assignment that was graded.",
            name=name,
        )


def grade_hand_in(scheme: Scheme, learner: Learner, hand_in: HandIn, rerun: Rerun) -> Grade:
    """Mark every step of one submission, and then apply the instructor's rulings."""
    # Their tasks come from the id that they stated, unless a roster says that it is not theirs.
    stated, ids = hand_in.stated_id, learner.ids
    if stated and (stated in ids or not ids):
        ids = [stated]
    marks = []
    for step in scheme.course.steps:
        report = rerun.steps.get(str(step)) or StepReport()
        result, home = report.attempt.first, scheme.homes.get(step.part.key)
        if scheme.assignment and result and ids and not step.is_own(result, ids, home):
            mark = Mark(step, report, "not-own", 0, step.rules.points)
        else:
            mark = _mark(scheme, learner, step, report)
        if ruling := learner.rulings.get(step):
            mark = Mark(step, report, "waived", 0, 0, reason=ruling.reason, earned=mark.score)
            if ruling.value is not None:
                mark = replace(mark, state="set", score=ruling.value, max_score=step.rules.points)
        marks.append(mark)
    late = lateness(scheme.assignment, learner, hand_in)
    return Grade(scheme, learner, hand_in, rerun, marks, late)


def _mark(scheme: Scheme, learner: Learner, step: Step, report: StepReport) -> Mark:
    points, share = step.rules.points, float(report.has_passed)
    if scheme.assignment and not report.has_passed:  # How far it is from the starter to a pass.
        share = step.share(report.attempt, scheme.head_start.get(str(step), 0))
    reviews = reviews_of(scheme.reviews, learner.known_as, step, report.questions)
    given = sum(each.mark or 0 for each in reviews)

    # Of the automatic points, the open check and each hidden one are worth equal shares.
    count, met = len(scheme.hidden.get(step, ())), sum(e.is_as_expected for e in report.hidden)
    worth = points * (1 - step.manual_share) / (1 + count)
    state: MarkState = "passed" if share + met == 1 + count else "partial"
    if step.manual_share == 1 and reviews:
        state = "pending" if any(each.mark is None for each in reviews) else "marked"
    elif not share + met:
        state = "failed" if report.is_begun else "not-begun"
    score = min(points, round(worth * (share + met) + given, 2))
    hidden_score, hidden_max = round(worth * met, 2), round(worth * count, 2)
    return Mark(step, report, state, score, points, hidden_score, hidden_max, reviews)


def grade_learner(scheme: Scheme, learner: Learner, reruns: Mapping[HandIn, Rerun]) -> Grade:
    """Mark each hand-in from its rerun, and choose the one that counts."""
    grades = [grade_hand_in(scheme, learner, each, reruns[each]) for each in learner.hand_ins]
    if not grades:
        nothing = Rerun(error=Message("Nothing was handed in."))
        return grade_hand_in(scheme, learner, HandIn((), "", ""), nothing)
    if len(grades) == 1:
        return grades[0]
    opened = [grade for grade in grades if not grade.rerun.error] or grades
    order, is_unsure = _in_order(scheme, opened), False
    # An answer that is not marked yet may still make an attempt the best.
    chosen = max(
        reversed(order or opened), key=lambda e: e.score + e.pending * (1 - e.late.percent / 100)
    )
    if len(opened) == 1:
        rule = Message("No other could be opened.")
    elif scheme.assignment and scheme.assignment.attempt == "best":
        rule = Message("The best attempt counts, after any late penalty.")
    elif order:
        chosen, rule = order[-1], Message("The last attempt that can be opened counts.")
    else:
        rule, is_unsure = Message("Nothing says which came last, so the best counts."), True
    chosen.choice = Message(
        "Graded: {name}. Also handed in: {others}. {rule}",
        name=chosen.hand_in.place,
        others=[grade.hand_in.place for grade in grades if grade is not chosen],
        rule=rule,
    )
    chosen.flags += [Flag("attempt", chosen.choice)] if is_unsure else []
    return chosen


def _in_order(scheme: Scheme, grades: Sequence[Grade]) -> list[Grade] | None:
    """From first to last, if the platform tells. A file's own date says when it was copied."""
    labels = [(label, grade) for grade in grades if (label := grade.hand_in.label)]
    by_time = {zoned(e.time, scheme.assignment).timestamp(): grade for e, grade in labels if e.time}
    by_serial = {float(each.serial): grade for each, grade in labels if each.serial}
    for ranked in (by_time, by_serial):
        if len(ranked) == len(grades):
            return [ranked[rank] for rank in sorted(ranked)]
    return None
