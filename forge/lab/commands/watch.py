"""`nox -s watch`: check a stage each time one of its files is saved."""

import contextlib
from dataclasses import dataclass

import click

from forge.lab import evidence, feedback
from forge.lab.attempt import check_work
from forge.lab.commands.common import language, language_option, open_course, progress_of, say, warn
from forge.lab.commands.stage import begin, lesson, what_to_mend
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.hints import next_hint
from forge.lab.keyboard import keyboard
from forge.lab.progress import advice_for_course, advice_for_stage
from forge.lab.runner.pool import Pool
from forge.lab.saves import Saves

_POLL_SECONDS = 0.015


@click.command()
@click.argument("name", metavar="[STAGE]", required=False)
@language_option
@click.pass_obj
def command(pool: Pool, name: str | None, lang: str | None) -> None:
    """Check your work on every save, and move on when a stage passes."""
    course = open_course()
    edition = language(course, lang)
    stage = course.stage(name) if name else _unbuilt(course, course.stages[0]) or course.stages[0]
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
        progress = progress_of(self.course, self.stage)
        if advice := advice_for_stage(progress):
            say(f"Left to do in stage {self.stage.key}: {', '.join(progress.missing)}.")
            say(f"For that: {advice.command}   ({advice.reason})")
        if following := _unbuilt(self.course, self.stage):
            say(f"\nOn to stage {following.key}: edit {following.module_file('work')}")
            if self.course.path(following.module_file("work")).exists():
                say(f"Lesson: {lesson(self.course, following)}")
            self.enter(following)
        else:
            advice = advice_for_course([progress_of(self.course, s) for s in self.course.stages])
            say(f"\nEvery module passes. Next: {advice.command}   ({advice.reason})")


def _unbuilt(course: Course, start: Stage) -> Stage | None:
    """The first stage from `start` on, going round, whose module has not passed."""
    at = course.stages.index(start)
    in_turn = course.stages[at:] + course.stages[:at]
    return next((s for s in in_turn if progress_of(course, s).state("build") != "passed"), None)
