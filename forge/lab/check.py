"""The one path for a check: make the files, run the steps, record, and say what is next."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from forge.lab import evidence, feedback, verification
from forge.lab.course import Part
from forge.lab.errors import LabError
from forge.lab.exercise import Variant
from forge.lab.formats import Run
from forge.lab.i18n import _
from forge.lab.progress import Progress, next_line
from forge.lab.runner.pool import Pool
from forge.lab.steps.base import Attempt, Step
from forge.lab.steps.repair import Repair
from forge.lab.strays import near_misses
from forge.lab.terminal import Line, say
from forge.lab.trials import unmet_expectation

# A run that follows a pass and adds an evidence level. It gives its record, and that in words.
OptionalRun = Callable[[], tuple[Run, list[Line]]]


def attempt_all(steps: Sequence[Step], pool: Pool) -> dict[Step, Attempt]:
    """Check some steps, side by side."""
    return dict(zip(steps, pool.map(lambda step: step.attempt(pool), steps), strict=True))


def attempt_part(part: Part, pool: Pool) -> dict[Step, Attempt]:
    """Check all that a learner has begun in a part. This writes nothing."""
    return attempt_all([step for step in part.steps.values() if step.is_due], pool)


def records_of(attempts: dict[Step, Attempt]) -> list[Run]:
    """What evidence keeps of some attempts."""
    return [run for attempt in attempts.values() for run in attempt.records]


@dataclass
class CheckResult:
    """A check of a part, or of `only` one step. `made` are files that the lab made for it."""

    part: Part
    only: Step | None
    pool: Pool
    made: list[str]
    attempts: dict[Step, Attempt]

    @cached_property
    def failing(self) -> list[Step]:
        """The steps that were checked and did not pass. Answers come after the code."""
        failing = [step for step, e in self.attempts.items() if not step.has_passed(e.records)]
        return sorted(failing, key=lambda step: not step.has_runs)

    @cached_property
    def progress(self) -> Progress:
        """Where it leaves the learner, whether or not it is recorded."""
        earlier = evidence.readable_runs(self.part, "work") if self.only else []
        runs = evidence.merged(earlier, records_of(self.attempts), self._outlives)
        return Progress(self.part.course, {self.part: runs})

    def _outlives(self, run: Run) -> bool:
        """Tell whether an earlier record stays: that of another step, or of an optional run."""
        if self.only:
            return run.variant not in self.only.needed
        return run.level not in {step.level for step in self.part.all_steps.values()}

    def record(self) -> None:
        runs = {self.part: records_of(self.attempts)}
        verification.record(self.part.course, "work", runs, self._outlives)

    def results(self) -> Iterator[Line]:
        """Each step's outcome. Only the first that fails is told in detail: one thing at a time."""
        yield from [self.part.heading, *made_files(self.part, self.made), ""]
        is_one_run = sum(len(attempt.results) for attempt in self.attempts.values()) == 1
        for step, attempt in self.attempts.items():
            in_detail = step is self.failing[0] if self.failing else is_one_run
            yield from step.describe(attempt, in_detail=in_detail)
        for step, attempt in () if self.failing else self.attempts.items():
            yield from step.after_pass(attempt)
        yield from map(str, near_misses(self.progress, self.part))

    def advice(self, *, quick: bool = False, watching: bool = False) -> Iterator[Line]:
        """The one thing to do next. A learner who is `watching` need only save."""
        command = (self.only or self.part).command
        results = (result for attempt in self.attempts.values() for result in attempt.results)
        if any(result.verdict == "blocked" for result in results):
            yield _("Your code is not the cause. Fix what blocked the check, then run it again.")
        elif self.failing:
            step, again = self.failing[0], None if watching else command
            yield from step.after_failure(self.attempts[step], self.pool, again)
        elif quick:  # Name the command in full: the tutor's reader did not type `--quick`.
            yield _("No evidence was written. To record this: {command}", command=command)
        else:
            closing = [line for step in self.attempts for line in step.finish()]
            yield from closing or self._what_is_left()
            yield next_line(self.progress.next(self.part))

    def _what_is_left(self) -> Iterator[str]:
        part, progress = self.part, self.progress
        not_begun = progress.steps_that_are("not-begun", part)
        left, lacks_core = progress.left_for("full", part), progress.left_for("core", part)
        titles = [str(step.title) for step in left]
        if lacks_core or (left and self.only):
            yield _("Left to do in this stage: {steps}.", steps=titles)
            steps = list(part.steps.values())
            later = steps[steps.index(self.only) + 1 :][:1] if self.only and lacks_core else []
            yield from filter(None, (step.reminder for step in later if step in not_begun))
            return
        values = {"stage": part.key, "steps": titles}
        if left:
            yield "\n" + _(
                "The core of stage {stage} is done. For the full course: {steps}.", **values
            )
        else:
            yield "\n" + _("Stage {stage} is done.", **values)
        yield from filter(None, (step.reminder for step in not_begun if step not in left))


