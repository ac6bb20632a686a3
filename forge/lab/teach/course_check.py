"""Check that a course is what it declares: run every variant, and read every manifest."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from markdown_it import MarkdownIt

from forge.lab import recordings, student, verification
from forge.lab.course import Course, Part, Stage
from forge.lab.errors import LabError
from forge.lab.exercise import Variant
from forge.lab.i18n import Message, _, in_language, listed
from forge.lab.loading import load_readable
from forge.lab.progress import Progress, next_command
from forge.lab.runner.pool import Pool
from forge.lab.site import page_data
from forge.lab.steps.implement import WriteModule
from forge.lab.steps.manifests import folders_in, repeated
from forge.lab.teach import translations
from forge.lab.teach.case_proofs import case_problems
from forge.lab.terminal import Coloured, Line, Table, track, warn
from forge.lab.trials import Result, unmet_expectation


@dataclass(frozen=True)
class CourseCheck:
    """The result of each variant, and all that is wrong."""

    course: Course
    results: dict[tuple[Part, Variant], Result]
    problems: list[Message]

    def lines(self) -> Iterator[Line]:
        """A row for each part, then every problem or else the learner's next step."""
        course = self.course
        yield from [student.assignment_heading(course), ""] if course.handout else []
        yield self._assignment_table() if course.handout else self._table()
        yield ""
        if count := len(self.problems):
            yield _("The course does not behave as declared. Problems: {count}", count=count) + "\n"
            yield from (f"- {textwrap.indent(str(each), '  ').lstrip()}" for each in self.problems)
            yield "\n" + _(
                "If you did not mean to change the course's own files, see: nox -s doctor"
            )
            return
        yield _(
            "All {count} runs behave as declared. Wrote evidence/ and verification.json.\n"
            "Evidence level: offline. Not reached: integration, behaviour, review.\n\n"
            "That checked the course, not you. The course opens with {page}. Run next:\n\n"
            "    {command}\n",
            count=len(self.results),
            page=in_language("stages/README.md", course.language),
            command=next_command(Progress(course).next()),
        )

    def _table(self) -> Table:
        used = {variant.column for _part, variant in self.results}
        shown = {key: heading for key, (heading, _sound) in _columns().items() if key in used}
        rows: list[list[str | Coloured]] = []
        for part in self.course.parts:
            rows.append([part.folder])
            for key in shown:
                variants = [each for each in part.course_variants if each.column == key]
                sound = _columns(len({each.fault for each in variants}))[key][1]
                rows[-1].append(self._cell(part, variants, sound) if variants else "-")
        return Table([_("Stage"), *shown.values()], rows)

    def _assignment_table(self) -> Table:
        """A student's copy has too few variants to fill the course's columns."""
        rows = [
            [e.folder, steps_and_points(e), self._cell(e, e.course_variants, _("ready"))]
            for e in self.course.parts
        ]
        return Table([_("Stage"), _("Steps and their points"), _("Checks")], rows)

    def _cell(self, part: Part, variants: Iterable[Variant], sound: str) -> str | Coloured:
        is_wrong = any(unmet_expectation(self.course, self.results[part, e]) for e in variants)
        return Coloured(_("WRONG"), "red") if is_wrong else sound


def _columns(faults: int = 0) -> dict[str, tuple[str, str]]:
    """Each column's heading, and what a cell says when its variants behave."""
    return {
        "starter": (_("Starter"), _("fails")),
        "solution": (_("Solution"), _("passes")),
        "fault": (_("Faults"), _("{count} of {count} caught", count=faults)),
        "model": (_("Model answer"), _("works")),
        "fieldCode": (_("Field"), _("works")),
        "incidents": (_("Incidents"), _("{count} of {count} exposed", count=faults)),
    }


def check_course(root: Path, pool: Pool) -> CourseCheck:
    """Check the course in a folder, and write its own evidence."""
    course, unreadable = load_readable(root)
    check = find_problems(course, pool)
    check.problems[:0] = unreadable
    records = {
        part: [check.results[part, variant].record() for variant in part.course_variants]
        for part in course.parts
    }
    verification.record(course, "course", records, keep=lambda _run: False)
    if not check.problems:
        page_data.refresh(course)
        if not course.handout and (count := len(list(translations.untranslated(course)))):
            warn(
                "Texts and files that are in English alone: {count}. To list them: nox -s "
                "translations",
                count=count,
            )
    return check


