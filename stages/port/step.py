"""The port: each learner writes an adapter for a simulated host that is made from their id.

The host is in `host/`. All that would give the answer away is in `solution/`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from forge.lab import feedback, student
from forge.lab.check import check_and_say
from forge.lab.cli.common import FOLDER, quick_option
from forge.lab.errors import LabError, unreadable
from forge.lab.exercise import SOLUTION, STARTER, WORK, Recipe, Variant
from forge.lab.files import KIB, TEXT_LIMIT, write_atomically
from forge.lab.i18n import Message, _, in_language
from forge.lab.loading import Lab
from forge.lab.runner.pool import Pool
from forge.lab.steps import project
from forge.lab.steps.base import Attempt
from forge.lab.terminal import Coloured, Line, say
from forge.lab.trials import Result
from forge.litter import is_clutter
from stages.port import transcript
from stages.port.scenes import Scene

_MOST_FILES = 100
_PROOF = SOLUTION.under("model")  # A sample of the proof that the port is fair.


class Project(project.Project):
    """The learner's `adapter.py`, judged by what their host does with skills they have not seen."""

    depends_on_id = True
    kept = ("id",)

    @property
    def id_file(self) -> str:
        return f"{self.part.work}/id.txt"

    @property
    def starters(self) -> dict[str, str]:
        return {f"{self.part.work}/adapter.py": f"{self.part.home}/starter/adapter.py"}

    @property
    def learner_files(self) -> list[str]:
        return [self.file, self.id_file]

    @property
    def is_due(self) -> bool:
        return not self.missing_modules

    @property
    def learner(self) -> str:
        """The id that the port was begun with, if it was."""
        return student.plain_id(self.course.read_if_present(self.id_file))

    def begin(self) -> list[str]:
        """Go on with the id that the learner began with, or that a student has given."""
        if not self.learner and not self.course.handout:
            raise LabError(
                "The port is for a host of your own, which is made from your id. Read {lesson}, "
                "then begin with:\n\n    nox -s port -- --id YOUR-ID",
                lesson=self.course.edition(self.lesson),
            )
        return self.begin_for(self.learner or student.needed_id(self.course))

    def begin_for(self, learner: str) -> list[str]:
        """Make whichever files are missing for an id. Those of another id are never replaced."""
        # The manual is the course's own code, which no learner's has touched, so it may run here.
        from stages.port.host.manual import starting_files

        if not student.is_usable_id(learner):
            raise LabError(
                "Give an id of your own after --id: the one that your instructor knows you by or, "
                "if you have none, any name."
            )
        if self.learner not in ("", learner):
            raise LabError(
                "{folder} was begun for the id {earlier!r}, and another id means another host. "
                "Nothing was changed. To start over, move that folder out of work/ and run this "
                "again.",
                folder=self.part.work,
                earlier=self.learner,
            )
        write_atomically(self.course.path(self.id_file), f"{learner}\n")
        made = super().begin()
        for inner, text in starting_files(learner).items():
            name = f"{self.part.work}/{inner}"
            if not self.course.path(name).exists():
                write_atomically(self.course.path(name), text)
                made.append(name)
        return made

    def welcome(self, made: list[str]) -> Iterator[str]:
        """Name what the learner has been given, and a first experiment."""
        course, work = self.course, self.part.work
        yield _("The id {learner!r} has a host of its own.", learner=self.learner)
        if made:
            yield from [_("Made for you:"), *(f"  {name}" for name in made)]
        manual = in_language(f"{work}/MANUAL.md", course.language)
        yield "\n" + _(
            "Read {lesson} and {manual}.", lesson=course.edition(self.lesson), manual=manual
        )
        first = f"{self.command} -- --try {work}/experiments/native"
        yield _("Next: {command}   (shows what your host does with a skill)", command=first)

    def copies(self, variant: Variant) -> dict[str, str]:
        return {"id.txt": self.source_of(self.id_file, WORK if variant.code == "work" else STARTER)}

    def recipe(self, variant: Variant) -> Recipe:
        recipe, solution = super().recipe(variant), f"{self.part.home}/solution"
        if variant != _PROOF:
            return recipe
        data = (*recipe.data_files, f"{solution}/fairness.py")
        recipe = replace(recipe, time_limit=recipe.time_limit * 5, data_files=data)
        return recipe.with_tests(f"{solution}/test_fairness.py")

    @property
    def course_variants(self) -> list[Variant]:
        return [*super().course_variants, *([_PROOF] if self.has_solution else [])]

    def scene(self, result: Result) -> Scene | None:
        """The scene behind a check's first failure, unless the adapter crashed.

        One that gives the discovery away is withheld until the last hint, which gives as much away.
        """
        failed = result.tests_that("failed") if result.verdict == "fail" else []
        scene = transcript.scene_of(result, failed[0]) if failed else None
        if not scene:
            return None
        if scene.is_withheld and self.hints_given < len(self.hints()):
            return Scene(scene.host, breaches=scene.breaches, is_withheld=True)
        return replace(scene, is_withheld=False)

    def details(self, result: Result) -> Iterator[Line]:
        if not (scene := self.scene(result)):
            yield from super().details(_without_test_places(result))
            return
        failure = result.report.failures.get(result.tests_that("failed")[0])
        yield from [*feedback.levels_and_first_failure(result), "", *transcript.lines(scene)]
        yield from transcript.printed(failure.printed if failure and not scene.is_withheld else "")
        yield ""

    def after_failure(self, attempt: Attempt, pool: Pool, command: str | None) -> Iterator[str]:
        if (scene := self.scene(attempt.results[0])) and scene.is_withheld:
            yield _(
                "Next: find the cause by experiment, with {command}",
                command=f"{self.command} -- --try FOLDER",
            )
            yield from self.help_when_stuck(attempt)
        else:
            yield from super().after_failure(attempt, pool, command)

    def finish(self) -> list[str]:
        return [_("The port is done.")]

    def experiment(self, folder: Path, pool: Pool) -> tuple[Scene | None, list[Line]]:
        """Run one skill on the learner's host: through their adapter if it has a SKILL.md."""
        files = _read_folder(folder)
        recipe = self.recipe(WORK).with_tests(
            f"{self.part.home}/experiment.py", ("test_experiment",)
        )
        trial = self.trial(WORK, recipe if "SKILL.md" in files else replace(recipe, modules={}))
        trial.job.files.update(
            {f"experiment/{folder.resolve().name}/{name}": data for name, data in files.items()}
        )
        result = trial.run(pool)
        if cause := result.report.observed.get("unreadable"):
            raise unreadable((folder / "SKILL.md").as_posix(), cause)
        scene = transcript.scene_of(result, "test_experiment")
        lines: list[Line] = []
        if not scene:
            lines.append(_("Your adapter did not finish, so nothing reached the host."))
            lines += feedback.explain_result(_without_test_places(result))
        else:
            lines += transcript.lines(scene)
            if scene.skill and not scene.breaches:
                lines.append(Coloured(transcript.row(_("ok"), _("every promise is kept")), "green"))
        return scene, [*lines, *transcript.printed(result.report.observed.get("printed", ""))]

    def is_own(self, result: Result, ids: Sequence[str], private: Path | None) -> bool:
        return student.plain_id(result.report.observed.get("id", ids[0])) in ids

    def id_problem(self, learner: str) -> Message | None:
        if self.learner in ("", learner):
            return None
        return Message(
            "work/port was begun for the id {earlier!r}, and yours is {learner!r}, so it would "
            "earn nothing. Move that folder out of work/, then run: nox -s port",
            earlier=self.learner,
            learner=learner,
        )


