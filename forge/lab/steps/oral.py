"""The oral check: in class, a student finds a fault that was put into their own field module."""

import ast
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from forge.lab import generated
from forge.lab.cases import Case
from forge.lab.exercise import STARTER, WORK
from forge.lab.formats import Run, StepState
from forge.lab.i18n import Message, _
from forge.lab.runner.jobs import Failure, Job
from forge.lab.runner.pool import Pool
from forge.lab.source import syntax
from forge.lab.source.slips import Slip, slips
from forge.lab.steps.base import Advice, Attempt, Paper, Question, StageStep, Step

_MOST_TRIES = 15
_LINES_SHOWN = 40
_SECONDS_A_TRY = 2  # A slip may make a loop endless.


@dataclass(frozen=True)
class _Search(Attempt):
    found: tuple[Slip, Failure] | None = None


class Oral(StageStep):
    """Only an assignment sets it. The student has nothing to write for it."""

    name = "oral"
    title = Message("oral")
    is_in_field = True
    manual_share = 1

    @property
    def field(self) -> Step:
        return self.part.all_steps["field"]

    @property
    def file(self) -> str:
        return self.field.file

    @property
    def files(self) -> list[str]:
        return []

    def state(self, runs: Sequence[Run]) -> StepState:
        return StepState("passed" if self.field.state(runs).state == "passed" else "not-begun", [])

    def advice(self, state: StepState) -> Advice:
        return self.field.advice(state)

    @property
    def grading_note(self) -> str:
        return _(
            "The oral check is in class: you get your own field module back with one mistake in "
            "it, and five minutes to find it, fix it and say why."
        )

    @property
    def is_due(self) -> bool:
        """Only the grader makes the fault."""
        return not self.course.handout and self.field.is_begun

    def attempt(self, pool: Pool) -> Attempt:
        """The same code always gets the same fault."""
        return _Search(found=next(self._faults(pool), None))

    def questions(self, attempt: Attempt) -> list[Question]:
        if not isinstance(attempt, _Search):
            return []
        task = _("Find the mistake in your own module, fix it, and say why.")
        code = self.course.read(self.file)
        if not (found := attempt.found):
            advice = "No fault could be made in this module. Have them walk an input through it."
            return [Question(self.name, task, "In class, with no sheet", advice)]
        slip, failure = found
        shown, lines = _lines_around(code, slip.line), code.split("\n")
        others = sorted({each.line for each in slips(code) if each.line in shown} - {slip.line})
        ask = "what other input would show this mistake, and which would hide it?"
        if others:
            other = random.Random(code).choice(others)
            ask = f"which input needs line {other}, and what would it give without it?"
        rubric = (
            f"- Finds line {slip.line}: {slip.text.strip()}\n"
            f"- Fixes it. They had written: {lines[slip.line - 1].strip()}\n"
            "- Says how that line led to what came back.\n"
            f"- Then ask: {ask}"
        )
        faulty = slip.applied_to(code).split("\n")
        paper = Paper(shown.start, "\n".join(faulty[shown.start - 1 : shown.stop - 1]), failure)
        return [Question(self.name, task, f"On paper: line {slip.line}", rubric, paper)]

    def _faults(self, pool: Pool) -> Iterator[tuple[Slip, Failure]]:
        """Each slip in the student's own lines that spoils a case which they had right."""
        trial = self.trial(WORK.in_field)
        code = trial.job.modules[self.exercise.module_name].text
        if trial.result.report.problem or not syntax.parse(code):
            return
        job = replace(trial.job.without_tests(), time_limit=_SECONDS_A_TRY)
        ran = _run(job, trial.cases, pool)
        cases = [case for case, got in ran if generated.is_right(case, got)]
        given = set(self.course.read(self.exercise.module_file(STARTER)).split("\n"))
        own = [each for each in slips(code) if code.split("\n")[each.line - 1] not in given]
        random.Random(code).shuffle(own)
        for slip in own[:_MOST_TRIES] if cases else ():
            ran = _run(job.with_code(slip.applied_to(code)), cases, pool)
            wrong = [(case, got) for case, got in ran if not generated.is_right(case, got)]
            # A crash or a refusal would point to its line, and what breaks everything is no test.
            quiet = [each for each in wrong if not isinstance(each[1], Failure)]
            if quiet and len(ran) == len(cases) and len(wrong) <= len(cases) / 2:
                case, got = min(quiet, key=lambda each: len(repr(each[0].given)))
                yield slip, generated.failure_of(case, got)


def _run(job: Job, cases: Sequence[Case], pool: Pool) -> list[tuple[Case, str | Failure]]:
    report = pool.run(replace(job, calls=generated.calls_for(cases)))
    return list(zip(cases, report.returned, strict=False))


def _lines_around(code: str, line: int) -> range:
    """A page of code that holds a line, though not in any fixed place. It begins at a function."""
    starts = [
        each.lineno for each in ast.parse(code).body if 0 <= line - each.lineno < _LINES_SHOWN - 5
    ]
    first = random.Random(code).choice(starts or range(max(1, line - _LINES_SHOWN + 5), line + 1))
    return range(first, first + _LINES_SHOWN)
