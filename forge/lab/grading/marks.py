"""Turn what the rerun showed into points."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from forge.lab.course import Course, Stage
from forge.lab.formats import Step
from forge.lab.grading.rerun import Findings
from forge.lab.grading.review import Review, answer_id
from forge.lab.grading.waivers import Waivers


@dataclass(frozen=True)
class Mark:
    stage: Stage
    step: Step
    state: Literal["passed", "partial", "failed", "not begun", "waived", "pending", "marked"]
    score: float
    max_score: float
    detail: str


@dataclass(frozen=True)
class Grade:
    findings: Findings
    marks: list[Mark]

    def of(self, stage: Stage) -> "Grade":
        return Grade(self.findings, [mark for mark in self.marks if mark.stage.key == stage.key])

    @property
    def score(self) -> float:
        return round(sum(mark.score for mark in self.marks), 2)

    @property
    def max_score(self) -> float:
        return round(sum(mark.max_score for mark in self.marks), 2)

    @property
    def pending(self) -> float:
        return sum(mark.max_score for mark in self.marks if mark.state == "pending")

    @property
    def waived(self) -> list[str]:
        return [f"{mark.stage.key} {mark.step}" for mark in self.marks if mark.state == "waived"]


def grade(
    course: Course, findings: Findings, waivers: Waivers, reviews: Mapping[str, Review]
) -> Grade:
    marks = []
    for stage in course.parts:
        for step in stage.steps:
            if reason := waivers.get((findings.learner, stage.key, step)):
                marks.append(Mark(stage, step, "waived", 0, 0, f"Waived: {reason}"))
            else:
                marks.append(_mark(stage, step, findings, reviews))
    return Grade(findings, marks)


def _mark(stage: Stage, step: Step, findings: Findings, reviews: Mapping[str, Review]) -> Mark:
    in_stage = findings.stages[stage.key]
    found, points = in_stage.steps[step], stage.steps[step].points
    detail = "\n".join(found.detail).strip()
    if not found.has_passed:
        return Mark(stage, step, "failed" if found.is_begun else "not begun", 0, points, detail)
    if step == "explain":
        review = reviews.get(answer_id(findings.learner, stage.key, in_stage.explanation))
        if review is None or review.mark is None:
            return Mark(stage, step, "pending", 0, points, "Your instructor has yet to mark it.")
        return Mark(stage, step, "marked", review.mark, points, review.comment)
    # The open check and each hidden one are worth equal shares.
    share = (1 + sum(found.hidden)) / (1 + len(found.hidden))
    state: Literal["passed", "partial"] = "passed" if all(found.hidden) else "partial"
    return Mark(stage, step, state, round(points * share, 2), points, detail)
