"""Review findings: what a peer, an instructor or a tutor has asked a learner to look at.

Each is closed on its own, by a change that passes its check or by a stated reason.
"""

import contextlib
import textwrap
from collections.abc import Iterator, Mapping
from typing import Literal

from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.evidence import locked
from forge.lab.files import digest, write_atomically
from forge.lab.formats import Closure, Finding, Review, State
from forge.lab.i18n import _
from forge.lab.steps.base import Step

LONGEST_TEXT = 2000


def read_findings(stage: Stage) -> list[Finding]:
    """A stage's findings, oldest first."""
    has_any = stage.course.path(stage.review_file).exists()
    return stage.course.load(Review, stage.review_file).findings if has_any else []


def open_findings(stage: Stage) -> list[Finding]:
    return [finding for finding in read_findings(stage) if not finding.closed]


def has_reached_review(course: Course) -> bool:
    """Tell whether a person's finding has been answered, which earns the level `review`."""
    for stage in course.stages:
        with contextlib.suppress(LabError):  # `status` and `review` say why it cannot be read.
            if any(each.level and each.closed for each in read_findings(stage)):
                return True
    return False


def add(stage: Stage, text: str, by: Literal["person", "model"]) -> Finding:
    """File a finding, with the state of the learner's files so that a change can be seen later."""
    with _editing(stage) as found:
        finding = Finding(
            id=max((each.id for each in found), default=0) + 1,
            text=_checked(text),
            by=by,
            level="review" if by == "person" else None,
            files=_digests(stage),
        )
        found.append(finding)
    return finding


def close(stage: Stage, states: Mapping[Step, State], number: int, why: str | None) -> Finding:
    """Close a finding for a reason or, without one, for a change that has passed its check."""
    with _editing(stage) as found:
        finding = next((each for each in found if each.id == number and not each.closed), None)
        if finding is None:
            raise LabError(
                "Stage {stage} has no open finding {number}. To list them: "
                "nox -s review -- {stage}",
                number=number,
                stage=stage.key,
            )
        if why is None:
            finding.closed = Closure(changed=_passing_changes(stage, states, finding))
        else:
            finding.closed = Closure(reason=_checked(why))
    return finding


def finding_lines(finding: Finding) -> Iterator[str]:
    """One finding, and how it was closed. Who filed it, a person or a model, is always said."""
    by = _("a person") if finding.by == "person" else _("a model")
    if finding.closed:
        yield _("Finding {id}, by {by}: closed", id=finding.id, by=by)
    else:
        yield _("Finding {id}, by {by}: open", id=finding.id, by=by)
    yield textwrap.indent(finding.text, "    ")
    if finding.closed and finding.closed.reason:
        reason = _("The learner's reason: {reason}", reason=finding.closed.reason)
        yield textwrap.indent(reason, "    ")
    elif finding.closed:
        yield "    " + _("Changed since, and checked again: {files}", files=finding.closed.changed)


def findings_list(stage: Stage) -> Iterator[str]:
    """All of a stage's findings, and the two ways to close the first that is open."""
    if not (found := read_findings(stage)):
        yield _(
            'Stage {stage} has no findings. To file one: nox -s review -- {stage} --add "TEXT"',
            stage=stage.key,
        )
    for finding in found:
        yield from [*finding_lines(finding), ""]
    if still_open := open_findings(stage):
        yield _(
            "To close a finding, change your work, check it with {check}, and run:\n"
            "    {resolve}\n"
            'Or say why it needs no change:\n    {resolve} --why "TEXT"',
            check=stage.command,
            resolve=f"nox -s review -- {stage.key} --resolve {still_open[0].id}",
        )


def open_findings_lines(course: Course) -> Iterator[str]:
    """A line for each stage whose findings stand in the way of delivery."""
    for stage in course.stages:
        if count := len(open_findings(stage)):
            yield _(
                "Stage {stage} has open review findings: {count}. See: nox -s review -- {stage}",
                stage=stage.key,
                count=count,
            )


def _passing_changes(stage: Stage, states: Mapping[Step, State], finding: Finding) -> list[str]:
    changed = {name for name, value in _digests(stage).items() if finding.files.get(name) != value}
    # The blank files that a first check makes are no change of the learner's.
    steps = [e for e in states if states[e] != "not-begun" and changed.intersection(e.files)]
    if not steps:
        raise LabError(
            "None of your files has changed since finding {number} was filed. Make the change and "
            "check it, or say why none is needed: nox -s review -- {stage} --resolve {number} "
            '--why "TEXT"',
            number=finding.id,
            stage=stage.key,
        )
    if unpassed := [step for step in steps if states[step] != "passed"]:
        raise LabError(
            "{name} has changed, but has not passed as it is now. Check it first: {command}",
            name=unpassed[0].file,
            command=stage.command,
        )
    return sorted(changed.intersection(name for step in steps for name in step.files))


def _digests(stage: Stage) -> dict[str, str]:
    course, names = stage.course, sorted({n for step in stage.steps.values() for n in step.files})
    return {name: digest(course.read(name)) for name in names if course.path(name).exists()}


def _checked(text: str) -> str:
    if not 0 < len(text.strip()) <= LONGEST_TEXT:
        raise LabError(
            "A finding or a reason needs some text, and at most {limit} characters.",
            limit=LONGEST_TEXT,
        )
    return text.strip().encode(errors="replace").decode()


@contextlib.contextmanager
def _editing(stage: Stage) -> Iterator[list[Finding]]:
    """Give the findings as a list to change. Another command waits, so that none is lost."""
    with locked(stage.course):
        yield (found := read_findings(stage))
        write_atomically(stage.course.path(stage.review_file), Review(findings=found).to_json())
