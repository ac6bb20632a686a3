"""What the course check sees of a step without a run: its manifest against the disk."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from forge.lab.course import Course
from forge.lab.exercise import GENERATED_LEVEL, Exercise, Recipe
from forge.lab.formats import FaultNotes
from forge.lab.i18n import Message
from forge.lab.runner.swap import SourceFile
from forge.lab.source import weak_tests
from forge.lab.steps.base import Step

HINTS_PER_STEP = 3


def check_tests(course: Course, manifest: str, recipe: Recipe) -> Iterator[Message]:
    """The tests are those that are listed, and each can fail."""
    name = recipe.tests_file
    source = SourceFile(name, course.read(name))
    listed = [e for e in recipe.listed or () if e not in recipe.levels.get(GENERATED_LEVEL, ())]
    yield from _compare(manifest, "test", listed, weak_tests.test_names(source.text))
    yield from weak_tests.find_flaws(source)
    for stray in course.files_in(name.rpartition("/")[0], pattern="*.py"):
        if stray != name:
            yield Message("{name} never runs. Move its tests to {file}.", name=stray, file=name)


def check_hints(step: Step, key: str = "hints") -> Iterator[Message]:
    """The first language has all the hints, and so has any other that has some."""
    for language in dict.fromkeys([step.course.rules.languages[0], *step.all_hints]):
        if sum(bool(hint.strip()) for hint in step.all_hints.get(language, ())) != HINTS_PER_STEP:
            yield Message(
                "{name} needs {count} hints in {key}.",
                name=step.manifest,
                count=HINTS_PER_STEP,
                key=f"{key}.{language}",
            )


def check_faults(course: Course, exercise: Exercise) -> Iterator[Message]:
    """The faults are those that are listed, and the notes of each fit it."""
    on_disk = folders_in(course.path(f"{exercise.home}/faults"))
    yield from _compare(exercise.manifest, "fault", exercise.faults, on_disk)
    for name in map(exercise.notes_file, exercise.fault_variants):
        notes = course.load(FaultNotes, name)
        values = {
            "name": name,
            "file": notes.file,
            "module": exercise.module,
            "test": notes.target_test,
        }
        if notes.file != f"{exercise.module}.py":
            yield Message(
                "{name} names the file {file}, but the stage's module is {module}.py.", **values
            )
        if notes.target_test not in notes.failing_tests:
            yield Message(
                "{name}: the target test {test} is not among its failing tests.", **values
            )


def repeated(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def folders_in(parent: Path) -> list[str]:
    """The folders that hold something. Git leaves a removed one behind if a cache is in it."""
    return sorted(
        folder.name
        for folder in parent.glob("[!._]*/")
        if any(path.suffix in (".py", ".toml", ".json", ".md") for path in folder.rglob("*"))
    )


def _compare(
    manifest: str, kind: str, listed: Sequence[str], on_disk: list[str]
) -> Iterator[Message]:
    values = {"manifest": manifest, "kind": kind}
    for name in repeated(listed):
        yield Message("{manifest} lists the {kind} {name} twice.", name=name, **values)
    for name in sorted(set(listed) - set(on_disk)):
        yield Message(
            "{manifest} lists the {kind} {name}, which is not on disk.", name=name, **values
        )
    for name in sorted(set(on_disk) - set(listed)):
        yield Message(
            "{manifest} does not list the {kind} {name}, which is on disk.", name=name, **values
        )
