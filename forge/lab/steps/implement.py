"""Steps in which the learner writes code from a starter, until the course's tests pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from forge.lab import generated
from forge.lab.errors import MissingFileError
from forge.lab.exercise import SOLUTION, STARTER, WORK, Variant, generated_test
from forge.lab.i18n import Message, _
from forge.lab.runner.swap import SourceFile
from forge.lab.source import messages, syntax
from forge.lab.steps import manifests
from forge.lab.steps.base import Advice, Attempt, StageStep, Step
from forge.lab.trials import Result, Trial


class Implement(Step):
    """One run decides it: the course's tests, on the learner's work. Each test earns a share."""

    @property
    def variants(self) -> list[Variant]:
        return [WORK]

    def variant(self, code: Variant) -> Variant:
        """The run that decides it, with the starter or the solution in place of the work."""
        return replace(self.variants[0], code=code.code)

    @property
    def missing_modules(self) -> list[str]:
        """The learner's modules that it tests, and that do not exist yet."""
        modules = self.recipe(self.variants[0]).modules.values()
        return [name for name in modules if not self.course.path(name).exists()]

    @property
    def course_variants(self) -> list[Variant]:
        return [self.variant(STARTER), *([] if self.course.handout else [self.variant(SOLUTION)])]

    def course_problems(self) -> Iterator[Message]:
        course, recipe = self.course, self.recipe(self.variant(SOLUTION))
        yield from manifests.check_tests(course, self.manifest, recipe)
        for folder in recipe.data_folders:
            if not course.path(folder).is_dir():
                yield MissingFileError(folder).message
        if self.model_file and course.path(self.model_file).exists():
            starter, solution = self.starters[self.file], course.read(self.model_file)
            for name in syntax.differing_helpers(course.read(starter), solution):
                yield Message(
                    "{starter} gives {name}, which differs from that in {solution}. Make the same "
                    "change in both.",
                    starter=starter,
                    name=name,
                    solution=self.model_file,
                )

    def catalog_texts(self) -> Iterator[str]:
        yield from super().catalog_texts()
        yield from recipe_texts(self, self.variants[0])

    def counted_tests(self, result: Result) -> set[str]:
        """The passed tests that earn part marks: a level's do only if its generated cases pass."""
        passed = set(result.listed).intersection(result.tests_that("passed"))
        for number, tests in enumerate(result.levels.values(), 1):
            if generated_test(number) in set(result.listed) - passed:
                passed.difference_update(tests)
        return passed

    def share(self, attempt: Attempt, start: int) -> float:
        """How far the work has come from a starter that passes `start` tests."""
        if not (result := attempt.first) or result.report.problem not in (None, "timeout"):
            return 0
        passed, total = len(self.counted_tests(result)), len(result.listed)
        return (passed - start) / (total - start) if start < passed < total else 0

    def hidden_trials(self, private: Path, *, on_solution: bool = False) -> dict[str, Trial]:
        variant = self.variant(SOLUTION if on_solution else WORK)
        folder = private / Path(self.manifest).parent.relative_to(self.part.home)
        files = map(str, sorted(folder.glob("tests/*.py")))
        return {file: self.trial(variant, self.recipe(variant).with_tests(file)) for file in files}


def recipe_texts(step: Step, variant: Variant) -> Iterator[str]:
    """What a run of the course's tests may show: levels, the tests' names and their messages."""
    recipe = step.recipe(variant)
    yield from recipe.levels
    yield from map(messages.behaviour_of, recipe.listed or ())
    yield from messages.failure_texts(step.course.read_if_present(recipe.tests_file))
    if recipe.cases_file:
        source = SourceFile(recipe.cases_file, step.course.read(recipe.cases_file))
        yield from messages.marked_texts(source.text)
        yield from (e.call.__doc__ or "" for e in generated.generate(source, step.course.seed))


class WriteModule(Implement, StageStep):
    """Write the module of one of a stage's exercises."""

    hints_key = "hints"

    @property
    def variants(self) -> list[Variant]:
        return [self.exercise.variant("work")]

    @property
    def file(self) -> str:
        return self.exercise.module_file(WORK)

    @property
    def starters(self) -> dict[str, str]:
        return {self.file: self.exercise.module_file(STARTER)}

    @property
    def model_file(self) -> str:
        return self.exercise.module_file(SOLUTION)

    def after_begin(self, made: Sequence[str]) -> Iterator[str]:
        if self.file in made:
            lesson = self.course.edition(self.lesson)
            yield _("The check fails until you have written it. Lesson: {lesson}", lesson=lesson)

    def help_when_stuck(self, attempt: Attempt) -> Iterator[str]:
        yield from super().help_when_stuck(attempt)
        if attempt.first and attempt.first.verdict == "error":
            option = " --step field" if self.is_in_field else ""
            command = f"nox -s reset -- {self.part.key}{option}"
            yield _("To start again, with a backup: {command}", command=command)

    def opening_advice(self) -> Advice:
        reason = Message("checks {file}, where you write the module", file=self.file)
        return Advice(self, self.command, reason)

    def course_problems(self) -> Iterator[Message]:
        yield from manifests.check_hints(self)
        yield from super().course_problems()


class Build(WriteModule):
    """The stage's core module. The product itself uses its solution, so every copy holds that."""

    name = "build"
    title = Message("build")

    @property
    def is_due(self) -> bool:
        return not self.missing_modules

    def course_problems(self) -> Iterator[Message]:
        reference = self.exercise.reference_file
        if self.course.read(self.model_file) != self.course.read(reference):
            yield Message(
                "{solution} differs from {reference}. Copy the right one over the other.",
                solution=self.model_file,
                reference=reference,
            )
        yield from super().course_problems()


class FieldBuild(WriteModule):
    """The stage's field module, which works on skill folders."""

    name = "field"
    title = Message("field")
    is_in_field = True
    opens_with_part = False

    def redact(self, manifest: dict[str, Any]) -> None:
        drop_last_hint(self, manifest)


def drop_last_hint(step: Step, manifest: dict[str, Any]) -> None:
    """The last hint spells the answer out. A step that is not set keeps none."""
    end = -1 if step.is_set else 0
    manifest["hints"] = {language: hints[:end] for language, hints in manifest["hints"].items()}
