"""The lab's commands beside bare pytest on the same tests, in a copy of the checkout."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure
from benchmarks.checkout import bare_pytest, copy_of_lab, lab_with_stage_03_written, nox
from benchmarks.measure import Figure, compare
from forge.lab.course import Course, Stage
from forge.lab.exercise import SOLUTION, STARTER, WORK

_IDLE_NOXFILE = "import nox\n@nox.session(python=False)\ndef idle(session): pass\n"
_FIELD_TESTS = "field/tests/test_stage.py"
# Added to a solution, it makes each public function raise in one test.
_BREAK_ONE_TEST = """
import inspect, os

def _broken(function):
    def call(*arguments, **more):
        if "::{test}" in os.environ.get("PYTEST_CURRENT_TEST", ""):
            raise RuntimeError
        return function(*arguments, **more)
    return call

for _name, _value in list(globals().items()):
    if inspect.isfunction(_value) and _value.__module__ == __name__ and _name[0] != "_":
        globals()[_name] = _broken(_value)
"""


def run(scratch: Path) -> Iterator[Figure]:
    course = lab_with_stage_03_written(scratch)
    stage = course.stage("03")
    (scratch / "noxfile.py").write_text(_IDLE_NOXFILE, encoding="utf-8")

    def pytest_and_nox() -> None:
        bare_pytest(course, stage, WORK)
        measure.run(sys.executable, "-m", "nox", cwd=scratch)

    yield compare(
        "nox -s stage-03 / bare pytest and a session that does nothing",
        lambda: nox(course, "stage-03"),
        pytest_and_nox,
        target=1,
        rounds=31,
    )
    yield compare(
        "nox / a pytest process for each variant",
        lambda: nox(course, "course"),
        lambda: _each_variant(course),
        target=0.3,
        rounds=1,
    )
    yield _watch(course, stage, "build", "pass", target=0.2)
    without_cases = copy_of_lab(scratch / "without-cases")
    for stage in course.stages:
        yield from _field(course, without_cases, stage)


def _field(course: Course, without_cases: Course, stage: Stage) -> Iterator[Figure]:
    """What the generated level adds to a pass, and how soon `watch` shows a failure."""
    field, file = stage.require_field(), stage.step("field").file
    solution = course.read(field.module_file(SOLUTION))
    assert field.cases_file
    without_cases.path(field.cases_file).unlink()
    for lab in (course, without_cases):
        lab.path(file).parent.mkdir(parents=True)
        lab.path(file).write_text(solution, encoding="utf-8")
    yield compare(
        f"nox -s field -- {stage.key} / the same with no generated level",
        lambda: nox(course, "field", stage.key),
        lambda: nox(without_cases, "field", stage.key),
        target=2,
        rounds=9,
    )
    yield _watch(course, stage, "field", "pass", target=2 * 0.35)
    last_of_level_2 = list(field.levels.values())[1][-1]
    broken = solution + _BREAK_ONE_TEST.format(test=last_of_level_2)
    course.path(file).write_text(broken, encoding="utf-8")
    yield _watch(course, stage, "field", "fail (1 of", target=0.3)


def _each_variant(course: Course) -> None:
    """The baseline leaves out the model answers and the projects, which `nox` runs as well."""
    for stage in course.stages:
        for variant in (STARTER, SOLUTION, *stage.core.fault_variants):
            bare_pytest(course, stage, variant)
        faults = stage.field.fault_variants if stage.field else []
        for variant in (STARTER.in_field, SOLUTION.in_field, *faults) if faults else ():
            bare_pytest(course, stage, variant, _FIELD_TESTS)
        for fault in faults:
            exposing = f"field/faults/{fault.fault}/test_fault.py"
            bare_pytest(course, stage, fault.under("exposing"), exposing)
            bare_pytest(course, stage, SOLUTION.in_field, exposing)


def _watch(course: Course, stage: Stage, step: str, verdict: str, target: float) -> Figure:
    """Time a save until its verdict, against bare pytest on the solution and the fixed tests."""
    module = course.path(stage.step(step).file)
    with subprocess.Popen(
        [sys.executable, "-m", "nox", "-s", "watch", "--", stage.key],
        cwd=course.root,
        env=os.environ | {"PYTHONUTF8": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as watch:

        def wait_for(start: str) -> str:
            assert watch.stdout
            return next(line for line in watch.stdout if line.startswith(start))

        def save() -> None:
            with module.open("ab") as file:  # Written anew, it would be empty for a moment.
                file.write(b"# saved\n")
            said = wait_for(f"{step}: ")
            assert said.startswith(f"{step}: {verdict}"), said

        def baseline() -> None:
            if step == "field":
                bare_pytest(course, stage, SOLUTION.in_field, _FIELD_TESTS)
            else:
                bare_pytest(course, stage, WORK)

        try:
            wait_for("Watching")
            end = "a pass" if verdict == "pass" else "a failure in level 2"
            name = f"watch {stage.key} {step}, save to {end} / bare pytest"
            return compare(name, save, baseline, target=target, rounds=15, rest=0.2)
        finally:
            watch.communicate("q")
