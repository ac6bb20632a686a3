"""Steps in which the learner repairs someone else's mistake: a drill, or an incident.

Either counts only when the module that the lab issued is repaired in place. So the lab writes a tag
on its first line, which names the fault without giving it away.
"""

import contextlib
import re
import textwrap
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from forge.lab import feedback, student
from forge.lab.errors import LabError
from forge.lab.exercise import DRILL, INCIDENT, ISSUED, SOLUTION, WORK, Exercise, Recipe, Variant
from forge.lab.files import digest, write_atomically
from forge.lab.formats import DrillNotes, FaultNotes, Run, StepState, Verdict
from forge.lab.i18n import Message, _, lab_languages, use_language
from forge.lab.source import messages, syntax, weak_tests
from forge.lab.source.syntax import is_same_code
from forge.lab.steps import manifests
from forge.lab.steps.base import Advice, Attempt, StageStep
from forge.lab.steps.implement import recipe_texts
from forge.lab.terminal import Line
from forge.lab.trials import Result, Trial

MOST_CHANGED_LINES = 15
REPORT_TEST = "test_what_the_user_reported"

_ON_REFERENCE = SOLUTION.in_field.under("report")
_MASK = "case-"
_TAG_LINE = re.compile(r"^# issued:([0-9a-f]{8})\b.*\n?", re.MULTILINE)


def tag(exercise: Exercise, fault: str) -> str:
    """What stands for a fault in the learner's folder. A student's copy names faults by it."""
    if re.fullmatch(_MASK + "[0-9a-f]{8}", fault):
        return fault.removeprefix(_MASK)
    return digest(f"{exercise.home}/{fault}")[:8]


def with_tag(text: str, fault_tag: str) -> str:
    """A faulty module as it is issued."""
    remark = _("Repair this module where it is, and keep this line.")
    return f"# issued:{fault_tag}  {remark}\n{text}"


def private_faults(exercise: Exercise, private: Path | None) -> dict[str, str]:
    """The module of each fault in a stage's private folder, by id."""
    folders = sorted(private.glob("faults/[!._]*/")) if private else []
    return {folder.name: str(folder / f"{exercise.module}.py") for folder in folders}


def redacted_faults(step: StageStep) -> dict[str, str | None]:
    """A core exercise's faults in a hand-out: whole modules, as a patch would show the mistake."""
    files: dict[str, str | None] = {}
    for fault in step.exercise.fault_variants:
        module, notes = step.exercise.module_file(fault), step.exercise.notes_file(fault)
        files[module] = step.course.read(module)
        files[notes] = step.course.load(FaultNotes, notes).to_json()
    return files