def find_problems(course: Course, pool: Pool) -> CourseCheck:
    """Gather every problem in one run. This writes nothing."""
    with ThreadPoolExecutor(1) as reader:  # The files are read while the tests run.
        in_files = reader.submit(_file_problems, course)
        modules = [] if course.handout else [s for s in course.steps if isinstance(s, WriteModule)]
        runs = [
            (step, variant) for p in course.parts for variant, step in p.course_variants.items()
        ]
        results = track(pool.map(lambda run: run[0].trial(run[1]).run(pool), runs), len(runs))
        found = {(step.part, v): result for (step, v), result in zip(runs, results, strict=True)}
        unproved = list(pool.map(lambda step: list(case_problems(step, pool)), modules))
    problems = [
        Message("{label}: {text}", label=f"{part.folder}, {variant}", text=why)
        for (part, variant), result in found.items()
        if (why := unmet_expectation(course, result))
    ]
    return CourseCheck(course, found, [*problems, *chain(*unproved), *in_files.result()])


def steps_and_points(part: Part) -> str:
    """What is set in a part, as in `build 1, field 6`."""
    if not (steps := part.required_steps):
        return _("from an earlier assignment")
    if not isinstance(part, Stage):
        return _("project {points}", points=sum(step.rules.points for step in steps))
    return listed(f"{step.title} {step.rules.points:g}" for step in steps)


def commands(text: str) -> list[str]:
    """The lines of a page's `sh` blocks."""
    blocks = [token.content for token in MarkdownIt().parse(text) if token.info == "sh"]
    return [line for block in blocks for line in block.splitlines() if line.strip()]


def _file_problems(course: Course) -> list[Message]:
    """The files of a student's copy were checked in the full course, so need only be unchanged."""
    problems: list[Message] = []
    for check in [student.edited_files(course)] if course.handout else _file_checks(course):
        try:
            problems += check
        except LabError as error:  # A file that cannot be read ends only the check that needs it.
            if error.message not in problems:
                problems.append(error.message)
    return problems


def _file_checks(course: Course) -> Iterator[Iterator[Message]]:
    yield _check_part_list(course)
    yield from (step.course_problems() for step in course.steps)
    yield from map(_check_demo, filter(recordings.has_demo, course.parts))
    yield translations.check_catalogs(course)
    yield translations.check_given_files(course)
    above = [name for name in ("README.md", "stages/README.md") if course.path(name).exists()]
    for page in dict.fromkeys([*above, *(step.lesson for step in course.steps)]):
        yield from (_check_page(course, page, language) for language in course.rules.languages)


def _check_part_list(course: Course) -> Iterator[Message]:
    """Each folder is listed, and no number or module serves twice."""
    for folder in folders_in(course.path("stages")):
        if folder not in course.rules.folders:
            yield Message(
                "stages/{folder} is on disk, but stages/course.toml does not list it.",
                folder=folder,
            )
    for number in repeated(folder[:2] for folder in course.rules.stages):
        yield Message(
            "stages/course.toml lists more than one stage numbered {number}.", number=number
        )
    for module in repeated(each.module_name for stage in course.stages for each in stage.exercises):
        yield Message("More than one stage teaches {module}.", module=module)


def _check_demo(part: Part) -> Iterator[Message]:
    """A demo can be played, both as recorded and live."""
    if isinstance(part, Stage) and "field" not in part.all_steps:
        yield Message(
            "{name} needs a field exercise in the same stage, for its second half.",
            name=f"{part.home}/demo",
        )
    recordings.load_recording(part)
    part.course.read(recordings.scenario_file(part))


def _check_page(course: Course, page: str, language: str) -> Iterator[Message]:
    """Every edition of a page shows the same commands."""
    name, first = course.edition(page, language), in_language(page, course.rules.languages[0])
    shown, wanted = course.read(name), course.read(first)
    if name == first:
        return
    for command in sorted(_all_commands(shown) ^ _all_commands(wanted)):
        yield Message(
            "{name} and {first} show different commands: only one has `{command}`.",
            name=name,
            first=first,
            command=command,
        )
    if commands(shown) != commands(wanted):
        yield Message(
            "{name} must have the sh blocks of {first}, in the same order.", name=name, first=first
        )


def _all_commands(text: str) -> set[str]:
    """Every command that a page shows: in `sh` blocks, after a `$` prompt, or inline."""
    prompted = re.findall(r"^\$ (.+?)(?: +#.*)?$", text, re.MULTILINE)
    spans = [span for token in MarkdownIt().parse(text) for span in token.children or ()]
    codes = [" ".join(span.content.split()) for span in spans if span.type == "code_inline"]
    inline = [code for code in codes if code.startswith(("nox ", "forge ", "pip ", "python "))]
    return {*commands(text), *prompted, *inline}