@click.command()
@click.option("--id", "learner", metavar="TEXT", help="Begin, with the host that this id gives.")
@click.option(
    "--try",
    "folder",
    type=FOLDER,
    help="Run one skill on your host. If it has a SKILL.md, it goes through your adapter first.",
)
@quick_option
@click.pass_obj
def command(lab: Lab, learner: str | None, folder: Path | None, quick: bool) -> int:
    """Port skills to a host of your own. With no option, check your adapter."""
    course, port = lab.course, lab.course.part("port").step_of(Project)
    if learner is not None and folder:
        raise click.UsageError(_("Give --id or --try, not both."))
    if learner is not None:
        learner = student.keep_id(course, learner) if course.handout else student.plain_id(learner)
        say(port.welcome(port.begin_for(learner)))
        return 0
    if folder:
        port.begin()
        scene, lines = port.experiment(folder, lab.pool)
        say(lines)
        return 0 if scene and not scene.breaches else 1
    if not port.learner:
        say(port.welcome(port.begin()))
        return 0
    return check_and_say(port.part, lab.pool, quick=quick)


def _without_test_places(result: Result) -> Result:
    """The line of a test would only send the learner to the host's source."""
    failures = {name: replace(each, test_place="") for name, each in result.report.failures.items()}
    return replace(result, report=replace(result.report, failures=failures))


def _read_folder(folder: Path) -> dict[str, bytes]:
    """A skill's files, less such as a file manager leaves."""
    files: dict[str, bytes] = {}
    size = 0
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not is_clutter(name):
            size += path.stat().st_size
            if size > TEXT_LIMIT or len(files) == _MOST_FILES:
                raise LabError(
                    "{name} holds more than {files} files or {limit} KiB. Name the folder of one "
                    "skill.",
                    name=folder,
                    files=_MOST_FILES,
                    limit=TEXT_LIMIT // KIB,
                )
            files[name] = path.read_bytes()
    if not files:
        raise LabError("{name} holds no files. Name the folder of one skill.", name=folder)
    return files