class Repair(StageStep):
    """The learner is issued a solution with one mistake."""

    opens_with_part = False
    depends_on_id = True
    repaired: ClassVar[Variant]
    spoils: ClassVar[str]  # The step whose solution the issued module nearly is.
    session: ClassVar[str]  # The one that issues it.
    not_issued: ClassVar[Message]
    practice_command = ""  # Issues and checks it, if it is a class exercise.

    @property
    def file(self) -> str:
        return self.exercise.module_file(self.repaired)

    @property
    def is_begun(self) -> bool:
        return self.course.path(self.file).exists()

    def begin(self) -> list[str]:
        """Only its own command issues it."""
        if not self.is_begun:
            command = f"nox -s {self.session} -- {self.part.key}"
            raise LabError(self.not_issued.format(command=command))
        return []

    @property
    def issue_command(self) -> str:
        """The command that gives the learner the module again."""
        return f"nox -s {self.session} -- {self.part.key}"

    @abstractmethod
    def objection(self, variant: Variant, fault: str | None) -> Message | None:
        """Say why the learner's module is no repair of what was issued, if it is not."""

    def faults(self) -> dict[str, str]:
        """The module of each of the course's faults, by id."""
        return {e.fault: self.exercise.module_file(e) for e in self.exercise.fault_variants}

    def fault_named(self, name: str) -> str | None:
        """The id in this copy of a fault that it holds. A hand-out masks some."""
        wanted = tag(self.exercise, name)
        found = next((each for each in self.faults() if tag(self.exercise, each) == wanted), None)
        return found if found and self.course.path(self.faults()[found]).exists() else None

    @abstractmethod
    def issue(self, fault: str) -> Iterator[str]:
        """Write a faulty module for the learner, and tell them what is known of it."""

    def seeded_fault(self, seed: str, faults: Sequence[str] = ()) -> str:
        """The fault that a text always picks: of the course's, unless others are given."""
        faults = faults or self.exercise.faults
        return faults[int(digest(ascii((self.part.key, seed))), 16) % len(faults)]

    def choose(self, fault: str | None, seed: str | None, private: Sequence[str] = ()) -> str:
        """The fault that is named or seeded, else the main one. A student's comes from their id."""
        faults = list(private or self.exercise.faults)
        if self.course.handout and not private:
            if seed:
                raise LabError(
                    "In an assignment your fault comes from your id, and another would earn "
                    "nothing. Leave out --seed."
                )
            seed = student.needed_id(self.course)
        if seed is not None:
            return self.seeded_fault(seed, faults)
        if fault is not None and fault not in faults:
            raise LabError("Unknown fault {name!r}. Choose from: {known}", name=fault, known=faults)
        return fault or faults[0]

    def write_module(self, fault: str, module_file: str) -> list[str]:
        """Issue a faulty module, and name the backup of any work on an earlier one."""
        text = with_tag(self.course.translated(module_file), tag(self.exercise, fault))
        names = (module_file, *self.faults().values())
        untouched = (each for name in names for each in self.texts_of(name))
        return self.replace_file(self.file, text, untouched)

    def as_given(self, text: str) -> str:
        return _TAG_LINE.sub("", text, count=1)

    def issued_fault(self) -> str | None:
        """The fault that the learner's module was issued with. A private one goes by its tag."""
        with contextlib.suppress(LabError):
            if found := _TAG_LINE.search(self.course.read(self.file)):
                known = {tag(self.exercise, fault): fault for fault in self.exercise.faults}
                return known.get(found[1], None if self.is_in_field else found[1])
        return None

    def trial(self, variant: Variant, recipe: Recipe | None = None) -> Trial:
        trial = super().trial(variant, recipe)
        if variant.code not in ("issued", self.repaired.code):
            return trial
        fault = self.issued_fault()
        trial = replace(trial, result=replace(trial.result, fault=fault))
        try:
            self.course.read_if_present(self.file)  # If it cannot be read, that is the cause.
            cause = self.objection(variant, fault) if trial.can_be_read else None
        except LabError as error:
            cause = error.message
        return trial.refused(cause) if cause else trial

    def replaced(self) -> Message:
        return Message(
            "{name} is not the module that the lab issued: other code has replaced it, or its `# "
            "issued:` line is gone.\n"
            "The task is to find the mistake in that code.\n"
            "To get it again, with a backup of yours: {command}",
            name=self.file,
            command=self.issue_command,
        )

    def course_problems(self) -> Iterator[Message]:
        yield from manifests.check_faults(self.course, self.exercise)

    def catalog_texts(self) -> Iterator[str]:
        yield from recipe_texts(self, self.repaired)
        yield from super().catalog_texts()

    @property
    def translated_modules(self) -> list[str]:
        return list(self.faults().values())

    def is_own(self, result: Result, ids: Sequence[str], private: Path | None) -> bool:
        if result.report.problem == "audit":
            return True  # A refused run fails anyway, and says why.
        given = [self.seeded_fault(each) for each in ids]
        if not self.is_in_field and (others := list(private_faults(self.exercise, private))):
            given += [tag(self.exercise, self.seeded_fault(each, others)) for each in ids]
        return result.fault in given

    def id_problem(self, learner: str) -> Message | None:
        if self.issued_fault() in (None, self.seeded_fault(learner)):
            return None
        return Message(
            "{name} is not the one that your id {learner!r} gives you, so it would earn nothing. "
            "To get yours, with a backup of this one: {command}",
            name=self.file,
            learner=learner,
            command=self.issue_command,
        )


