"""Ship: the learner writes a skill of their own, and their field modules install it.

`v1/` and `v2/` each hold one version of the skill.
"""

import io
import itertools
import json
import posixpath
import textwrap
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from forge.lab import feedback
from forge.lab.check import OptionalRun, check_and_say
from forge.lab.cli.common import hosts_option, quick_option
from forge.lab.exercise import SOLUTION, STARTER, WORK, Variant
from forge.lab.files import write_atomically
from forge.lab.formats import Run
from forge.lab.i18n import Message, _
from forge.lab.loading import Lab
from forge.lab.runner.pool import Pool
from forge.lab.steps import project
from forge.lab.steps.base import Attempt, Question, Step
from forge.lab.terminal import Line
from forge.lab.trials import Result
from stages.ship import evaluation

_SKILL_LEVELS = 2  # The first levels judge the skill alone, and need no field module.
_MOST_PROBLEMS = 4
_PROSE_TESTS = {
    "test_instructions_are_written",
    "test_skill_is_not_a_copy",
    "test_instructions_lead_to_a_reference_file",
}
_RUBRIC = """\
- A third: by the description alone, a stranger could tell when to use it, and when not.
- A third: someone new to the job could follow the steps, and knows what to ask and to leave alone.
- A third: the script does what must be exact, and the reference holds what is seldom needed."""


