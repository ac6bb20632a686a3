"""Tell the self-check page what the course is and, in the site, where the learner stands now.

A page that is opened from disk cannot read the files beside it, but it can load a script. So the
course check writes one. To keep it short, it names lists by digest, and cuts each hash short.
"""

import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, TypeVar, get_args

import msgspec

from forge.lab import verification
from forge.lab.check import attempt_all
from forge.lab.course import CAPSTONE, PAGE_FILE, PAGE_SCRIPT, VERIFICATION_FILE, Course, Part
from forge.lab.delivery import is_delivered
from forge.lab.errors import LabError, MachineError
from forge.lab.evidence import evidence_id
from forge.lab.exercise import Variant
from forge.lab.files import digest, lines_digest, read_text, write_atomically
from forge.lab.formats import FORMAT_LIMIT, FaultNotes, Milestone, State, StepState
from forge.lab.i18n import use_language
from forge.lab.progress import ALL_DONE, Progress
from forge.lab.runner.pool import Pool
from forge.lab.site.links import Target, opening
from forge.lab.steps.base import Attempt, Step
from forge.lab.terminal import Coloured, plain, warn
from forge.lab.trials import read_sources

T = TypeVar("T")
Json = dict[str, Any]

_HASH_LENGTH = 10  # Enough to notice a change. The page guards against mistakes, not fraud.
_UNPASSED = {state: StepState(state, []) for state in get_args(State) if state != "passed"}
_UNPASSED["waiting"] = StepState("stale", [], waiting=True)


def refresh(course: Course) -> None:
    """Write the script anew, if this course has the page."""
    if course.path(PAGE_FILE).is_file():
        write_atomically(course.path(PAGE_SCRIPT), script(course))


def script(course: Course) -> str:
    """The text of `course.js`. It is the same whatever the learner has done."""
    data = {
        "lab": course.rules.lab,
        "assignment": course.handout and course.handout.assignment.name,
        "languages": course.rules.languages,
        "opening": opening(course).path,
        "allDone": by_language(course, lambda: str(ALL_DONE)),
        "equivalents": {_short(old): _short(new) for old, new in course.equivalents.items()},
        "parts": [_part(part) for part in course.parts],
    }
    return (
        "// Generated from stages/ by the course check. To make it anew, run: nox\n"
        f"const COURSE = {json.dumps(data, ensure_ascii=False, indent=0)};\n"
    )


def by_language(course: Course, make: Callable[[], T]) -> dict[str, T]:
    """Make something once in each of the course's languages."""
    made = {}
    for language in course.rules.languages:
        with use_language(language, course.root):
            made[language] = make()
    return made


def _part(part: Part) -> Json:
    """`place` is its key in `verification.json`. `contract` has the course's runs, by column."""
    contract: dict[str, Json] = {}
    for variant, step in part.course_variants.items():
        contract.setdefault(variant.column, {})[str(variant)] = _course_rule(step, variant)
    is_stage, is_capstone = part in part.course.stages, part.key == CAPSTONE
    return {
        "id": evidence_id(part),
        "key": part.key,
        "place": "stages" if is_stage else "capstone" if is_capstone else "projects",
        "titles": by_language(part.course, lambda: _title(part)),
        "steps": [_step(step) for step in part.steps.values()],
        "contract": contract,
    }


def _step(step: Step) -> Json:
    """A run's `tests` bind only a record that was made under the same `rules`."""

    def reasons() -> dict[str, str]:
        return {name: str(step.advice(state).reason) for name, state in _UNPASSED.items()}

    runs = {name: {"expected": verdict} for name, verdict in step.needed.items()}
    for variant in step.variants:
        if (recipe := step.recipe(variant)).listed:
            rules = _short(read_sources(step.course, recipe).inputs["rules"])
            runs[str(variant)] |= {"tests": _digest_of(recipe.listed), "rules": rules}
    return {
        "name": step.name,
        "milestone": next((m for m in get_args(Milestone) if step.rules.counts_towards(m)), None),
        "level": step.level,
        "isAnswer": not step.has_runs,
        "lesson": Target(step.lesson).path,
        "commands": {name: step.advice(state).command for name, state in _UNPASSED.items()},
        "reasons": by_language(step.course, reasons),
        "runs": runs,
    }


def _course_rule(step: Step, variant: Variant) -> Json:
    """What the record of one of the course's own runs must hold. `inputs` is all that it reads."""
    course, recipe = step.course, step.recipe(variant)
    inputs = read_sources(course, recipe).inputs
    rule = {"expected": variant.expected, "tests": recipe.listed and _digest_of(recipe.listed)}
    if variant.expected == "fail" and recipe.notes_file and course.path(recipe.notes_file).exists():
        rule["failing"] = _digest_of(course.load(FaultNotes, recipe.notes_file).failing_tests)
    return rule | {"inputs": _digest_of(f"{name}={_short(each)}" for name, each in inputs.items())}


def _title(part: Part) -> str:
    """The lesson's first heading, less the stage's number."""
    lines = part.course.read_if_present(part.course.edition(part.lesson)).split("\n")
    heading = next((line[2:] for line in lines if line.startswith("# ")), part.folder)
    return heading.removeprefix(part.key).strip(" :：-") or heading


def _digest_of(lines: Iterable[str]) -> str:
    return _short(lines_digest(set(lines)))


def _short(sha256: str) -> str:
    return sha256[:_HASH_LENGTH]


def standing_script(course: Course, pool: Pool) -> str:
    """The text of `standing.js`. `pool` runs each failing step again, to say why it fails."""
    progress, attempts = Progress(course), {}
    try:
        attempts = attempt_all(progress.steps_that_are("failing"), pool)
    except MachineError as error:  # The learner's state is still worth showing.
        warn(error.message)
    feedback = by_language(course, lambda: {str(s): _feedback(s, a) for s, a in attempts.items()})
    data = {
        "time": datetime.now(UTC),
        "supersedes": _stored_digest(course),  # That file is no newer than these results.
        "delivered": is_delivered(course),
        "feedback": feedback,
        "results": verification.gather(progress),
    }
    return f"const STANDING = {msgspec.json.encode(data).decode()};\n"


def _stored_digest(course: Course) -> str | None:
    try:
        return digest(read_text(course.path(VERIFICATION_FILE), VERIFICATION_FILE, FORMAT_LIMIT))
    except LabError:
        return None


def _feedback(step: Step, attempt: Attempt) -> str:
    """What the terminal would say, less the tests that pass: the step's cell lists those."""
    lines = step.describe(attempt, in_detail=True)
    return plain(e for e in lines if not (isinstance(e, Coloured) and e.colour == "green")).rstrip()
