"""Write YAML that every host reads whole, changing as little of the author's text as possible."""

import json
import re
from contextlib import suppress
from typing import Any

import yaml

from forge.skills.frontmatter import Document
from forge.skills.report import FrontmatterSyntaxError
from forge.skills.yaml_reader import MERGE, UNPRINTABLE, Mapping, events, read_mapping

_PLAIN_KEY = re.compile(r"[A-Za-z]\w*(-\w+)*")


def render_document(document: Document, fields: dict[str, Any]) -> str:
    """Return the SKILL.md with `fields` as its frontmatter, and its body untouched."""
    text = _hide_dashes(render_mapping(document.frontmatter, fields))
    return f"---\n{text}---\n".replace("\n", document.newline) + document.body


def render_mapping(mapping: Mapping, fields: dict[str, Any]) -> str:
    """Edit the lines of the keys that differ, and read the result back to be sure of it.

    A layout that cannot be edited by the line, such as `{a: 1, b: 2}`, is written afresh.
    """
    edited = _edit_lines(mapping, fields)
    if reads_as(edited, fields):
        return edited
    return "".join(_entry(key, value) for key, value in fields.items())


def reads_as(text: str, fields: dict[str, Any]) -> bool:
    """Tell whether `text` says `fields` plainly: no key twice, and no merge key."""
    with suppress(FrontmatterSyntaxError):
        mapping = read_mapping(text)
        keys = sorted(entry.key for entry in mapping.entries)
        return mapping.fields == fields and keys == sorted(fields)
    return False


def _edit_lines(mapping: Mapping, fields: dict[str, Any]) -> str:
    lines = [f"{line}\n" for line in mapping.text.split("\n")[:-1]]
    last = {entry.key: entry for entry in mapping.entries}
    unwritten = [key for key in fields if key not in last]
    # An edit may take an anchor away, so aliases are then spelt out.
    editing = fields != mapping.fields or len(last) < len(mapping.entries)
    for entry in reversed(mapping.entries):
        rows = slice(entry.rows.start, entry.rows.stop)
        if entry.key == MERGE:
            lines[rows] = [_entry(key, fields[key]) for key in unwritten]
            unwritten = []
        elif entry.key not in fields or entry is not last[entry.key]:
            lines[rows] = []
        elif fields[entry.key] != entry.value or (editing and entry.has_alias):
            lines[rows] = [_entry(entry.key, fields[entry.key])]
    return "".join(lines + [_entry(key, fields[key]) for key in unwritten])


def _entry(key: str, value: Any, indent: str = "") -> str:
    name = key if _PLAIN_KEY.fullmatch(key) and key.lower() != "null" else _inline(key)
    if isinstance(value, dict) and value:
        inner = "".join(_entry(*item, indent + "  ") for item in value.items())
        return f"{indent}{name}:\n{inner}"
    return f"{indent}{name}: {_inline(value)}\n"


def _inline(value: Any) -> str:
    """Write a value on one line. JSON is valid YAML, and every parser reads it alike."""
    text = json.dumps(value, ensure_ascii=False).replace("---", r"--\u002d")
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _hide_dashes(text: str) -> str:
    """Claude Code ends the frontmatter at any `---`, even a quoted one, and loses later keys.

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
        anchor = f"&{event.anchor} " if event.anchor else ""
        pieces += [text[done:start], anchor, _inline(event.value)]
        done = start + len(text[start:end].rstrip())
    return "".join([*pieces, text[done:]]).replace("---", "===")