class Drill(Repair):
    """A core module with a mistake that the course's tests catch."""

    name = "repair"
    title = Message("repair")
    repaired = DRILL
    spoils = "build"
    session = "inject"
    not_issued = Message("There is no drill yet. Get one with: {command}")

    @property
    def variants(self) -> list[Variant]:
        return [DRILL]

    @property
    def notes_file(self) -> str:
        return self.exercise.notes_file(DRILL)

    @property
    def learner_files(self) -> list[str]:
        return [self.file, self.notes_file]

    def notes_of(self, module_file: str) -> FaultNotes:
        """The notes of the fault whose module this is."""
        return self.course.load(FaultNotes, Path(module_file).with_name("failure.json").as_posix())

    def issue(self, fault: str, module_file: str = "") -> Iterator[str]:
        """The drill's notes leave out the other tests that fail. A private fault names its file."""
        module_file = module_file or self.faults()[fault]
        notes, fault_tag = self.notes_of(module_file), tag(self.exercise, fault)
        told = DrillNotes(notes.file, notes.target_test, notes.symptom, notes.diagnosis, fault_tag)
        yield from feedback.kept_as(self.write_module(fault, module_file))
        write_atomically(self.course.path(self.notes_file), told.to_json())
        yield _(
            "{file} is the solution with one mistake. Find and fix it, in that file.\n\n"
            "Symptom: {symptom}\nTarget test: {test}\n\n"
            "Next: {command}   (shows the failure)",
            file=self.file,
            symptom=_(told.symptom),
            test=told.target_test,
            command=self.practice_command or f"{self.command} -- --variant drill",
        )

    def objection(self, variant: Variant, fault: str | None) -> Message | None:
        course, core = self.course, self.exercise
        if not fault and not course.path(self.notes_file).exists():
            return Message(
                "{name} was not issued by the lab, so there is nothing in it to repair. Get a "
                "drill with: {command}",
                name=self.file,
                command=self.issue_command,
            )
        # The first release wrote no tag, and its notes have none.
        is_replaced = not fault and course.load(DrillNotes, self.notes_file).tag is not None
        if course.path(core.module_file(WORK)).exists():
            drill, own, solution = map(course.read, map(core.module_file, (DRILL, WORK, SOLUTION)))
            is_replaced |= is_same_code(drill, own) and not is_same_code(drill, solution)
        return self.replaced() if is_replaced else None

    def is_waiting(self, recorded: Sequence[Run]) -> bool:
        return not recorded

    def hints(self) -> list[str]:
        if not self.course.path(self.notes_file).exists():
            raise LabError(self.not_issued.format(command=self.issue_command))
        return [_(line) for line in self.course.load(DrillNotes, self.notes_file).diagnosis]

    def help_when_stuck(self, attempt: Attempt) -> Iterator[str]:
        with contextlib.suppress(LabError):
            symptom = self.course.load(DrillNotes, self.notes_file).symptom
            yield _("The symptom: {symptom}", symptom=_(symptom))
        yield from super().help_when_stuck(attempt)

    def opening_advice(self) -> Advice:
        return Advice(self, self.issue_command, Message("gives you a faulty module to repair"))

    @property
    def course_variants(self) -> list[Variant]:
        return self.exercise.fault_variants

    def catalog_texts(self) -> Iterator[str]:
        yield from super().catalog_texts()
        for notes in map(self.notes_of, self.faults().values()):
            yield from (notes.symptom, *notes.diagnosis)

    def handout_files(self) -> dict[str, str | None]:
        return super().handout_files() | redacted_faults(self)


