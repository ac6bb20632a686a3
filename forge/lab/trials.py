"""A trial is one variant made ready to run. Its result has the one verdict that everyone uses."""

import ast
import functools
import glob
import itertools
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from forge.lab import generated
from forge.lab.cases import Case
from forge.lab.course import Course
from forge.lab.errors import LabError, MissingFileError
from forge.lab.exercise import SOLUTION, Recipe, Variant
from forge.lab.files import content_digest, digest, folder_digest
from forge.lab.formats import FaultNotes, Run, Verdict
from forge.lab.i18n import Message, joined
from forge.lab.runner.jobs import INSTALLER, Job, Outcome, Report, with_place
from forge.lab.runner.pool import Pool
from forge.lab.runner.swap import SourceFile
from forge.lab.source import syntax, weak_tests

# Raise this when a change to the engine could change a verdict: all evidence then turns stale.
RULE_REVISION = 1


def judge(listed: Collection[str], outcomes: Mapping[str, str], problem: str | None) -> Verdict:
    """Pass or fail only a run in which exactly the listed tests ran to an end."""
    if problem == "blocked":
        return "blocked"
    if problem or not listed or set(outcomes) != set(listed):
        return "error"
    seen = set(outcomes.values())
    if seen == {"passed"}:
        return "pass"
    return "fail" if seen <= {"passed", "failed"} else "error"


@dataclass(frozen=True)
class Result:
    """A finished trial. It is plain data with no source text, so a class's can be kept."""

    variant: Variant
    declared: tuple[str, ...] | None  # The tests that a manifest lists, if one does.
    inputs: dict[str, str]
    report: Report
    levels: dict[str, list[str]] = field(default_factory=dict)
    kept: tuple[str, ...] = ()
    notes_file: str | None = None
    fault: str | None = None  # The one that a drill or an incident was issued with.
    copied: tuple[str, ...] = ()  # A learner's tests that were left out as the course's own.

    @property
    def listed(self) -> tuple[str, ...]:
        """The tests that must run: those declared, else all that pytest found or came to."""
        return (not self.report.has_stopped and self.declared) or tuple(self.report.outcomes)

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """Every listed test, even one that never reported, and then any that is not listed."""
        missing: dict[str, Outcome] = dict.fromkeys(self.listed, "missing")
        return missing | self.report.outcomes

    @property
    def verdict(self) -> Verdict:
        """What the run says of the code."""
        return judge(self.listed, self.outcomes, self.report.problem)

    @property
    def is_as_expected(self) -> bool:
        return self.verdict == self.variant.expected

    @property
    def levels_passed(self) -> int:
        """How many levels pass. One counts only when all those below it pass too."""
        passed = set(self.tests_that("passed"))
        return len(list(itertools.takewhile(passed.issuperset, self.levels.values())))

    def tests_that(self, outcome: Outcome) -> list[str]:
        """The tests that had one outcome."""
        return [name for name, seen in self.outcomes.items() if seen == outcome]

    @property
    def error_cause(self) -> Message:
        """Why the verdict is neither pass nor fail."""
        if self.report.cause:
            return self.report.cause
        if unlisted := sorted(self.outcomes.keys() - self.listed):
            return Message("Tests ran that are not listed: {tests}.", tests=unlisted)
        odd = [name for name, seen in self.outcomes.items() if seen not in ("passed", "failed")]
        if not odd:
            return Message("No test ran.")
        outcome, failure = self.outcomes[odd[0]], self.report.failures.get(odd[0])
        values = {"test": odd[0], "outcome": outcome}
        cause = Message("{test} was {outcome}, which never counts as a pass.", **values)
        if outcome == "missing":
            cause = Message("{test} gave no result, which never counts as a pass.", **values)
        elif outcome == "error":
            cause = Message(
                "{test} broke outside its own body, which never counts as a pass.", **values
            )
        return with_place(joined([cause, failure.error]), failure.place) if failure else cause

    def record(self) -> Run:
        """What evidence keeps of it."""
        on_hosts, observed = self.variant.tests == "hosts", self.report.observed
        kept = {name: observed[name] for name in self.kept if name in observed}
        return Run(
            variant=str(self.variant),
            fault=self.fault,
            expected=self.variant.expected,
            verdict=self.verdict,
            problem=self.report.problem,
            level="integration" if on_hosts else "offline",
            tests=self.outcomes,
            inputs=self.inputs,
            observed=observed if on_hosts else kept or None,
        ).with_digest()


