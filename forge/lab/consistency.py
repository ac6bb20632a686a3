"""What the course check can see without running anything: manifests against the disk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from forge.lab import audit, editions
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.faults import mistake
from forge.lab.formats import FaultNotes
from forge.lab.layout import CAPSTONE, COURSE_FILE
from forge.lab.swap import Source


def inconsistencies(course: Course) -> list[str]:
    """Gather every finding. A file that cannot be read ends only the check that needs it."""
    checks: list[Callable[[], Iterator[str]]] = [partial(_stage_list, course)]
    for stage in course.stages:
        checks += [partial(check, course, stage) for check in _STAGE_CHECKS]
        checks += [partial(_fault, course, stage, fault) for fault in stage.faults]
    for code in course.rules.languages:
        checks += [partial(editions.stage_findings, course, stage, code) for stage in course.stages]
        folders = editions.page_folders(course)
        checks += [partial(editions.page_findings, course, folder, code) for folder in folders]
    if course.capstone:
        checks.append(partial(_tests, course, course.capstone))
    findings: list[str] = []
    for check in checks:
        try:
            findings += check()
        except LabError as error:
            findings.append(str(error))
    return list(dict.fromkeys(findings))


def _stage_list(course: Course) -> Iterator[str]:
    for folder in _folders(course.path("stages")):
        if folder not in course.rules.stages and not (folder == CAPSTONE and course.rules.capstone):
            yield f"stages/{folder} is on disk, but {COURSE_FILE} does not list it."
    for number in _repeated(folder[:2] for folder in course.rules.stages):
        yield f"{COURSE_FILE} lists more than one stage numbered {number}."
    for module in _repeated(course.module_name(stage) for stage in course.stages):
        yield f"More than one stage teaches {module}."


def _solution(course: Course, stage: Stage) -> Iterator[str]:
    solution, reference = stage.module_file("solution"), course.reference_file(stage)
    if course.read(solution) != course.read(reference):
        yield f"{solution} differs from {reference}. Copy the right one over the other."


def _tests(course: Course, stage: Stage) -> Iterator[str]:
    source = Source(stage.tests_file, course.read(stage.tests_file))
    yield from _disagreements(stage, "test", stage.tests, audit.test_names(source.text))
    yield from audit.weak_tests(source)
    for path in sorted(course.path(stage.tests_file).parent.glob("*.py")):
        if path != course.path(stage.tests_file):
            yield f"{stage.home}/tests/{path.name} never runs. Move its tests to {source.path}."


def _fault_list(course: Course, stage: Stage) -> Iterator[str]:
    on_disk = _folders(course.path(f"{stage.home}/faults"))
    yield from _disagreements(stage, "fault", stage.faults, on_disk)


def _transfer_starter(course: Course, stage: Stage) -> Iterator[str]:
    if not audit.is_untouched(course.read(stage.transfer_starter_file)):
        yield f"Each test in {stage.transfer_starter_file} must only raise NotImplementedError."


_STAGE_CHECKS = (_solution, _tests, _fault_list, _transfer_starter)


def _fault(course: Course, stage: Stage, fault: str) -> Iterator[str]:
    name, module_file = stage.failure_file(fault), stage.module_file(f"fault:{fault}")
    notes = course.load(FaultNotes, name)
    if notes.file != f"{stage.module}.py":
        yield f"{name} names the file {notes.file}, but the stage's module is {stage.module}.py."
    if notes.target_test not in notes.failing_tests:
        yield f"{name}: the target test {notes.target_test} is not among its failing tests."
    solution = course.read(stage.module_file("solution"))
    if mistake(solution, course.read(module_file)) != notes.mistake:
        yield (
            f"{module_file} has drifted from the solution: it must differ only by the mistake "
            "in its failure.json. Make the same change in both."
        )


def _disagreements(
    stage: Stage, kind: str, listed: Iterable[str], on_disk: Iterable[str]
) -> Iterator[str]:
    manifest = f"{stage.home}/stage.toml"
    for name in _repeated(listed):
        yield f"{manifest} lists the {kind} {name} twice."
    for name in sorted(set(listed) - set(on_disk)):
        yield f"{manifest} lists the {kind} {name}, which is not on disk."
    for name in sorted(set(on_disk) - set(listed)):
        yield f"{manifest} does not list the {kind} {name}, which is on disk."


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _folders(parent: Path) -> list[str]:
    """Folders that hold something. Git leaves a removed one behind if a cache is in it."""
    return sorted(
        folder.name
        for folder in parent.glob("[!._]*/")
        if any(path.suffix in (".py", ".toml", ".json", ".md") for path in folder.rglob("*"))
    )
