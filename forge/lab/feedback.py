"""A run in words: what passes, then the first failure."""

import re
import textwrap
from collections.abc import Iterator

from forge.lab.formats import State, Verdict
from forge.lab.i18n import _, translate_output
from forge.lab.runner.jobs import Failure, Outcome
from forge.lab.source.messages import behaviour_of
from forge.lab.terminal import Coloured, Line, padded
from forge.lab.trials import Result

_MOST_LINES = 12
_LONGEST_LINE = 400
_WIDTH = 96
_FLAG_ADVICE = re.compile(r"Use -v to get more diff|use '-vv' to show")  # The lab has no such flag.


def state_name(state: State | Verdict) -> str:
    """What to call a step's state or a run's verdict."""
    return {
        "not-begun": _("not begun"),
        "failing": _("failing"),
        "passed": _("passed"),
        "stale": _("stale"),
        "pass": _("pass"),
        "fail": _("fail"),
        "error": _("error"),
        "blocked": _("blocked"),
    }[state]


def behaviour(test_name: str) -> str:
    """A test's name, read as the behaviour that it checks."""
    return _(behaviour_of(test_name))


def summary(result: Result) -> str:
    """The verdict, and how many tests pass."""
    values = {
        "verdict": state_name(result.verdict),
        "passed": len(result.tests_that("passed")),
        "total": len(result.outcomes),
        "reached": result.levels_passed,
        "levels": len(result.levels),
    }
    if result.verdict in ("error", "blocked"):
        return state_name(result.verdict)
    if result.report.has_stopped:
        return _("{verdict} ({reached} of {levels} levels; stopped at the first failure)", **values)
    if result.levels:
        return _(
            "{verdict} ({reached} of {levels} levels; {passed} of {total} tests pass)", **values
        )
    return _("{verdict} ({passed} of {total} tests pass)", **values)


def headline(text: str, verdict: Verdict) -> Coloured:
    """A line that names a verdict, with that in colour."""
    return Coloured(text, "green" if verdict == "pass" else "red", state_name(verdict))


def describe_result(result: Result) -> Iterator[Line]:
    """Each test's outcome, then why the run did not pass."""
    if set(result.outcomes.values()) - {"missing"}:
        flat = (_marked(outcome, behaviour(name)) for name, outcome in result.outcomes.items())
        yield from describe_levels(result) if result.levels else flat
    yield ""
    if result.verdict == "fail":
        yield _("First failure: {test}", test=result.tests_that("failed")[0])
    yield from explain_result(result)


def explain_result(result: Result) -> Iterator[str]:
    """Why a run did not pass: its first failure, or what kept it from a verdict."""
    if result.verdict == "fail":
        name = result.tests_that("failed")[0]
        if name in result.report.failures:
            yield from _describe_failure(result.report.failures[name])
        yield ""
    elif result.verdict != "pass":
        yield from clipped(str(result.error_cause))
        if unrun := result.report.unrun:
            said = _("These tests did not run: {tests}", tests=unrun)
            yield from clipped(textwrap.fill(said, _WIDTH, break_long_words=False))
        yield ""


def clipped(text: str, most: int = _MOST_LINES) -> Iterator[str]:
    """Indent text that comes from a run, and cut it to a length that can be read."""
    lines = [line for line in text.splitlines() if line.strip() and not _FLAG_ADVICE.search(line)]
    for line in lines[:most]:
        yield f"  {line[:_LONGEST_LINE]}"
    if len(lines) > most:
        yield "  " + more_lines(len(lines) - most)


def copied_tests(result: Result) -> Iterator[str]:
    """Name those of a learner's tests that did not count."""
    if result.copied and result.outcomes:
        said = _("Left out, as copies of the course's own tests: {tests}", tests=result.copied)
        yield from clipped(said)


def kept_as(backups: list[str]) -> list[str]:
    """Say where a learner's versions of some files have gone."""
    return [_("Your version is kept as {file}", file=backup) for backup in backups]


def more_lines(count: int) -> str:
    """What stands in place of the lines that were cut from a long text."""
    return _("... and {count} more lines", count=count)


def describe_levels(result: Result) -> Iterator[Line]:
    """A line for each level. Only the level in hand lists its tests."""
    reached = result.levels_passed
    for number, (name, tests) in enumerate(result.levels.items(), 1):
        passed = len(set(tests).intersection(result.tests_that("passed")))
        values = {"number": number, "name": _(name), "passed": passed, "total": len(tests)}
        title = _("Level {number}: {name} ({passed} of {total})", **values)
        if number <= reached:
            yield _marked("passed", title)
        elif number == reached + 1:
            yield _marked("failed", title)
            for test in tests:
                yield _marked(result.outcomes.get(test, "missing"), behaviour(test), 8)
        else:
            bare = _("Level {number}: {name}", **values)
            yield f"        {bare if result.report.has_stopped else title}"


def levels_and_first_failure(result: Result) -> list[Line]:
    """What a project says before its own account of what went wrong."""
    first = _("First failure: {test}", test=behaviour(result.tests_that("failed")[0]))
    return [*describe_levels(result), "", first]


def _marked(outcome: Outcome, text: str, indent: int = 2) -> Coloured:
    passed = _("ok  ").strip()  # Padded, to be an entry apart from a demo's "ok".
    mark = {"passed": passed, "failed": _("FAIL"), "missing": "-"}.get(outcome, outcome.upper())
    line = f"{' ' * indent}{padded(mark, 4)}  {text}"
    return Coloured(line, "green" if outcome == "passed" else "red", mark)


def _describe_failure(failure: Failure) -> Iterator[str]:
    if failure.task:
        yield from clipped(str(failure.task))
        yield from _labelled(_("Given:"), failure.given)
        yield from _labelled(_("Wanted:"), str(failure.wanted))
    if failure.task and not failure.exception:
        yield from _labelled(_("Got:"), failure.message)
    else:
        yield from (line for text in _failure_texts(failure) for line in clipped(text))


def _failure_texts(failure: Failure) -> Iterator[str]:
    if failure.case:
        yield _("The input: {case}", case=failure.case)
    if place := failure.test_place.partition("\n    pytest.fail(")[0]:  # Its message follows.
        yield _("The test, at {place}", place=place)
    if (place := failure.module_place) and failure.exception == "NotImplementedError":
        yield _(
            "reached a part that is not written yet (NotImplementedError),\nat {place}", place=place
        )
        return
    yield _failure_message(failure)
    if place:
        yield _("The last line that ran in the module, at {place}", place=place)
    if failure.printed:
        yield from (_("It printed:"), textwrap.indent(failure.printed, "    "))


def _labelled(label: str, text: str) -> Iterator[str]:
    whole = f"{label}\n{textwrap.indent(text, '    ')}" if "\n" in text else f"{label} {text}"
    return clipped(whole, 2 * _MOST_LINES)


def _failure_message(failure: Failure) -> str:
    if failure.exception not in ("AssertionError", "Failed") or not failure.message:
        return str(failure.error)
    if unraised := re.fullmatch("DID NOT RAISE (.+)", failure.message):
        return _("DID NOT RAISE {exception}", exception=unraised[1])
    return translate_output(failure.message)
