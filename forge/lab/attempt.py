"""Check all that a learner has begun in one stage."""

from dataclasses import dataclass

from forge.lab import answers, workspace
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.formats import Run, Step
from forge.lab.progress import MODULE_RUNS, has_passed
from forge.lab.runner.pool import Pool
from forge.lab.trials import make_trial, own_test_variants
from forge.lab.verifier import Result, verify


@dataclass(frozen=True)
class Attempt:
    """`results` go by variant. `answers_error` says why `answers.md` could not be read."""

    stage: Stage
    results: dict[str, Result]
    answer_records: list[Run]
    answers_error: str

    @property
    def records(self) -> list[Run]:
        return [result.record() for result in self.results.values()] + self.answer_records

    def has_passed(self, step: Step) -> bool:
        return has_passed(self.stage, step, self.records)

    @property
    def failing_steps(self) -> list[Step]:
        """The steps that were checked and did not pass."""
        checked: list[Step] = [step for step, name in FIRST_RUN.items() if name in self.results]
        failing = [step for step in checked if not self.has_passed(step)]
        return [*failing, "explain"] if self.answers_error else failing

    @property
    def fault_results(self) -> list[Result]:
        """The learner's own tests on each fault, the main one first."""
        return [result for name, result in self.results.items() if name.startswith("mine:fault:")]


FIRST_RUN: dict[Step, str] = {**MODULE_RUNS, "transfer": "mine:solution"}


def check_work(course: Course, stage: Stage, pool: Pool) -> Attempt:
    def run(variants: list[str]) -> dict[str, Result]:
        trials = [make_trial(course, stage, variant) for variant in variants]
        return dict(zip(variants, verify(pool, trials), strict=True))

    has_module = not workspace.missing_modules(course, stage)
    results = run(
        [
            variant
            for step, variant in FIRST_RUN.items()
            if (has_module if step == "build" else workspace.is_begun(course, stage, step))
        ]
    )
    # Tests that fail on the solution would "catch" every fault, so they meet none.
    on_solution, *on_faults = own_test_variants(stage)
    if on_solution in results and results[on_solution].verdict == "pass":
        results |= run(on_faults)
    try:
        return Attempt(stage, results, answers.records(course, stage), "")
    except LabError as error:
        return Attempt(stage, results, [], str(error))
