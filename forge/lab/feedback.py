"""Put results into words: what passes, then the first failure, then what to do."""

import re
import textwrap
from collections.abc import Iterator

from forge.lab.attempt import Attempt
from forge.lab.declared import error_cause
from forge.lab.formats import Step
from forge.lab.progress import MODULE_RUNS
from forge.lab.runner.messages import Failure
from forge.lab.verifier import Result
from forge.lab.workspace import step_file

_MARKS = {"passed": "ok", "failed": "FAIL", "missing": "-"}
_MOST_LINES = 12
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_FLAG_ADVICE = re.compile(r"Use -v to get more diff|use '-vv' to show")  # The lab has no such flag.


def describe_attempt(attempt: Attempt) -> Iterator[str]:
    """Go into detail for the first failing step only: one thing to mend at a time."""
    focus = attempt.failing_steps[:1] or (["build"] if len(attempt.results) == 1 else [])
    for step in attempt.stage.steps:
        yield from describe_step(attempt, step, in_detail=step in focus)


def describe_step(attempt: Attempt, step: Step, *, in_detail: bool) -> Iterator[str]:
    """Say nothing of a step that was not checked."""
    file = step_file(attempt.stage, step)
    if result := attempt.results.get(MODULE_RUNS.get(step, "")):
        yield f"{step}: {summary(result)}, {file}"
        if in_detail:
            yield from describe_result(result)
    elif step == "transfer" and "mine:solution" in attempt.results:
        yield from _describe_transfer(attempt, in_detail=in_detail)
    elif step == "explain" and attempt.answers_error:
        yield f"explain: error. {attempt.answers_error}"
    elif any(run.variant == step for run in attempt.answer_records):
        yield f"{step}: present in {file} (kept for the instructor, not judged)"


def printable(text: str) -> str:
    """Text from a learner's code must neither steer a terminal nor fail to encode."""
    return _UNPRINTABLE.sub("?", text)


def summary(result: Result) -> str:
    if result.verdict in ("error", "blocked"):
        return result.verdict
    passed = len(result.tests_that("passed"))
    return f"{result.verdict} ({passed} of {len(result.outcomes)} tests pass)"


def describe_result(result: Result) -> Iterator[str]:
    if set(result.outcomes.values()) - {"missing"}:
        for name, outcome in result.outcomes.items():
            yield f"  {_MARKS.get(outcome, outcome.upper()):<4}  {behaviour(name)}"
    yield ""
    if result.verdict == "pass":
        return
    if result.verdict == "fail":
        name = result.tests_that("failed")[0]
        yield f"First failure: {name}"
        if name in result.report.failures:
            yield from _describe_failure(result.report.failures[name])
    else:
        yield from _clipped(error_cause(result))
    yield ""


def behaviour(test_name: str) -> str:
    return test_name.rpartition("::")[2].removeprefix("test_").replace("_", " ")


def _describe_failure(failure: Failure) -> Iterator[str]:
    if failure.test_place:
        yield from _clipped(f"The test, at {failure.test_place}")
    if failure.exception == "NotImplementedError" and failure.module_place:
        yield "  reached a part that is not written yet (NotImplementedError),"
        yield from _clipped(f"at {failure.module_place}")
        return
    is_assertion = failure.exception in ("AssertionError", "Failed") and failure.message
    message = failure.message if is_assertion else f"{failure.exception}: {failure.message}"
    yield from _clipped(message)
    if failure.module_place:
        yield from _clipped(f"The last line that ran in the module, at {failure.module_place}")
    if failure.printed:
        yield "  It printed:"
        yield from _clipped(textwrap.indent(failure.printed, "    "))


def _describe_transfer(attempt: Attempt, *, in_detail: bool) -> Iterator[str]:
    stage, on_solution = attempt.stage, attempt.results["mine:solution"]
    if on_solution.verdict != "pass":
        why = "must pass on the solution" if on_solution.verdict == "fail" else "cannot be judged"
        yield f"transfer: {on_solution.verdict} (your tests {why}), {stage.own_tests_file}"
        if in_detail:
            yield from describe_result(on_solution)
        return
    on_main_fault, *_ = on_faults = attempt.fault_results
    caught = sum(result.verdict == "fail" for result in on_faults)
    yield (
        f"transfer: {'pass' if attempt.has_passed('transfer') else 'fail'} (your tests pass on the "
        f"solution and catch {caught} of {len(on_faults)} faults), {stage.own_tests_file}"
    )
    if in_detail and on_main_fault.verdict == "pass":
        yield "  They also pass on the main fault. Add a test that fails on the wrong behaviour"
        yield f"  which {stage.transfer_starter_file} describes."
    elif in_detail:
        yield from _clipped(
            f"On the main fault they must fail cleanly. {error_cause(on_main_fault)}"
        )


def _clipped(text: str) -> Iterator[str]:
    lines = [line for line in text.splitlines() if line.strip() and not _FLAG_ADVICE.search(line)]
    for line in lines[:_MOST_LINES]:
        yield f"  {line[:240]}"
    if len(lines) > _MOST_LINES:
        yield f"  ... and {len(lines) - _MOST_LINES} more lines"