class Incident(Repair):
    """A user's bug report on a field module that passes every public test.

    The learner reproduces the report in a test, and then repairs the module.
    """

    name = "incident"
    title = Message("incident")
    is_in_field = True
    hints_key = "incident_hints"
    repaired = INCIDENT
    spoils = "field"
    session = "incident"
    not_issued = Message("There is no incident yet. Get one with: {command}")
    handout_warning = Message(
        "An incident's module is nearly its stage's field solution. Give this copy out only once "
        "that field work can no longer be handed in."
    )

    @property
    def variants(self) -> list[Variant]:
        """Those that judge the learner's test, and then their repair. Some need the answers."""
        on_issued, on_repair = ISSUED.under("report"), INCIDENT.under("report")
        if self.course.handout:
            return [on_issued, on_repair, INCIDENT]
        return [on_issued, _ON_REFERENCE, on_repair, INCIDENT, INCIDENT.under("exposing")]

    @property
    def tests_file(self) -> str:
        return self.exercise.tests_file(INCIDENT.under("report"))

    @property
    def report_file(self) -> str:
        return self.exercise.report_file(INCIDENT)

    @property
    def files(self) -> list[str]:
        return [self.file, self.tests_file]

    @property
    def issue_command(self) -> str:
        return f"nox -s reset -- {self.part.key} --step incident"

    def issue(self, fault: str) -> Iterator[str]:
        """Write an incident. Show the user's report, and the order in which to answer it."""
        yield from feedback.kept_as(self._write(fault))
        report = self.course.read(self.report_file).strip()
        yield _("A user has sent this report. It is kept in {file}.", file=self.report_file)
        yield from ["", textwrap.indent(report, "  | ", lambda _line: True), ""]
        yield _(
            "They were using {module}, which passes every public test.\n\n"
            "  1. Reproduce the bug in {tests}. Your test must fail.\n"
            "  2. Repair the module with a small change, so that your test passes.\n\n"
            "Next: edit {tests}, then run {command} again.",
            module=self.file,
            tests=self.tests_file,
            command=self.practice_command or self.command,
        )

    def reset(self) -> tuple[list[str], list[str]]:
        """Issue the same fault again: that of the tag or, if that is lost, that of the report."""
        fault = None
        if not self.course.handout:
            report = self.course.read_if_present(self.report_file)
            fault = self.issued_fault() or self._reports().get(report)
        return self.files, self._write(self.choose(fault, None))

    def _write(self, fault: str) -> list[str]:
        variant = self.exercise.variant("fault", fault)
        report, blanks = self.course.translated(self.exercise.report_file(variant)), []
        for language in lab_languages():
            with use_language(language):
                blanks.append(self._blank_test())
        backups = self.write_module(fault, self.exercise.module_file(variant))
        backups += self.replace_file(self.report_file, report, self._reports())
        return backups + self.replace_file(self.tests_file, self._blank_test(), blanks)

    def _reports(self) -> dict[str, str]:
        """The fault behind each edition of each report."""
        faults, file_of = self.exercise.fault_variants, self.exercise.report_file
        return {text: each.fault for each in faults for text in self.texts_of(file_of(each))}

    def _blank_test(self) -> str:
        task = _(
            "Reproduce the bug in REPORT.md, before you look for its cause.\n\n"
            "Build the user's input here, call the module, and assert what they expected.\n"
            "The test must fail on the module as it was issued, and pass once you have repaired "
            "it.\n"
            "Check it with: {command}",
            command=self.practice_command or self.command,
        )
        return (
            f'"""{task}\n"""\n\nimport {self.exercise.module}\n\n\n'
            f"def {REPORT_TEST}():\n    raise NotImplementedError\n"
        )

    def recipe(self, variant: Variant) -> Recipe:
        fault = variant.fault or self.issued_fault() or self.exercise.faults[0]
        return self.exercise.recipe(replace(variant, fault=fault))

    def objection(self, variant: Variant, fault: str | None) -> Message | None:
        if not fault:
            return self.replaced()
        repaired = self.course.read(self.file)
        if variant.code == "incident" and syntax.parse(repaired):
            count = syntax.changed_lines(self.course.read(self.faults()[fault]), repaired)
            if count > MOST_CHANGED_LINES:
                return Message(
                    "{name} differs from the issued module in {count} lines of code, and a repair "
                    "may change {limit}.\n"
                    "Find the one mistake, and leave the rest as it is.\n"
                    "To start again, with a backup of yours: {command}",
                    name=self.file,
                    count=count,
                    limit=MOST_CHANGED_LINES,
                    command=self.issue_command,
                )
        return None

    def share(self, attempt: Attempt, start: int) -> float:
        """Half for a test that reproduces the report, and half for a repair that holds."""
        sound = {result.variant for result in attempt.results if result.is_as_expected}
        halves = ({ISSUED.under("report"), _ON_REFERENCE}, {INCIDENT, INCIDENT.under("exposing")})
        return sum(half <= sound for half in halves) / 2

    def is_waiting(self, recorded: Sequence[Run]) -> bool:
        """Its test is not there yet, or was checked as it is and does not reproduce the report."""
        try:
            text = self.course.read(self.tests_file)
        except LabError:  # A check says why it cannot be read.
            return True
        judging = {str(ISSUED.under("report")), str(_ON_REFERENCE)}
        unmet = [run for run in recorded if run.variant in judging and run.verdict != run.expected]
        has_missed = any(run.inputs.get(self.tests_file) == digest(text) for run in unmet)
        return weak_tests.is_untouched(text) or (has_missed and bool(self.issued_fault()))

    def describe(self, attempt: Attempt, *, in_detail: bool) -> Iterator[Line]:
        """Of its runs, the first that goes wrong is the one to speak of."""
        unmet = self.first_unmet(attempt)
        verdict: Verdict = "fail"
        if unmet is None and self.course.handout:
            verdict, why = "pass", _("your test fails as issued, and passes with your repair")
        elif unmet is None:
            verdict, why = "pass", _("your test reproduces the report, and your repair holds")
        elif unmet.verdict not in ("pass", "fail"):
            verdict, why = unmet.verdict, _("it cannot be judged yet")
        elif unmet.variant.code == "issued":
            why = _("your test passes on the module as issued, so it does not reproduce the report")
        elif unmet.variant == _ON_REFERENCE:
            why = _("your test fails on a sound module too, so it does not reproduce the report")
        else:
            why = {
                "report": _("good: your test fails on the module as issued. Now make it pass"),
                "course": _("your repair breaks something that worked"),
                "exposing": _("your test passes, but the fault behind the report is still there"),
            }[unmet.variant.tests]
        said = feedback.state_name(verdict)
        line = _("{step}: {verdict} ({why})", step=self.title, verdict=said, why=why)
        yield feedback.headline(line, verdict)
        yield from feedback.copied_tests(attempt.results[0])
        # What a run on the reference shows would give the repair away.
        if in_detail and unmet and unmet.verdict != "pass" and unmet.variant != _ON_REFERENCE:
            yield from self.details(unmet)
        if unmet is None and self.grading_note:
            yield self.grading_note

    @property
    def grading_note(self) -> str | None:
        if not self.course.handout:
            return None
        return _(
            "This copy cannot tell if an incident is really fixed. The grader also runs your test "
            "on a sound module, and your repair on more cases like the report's. Each half earns "
            "its own points."
        )

    def file_to_fix(self, attempt: Attempt) -> str:
        """The test comes first, unless the module is not the one that was issued."""
        unmet = self.first_unmet(attempt)
        is_on_issued = unmet and unmet.variant.code == "issued" and unmet.fault
        is_on_reference = unmet and unmet.variant == _ON_REFERENCE
        return self.tests_file if is_on_issued or is_on_reference else self.file

    @property
    def reminder(self) -> str:
        return _(
            "You can do the incident now, or after the rest: nox -s incident -- {stage}",
            stage=self.part.key,
        )

    def advice(self, state: StepState) -> Advice:
        if not state.waiting:
            return super().advice(state)
        file = self.tests_file
        reason = Message("once you have reproduced the user's report in {file}", file=file)
        return Advice(self, self.command, reason)

    def opening_advice(self) -> Advice:
        return Advice(self, self.command, Message("gives you a user's bug report"))

    @property
    def course_variants(self) -> list[Variant]:
        variants = []
        for fault in self.exercise.fault_variants:
            exposed = fault.under("exposing")
            answers = [] if self.course.handout else [exposed, replace(exposed, code="solution")]
            variants += [fault, *answers]
        return variants

    def course_problems(self) -> Iterator[Message]:
        course, exercise = self.course, self.exercise
        yield from manifests.check_hints(self, "incident_hints")
        yield from super().course_problems()
        solution = course.read(exercise.module_file(SOLUTION))
        for fault in exercise.fault_variants:
            name = exercise.module_file(fault)
            if syntax.changed_lines(course.read(name), solution) > MOST_CHANGED_LINES:
                yield Message(
                    "{name} differs from the solution in more than {limit} lines of code, so no "
                    "repair of it could pass. Make the mistake smaller.",
                    name=name,
                    limit=MOST_CHANGED_LINES,
                )
            course.read(exercise.report_file(fault))

    @property
    def prose_files(self) -> list[str]:
        return [self.lesson, *map(self.exercise.report_file, self.exercise.fault_variants)]

    def catalog_texts(self) -> Iterator[str]:
        """The notes of its faults are never shown, and would give them away."""
        yield messages.behaviour_of(REPORT_TEST)
        yield from super().catalog_texts()

    def handout_files(self) -> dict[str, str | None]:
        """The name of a fault's folder would say where to look, so it goes by its tag."""
        files, course, exercise = super().handout_files(), self.course, self.exercise
        for fault in exercise.fault_variants:
            folder = f"{exercise.home}/faults/{_MASK}{tag(exercise, fault.fault)}"
            names = [exercise.module_file(fault), *course.editions(exercise.report_file(fault))]
            files |= {f"{folder}/{Path(name).name}": course.read(name) for name in names}
        return files

    def redact(self, manifest: dict[str, Any]) -> None:
        manifest["faults"] = [_MASK + tag(self.exercise, fault) for fault in self.exercise.faults]
        if not self.is_set:
            manifest["incident_hints"] = {language: [] for language in manifest["incident_hints"]}
