"""Tests and faults that learners have not seen. They are run, and only outcomes are told."""

from dataclasses import dataclass
from pathlib import Path

from forge.lab import private
from forge.lab.course import Course, Stage
from forge.lab.declared import departure, error_cause
from forge.lab.errors import LabError
from forge.lab.runner.pool import Pool
from forge.lab.trials import Trial, trial_of
from forge.lab.verifier import verify


@dataclass(frozen=True)
class Hidden:
    """One stage's hidden test files, and its hidden faults' modules by id."""

    tests: list[Path]
    faults: dict[str, Path]

    def build_trials(self, course: Course, stage: Stage, variant: str) -> list[Trial]:
        modules = course.module_files(stage, variant)
        return [trial_of(course, stage, variant, modules, str(file)) for file in self.tests]

    def fault_trials(self, course: Course, stage: Stage, tests_file: str) -> list[Trial]:
        return [
            trial_of(
                course, stage, f"fault:{name}", {course.module_name(stage): str(file)}, tests_file
            )
            for name, file in self.faults.items()
        ]


def load_hidden(course: Course, folder: Path, pool: Pool) -> dict[str, Hidden]:
    """Return them by stage key. A broken one would cost every learner marks, so it is refused."""
    found = {}
    problems = []
    for key, home in private.stage_folders(course, folder).items():
        stage = course.stage(key)
        hidden = Hidden(sorted(home.glob("tests/*.py")), private.faults_in(home, stage))
        if hidden.tests or hidden.faults:
            found[key] = hidden
        for result in verify(pool, hidden.build_trials(course, stage, "solution")):
            if why := departure(course, result):
                problems.append(f"{result.trial.job.tests.path}, on the solution: {why}")
        for result in verify(pool, hidden.fault_trials(course, stage, stage.tests_file)):
            if result.verdict not in ("pass", "fail"):
                problems.append(f"The hidden {result.trial.variant}: {error_cause(result)}")
    if not found:
        example = course.stages[0].folder
        problems.append(
            f"{folder} holds nothing like {example}/tests/*.py or {example}/faults/ID/."
        )
    if problems:
        raise LabError("\n".join([*problems, "Nothing was graded."]))
    return found
