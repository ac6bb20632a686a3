"""The parts of a course: stages, which hold exercises, and projects, which test several modules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

from forge.lab.course.exercise import (
    DRILL,
    INCIDENT,
    ISSUED,
    SCENARIO,
    SOLUTION,
    STARTER,
    WORK,
    Exercise,
    FieldExercise,
    Variant,
    in_language,
)
from forge.lab.course.formats import Step, StepRules
from forge.lab.errors import LabError

ANSWER_STEPS: tuple[Step, ...] = ("predict", "explain")
FIELD_STEPS: tuple[Step, ...] = ("field", "incident")

_HOSTS_TIME_LIMIT = 900
_FIELD_TIME_FACTOR = 3  # Field tests do far more work, and must fit on a slow machine too.


@dataclass(frozen=True)
class Recipe:
    """What goes into one run.

    `modules` are the files under test, by module name. `listed` are the tests that must run, or
    None for whichever the file holds. A record turns stale when `rules` or the data change.
    `copies` are text files that the tests find in their working folder, by their names there.
    `folders` are copied there whole, under their names within the course.
    """

    modules: dict[str, str]
    tests_file: str
    listed: tuple[str, ...] | None
    time_limit: float
    rules: list[object]
    data_files: tuple[str, ...] = ()
    data_folders: tuple[str, ...] = ()
    copies: dict[str, str] = field(default_factory=dict)
    folders: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Part(ABC):
    """A row of `status`, with its own lesson, steps and evidence."""

    folder: str
    steps: dict[Step, StepRules]
    time_limit: float

    # Of what its tests observe offline, evidence keeps these.
    kept_in_evidence: ClassVar[tuple[str, ...]] = ()

    @property
    def key(self) -> str:
        """What commands and `work/` call it: `03`, or `capstone`."""
        return self.folder.partition("-")[0]

    @property
    def home(self) -> str:
        return f"stages/{self.folder}"

    @property
    def manifest(self) -> str:
        return f"{self.home}/stage.toml"

    @property
    def session(self) -> str:
        """The nox session that checks it."""
        return self.key

    @property
    def command(self) -> str:
        return f"nox -s {self.session}"

    def lesson_file(self, language: str, step: Step = "build") -> str:
        """The lesson that teaches a step."""
        return page_file(f"{self.home}/field" if step in FIELD_STEPS else self.home, language)

    def hints(self, step: Step) -> Mapping[str, list[str]]:
        """The course's hints for a step, by language."""
        return {}

    def starters(self, step: Step) -> dict[str, str]:
        """The learner's files for a step, each with the course's file from which it begins."""
        return {}

    @property
    def learner_files(self) -> list[str]:
        """The files under `work/` that its checks read, and that a grader must take for it."""
        return []

    @property
    def learner_folders(self) -> tuple[str, ...]:
        """The same for folders in which the learner names the files."""
        return ()

    @property
    @abstractmethod
    def course_variants(self) -> list[Variant]:
        """The runs by which the course checks itself."""

    @abstractmethod
    def deciding_variants(self, step: Step) -> list[Variant]:
        """The runs that must each give their expected verdict for a step to pass."""

    @abstractmethod
    def step_file(self, step: Step) -> str:
        """What the learner edits in a step."""

    @abstractmethod
    def recipe(self, variant: Variant) -> Recipe:
        """Say where each source of a run comes from."""


