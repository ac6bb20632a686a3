"""The learner's files under `work/`. Nothing that they wrote is replaced without a backup."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from forge.lab import answers, audit, lessons
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.files import back_up, write_atomically
from forge.lab.formats import DrillNotes, FaultNotes, Step


def begin(course: Course, stage: Stage, language: str) -> list[str]:
    """Make whichever of a stage's working files are missing, and name them."""
    makers = {
        stage.module_file("work"): lambda: course.read(stage.module_file("starter")),
        stage.own_tests_file: lambda: course.read(stage.transfer_starter_file),
        stage.answers_file: lambda: answers.template(
            stage, lessons.design_question(course, stage, language)
        ),
    }
    missing = [name for name in makers if not course.path(name).exists()]
    for name in missing:
        write_atomically(course.path(name), makers[name]())
    return missing


def step_file(stage: Stage, step: Step) -> str:
    """The file that the learner edits in a step."""
    if not stage.module:
        return "work/"
    return {
        "build": stage.module_file("work"),
        "repair": stage.module_file("drill"),
        "transfer": stage.own_tests_file,
    }.get(step, stage.answers_file)


def missing_modules(course: Course, stage: Stage) -> list[str]:
    files = course.module_files(stage, "work").values()
    return [name for name in files if not course.path(name).exists()]


def is_begun(course: Course, stage: Stage, step: Step) -> bool:
    name = step_file(stage, step)
    if not stage.module or not course.path(name).exists():
        return False
    try:
        match step:
            case "build":
                return course.read(name) != course.read(stage.module_file("starter"))
            case "repair":
                return True
            case "transfer":
                return not audit.is_untouched(course.read(name))
            case _:
                return bool(answers.answer(course, stage, step))
    except LabError:
        return True  # Something is there, and checking it will say what is wrong.


def reset(course: Course, stage: Stage) -> Path | None:
    """Put the starter back. Return the backup, if there was anything to keep."""
    starter = course.read(stage.module_file("starter"))
    return _replace(course, stage.module_file("work"), starter, [starter])


def inject(course: Course, stage: Stage, faulty: str, notes: FaultNotes) -> Path | None:
    """Set a drill. Return the backup of an earlier one that the learner had worked on."""
    untouched = [faulty, *(course.read(stage.module_file(name)) for name in stage.fault_variants)]
    backup = _replace(course, stage.module_file("drill"), faulty, untouched)
    told = DrillNotes.model_validate(notes.model_dump())
    write_atomically(course.path(stage.drill_notes_file), told.to_json())
    return backup


def _replace(course: Course, name: str, text: str, disposable: Collection[str]) -> Path | None:
    path, is_disposable = course.path(name), False
    with contextlib.suppress(LabError):
        is_disposable = course.read(name) in disposable
    backup = back_up(path) if path.exists() and not is_disposable else None
    write_atomically(path, text)
    return backup and backup.relative_to(course.root)