def run_check(part: Part, pool: Pool, only: Step | None = None) -> CheckResult:
    """Check all that is begun in a part, or `only` one step. Nothing is recorded yet."""
    made = begin(only) if only else part.begin()
    while True:
        attempts = attempt_all([only], pool) if only else attempt_part(part, pool)
        unlocked = [name for step, attempt in attempts.items() for name in step.unlock(attempt)]
        if not unlocked:
            return CheckResult(part, only, pool, made, attempts)
        made += unlocked


def check_and_say(
    part: Part,
    pool: Pool,
    only: Step | None = None,
    *,
    quick: bool = False,
    optional: Sequence[OptionalRun] = (),
) -> int:
    """Do all that a command such as `nox -s stage-03` does, and return its exit code."""
    check = run_check(part, pool, only)
    say(check.results())
    if not quick:
        check.record()
    verdicts = set()
    for run_optional in () if check.failing else optional:
        run, lines = run_optional()
        say(lines)
        verdicts.add(run.verdict)
        if not quick:
            verification.record(part.course, "work", {part: [run]})
    if optional and check.failing:
        say(_("No host was started and no model was asked: every test must pass first."))
    if verdicts - {"pass"}:
        say(_("The project has passed. The optional run has not, so it adds no evidence level."))
    say(check.advice(quick=quick))
    return 1 if check.failing or verdicts - {"pass"} else 0


def check_variant(step: Step, variant: Variant, pool: Pool, *, quick: bool) -> int:
    """Run one variant, such as a solution or a fault, and say whether it is as it should be."""
    part, course = step.part, step.course
    own = [each for other in part.steps.values() for each in other.variants]
    if course.handout and variant not in (*own, *part.course_variants):
        raise LabError(
            "Your copy of the lab does not hold {name}: it is an answer, or {assignment} does not "
            "need it.",
            name=variant,
            assignment=course.handout.assignment.name,
        )
    made = begin(step) if variant in step.variants else []
    result = step.trial(variant).run(pool)
    if not quick:
        owner: evidence.Owner = "work" if variant.is_learners else "course"
        verification.record(course, owner, {part: [result.record()]})
    line = _("{label}: {text}", label=variant, text=feedback.summary(result))
    say([part.heading, *made_files(part, made), "", feedback.headline(line, result.verdict)])
    say(step.details(result))
    unmet = unmet_expectation(course, result)
    if unmet and variant.is_learners:
        say(_("{file} does not pass yet. Edit it, then run this again.", file=step.file))
    elif unmet:
        cause = " ".join(str(unmet).splitlines()[:2])
        say(_("{variant} does not behave as declared: {cause}", variant=variant, cause=cause))
    else:
        say(
            _(
                "{variant} behaves as declared: it is meant to {expected}.",
                variant=variant,
                expected=feedback.state_name(variant.expected),
            )
        )
    return 1 if unmet else 0


def practise(own: Repair, name: str, pool: Pool) -> int:
    """For a class exercise, issue a fault under `practice/`, or check it. Nothing is recorded."""
    if not (fault := own.fault_named(name)):
        raise LabError(
            "This copy holds no fault {name!r} for {stage} {step}. Ask your instructor for its "
            "name.",
            name=name,
            stage=own.part.key,
            step=own.title,
        )
    step = copy.copy(own)
    step.exercise = replace(own.exercise, work=own.exercise.work.replace("work/", "practice/", 1))
    step.practice_command = f"nox -s {own.session} -- {own.part.key} --fault {name}"
    if step.issued_fault() != fault:
        say([_("This is for practice. It earns nothing, and your own work is left alone."), ""])
        say(step.issue(fault))
        return 0
    attempt = step.attempt(pool)
    say(step.describe(attempt, in_detail=True))
    if step.has_passed(attempt.records):
        return 0
    file, command = step.file_to_fix(attempt), step.practice_command
    say(_("Next: edit {file}, then run {command} again.", file=file, command=command))
    return 1


def begin(step: Step) -> list[str]:
    """Make the files that a check of one step needs, and those that come with them."""
    return step.part.begin() if step.opens_with_part else step.begin()


def made_files(part: Part, made: list[str]) -> Iterator[str]:
    """Name the files that the lab has just made."""
    if len(made) > 3:
        yield from [_("Made for you:"), *(f"  {name}" for name in made)]
    elif made:
        yield _("Made for you: {files}", files=made)
    for step in part.steps.values():
        yield from step.after_begin(made)
