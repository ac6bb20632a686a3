"""`nox -s watch`: check a stage each time one of its files is saved."""

import contextlib
from dataclasses import dataclass

import click

from forge.lab import evidence, feedback
from forge.lab.attempt import check_work
from forge.lab.commands.common import (
    language,
    language_option,
    open_course,
    progress_of,
    say,
    say_next_in_course,
    warn,
)
from forge.lab.commands.stage import begin, lesson, what_to_mend
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.hints import next_hint
from forge.lab.keyboard import keyboard
from forge.lab.runner.pool import Pool
from forge.lab.saves import Saves
from forge.lab.workspace import step_file

_POLL_SECONDS = 0.015


@click.command()
@click.argument("name", metavar="[STAGE]", required=False)
@language_option
@click.pass_obj
def command(pool: Pool, name: str | None, lang: str | None) -> None:
    """Check your work on every save, and move on when a stage passes."""
    course = open_course()
    edition = language(course, lang)
    stage = course.stage(name) if name else _first_to_watch(course)
    watch = _Watch(course, pool, Saves(course), stage)
    with keyboard() as read_key, contextlib.suppress(KeyboardInterrupt):
        watch.enter(stage)
        watch.check(stage)
        while (key := read_key(_POLL_SECONDS)) != "q":
            try:
                if key == "h":
                    say(["", next_hint(course, watch.stage, edition)])
                elif saved := watch.saves.next_saved():
                    watch.check(saved)
            except LabError as error:
                warn(str(error))


@dataclass
class _Watch:
    course: Course
    pool: Pool
    saves: Saves
    stage: Stage

    def enter(self, stage: Stage) -> None:
        self.stage = stage
        begin(self.course, stage)
        self.saves.mark_seen(stage)

    def check(self, stage: Stage) -> None:
        self.stage = stage
        say(f"Checking stage {stage.key} ...")
        attempt = check_work(self.course, stage, self.pool)
        click.clear()
        say([f"Stage {stage.folder}", "", *feedback.describe_attempt(attempt)])
        evidence.save(self.course, "work", {stage.folder: attempt.records}, warn)
        if attempt.failing_steps:
            say(what_to_mend(self.course, attempt, "and save it")[0])
        elif attempt.has_passed("build"):
            self._move_on()
        say(f"\nWatching work/ (stage {self.stage.key}).  h: hint  q: quit")

    def _move_on(self) -> None:
        course, stage = self.course, self.stage
        progress = progress_of(course, stage)
        if not progress.missing:
            say(f"Stage {stage.key} is done.")
        for step in progress.missing:
            how = {
                "predict": f"run nox -s quiz -- {stage.key}",
                "repair": f"get a drill with nox -s inject -- {stage.key}",
            }.get(step, f"write and save {step_file(stage, step)}")
            say(f"Still to do in stage {stage.key}, now or later: {step} ({how})")

        if following := _unbuilt(course, stage):
            say(f"\nOn to stage {following.key}: edit {following.module_file('work')}")
            if course.path(following.module_file("work")).exists():
                say(f"Lesson: {lesson(course, following)}")
            self.enter(following)
        else:
            say("\nEvery module passes.")
            say_next_in_course(course)


def _first_to_watch(course: Course) -> Stage:
    """The first stage with work under way, else the first whose module has not passed."""
    for stage in course.stages:
        progress = progress_of(course, stage)
        if progress.has("failing") or progress.has("stale"):
            return stage
    return _unbuilt(course, course.stages[0]) or course.stages[0]


def _unbuilt(course: Course, start: Stage) -> Stage | None:
    """The first stage from `start` on, going round, whose module has not passed."""
    at = course.stages.index(start)
    in_turn = course.stages[at:] + course.stages[:at]
    return next((s for s in in_turn if progress_of(course, s).state("build") != "passed"), None)
