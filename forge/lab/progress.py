"""Where a learner stands, and what comes next. This is the only place that decides either."""

from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from forge.lab import evidence, findings, formats
from forge.lab.course import Course, Part, Stage
from forge.lab.formats import Level, Milestone, Points, Run, StageStatus, Standing, State, StepState
from forge.lab.i18n import Message, _
from forge.lab.steps.base import Advice, Step

DELIVER = "nox -s deliver"
ALL_DONE = Message("every stage is done, so pack your submission")
_URGENCY = ("stale", "failing", "not-begun")


class Progress:
    """A learner's progress, from their records and their files. Each step is worked out once."""

    def __init__(self, course: Course, fresh: Mapping[Part, Sequence[Run]] | None = None) -> None:
        """`fresh` records stand in for the stored ones of their parts."""
        self.course = course
        self._runs = dict(fresh or {})
        self._states: dict[Step, StepState] = {}

    def runs(self, part: Part) -> Sequence[Run]:
        if part not in self._runs:
            self._runs[part] = evidence.readable_runs(part, "work")
        return self._runs[part]

    def of(self, step: Step) -> StepState:
        if step not in self._states:
            self._states[step] = step.state(self.runs(step.part))
        return self._states[step]

    def steps_that_are(self, state: State, part: Part | None = None) -> list[Step]:
        """The steps in one state, of one part or of all."""
        steps = part.steps.values() if part else self.course.steps
        return [step for step in steps if self.of(step).state == state]

    def left_for(self, milestone: Milestone, part: Part | None = None) -> list[Step]:
        """The steps that a milestone needs and that have not passed, of one part or of all."""
        steps = part.steps.values() if part else self.course.steps
        needed = (step for step in steps if step.rules.counts_towards(milestone))
        return [step for step in needed if self.of(step).state != "passed"]

    def tally(self, milestone: Milestone) -> formats.Tally:
        """How many of the parts that a milestone needs are done."""
        needed = {step.part for step in self.course.steps if step.rules.counts_towards(milestone)}
        left = {step.part for step in self.left_for(milestone)}
        return formats.Tally(done=len(needed - left), total=len(needed))

    def points(self, steps: Iterable[Step]) -> Points:
        """What some steps are worth, and how much of that the learner's records show."""
        steps = list(steps)
        done = [step for step in steps if self.of(step).state == "passed"]
        return Points(
            passed=sum(step.rules.points * (1 - step.manual_share) for step in done),
            to_mark=sum(step.rules.points * step.manual_share for step in done),
            most=sum(step.rules.points for step in steps),
        )

    def optional_passes(self, part: Part) -> list[Run]:
        runs = self.runs(part)
        return [run for step in part.steps.values() for run in step.optional_passes(runs)]

    @property
    def levels(self) -> list[Level]:
        """The evidence levels that the learner's passes reach."""
        reached = {step.level for step in self.steps_that_are("passed")}
        reached |= {run.level for part in self.course.parts for run in self.optional_passes(part)}
        if findings.has_reached_review(self.course):
            reached.add("review")
        return [level for level in get_args(Level) if level in reached]

    def next(self, in_hand: Part | None = None, milestone: Milestone = "full") -> Advice | None:
        """Finish the part in hand, then any that is under way, then the rest in order.

        None means that the milestone is reached.
        """
        if in_hand and (advice := self._next_within(in_hand, milestone)):
            return advice
        parts = sorted(self.course.parts, key=lambda part: not self._is_under_way(part))
        return next(filter(None, (self._next_within(part, milestone) for part in parts)), None)

    def step_in_hand(self, part: Part) -> Step:
        """The unfinished step whose file was saved last, else the next that the course needs."""
        under_way = [*self.steps_that_are("failing", part), *self.steps_that_are("stale", part)]
        paths = {step: self.course.path(step.file) for step in under_way}
        saved = {step: path.stat().st_mtime for step, path in paths.items() if path.exists()}
        newest_first = sorted(saved, key=saved.__getitem__, reverse=True)
        steps = [*newest_first, *self.left_for("full", part), *part.steps.values()]
        return next((step for step in steps if step.has_runs), steps[0])

    def part_status(self, part: Part) -> StageStatus:
        """A part's row, for scripts and the page. A project is `done` only by Full."""
        steps = {step.name: self.of(step) for step in part.steps.values()}
        done, full = not self.left_for("core", part), not self.left_for("full", part)
        return StageStatus(part.key, done if isinstance(part, Stage) else full, full, steps)

    def standing(self) -> Standing:
        """All that `status` works out, for the self-check page to draw."""
        course, advice = self.course, self.next()
        where = (advice.step.part.key, advice.step.name) if advice else (None, None)
        return Standing(
            parts=[self.part_status(part) for part in course.parts],
            milestones={each: self.tally(each) for each in get_args(Milestone)},
            points=self.points(course.steps) if course.handout else None,
            levels=self.levels,
            next=formats.NextStatus(next_command(advice), *where),
        )

    def _is_under_way(self, part: Part) -> bool:
        """A stage whose core is done, and whose field work is not begun, can wait its turn."""
        begun = set(part.steps.values()).difference(self.steps_that_are("not-begun", part))
        is_core_left = begun and self.left_for("core", part)
        return bool(is_core_left or begun.intersection(self.left_for("full", part)))

    def _next_within(self, part: Part, milestone: Milestone) -> Advice | None:
        left = self.left_for(milestone, part)
        if not left:
            return None
        step = min(left, key=lambda each: _URGENCY.index(self.of(each).state))
        first, *others = part.steps.values()
        # A part may open with a question that no milestone needs. It is offered before the second.
        is_offered = not first.has_runs and others[:1] == [step]
        if is_offered and self.of(step).state == self.of(first).state == "not-begun":
            step = first
        return step.advice(self.of(step))


def hint_for(part: Part, step: str | None = None) -> Iterable[str]:
    """The next hint for a step, by default the one in hand."""
    return (part.step(step) if step else Progress(part.course).step_in_hand(part)).give_hint()


def next_command(advice: Advice | None) -> str:
    """The command to run next. With no step left, the work is ready to deliver."""
    return advice.command if advice else DELIVER


def next_line(advice: Advice | None) -> str:
    """The command to run next, and why."""
    reason = advice.reason if advice else ALL_DONE
    return _("Next: {command}   ({reason})", command=next_command(advice), reason=reason)
