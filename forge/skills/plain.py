"""The plain subset of YAML: the forms that all three hosts are shown to read as Forge does.

It has `key: value` and `- item` lines, comments, and `|` or `>` blocks. Any other value fits on
its line. It has no anchor, alias, tag, merge key, repeated key or tab.
"""

import re
from functools import lru_cache
from typing import Any

import yaml

from forge.skills.yaml_reader import Mapping, events, read_mapping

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
_SIMPLE = re.compile(r"""(?:[A-Za-z][\w-]*: (?:\w[^\t\n]*|"[^"\\\t\n]*")\n)*""")


def is_plain(mapping: Mapping) -> bool:
    """Tell whether a mapping is written wholly in the plain subset."""
    text = mapping.text
    if _SIMPLE.fullmatch(text):  # Most are, and then need not be parsed again.
        return len(mapping.fields) == text.count("\n")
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


def _count(value: Any) -> int:
    if isinstance(value, dict):
        return len(value) + sum(map(_count, value.values()))
    return sum(map(_count, value)) if isinstance(value, list) else 1
