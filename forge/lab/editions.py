"""Hold each language's edition of the course to the first one."""

from collections.abc import Iterator

from forge.lab import lessons
from forge.lab.course import Course, Stage
from forge.lab.layout import page_file

HINTS_PER_STAGE = 3


def page_folders(course: Course) -> list[str]:
    """The folders whose README must be in every edition: each lesson's, and any above them."""
    first = course.rules.languages[0]
    above = [home for home in (".", "stages") if course.path(page_file(home, first)).exists()]
    return [*above, *(stage.home for stage in course.parts)]


def page_findings(course: Course, folder: str, language: str) -> Iterator[str]:
    name, first = page_file(folder, language), page_file(folder, course.rules.languages[0])
    shown, wanted = course.read(name), course.read(first)
    for command in sorted(lessons.all_commands(shown) ^ lessons.all_commands(wanted)):
        yield f"{name} and {first} show different commands: only one has `{command}`."
    if lessons.commands(shown) != lessons.commands(wanted):
        yield f"{name} must have the sh blocks of {first}, in the same order."


def stage_findings(course: Course, stage: Stage, language: str) -> Iterator[str]:
    hints = [hint for hint in stage.hints.get(language, ()) if hint.strip()]
    if len(hints) != HINTS_PER_STAGE:
        yield f"{stage.home}/stage.toml needs {HINTS_PER_STAGE} hints in hints.{language}."
    lessons.design_question(course, stage, language)
    answer = lessons.prediction(course, stage, language).answer
    if answer != lessons.prediction(course, stage, course.rules.languages[0]).answer:
        yield f"{stage.lesson_file(language)} gives another answer, {answer}, to the prediction."
