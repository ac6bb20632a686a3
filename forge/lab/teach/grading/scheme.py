"""All that decides a mark, apart from the work: the course, what is set, and the hidden checks."""

from pathlib import Path

from forge.lab.course import Course
from forge.lab.errors import LabError
from forge.lab.exercise import SOLUTION, STARTER
from forge.lab.formats import Assignment
from forge.lab.i18n import Message
from forge.lab.loading import assign, keep_core
from forge.lab.runner.pool import Pool
from forge.lab.steps.implement import Implement
from forge.lab.teach.grading.cache import is_sure
from forge.lab.teach.grading.review import Reviews
from forge.lab.teach.pinning import Pin
from forge.lab.trials import run_trials, unmet_expectation

_BROKEN = Message("The solution of {folder} is broken here: {cause}")


def nothing_graded(problems: list[Message]) -> LabError:
    """The error for whatever the instructor must fix before anyone is marked."""
    return LabError("{problems}\nNothing was graded.", problems=problems)


class Scheme:
    """A marking scheme. With no assignment, the Core steps earn the course's own points."""

    def __init__(self, pin: Pin, assignment: Assignment | None, hidden: Path | None = None) -> None:
        self.pin, self.assignment = pin, assignment
        self.course = course = self.load_course()
        self.title = assignment.name if assignment else course.rules.lab
        self.homes = _private_homes(course, hidden) if hidden else {}  # By stage or project.
        self.hidden = {
            step: step.hidden_trials(home, on_solution=True)
            for step in course.steps
            if (home := self.homes.get(step.part.key))
        }
        self.solutions = [
            (part.folder, step.trial(variant))
            for part in course.parts
            for variant, step in part.course_variants.items()
            if variant in (SOLUTION, SOLUTION.in_field)
        ]
        self.head_start: dict[str, int] = {}  # What `run_starters` has found.
        self.reviews: Reviews = {}

    def load_course(self, work: Path | None = None) -> Course:
        """The steps that are set, with a learner's files in `work`."""
        course = self.pin.load(work)
        assign(course, self.assignment) if self.assignment else keep_core(course)
        return course

    @property
    def inputs(self) -> list[object]:
        """The hashes of the tests, open and hidden, as a run reads them: through any link."""
        trials = [*self.solutions, *(each for by in self.hidden.values() for each in by.items())]
        return [list(trial.result.inputs.values()) for _name, trial in trials]

    def rehearse(self, pool: Pool) -> None:
        """Refuse a hidden check or a solution that is broken, as all would lose marks."""
        hidden = {name: each for trials in self.hidden.values() for name, each in trials.items()}
        problems = []
        for name, result in zip(hidden, run_trials(pool, [*hidden.values()]), strict=True):
            variant, cause = result.variant, result.error_cause
            if variant.fault and result.verdict not in ("pass", "fail"):
                problems += [Message("The hidden {variant}: {cause}", variant=variant, cause=cause)]
            elif not variant.fault and (why := unmet_expectation(self.course, result)):
                problems += [Message("{name}, on the solution: {cause}", name=name, cause=why)]
        for folder, result in pool.map(lambda each: (each[0], each[1].run(pool)), self.solutions):
            if why := unmet_expectation(self.course, result):
                problems += [_BROKEN.format(folder=folder, cause=why)]
        if problems:
            raise nothing_graded(problems)

    def run_starters(self, pool: Pool) -> dict[str, int]:
        """How many tests each step's starter passes. Those earn no part marks."""
        steps = [e for e in self.course.steps if self.assignment and isinstance(e, Implement)]
        trials, passed = [step.trial(step.variant(STARTER)) for step in steps], {}
        for step, result in zip(steps, run_trials(pool, trials), strict=True):
            if not is_sure(result):
                raise nothing_graded([result.error_cause])
            passed[str(step)] = len(step.counted_tests(result))
        return passed


def _private_homes(course: Course, folder: Path) -> dict[str, Path]:
    homes = course.private_homes(folder)
    patterns = ("tests/*.py", "field/tests/*.py", "faults/*/")
    if not any(any(home.glob(each)) for home in homes.values() for each in patterns):
        problem = Message(
            "{folder} holds nothing like {example}/tests/*.py or {example}/faults/ID/.",
            folder=folder,
            example=course.all_parts[0].folder,
        )
        raise nothing_graded([problem])
    return homes
