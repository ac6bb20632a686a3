"""Write YAML in the plain subset that every host reads alike, changing as little as possible.

The subset has `key: value` and `- item` lines, comments, and `|` or `>` blocks. Any other value
fits on its line. It has no anchor, alias, tag, merge key, repeated key or tab.
"""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

from forge.skills.frontmatter import Document
from forge.skills.report import FrontmatterSyntaxError
from forge.skills.yaml_reader import MERGE, UNPRINTABLE, Mapping, MappingEntry, events, read_mapping

_DOUBLE = r'"(?>(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-fA-F]{4})*)"'
_QUOTED = rf"{_DOUBLE}|'(?>(?:[^']|'')*)'"
_KEY = rf"(?:\w[\w./-]*+|{_DOUBLE}):"
_FLOW = rf"[\[{{](?>(?:{_QUOTED}|[\[\]{{}}, ]|: |-?\w[\w ()*./+-]*+)*)"
_BARE = r"""(?:[^ \-?:,\[\]{}#&*!|>'"%@`]|-[^ ]).*"""
_VALUE = rf"(?:{_QUOTED}|{_FLOW}|{_BARE})"
_LINE = (
    rf" *+(?:#.*|(?:- ++)*{_KEY} ++[|>][-+]? *|(?:- ++)+[|>][-+]? *"
    rf"|(?:(?:- ++)*{_KEY}(?: ++{_VALUE})?|(?:- ++)+{_VALUE})(?: *(?<= )#.*| *))?"
)
_PAIR = r"""[A-Za-z][\w-]*: (?:\w[^\t\n]*|"[^"\\\t\n]*")\n"""
_SIMPLE = re.compile(rf"(?:{_PAIR}|metadata:\n(?:  {_PAIR})+)*")


def is_plain(mapping: Mapping) -> bool:
    """Tell whether a mapping is written wholly in the plain subset."""
    text = mapping.text
    if _SIMPLE.fullmatch(text):  # Most are, and then need not be parsed again.
        return _count_keys(mapping.fields) == text.count("\n")  # Or a key is repeated.
    return _is_plain(text)


@lru_cache(maxsize=8)  # Each host's copy begins as the same text.
def _is_plain(text: str) -> bool:
    mapping, lines = read_mapping(text), text.split("\n")
    if "\t" in text or any(lines[entry.rows.start][:1] in " {" for entry in mapping.entries):
        return False
    scalars = [event for event in events(text) if isinstance(event, yaml.ScalarEvent)]
    for event in scalars:
        marks: Any = (event.start_mark, event.end_mark)
        first, last = (mark.line for mark in marks)
        if event.style in ("|", ">"):
            lines[first + 1 : last] = [""] * (last - first - 1)
        elif first != last:
            return False
    # A repeated or merged key leaves fewer scalars in the value than in the text.
    return len(scalars) == _count(mapping.fields) and all(map(_is_plain_line, lines))


def _is_plain_line(line: str) -> bool:
    """Tell whether a line is in the plain subset, and closes each bracket that it opens."""
    if not re.fullmatch(_LINE, line):
        return False
    flow = re.match(rf" *+(?:- ++)*(?:{_KEY} ++)?({_FLOW})", line)
    brackets = re.sub(_QUOTED, "", flow[1]) if flow else ""
    return len(re.findall(r"[\[{]", brackets)) == len(re.findall(r"[\]}]", brackets))


def _count_keys(fields: dict[str, Any]) -> int:
    return len(fields) + sum(len(value) for value in fields.values() if isinstance(value, dict))


def _count(value: Any) -> int:
    if isinstance(value, dict):
        return len(value) + sum(map(_count, value.values()))
    return sum(map(_count, value)) if isinstance(value, list) else 1


_PLAIN_KEY = re.compile(r"[A-Za-z]\w*(-\w+)*")


def render_document(
    document: Document, fields: dict[str, Any], on_one_line: Collection[str] = ()
) -> str:
    """Return the SKILL.md with `fields` as its frontmatter, and its body untouched."""
    text = _hide_dashes(render_mapping(document.frontmatter, fields, on_one_line))
    return f"---\n{text}---\n".replace("\n", document.newline) + document.body


def render_mapping(
    mapping: Mapping, fields: dict[str, Any], on_one_line: Collection[str] = ()
) -> str:
    """Write `fields` in the plain subset, keeping each entry that is plain and has not changed.

    The result is read back to be sure of it. A layout that cannot be edited by the line, such as
    `{a: 1, b: 2}`, is written afresh. So is each key in `on_one_line`, with all of its value.
    """
    plain = is_plain(mapping)
    if plain and fields == mapping.fields and not on_one_line:
        return mapping.text

    def write(key: str) -> str:
        if key in on_one_line:
            return f"{_key(key)}: {_inline(fields[key])}\n"
        return _entry(key, fields[key])

    def may_stay(entry: MappingEntry, text: str) -> bool:
        same = fields[entry.key] == entry.value and entry.key not in on_one_line
        return same and (plain or reads_as(text, {entry.key: entry.value}))

    edited = _edit_lines(mapping, fields, write, may_stay)
    return edited if reads_as(edited, fields) else "".join(map(write, fields))


def reads_as(text: str, fields: dict[str, Any]) -> bool:
    """Tell whether `text` says `fields`, in the plain subset."""
    with suppress(FrontmatterSyntaxError):
        mapping = read_mapping(text)
        return mapping.fields == fields and is_plain(mapping)
    return False


def _edit_lines(
    mapping: Mapping,
    fields: dict[str, Any],
    write: Callable[[str], str],
    may_stay: Callable[[MappingEntry, str], bool],
) -> str:
    lines = [f"{line}\n" for line in mapping.text.split("\n")[:-1]]
    last = {entry.key: entry for entry in mapping.entries}
    unwritten = [key for key in fields if key not in last]
    for entry in reversed(mapping.entries):
        rows = slice(entry.rows.start, entry.rows.stop)
        if entry.key == MERGE:
            lines[rows] = map(write, unwritten)
            unwritten = []
        elif entry.key not in fields or entry is not last[entry.key]:
            lines[rows] = []
        elif not may_stay(entry, "".join(lines[rows])):
            lines[rows] = [write(entry.key)]
    return "".join([*lines, *map(write, unwritten)])


def _key(key: str) -> str:
    return key if _PLAIN_KEY.fullmatch(key) and key.lower() != "null" else _inline(key)


def _entry(key: str, value: Any, indent: str = "") -> str:
    name = _key(key)
    if isinstance(value, dict) and value:
        inner = "".join(_entry(*item, indent + "  ") for item in value.items())
        return f"{indent}{name}:\n{inner}"
    return f"{indent}{name}: {_inline(value)}\n"


def _inline(value: Any) -> str:
    """Write a value on one line. JSON is valid YAML, and every parser reads it alike."""
    text = json.dumps(value, ensure_ascii=False).replace("---", r"--\u002d")
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _hide_dashes(text: str) -> str:
    """Disguise each `---`, at which Claude Code would end the frontmatter even inside quotes.

    In a value, one dash becomes an escape that reads the same. In a comment they become `===`.
    """
    if "---" not in text:
        return text
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    pieces, done = [], 0
    for event in events(text):
        if not isinstance(event, yaml.ScalarEvent) or "---" not in event.value:
            continue
        marks: Any = (event.start_mark, event.end_mark)
        start, end = (starts[mark.line] + mark.column for mark in marks)
        pieces += [text[done:start], _inline(event.value)]
        done = start + len(text[start:end].rstrip())
    return "".join([*pieces, text[done:]]).replace("---", "===")