@dataclass(frozen=True, eq=False)
class Stage(Part):
    """A numbered stage. `core` models an idea, and `field` puts it to work on real skills.

    `has_answers` is false in a student's copy, which holds the core solution and no other answer.
    """

    core: Exercise
    field: FieldExercise | None
    has_scenario: bool
    has_answers: bool = True

    @property
    def session(self) -> str:
        return f"stage-{self.key}"

    @property
    def exercises(self) -> list[Exercise]:
        return [self.core, self.field] if self.field else [self.core]

    def exercise(self, variant: Variant) -> Exercise:
        """The exercise that a variant belongs to."""
        return self.field if self.field and variant.is_field else self.core

    def require_field(self) -> FieldExercise:
        """The field exercise, for a command that cannot go on without one."""
        if not self.field:
            raise LabError("no-field", stage=self.key)
        return self.field

    @property
    def answers_file(self) -> str:
        return f"{self.core.work}/answers.md"

    @property
    def drill_notes_file(self) -> str:
        return self.core.notes_file(DRILL)

    @property
    def review_file(self) -> str:
        return f"{self.core.work}/review.json"

    @property
    def report_file(self) -> str:
        return self.exercise(INCIDENT).report_file(INCIDENT)

    @property
    def report_tests_file(self) -> str:
        return self.exercise(INCIDENT).tests_file(INCIDENT.under("report"))

    @property
    def transfer_starter_file(self) -> str:
        return f"{self.home}/transfer/starter.py"

    @property
    def transfer_targets(self) -> list[Variant]:
        """The wrong modules that the transfer's tests must catch."""
        return [self.core.fault_variants[0], *([SCENARIO] if self.has_scenario else [])]

    @property
    def course_variants(self) -> list[Variant]:
        if not self.has_answers:
            return self._variants_without_answers
        model = [each.under("model") for each in (SOLUTION, *self.transfer_targets)]
        variants = [STARTER, SOLUTION, *self.core.fault_variants, *model]
        if self.field:
            variants += [STARTER.in_field, SOLUTION.in_field]
            for fault in self.field.fault_variants:
                exposed = fault.under("exposing")
                variants += [fault, exposed, replace(exposed, code="solution")]
        return variants

    @property
    def _variants_without_answers(self) -> list[Variant]:
        variants = [STARTER, SOLUTION]
        if "repair" in self.steps or "transfer" in self.steps:
            variants += self.core.fault_variants
        if "field" in self.steps:
            variants.append(STARTER.in_field)
        if self.field and "incident" in self.steps:
            variants += self.field.fault_variants
        return variants

    def deciding_variants(self, step: Step) -> list[Variant]:
        reproduced = [ISSUED.under("report"), INCIDENT.under("report")]
        exposed = [INCIDENT.under("exposing")] if self.has_answers else []
        return {
            "build": [WORK],
            "repair": [DRILL],
            "transfer": [SOLUTION.under("mine"), self.core.fault_variants[0].under("mine")],
            "field": [WORK.in_field],
            "incident": [*reproduced, INCIDENT, *exposed],
        }.get(step, [])

    def step_file(self, step: Step) -> str:
        if step in ANSWER_STEPS:
            return self.answers_file
        variant = self.deciding_variants(step)[-1]
        exercise = self.exercise(variant)
        return exercise.tests_file(variant) if step == "transfer" else exercise.module_file(variant)

    def step_files(self, step: Step) -> list[str]:
        """All that the learner edits in a step. An incident has a test beside its module."""
        return [self.step_file(step), *([self.report_tests_file] if step == "incident" else [])]

    def issue_command(self, step: Step) -> str:
        """The command that gives the learner their drill or their incident again."""
        if step == "incident":
            return f"nox -s reset -- {self.key} --step incident"
        return f"nox -s inject -- {self.key}"

    def hints(self, step: Step) -> Mapping[str, list[str]]:
        if self.field and step in FIELD_STEPS:
            return self.field.hints if step == "field" else self.field.incident_hints
        return self.core.hints if step == "build" else {}

    def starters(self, step: Step) -> dict[str, str]:
        starters = {
            "build": self.core.module_file(STARTER),
            "transfer": self.transfer_starter_file,
            "field": self.exercise(STARTER.in_field).module_file(STARTER),
        }
        return {self.step_file(step): starters[step]} if step in starters else {}

    @cached_property
    def learner_files(self) -> list[str]:
        files = [name for step in self.steps for name in self.step_files(step)]
        return sorted({*files, self.drill_notes_file, self.review_file})

    def recipe(self, variant: Variant) -> Recipe:
        exercise = self.exercise(variant)
        if variant.code in ("issued", "incident") and not variant.fault:
            variant = replace(variant, fault=exercise.faults[0])  # Until one has been issued.
        return Recipe(
            modules={exercise.module_name: exercise.module_file(variant)},
            tests_file=exercise.tests_file(variant),
            listed=exercise.tests if variant.tests == "course" else None,
            time_limit=self.time_limit * (_FIELD_TIME_FACTOR if variant.is_field else 1),
            rules=[exercise.module, exercise.tests, exercise.faults[:1]],
            data_folders=self.field.data if self.field and variant.is_field else (),
        )


@dataclass(frozen=True, eq=False)
class Project(Part):
    """A part that comes after the stages. Its one step is build."""

    tests: tuple[str, ...]
    data_files: tuple[str, ...]

    def deciding_variants(self, step: Step) -> list[Variant]:
        return [WORK]

    def _recipe_for(self, variant: Variant, exercises: Iterable[Exercise]) -> Recipe:
        """Run the modules of some exercises together, offline or on the real hosts."""
        on_hosts = variant.tests == "hosts"
        return Recipe(
            modules={each.module_name: each.module_file(variant) for each in exercises},
            tests_file=f"{self.home}/{'hosts/test_hosts' if on_hosts else 'tests/test_stage'}.py",
            listed=None if on_hosts else self.tests,
            time_limit=_HOSTS_TIME_LIMIT if on_hosts else self.time_limit,
            rules=[None, self.tests, ()],
            data_files=self.data_files,
        )


@dataclass(frozen=True, eq=False)
class FinalProject(Project):
    """A project in which the learner makes something new. Each has a subclass of its own.

    `has_solution` is false in a copy of the course from which its `solution/` was left out.
    """

    stages: tuple[Stage, ...]
    levels: Mapping[str, list[str]]
    hint_texts: Mapping[str, list[str]]
    has_solution: bool

    @property
    def work(self) -> str:
        """The learner's folder."""
        return f"work/{self.key}"

    def hints(self, step: Step) -> Mapping[str, list[str]]:
        return self.hint_texts


@dataclass(frozen=True, eq=False)
class Capstone(Project):
    """Tests over the core modules of every stage."""

    exercises: tuple[Exercise, ...]

    @property
    def course_variants(self) -> list[Variant]:
        return [SOLUTION]

    def step_file(self, step: Step) -> str:
        return "work/"

    def recipe(self, variant: Variant) -> Recipe:
        return self._recipe_for(variant, self.exercises)


def page_file(folder: str, language: str) -> str:
    """The README of a folder, in one edition."""
    return in_language(f"{folder}/README.md", language).removeprefix("./")
