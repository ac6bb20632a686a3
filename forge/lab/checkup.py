"""Find what is wrong with a learner's copy of the lab. Each finding says how to mend it."""

import os
from collections.abc import Iterator

from forge.lab import evidence, git, workspace
from forge.lab.course import Course, Stage
from forge.lab.declared import departure
from forge.lab.errors import LabError
from forge.lab.formats import NewerFormatError, Verification
from forge.lab.layout import VERIFICATION_FILE
from forge.lab.runner.pool import Pool
from forge.lab.trials import course_variants, make_trial
from forge.lab.verifier import verify


def findings(course: Course, pool: Pool) -> Iterator[str]:
    yield from edited_course_files(course)
    yield from _damaged_evidence(course)
    yield from _misplaced_work(course)
    for stage in course.stages:
        yield from _unreadable_work(course, stage)
    if not os.access(course.root, os.W_OK):
        yield "The lab's folder is read-only. Copy it to a place where you can write."
    for result in verify(pool, [make_trial(course, stage, "solution") for stage in course.stages]):
        if why := departure(course, result):
            yield f"The solution of stage {result.trial.stage.key} does not pass here: {why}"


def edited_course_files(course: Course) -> Iterator[str]:
    """Ask git where there is one. The course's evidence also shows an edit in a download."""
    package = course.rules.package.replace(".", "/")
    tracked = [
        name for name in git.edited_files(course.root, "stages", package) if ".md" not in name
    ]
    for name in tracked:
        yield (
            f"{name} is the course's file, and it has been edited. Your own code belongs under "
            f"work/. Copy out what you want to keep, then: git restore --source=HEAD {name}"
        )
    changed = {name for stage in course.parts for name in _changed_since_check(course, stage)}
    for name in sorted(changed.difference(tracked)):
        yield (
            f"{name} has been edited since the course was checked. Take it from a fresh copy of "
            "the lab or, if you changed the course on purpose, run: nox"
        )


def _changed_since_check(course: Course, stage: Stage) -> Iterator[str]:
    try:
        runs = evidence.read_runs(course, stage.folder, "course")
    except LabError:
        return
    for run in runs:
        if run.variant in course_variants(stage):
            for name, now in make_trial(course, stage, run.variant).inputs.items():
                if run.inputs.get(name, now) != now and name != "engine":
                    yield f"{stage.home}/stage.toml" if name == "rules" else name


def _damaged_evidence(course: Course) -> Iterator[str]:
    damaged = []
    for stage in course.parts:
        remedies: dict[evidence.Owner, str] = {"course": "nox", "work": stage.command}
        for owner, remedy in remedies.items():
            try:
                if not evidence.read_runs(course, stage.folder, owner) and owner == "course":
                    raise LabError(
                        f"{evidence.evidence_file(course, stage.folder, owner)} is missing."
                    )
            except NewerFormatError as error:
                damaged.append(str(error))
            except LabError as error:
                damaged.append(f"{error} To make it anew: {remedy}")
    yield from damaged
    if damaged:
        return
    try:
        if course.load(Verification, VERIFICATION_FILE) != evidence.gather(course, damaged.append):
            raise LabError(f"{VERIFICATION_FILE} does not match evidence/.")
    except LabError as error:
        yield f"{error} To make it anew: nox"


def _misplaced_work(course: Course) -> Iterator[str]:
    """Name Python files that a learner may believe are checked, and are not."""
    checked = {workspace.step_file(stage, step) for stage in course.stages for step in course.steps}
    for path in sorted([*course.work.rglob("*.py"), *course.work.rglob("*.py.txt")]):
        name = f"work/{path.relative_to(course.work).as_posix()}"
        if name not in checked:
            stem = path.name.removesuffix(".txt")
            alike = [known for known in sorted(checked) if known.split("/")[2:] == [stem]]
            hint = f"Did you mean {alike[0]}?" if len(alike) == 1 else "Move or rename it."
            yield f"{name} is not one of the files that the lab checks. {hint}"


def _unreadable_work(course: Course, stage: Stage) -> Iterator[str]:
    for name in sorted({workspace.step_file(stage, step) for step in course.steps}):
        try:
            if course.path(name).exists():
                course.read(name)
        except LabError as error:
            yield str(error)