@dataclass(frozen=True)
class Sources:
    """All that a run reads, each file read once. `inputs` are their hashes."""

    modules: dict[str, SourceFile]
    tests: SourceFile
    files: dict[str, bytes]
    inputs: dict[str, str]
    errors: list[LabError]
    cases: SourceFile | None


@dataclass(frozen=True)
class Trial:
    """A job, and its result so far. If that has a problem already, the job is not run."""

    job: Job
    result: Result
    can_be_read: bool = True  # Whether each of its files is readable, or else merely missing.
    cases: Sequence[Case] = ()

    def refused(self, cause: Message) -> "Trial":
        """The same trial, with the reason why its run could prove nothing."""
        report = Report(problem="audit", cause=cause)
        return replace(self, result=replace(self.result, report=report))

    def run(self, pool: Pool) -> Result:
        if self.result.report.problem:
            return self.result
        report = pool.run(self.job)
        if self.cases and not report.has_stopped:
            report = generated.judge_cases(report, self.cases)
        return replace(self.result, report=report)


def run_trials(pool: Pool, trials: Sequence[Trial]) -> Iterator[Result]:
    """Run trials on every core, and give their results in the same order."""
    return pool.map(lambda trial: trial.run(pool), trials)


def read_sources(course: Course, recipe: Recipe) -> Sources:
    """Follow a recipe. Modules that are not under test come from the solutions."""
    unread: dict[str, LabError] = {}

    def read(name: str) -> SourceFile:
        try:
            return SourceFile(name, course.read(name))
        except LabError as error:
            unread[name] = error
            return SourceFile(name, "")

    cores = [stage.core for stage in course.all_stages]
    solutions = {core.module_name: core.module_file(SOLUTION) for core in cores}
    modules = {name: read(file) for name, file in (solutions | recipe.modules).items()}
    tests = read(recipe.tests_file)
    reachable = _reachable(modules, recipe.modules, tests)
    used = [tests, *(modules[name] for name in sorted(reachable)), *map(read, recipe.data_files)]
    copies = {name: read(file) for name, file in recipe.copies.items()}
    cases = read(recipe.cases_file) if recipe.cases_file else None
    used += [*copies.values(), *filter(None, [cases])]
    inputs = {source.path: digest(source.text) for source in used}
    inputs |= {f"{name}/": folder_digest(course.path(name)) for name in recipe.data_folders}
    # The rules are hashed rather than their file, so that a reworded hint leaves evidence fresh.
    inputs |= {"engine": digest(str(RULE_REVISION)), "rules": digest(json.dumps(recipe.rules))}
    errors = [unread[source.path] for source in used if source.path in unread]
    files = {name: each.text.encode() for name, each in copies.items()}
    for folder in recipe.folders:
        try:
            files |= (found := course.read_folder(folder))
            inputs |= {name: content_digest(data) for name, data in found.items()}
        except LabError as error:
            errors.append(error)
    return Sources(modules, tests, files, dict(sorted(inputs.items())), errors, cases)


