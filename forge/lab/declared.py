"""Does each variant behave as the course declares?"""

from forge.lab.course import Course
from forge.lab.errors import LabError
from forge.lab.formats import FaultNotes
from forge.lab.verifier import Result


def departure(course: Course, result: Result) -> str | None:
    """Say how a result departs from what is declared, or return None if it does not."""
    trial, failed = result.trial, result.tests_that("failed")
    if result.verdict in ("error", "blocked"):
        return f"its verdict is {result.verdict}. {error_cause(result)}"
    if result.verdict != trial.expected:
        return (
            f"it should pass, but fails {', '.join(failed)}" if failed else "it passes every test"
        )
    if trial.variant == "starter":
        return _starter_departure(result)
    if trial.variant.startswith("fault:"):
        return _fault_departure(course, result)
    return None


def error_cause(result: Result) -> str:
    """Explain a verdict that is neither pass nor fail."""
    if result.report.cause:
        return result.report.cause
    if unlisted := [name for name in result.outcomes if name not in result.trial.listed]:
        return f"Tests ran that are not listed: {', '.join(unlisted)}."
    for name, outcome in result.outcomes.items():
        if outcome not in ("passed", "failed"):
            deed = {"missing": "gave no result", "error": "broke outside its own body"}
            cause = f"{name} {deed.get(outcome, f'was {outcome}')}, which never counts as a pass."
            if failure := result.report.failures.get(name):
                at = failure.module_place or failure.test_place
                cause += f"\n{failure.exception}: {failure.message}" + (at and f"\nAt {at}")
            return cause
    return "No test ran."


def _starter_departure(result: Result) -> str | None:
    for name in result.tests_that("failed"):
        failure = result.report.failures.get(name)
        reason = failure.exception if failure else "an unknown error"
        if reason != "NotImplementedError":
            return f"{name} fails for the wrong reason: {reason}, not NotImplementedError"
    return None


def _fault_departure(course: Course, result: Result) -> str | None:
    name = result.trial.stage.failure_file(result.trial.variant.removeprefix("fault:"))
    try:
        listed = course.load(FaultNotes, name).failing_tests
    except LabError as error:
        return str(error)
    failed = result.tests_that("failed")
    differences = [
        f"it breaks {test}, which is not listed" for test in failed if test not in listed
    ]
    differences += [f"it does not break {test}" for test in listed if test not in failed]
    return f"{'; '.join(differences)} (see {name})" if differences else None
