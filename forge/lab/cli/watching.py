"""`nox -s watch`: check a stage each time one of its files is saved."""

import contextlib

import click

from forge.lab import api
from forge.lab.cli import first_stage, language, language_option
from forge.lab.cli.keyboard import keyboard
from forge.lab.course.formats import Step
from forge.lab.course.parts import Stage
from forge.lab.errors import LabError, Notice
from forge.lab.learner.saves import Saves
from forge.lab.views import checks, learning
from forge.lab.views.language import _
from forge.lab.views.terminal import say

_POLL_SECONDS = 0.01


@click.command()
@click.argument("name", metavar="[STAGE]", required=False)
@language_option
@click.pass_obj
def watch(lab: api.Lab, name: str | None, lang: str | None) -> None:
    """Check your work on every save, and move on when a stage is done."""
    course, edition = lab.course, language(lab, lang)
    saves = Saves(course)

    def enter(key: str) -> list[str]:
        stage = course.stage(key)
        made = api.begin_stage(lab, key, edition)
        saves.mark_seen(stage)
        return list(checks.made_files(stage, made, edition))

    def check(key: str, only: Step | None = None) -> str:
        """Check a stage or `only` one step, and return the one to watch from now on."""
        say(_("Checking stage {stage} ...").format(stage=key))
        found = api.check_stage(lab, key, only=only, quick=True)
        click.clear()
        say(checks.stage_check(found, edition, watching=True))
        api.record(lab, found)  # After the verdict is shown: writing takes a while.
        lab.pool.stand_by()
        if found.next and isinstance(found.next.part, Stage) and found.next.part.key != key:
            key = found.next.part.key
            say(["", *enter(key)])
        elif found.next and found.next.part in course.projects:
            project = found.next.part
            lab.warn(Notice("project-unwatched", name=project.key, command=project.command))
        say("\n" + _("Watching work/ (stage {stage}).  h: hint  q: quit").format(stage=key))
        return key

    name = _opening_stage(lab, name).key
    with keyboard() as read_key, contextlib.suppress(KeyboardInterrupt):
        say(enter(name))
        in_hand = check(name)
        while (key := read_key(_POLL_SECONDS)) != "q":
            try:
                if key == "h":
                    say(["", *learning.hint(api.hint(lab, in_hand, edition))])
                elif saved := saves.next_saved():
                    stage, only = saved
                    in_hand = check(stage.key, only)
            except LabError as error:
                lab.warn(error.notice)


def _opening_stage(lab: api.Lab, name: str | None) -> Stage:
    """The stage that was named, or else the one that the learner is working on."""
    if name is None:
        first = api.status(lab).next
        return first.part if first and isinstance(first.part, Stage) else first_stage(lab)
    part = lab.course.part(name)
    if not isinstance(part, Stage):
        raise LabError("project-unwatched", name=part.key, command=part.command)
    return part
