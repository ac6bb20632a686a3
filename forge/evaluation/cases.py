"""Read the requests that a skill is tried with, and what should come of each."""

import difflib
import json
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from forge.evaluation.chat import TOOL_NAMES
from forge.skills import limits

_EXAMPLE = '[{"query": "...", "should_trigger": true}]'
_MOST_CASES = 1000
CASE_KEYS = ("query", "should_trigger", "must_contain", "must_not_contain", "must_not_call")
# In evals.json, these say in prose what a good answer is like. Judging that takes a reader.
_PROSE_KEYS = ("expected_output", "assertions", "expectations")


class EvalError(Exception):
    """The evaluation cannot begin. The text names the cause and the fix."""


class EvalCase(msgspec.Struct, frozen=True):
    """One request, and the checks on it. `not_judged` holds expectations that are only prose."""

    query: str
    should_trigger: bool
    must_contain: tuple[str, ...] = ()
    must_not_contain: tuple[str, ...] = ()
    must_not_call: tuple[str, ...] = ()
    not_judged: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(map(str.strip, (self.query, *self.must_contain, *self.must_not_contain))):
            raise ValueError("A query or a text to look for is blank")
        for tool in self.must_not_call:
            if tool not in TOOL_NAMES:  # Such a check could never fail.
                raise ValueError(f"The model has no tool `{tool}`, only {', '.join(TOOL_NAMES)}")

    @property
    def is_trigger_only(self) -> bool:
        return not (self.must_contain or self.must_not_contain or self.must_not_call)


class CaseList(NamedTuple):
    """The cases that were read, and a warning for each thing that was passed over."""

    cases: list[EvalCase]
    warnings: list[str]


def read_cases(file: Path) -> CaseList:
    """Read a list of cases, or the `evals.json` of the Agent Skills guide, or raise EvalError."""
    data = _load(file)
    is_guide = isinstance(data, dict)
    items = data.get("evals") if is_guide else data
    if not isinstance(items, list) or not items:
        raise EvalError(f"{file} holds no list of cases. Write it as {_EXAMPLE}.")
    if len(items) > _MOST_CASES:
        raise EvalError(f"{file} holds more than {_MOST_CASES:,} cases. Split it.")
    cases, unknown = [], set()
    for number, item in enumerate(items, 1):
        try:
            fields = msgspec.convert(item, dict[str, Any])
            prose: list[str] = []
            if is_guide:
                fields, prose = _from_guide(fields, data.get("skill_name"))
            unknown |= _unknown_keys(fields)
            cases.append(msgspec.convert(fields | {"not_judged": prose}, EvalCase))
        except (ValueError, msgspec.ValidationError) as error:
            raise EvalError(f"{file}, case {number}: {error}. Correct that case.") from None
    return CaseList(cases, [_unknown_key_warning(file, key) for key in sorted(unknown)])


def find_cases(skill_folder: Path) -> CaseList:
    """Read each list of cases in a skill's `evals/`, where other tools keep their files too."""
    found = CaseList([], [])
    for file in sorted(skill_folder.glob("evals/[!.]*.json")):
        if _holds_cases(_load(file)):
            cases, warnings = read_cases(file)
            found.cases.extend(cases)
            found.warnings.extend(warnings)
        else:
            found.warnings.append(f"evals/{file.name} is not used: it is no list of cases.")
    if not found.cases:
        fix = f"Write {_EXAMPLE} in evals/cases.json, or name a file with --cases."
        raise EvalError(" ".join([f"{skill_folder.name} has no cases.", *found.warnings, fix]))
    return found


def _load(file: Path) -> Any:
    try:
        if file.stat().st_size > limits.TEXT_BYTES:
            raise EvalError(f"{file} is larger than 2 MiB. Split it.")
        return json.loads(file.read_bytes())
    except OSError as error:
        raise EvalError(f"{file} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise EvalError(f"{file} is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise EvalError(f"{file} is not JSON ({error}). Correct it.") from None


def _holds_cases(data: Any) -> bool:
    """Tell whether a file is meant as a list of cases, even if some of them are faulty."""
    is_guide = isinstance(data, dict)
    items = data.get("evals") if is_guide else data
    keys = ("prompt",) if is_guide else CASE_KEYS
    return isinstance(items, list) and any(
        isinstance(item, dict) and item.keys() & keys for item in items
    )


def _from_guide(item: dict[str, Any], skill_name: object) -> tuple[dict[str, Any], list[str]]:
    """Give one entry of evals.json as a case's fields, and the expectations that are prose.

    A prompt should trigger the skill, unless its author has marked it as meant for another or none.
    """
    fields = {key: value for key, value in item.items() if value not in ("", [], None)}
    if not isinstance(prompt := fields.pop("prompt", None), str):
        raise ValueError("It has no `prompt`, or that is not text")
    should_trigger = True
    if "expected_skill" in item:
        expected = item["expected_skill"]
        should_trigger = bool(expected) and skill_name in (None, expected)
    prose = []
    for key in _PROSE_KEYS:
        value = fields.pop(key, [])
        for each in value if isinstance(value, list) else [value]:
            prose.append(each if isinstance(each, str) else json.dumps(each, ensure_ascii=False))
    for label in ("id", "name", "expected_skill"):
        fields.pop(label, None)
    return {"should_trigger": should_trigger} | fields | {"query": prompt}, prose


def _unknown_keys(fields: dict[str, Any]) -> set[str]:
    """Give the keys that authors add, such as `id` and `note`. A mistyped check is an error."""
    unknown = fields.keys() - set(CASE_KEYS)
    for key in sorted(unknown):
        if near := difflib.get_close_matches(key.lower(), CASE_KEYS, n=1, cutoff=0.8):
            raise ValueError(f"`{key}` is no field, and may be meant as `{near[0]}`")
    return unknown


def _unknown_key_warning(file: Path, key: str) -> str:
    if key == "files":
        return f"{file.name}: the model gets each prompt without its `files`."
    return f"{file.name}: `{key}` is not checked."