def make_trial(
    course: Course, variant: Variant, recipe: Recipe, shipped: Sequence[str] = ()
) -> Trial:
    """Read a variant's sources, and refuse those that could prove nothing.

    A test that is a copy of one in the `shipped` files is left out.
    """
    sources, report = read_sources(course, recipe), Report()
    tests, copied = sources.tests, list[str]()
    if shipped:
        tests, copied = weak_tests.without_copies(tests, list(map(course.read_if_present, shipped)))
    if sources.errors:
        report = Report(problem="unreadable", cause=joined(each.message for each in sources.errors))
    elif not recipe.listed and (flaws := weak_tests.find_flaws(tests, copied)):
        report = Report(problem="audit", cause=joined(flaws))
    cases_file = None if report.problem else sources.cases
    cases = generated.generate(cases_file, course.seed) if cases_file else ()
    job = Job(
        root=str(course.root),
        modules=sources.modules,
        under_test=tuple(recipe.modules),
        tests=tests,
        time_limit=recipe.time_limit,
        starts_programs=variant.tests == "hosts",
        files=sources.files,
        cases=sources.cases,
        calls=generated.calls_for(cases),
        stops_at_failure=course.stops_at_failure and bool(recipe.levels),
        reads=_reads(course, recipe, "" if variant.has_learners_tests else tests.text),
    )
    result = Result(
        variant,
        recipe.listed,
        sources.inputs,
        report,
        levels=dict(recipe.levels),
        kept=recipe.kept,
        notes_file=recipe.notes_file,
        copied=tuple(copied),
    )
    return Trial(job, result, all(isinstance(e, MissingFileError) for e in sources.errors), cases)


def _reads(course: Course, recipe: Recipe, course_tests: str) -> tuple[str, ...]:
    """What a run may read of the course. That includes the installer only if the course uses it."""
    helpers = [course.read_if_present(name) for name in recipe.data_files if name.endswith(".py")]
    used = re.findall(r"(?m)^ *(?:from|import) forge\.(\w+)", "\n".join([course_tests, *helpers]))
    installer = [INSTALLER] if set(used) - {"lab", "adapters", "litter"} else []
    named = map(glob.escape, (*recipe.data_files, *recipe.data_folders))
    return (*named, *recipe.other_reads, *installer)


def unmet_expectation(course: Course, result: Result) -> Message | None:
    """Say how a result differs from what the course declares, or return None if it does not."""
    failed, verdict = result.tests_that("failed"), result.verdict
    if verdict in ("error", "blocked"):
        return Message(
            "its verdict is {verdict}. {cause}", verdict=verdict, cause=result.error_cause
        )
    if not result.is_as_expected and failed:
        return Message("it should pass, but fails {tests}", tests=failed)
    if not result.is_as_expected:
        return Message("it passes every test")
    for name in failed if result.variant.code == "starter" else ():
        failure = result.report.failures.get(name)
        if not failure or failure.exception != "NotImplementedError":
            return Message(
                "{test} fails for the wrong reason: {reason}, not NotImplementedError",
                test=name,
                reason=failure.exception if failure else "?",
            )
    return _wrong_tests(course, result.notes_file, failed) if failed and result.notes_file else None


def _wrong_tests(course: Course, notes_file: str, failed: list[str]) -> Message | None:
    try:
        listed = course.load(FaultNotes, notes_file).failing_tests
    except LabError as error:
        return error.message
    if set(failed) == set(listed):
        return None
    lines = [
        Message("it breaks {test}, which is not listed", test=e) for e in failed if e not in listed
    ]
    lines += [Message("it does not break {test}", test=e) for e in listed if e not in failed]
    return Message(
        "it breaks other tests than {name} lists:\n{lines}", name=notes_file, lines=lines
    )


def _reachable(
    modules: dict[str, SourceFile], subjects: Collection[str], tests: SourceFile
) -> set[str]:
    """The subjects, and the stage modules that they or their tests import, directly or not."""
    found = set(subjects)
    pending = [tests, *(modules[name] for name in subjects)]
    while pending:
        imported = _imported_words(pending.pop().text)
        new = {name for name in modules.keys() - found if name.rpartition(".")[2] in imported}
        found |= new
        pending += [modules[name] for name in new]
    return found


@functools.lru_cache(maxsize=256)
def _imported_words(text: str) -> set[str]:
    """Every word in a file's import statements, so that each way to write one counts."""
    nodes = ast.walk(syntax.parse(text) or ast.Pass())
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return set(re.findall(r"\w+", " ".join(imports)))
