"""A trial is one variant made ready to run: its sources, read once, and their hashes.

A variant's name may begin with the tests to use in place of the stage's: `mine:solution` is
the learner's own tests on the solution, `model:fault:ID` the model answer on a fault.
`work:hosts` is the learner's modules under the capstone's tests on the real hosts.
"""

import ast
import functools
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from forge.lab import audit
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.files import digest
from forge.lab.runner.messages import Job, Report
from forge.lab.swap import Source
from forge.lab.verdict import RULE_REVISION

_HOSTS_TIME_LIMIT = 900


@dataclass(frozen=True)
class Trial:
    """`refusal` is set when there is no point in running the job, and stands as its report."""

    stage: Stage
    variant: str
    job: Job
    listed: tuple[str, ...]
    inputs: dict[str, str]
    refusal: Report | None

    @property
    def expected(self) -> Literal["pass", "fail"]:
        return "fail" if self.variant == "starter" or "fault:" in self.variant else "pass"


def course_variants(stage: Stage) -> list[str]:
    if not stage.module:
        return ["solution"]
    faults = stage.fault_variants
    return ["starter", "solution", *faults, "model:solution", f"model:{faults[0]}"]


def own_test_variants(stage: Stage) -> list[str]:
    """The solution comes first, then the main fault."""
    return [f"mine:{variant}" for variant in ("solution", *stage.fault_variants)]


def make_trial(course: Course, stage: Stage, variant: str) -> Trial:
    if variant.endswith(":hosts"):
        files = course.module_files(stage, variant.removesuffix(":hosts"))
        return trial_of(course, stage, variant, files, stage.host_tests_file)
    suite, _, rest = variant.partition(":")
    other_tests = {"mine": stage.own_tests_file, "model": stage.model_tests_file}
    module_files = course.module_files(stage, rest if suite in other_tests else variant)
    return trial_of(course, stage, variant, module_files, other_tests.get(suite, stage.tests_file))


def trial_of(
    course: Course, stage: Stage, variant: str, module_files: Mapping[str, str], tests_file: str
) -> Trial:
    """Pair any modules with any tests. The remaining modules come from their solutions."""
    unreadable: dict[str, str] = {}

    def read(name: str) -> Source:
        try:
            return Source(name, course.read(name))
        except LabError as error:
            unreadable[name] = str(error)
            return Source(name, "")

    solutions = {course.module_name(each): each.module_file("solution") for each in course.stages}
    modules = {name: read(file) for name, file in {**solutions, **module_files}.items()}
    tests = read(tests_file)
    reachable = _reachable(modules, module_files, tests)
    used = [tests, *(modules[name] for name in sorted(reachable)), *map(read, stage.data_files)]
    inputs = {source.path: digest(source.text) for source in used} | rule_inputs(stage)

    listed, refusal = stage.tests, None
    if tests_file != stage.tests_file:
        listed = tuple(audit.test_names(tests.text))
        if findings := audit.weak_tests(tests):
            refusal = Report(problem="audit", cause="\n".join(findings))
    if tests_file == stage.own_tests_file:
        # A learner's tests must tell a fault from the solution by behaviour, not by file name.
        subject = course.module_name(stage)
        modules[subject] = Source(course.reference_file(stage), modules[subject].text)
    if causes := [unreadable[source.path] for source in used if source.path in unreadable]:
        refusal = Report(problem="unreadable", cause="\n".join(causes))

    on_hosts = tests_file == stage.host_tests_file
    time_limit = _HOSTS_TIME_LIMIT if on_hosts else stage.time_limit
    job = Job(str(course.root), modules, tuple(module_files), tests, time_limit, on_hosts)
    return Trial(stage, variant, job, listed, dict(sorted(inputs.items())), refusal)


def rule_inputs(stage: Stage) -> dict[str, str]:
    """Hash the rules rather than their file, so that a reworded hint leaves evidence fresh."""
    rules = json.dumps([stage.module, stage.tests, stage.faults[:1]])
    return {"engine": digest(str(RULE_REVISION)), "rules": digest(rules)}


def _reachable(modules: dict[str, Source], subjects: Collection[str], tests: Source) -> set[str]:
    """The subjects, and the stage modules that they or their tests import, directly or not."""
    found = set(subjects)
    pending = [tests, *(modules[name] for name in subjects)]
    while pending:
        imported = _imported_words(pending.pop().text)
        new = {name for name in modules.keys() - found if name.rpartition(".")[2] in imported}
        found |= new
        pending += [modules[name] for name in new]
    return found


@functools.lru_cache(maxsize=128)
def _imported_words(text: str) -> set[str]:
    """Every word in a file's import statements, so that each way to spell one counts."""
    nodes = ast.walk(audit.parse(text) or ast.Pass())
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return set(re.findall(r"\w+", " ".join(imports)))
