"""Read a host's settings files, which are the user's: Forge never writes to them."""

import json
import re
from collections.abc import Callable, Iterator
from functools import reduce
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from forge.skills.files import in_any_case
from forge.skills.grants import Grant
from forge.skills.report import SkillError

Code = Literal[
    "write-mode",
    "auto-mode",
    "allow-rule",
    "auto-approval",
    "unreadable",
    "duplicate",
    "shadowed",
    "backup",
]

# The values of a mode or a sandbox under which a host still asks before a write.
ASKING = ("default", "plan", "dontAsk", "read-only", ":read-only", "user")
_LARGEST = 2**20
_STRING_OR_COMMENT = r'("(?:[^"\\]|\\.)*"?)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)'
# No argument makes one of these write. `git diff` is not among them: it has `--output`.
_ONLY_READS = r"(ls|cat|echo|pwd|head|tail|wc|grep|git status)([ :][^;&|`$<>\n]*)?"


class Problem(Struct, frozen=True):
    """Something on this machine that defeats what a plan promises."""

    code: Code
    file: Path
    message: str
    fix: str


class SettingsReader:
    """Gives what a file holds. One that cannot be read counts as empty, and as a problem."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def json(self, path: Path) -> dict[str, Any]:
        """Read a JSON file, which may hold comments."""
        return self.read(path, _parse_json) or {}

    def toml(self, path: Path) -> dict[str, Any]:
        """Read a TOML file."""
        return self.read(path, _parse_toml) or {}

    def read(self, path: Path, parse: Callable[[str], Any]) -> Any:
        """Parse a file's text, or give None if it is absent or cannot be read."""
        fix = "Fix it or move it away: until then, what it allows is unknown."
        try:
            return parse(_read_text(path))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            cause, fix = error.strerror or str(error), "Check that you may read it."
        except UnicodeDecodeError:
            cause, fix = "it is not UTF-8", "Save it as UTF-8."
        except (RecursionError, MemoryError):
            cause = "it is nested too deeply"
        except (ValueError, SyntaxError) as error:
            cause = str(error)
        self.problems.append(Problem("unreadable", path, f"It cannot be read: {cause}.", fix))
        return None


def _read_text(path: Path) -> str:
    if path.stat().st_size > _LARGEST:
        raise ValueError("it is larger than 1 MiB")
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise ValueError("it is not a regular file")
    return path.read_text(encoding="utf-8-sig")


def _parse_toml(text: str) -> dict[str, Any]:
    import tomllib  # Only now, since it would add a twentieth to every install.

    return tomllib.loads(text)


def _parse_json(text: str) -> dict[str, Any]:
    """Accept comments, since WorkBuddy's engine does. Blanking them keeps the line numbers."""
    text = re.sub(_STRING_OR_COMMENT, lambda found: found[1] or re.sub(".", " ", found[0]), text)
    value = json.loads(text) if text.strip() else {}
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return value


def section(settings: dict[str, Any], key: str) -> dict[str, Any]:
    """Give the mapping under `key`, or an empty one if something else is there."""
    value = settings.get(key)
    return value if isinstance(value, dict) else {}


def only_reads(command: str) -> bool:
    """Tell whether a command is known never to write."""
    return bool(re.fullmatch(_ONLY_READS, command))


def quote_first(rules: list[str]) -> str:
    """Quote the start of the first few rules. A long command may hold a secret."""
    quoted = [f"`{rule[:30]}{'...' if rule[30:] else ''}`" for rule in rules[:5]]
    return ", ".join(quoted) + (f" and {len(rules) - 5:,} more" if rules[5:] else "")


def approving_hooks(path: Path, settings: dict[str, Any], *events: str) -> Iterator[Problem]:
    """Report each of these events that has a hook, since a hook can approve a write."""
    for event in events:
        if section(settings, "hooks").get(event):
            message = f"A `{event}` hook can approve a write in your place."
            yield Problem("auto-approval", path, message, "Check that it never does, or remove it.")


def settings_grants(base: Path, file: str, kinds: dict[str, str]) -> Iterator[Grant]:
    """Give a grant for each entry under these dotted keys of a file, or raise SkillError."""
    for path in in_any_case(base, file):
        shown = path.relative_to(base).as_posix()
        settings = read_or_raise(base, path, _parse_toml if file.endswith(".toml") else _parse_json)
        for key, kind in kinds.items():
            *outer, name = key.split(".")
            value = reduce(section, outer, settings or {}).get(name)
            if not value or (isinstance(value, str) and value in ASKING):
                continue
            text = _read_text(path)
            as_key = re.search(rf'(?m)"{name}"\s*:|^[ \t\[]*{name}\b', text)  # JSON's, or TOML's.
            line = text.count("\n", 0, as_key.start() if as_key else 0) + 1
            yield from (Grant(kind, f"{key}{entry}", line, shown) for entry in _entries(value))


def read_or_raise(base: Path, path: Path, parse: Callable[[str], Any]) -> Any:
    """Parse a file under `base`, or give None if it is absent. Any other fault is a SkillError."""
    reader = SettingsReader()
    value = reader.read(path, parse)
    for problem in reader.problems:
        shown = path.relative_to(base).as_posix()
        raise SkillError("unreadable", f"{shown}: {problem.message}", problem.fix)
    return value


def _entries(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f".{key} = {_shown(item)}" for key, item in value.items()]
    return [f" = {_shown(item)}" for item in (value if isinstance(value, list) else [value])]


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
