"""Point out what a person should read: scripts, and text that a preview of a skill hides.

None of it is a grant, and Forge does not judge it. So a note never makes an audit fail.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from forge.skills import limits
from forge.skills.files import ENVIRONMENTS
from forge.skills.folder import Folder
from forge.skills.grants import RUNNABLE_FILES, Grant
from forge.skills.needs import amounts_to_a_shell

Kind = Literal["script", "hidden-comment", "invisible-text"]

_LANGUAGES = {
    **dict.fromkeys((".sh", ".bash", ".zsh"), "shell"),
    **dict.fromkeys((".bat", ".cmd"), "batch"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "JavaScript"),
    **dict.fromkeys((".exe", ".jar", ".pyc"), "compiled"),
    ".ps1": "PowerShell",
    ".vbs": "VBScript",
    ".py": "Python",
    ".ts": "TypeScript",
    ".rb": "Ruby",
    ".pl": "Perl",
    ".php": "PHP",
    ".lua": "Lua",
}
_SHEBANG = re.compile(rb"#!\s*(?:\S*/)?(?:env\s+(?:-\S+\s+)*)?(?P<program>[\w.-]+)")
_RUNNERS = {"tools": "a pre-approved tool", "hooks": "a hook", "inline-commands": "a command"}
_PACKAGES = re.compile(rf"(?:[^/]+/)*?(?:{'|'.join(map(re.escape, ENVIRONMENTS))})/")
# Code is matched only to be passed over: a preview shows a comment that stands in it.
_COMMENT = re.compile(
    r"^ {0,3}(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^ {0,3}(?P=fence)|\Z)"
    r"|(?<![\\`])`[^`\n]{1,500}`"
    r"|<!--(?P<html>.*?)(?:-->|\Z)"
    r"|^ {0,3}\[[^\]\n]{1,99}\]: *(?:#|<>) +(?P<link>[^\n]+)",
    re.DOTALL | re.MULTILINE,
)
# Tag characters, which spell ASCII that only a model sees; direction overrides; zero-width runs.
_INVISIBLE = re.compile(
    "[\U000e0000-\U000e01ef]+|[\u202a-\u202e\u2066-\u2069]+|[\u200b-\u200d\u2060-\u2064\ufeff]{2,}"
)
_TAGS = {0xE0000 + code: code for code in range(0x20, 0x7F)}


class AuditNote(NamedTuple):
    kind: Kind
    file: str
    line: int
    text: str = ""


def notes_on(folder: Folder, grants: list[Grant]) -> Iterator[AuditNote]:
    """Find what a person should read in a skill. Its packages get one note, not thousands."""
    packages = set()
    for path in folder.paths:
        if found := _PACKAGES.match(path):
            packages.add(found[0].rstrip("/"))
        elif ".git" not in path.split("/"):
            yield from _in_file(folder.root / path, path, grants)
    yield from (AuditNote("script", path, 1, "a folder of packages") for path in sorted(packages))


def _in_file(path: Path, shown: str, grants: list[Grant]) -> Iterator[AuditNote]:
    is_markdown = path.suffix.lower() == ".md"
    with path.open("rb") as file:
        data = file.read(limits.TEXT_BYTES if is_markdown else 200)
    if is_markdown:
        text = data.decode("utf-8-sig", "replace")
        for line, found in _scan(_COMMENT, text):
            if comment := (found["html"] or found["link"] or "").strip():
                yield AuditNote("hidden-comment", shown, line, _short(comment))
        for line, found in _scan(_INVISIBLE, text):
            yield AuditNote("invisible-text", shown, line, _short(found[0].translate(_TAGS)))
    elif (
        path.suffix.lower() in _LANGUAGES
        or path.parent.name in ("scripts", "bin")
        or data.startswith((b"#!", b"\x7fELF"))
    ):
        yield AuditNote("script", shown, 1, _describe(path, data) + _who_runs(path.name, grants))


def _describe(script: Path, start: bytes) -> str:
    """Give a script's language and length."""
    size = script.stat().st_size
    language = _LANGUAGES.get(script.suffix.lower())
    if b"\0" in start or language == "compiled":
        return f"binary, {size:,} bytes"
    if language is None:
        shebang = _SHEBANG.match(start)
        language = shebang["program"].decode() if shebang else "text"
    if size > limits.TEXT_BYTES:
        return f"{language}, {size:,} bytes"
    lines = len(script.read_bytes().splitlines())
    return f"{language}, {lines:,} {'line' if lines == 1 else 'lines'}"


def _who_runs(name: str, grants: list[Grant]) -> str:
    """Name a grant that runs the script with this name unasked, or that can."""
    running = [grant for grant in grants if grant.kind in _RUNNERS]
    for grant in running:
        if name in grant.detail and not grant.detail.startswith((RUNNABLE_FILES, "plugin")):
            return f"; {_RUNNERS[grant.kind]} runs it unasked ({grant.file}:{grant.line})"
    for grant in running:
        if grant.detail.startswith(RUNNABLE_FILES) or amounts_to_a_shell(grant.detail):
            return f"; {_RUNNERS[grant.kind]} can run it unasked ({grant.file}:{grant.line})"
    return ""


def _scan(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each match with the number of its first line."""
    line, position = 1, 0
    for found in pattern.finditer(text):
        line += text.count("\n", position, found.start())
        position = found.start()
        yield line, found


def _short(text: str) -> str:
    text = " ".join(text.split())
    return f"{text[:117]}..." if len(text) > 120 else text