class Project(project.Project):
    """The learner names the files, so the project is two folders."""

    manual_share = 0.3

    @property
    def files(self) -> list[str]:
        return []

    @property
    def folders(self) -> tuple[str, ...]:
        return f"{self.part.work}/v1", f"{self.part.work}/v2"

    @property
    def field_steps(self) -> list[Step]:
        return [stage.all_steps["field"] for stage in self.course.all_stages if stage.field]

    @property
    def learner_files(self) -> list[str]:
        """The field modules, which a grader needs even if their stages are not being graded."""
        return list(self.modules(WORK).values())

    def modules(self, variant: Variant) -> dict[str, str]:
        fields = filter(None, (stage.field for stage in self.course.all_stages))
        return {field.module_name: field.module_file(variant) for field in fields}

    def begin(self) -> list[str]:
        return [] if self.course.files_in(self.folders[0]) else super().begin()

    def reset(self) -> tuple[list[str], list[str]]:
        """Move both versions into a new backup folder, and put the starter back."""
        course = self.course
        names = (f"{self.part.work}/backup-{n}" for n in itertools.count(1))
        backup = next(name for name in names if not course.path(name).exists())
        present = [path for path in map(course.path, self.folders) if path.exists()]
        for path in present:
            course.path(backup).mkdir(exist_ok=True)
            path.rename(course.path(backup) / path.name)
        return self.begin(), [f"{backup}/"] if present else []

    def attempt(self, pool: Pool) -> Attempt:
        """A starter stands in for each missing module, so that the skill can be written first.

        Such a run is not of the learner's work alone, so it leaves no record.
        """
        recipe, starters, absent = self.recipe(WORK), self.modules(STARTER), self.missing_modules
        stand_ins = {key: starters[key] for key, file in recipe.modules.items() if file in absent}
        modules = {**recipe.modules, **stand_ins}
        result = self.trial(WORK, replace(recipe, modules=modules)).run(pool)
        return Attempt([result], [] if absent else [result.record()])

    def unlock(self, attempt: Attempt) -> list[str]:
        """Copy version 1 as the start of version 2, once it is fit to publish."""
        old, new = self.folders
        if attempt.results[0].levels_passed < _SKILL_LEVELS or self.course.files_in(new):
            return []
        for name, data in self.course.read_folder(old).items():
            write_atomically(self.course.path(new + name.removeprefix(old)), data)
        return [f"{new}/"]

    def after_begin(self, made: Sequence[str]) -> Iterator[str]:
        if f"{self.folders[1]}/" in made:
            yield _("Version 1 is fit to publish, so that is the start of version 2.")

    def details(self, result: Result) -> Iterator[Line]:
        if self.missing_modules and result.levels_passed >= _SKILL_LEVELS:
            yield from [*feedback.describe_levels(result), ""]  # What failed stood in for a module.
        elif found := problems(result):
            yield from feedback.levels_and_first_failure(result)
            yield from [*(textwrap.indent(str(each), "  ") for each in found[:_MOST_PROBLEMS]), ""]
        else:
            yield from super().details(result)

    def after_failure(self, attempt: Attempt, pool: Pool, command: str | None) -> Iterator[str]:
        """Name each field module that is in the way, with the command for its own stage."""
        result, absent = attempt.results[0], self.missing_modules
        missing = [step for step in self.field_steps if step.file in absent]
        is_fit = result.levels_passed >= _SKILL_LEVELS
        failing = []
        if is_fit or result.verdict == "error":
            failing = self.failing_steps([s for s in self.field_steps if s not in missing], pool)
        if missing or failing:
            yield _("Levels 3 and 4 run on your field modules.")
            for step in self.field_steps:
                if step in missing:
                    yield "  " + _(
                        "{file} is missing: {command}", file=step.file, command=step.command
                    )
                elif step in failing:
                    yield "  " + _(
                        "{file} fails its own stage: {command}",
                        file=step.file,
                        command=step.command,
                    )
            yield ""
        if failing or (missing and is_fit):
            yield _(
                "Next: {command}   (then come back to {project})",
                command=[*failing, *missing][0].command,
                project=self.command,
            )
        else:
            yield _(
                "Next: fix what the failure points to, then run {command} again.",
                command=self.command,
            )
            yield from self.help_when_stuck(attempt)

    def finish(self) -> list[str]:
        installer, lesson = f"{self.part.work}/installer.pyz", self.course.edition(self.lesson)
        write_atomically(self.course.path(installer), self._installer())
        return [
            _(
                "Your installer is one file, and needs only Python: python {file} --help",
                file=installer,
            ),
            _("You have shipped a skill. The course ends at the foot of {lesson}", lesson=lesson),
        ]

    def optional_passes(self, runs: Sequence[Run]) -> list[Run]:
        return super().optional_passes(runs) + evaluation.fresh_passes(
            self.course, self.folders[0], runs
        )

    def counted_tests(self, result: Result) -> set[str]:
        """That some prose is there opens the later levels, and earns nothing itself."""
        return super().counted_tests(result) - _PROSE_TESTS

    def questions(self, attempt: Attempt) -> list[Question]:
        """A person reads version 1: SKILL.md, and the reference files after it."""
        files = self.course.read_folder(self.folders[0])
        prose = [
            f"[{name.removeprefix(self.folders[0])[1:]}]\n{data.decode('utf-8-sig', 'replace')}"
            for name, data in sorted(files.items())
            if name.endswith(".md") and b"FILL-IN" not in data
        ]
        text = _("Is the skill well written?")
        return [Question("prose", text, "\n".join(prose).replace("\r\n", "\n"), _RUBRIC)]

    def _installer(self) -> bytes:
        """A zip that Python runs as it is. It holds all that it imports, PyYAML included."""
        import importlib.metadata  # Every command loads this file, and few need that.

        course = self.course
        sources = {f"{module}.py": file for module, file in self.modules(WORK).items()}
        sources["__main__.py"] = f"{self.part.home}/installer.py"
        cores = [stage.core for stage in course.all_stages]  # A field module may build on these.
        sources |= {core.reference_file: core.module_file(SOLUTION) for core in cores}
        files = {name: course.read(file) for name, file in sources.items()}
        parents = itertools.accumulate(course.rules.package.split("."), posixpath.join)
        files |= {f"{package}/__init__.py": "" for package in parents}
        for path in importlib.metadata.files("PyYAML") or ():
            if path.match("yaml/*.py") or path.name == "LICENSE":
                files[f"yaml/{path.name}"] = path.read_text()
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, text in sorted(files.items()):  # With no dates, the same code gives one zip.
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()


def problems(result: Result) -> list[Message]:
    """What the tests found behind the first failure. There is nothing if a module crashed."""
    failed = result.tests_that("failed") if result.verdict == "fail" else []
    told = result.report.observed.get(failed[0], "[]") if failed else "[]"
    return [Message(text, **values) for text, values in json.loads(told)]


@click.command()
@hosts_option
@click.option("--endpoint", metavar="URL", help="Also send your skill and its cases to a model.")
@click.option("--model", metavar="NAME", help="The model to ask, as that endpoint names it.")
@quick_option
@click.pass_obj
def command(lab: Lab, hosts: bool, endpoint: str | None, model: str | None, quick: bool) -> int:
    """Begin and check a skill of your own, which your field modules install."""
    if (endpoint is None) != (model is None):
        raise click.UsageError(_("Give --endpoint and --model together."))
    ship = lab.course.part("ship").step_of(Project)
    optional: list[OptionalRun] = [lambda: ship.run_on_hosts(lab.pool)] if hosts else []
    if endpoint is not None and model is not None:
        optional.append(lambda: evaluation.evaluate(lab.course, ship.folders[0], endpoint, model))
    return check_and_say(ship.part, lab.pool, quick=quick, optional=optional)
