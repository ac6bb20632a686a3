"""Where a learner stands, as a table and as JSON."""

from collections.abc import Iterator
from typing import get_args

from forge.lab import student
from forge.lab.course import CAPSTONE, Part, Stage
from forge.lab.delivery import ZIP_FILE, is_delivered
from forge.lab.feedback import state_name
from forge.lab.findings import open_findings_lines
from forge.lab.formats import Level, Status, StepName, StepRules
from forge.lab.i18n import _, listed
from forge.lab.progress import Progress, next_command, next_line
from forge.lab.steps.base import Step
from forge.lab.strays import near_misses
from forge.lab.terminal import Colour, Coloured, Line, Table

_COLOURS: dict[str, Colour] = {"passed": "green", "stale": "yellow", "failing": "red"}


def status_table(progress: Progress) -> Iterator[Line]:
    """Stages against steps, and the one command to run next."""
    course, levels = progress.course, progress.levels
    yield from _assignment_table(progress) if course.handout else _course_table(progress)
    yield _(
        "Evidence levels: {reached}. Not reached: {others}.",
        reached=listed(map(_level_name, levels)) or _("none yet"),
        others=[_level_name(each) for each in get_args(Level) if each not in levels],
    )
    yield from stale_steps(progress)
    yield from map(str, [*near_misses(progress), *student.id_problems(course)])
    yield from [*open_findings_lines(course), ""]
    advice, delivered = progress.next(), is_delivered(course)
    if delivered:
        yield _("Delivered: {name} holds your work as it is now.", name=ZIP_FILE)
    elif advice and not progress.left_for("core"):
        yield _("Core is complete, so you may hand it in at any time: nox -s deliver")
    if advice or not delivered:
        yield next_line(advice)


def stale_steps(progress: Progress) -> Iterator[str]:
    """Name each stale step, and what has changed under it."""
    names = {"engine": _("the engine's rules"), "rules": _("the stage's rules")}
    for step in progress.steps_that_are("stale"):
        found = progress.of(step)
        values = {"stage": step.part.key, "step": step.title, "command": step.part.command}
        if found.edited:
            yield _(
                "{stage} {step}: its record was edited by hand. Check it again: {command}", **values
            )
        elif found.waiting:
            yield _("{stage} {step} has been issued to you, and has not passed yet.", **values)
        else:
            files = [names.get(name, name) for name in found.changed]
            yield _(
                "{stage} {step} is stale: {files} changed. Check it: {command}",
                files=files,
                **values,
            )


def status_json(progress: Progress) -> str:
    """The same as the table, for scripts. It does not depend on the language."""
    course = progress.course
    projects = {part.key: progress.part_status(part) for part in course.projects}
    return Status(
        lab=course.rules.lab,
        stages=[progress.part_status(stage) for stage in course.stages],
        capstone=projects.pop(CAPSTONE, None),
        projects=list(projects.values()) or None,
        delivered=is_delivered(course),
        next=next_command(progress.next()),
    ).to_json()


def _level_name(level: Level) -> str:
    return {
        "static": _("static"),
        "offline": _("offline"),
        "integration": _("integration"),
        "behaviour": _("behaviour"),
        "review": _("review"),
    }[level]


def _columns(progress: Progress) -> list[Step]:
    """One step of each name that the course has, in their order."""
    named = {step.name: step for step in reversed(progress.course.steps)}
    return [named[name] for name in get_args(StepName) if name in named]


def _course_table(progress: Progress) -> Iterator[Line]:
    course, columns = progress.course, _columns(progress)
    rows = [[_title(p), *(_cell(progress, p, each) for each in columns)] for p in course.parts]
    yield Table([_("Stage"), *(f"{each.title}{_mark(each.rules)}" for each in columns)], rows)
    yield ""
    of_core, of_full = progress.tally("core"), progress.tally("full")
    core = {"done": of_core.done, "total": of_core.total}
    full = {"done": of_full.done, "total": of_full.total}
    if any(step.rules.full for step in course.steps):
        yield _(
            "Core: {done} of {total} done. It needs the steps marked *, and the capstone.", **core
        )
        yield _(
            "Full: {done} of {total} done. It also needs those marked +, and every project.", **full
        )
    else:
        yield _("{done} of {total} done. A stage needs the steps marked *.", **core)


def _assignment_table(progress: Progress) -> Iterator[Line]:
    course, columns, rows = progress.course, _columns(progress), []
    for part in course.parts:
        points = progress.points(part.steps.values())
        share = _("{score} of {most}", score=points.passed, most=points.most)
        share = share if part.required_steps else _("from an earlier assignment")
        rows.append([part.folder, *(_cell(progress, part, each) for each in columns), share])
    table = Table([_("Stage"), *(str(each.title) for each in columns), _("points")], rows)
    yield from (student.assignment_heading(course), "", table, "")
    points = progress.points(course.steps)
    yield _(
        "Points: {passed} of {most} by the checks in this copy.",
        passed=points.passed,
        most=points.most,
    )
    if points.to_mark:
        yield _("What your instructor marks may add up to {points} more.", points=points.to_mark)
    yield _("That is not yet your mark: the grader may have hidden tests.")
    yield from student.grading_notes(course)


def _title(part: Part) -> str:
    """A project that Core leaves out has a mark of its own, which overrides that of its column."""
    rules = [] if isinstance(part, Stage) else [step.rules for step in part.steps.values()]
    return part.folder + "".join(_mark(each) for each in rules if not each.required)


def _mark(rules: StepRules) -> str:
    return "*" if rules.required else "+" if rules.full else ""


def _cell(progress: Progress, part: Part, column: Step) -> str | Coloured:
    if not (step := part.steps.get(column.name)):
        return "-"
    found = progress.of(step)
    if found.edited:
        return Coloured(_("edited"), "yellow")
    if found.state == "passed" and not step.has_runs:
        return _("present")
    name = state_name(found.state)
    return Coloured(name, _COLOURS[found.state]) if found.state in _COLOURS else name
