"""Read a skill, or a plugin's command, as Claude Code does."""

import re
from collections.abc import Iterator

from forge.hosts.base import Vocabulary
from forge.hosts.claude_code.expansion import body_grants
from forge.hosts.expansion import SPACE
from forge.hosts.rewording import File
from forge.skills.folder import Folder
from forge.skills.frontmatter import Document, read_document
from forge.skills.grants import (
    KEYS,
    PLAIN_AGENTS,
    WITHOUT,
    Detection,
    frontmatter_grants,
    split_tools,
)
from forge.skills.render import is_plain, render_document
from forge.skills.report import FrontmatterSyntaxError

VOCABULARY = Vocabulary(
    keys={
        **dict.fromkeys(("name", "description", "when_to_use", "argument-hint"), "only listed"),
        **dict.fromkeys(("license", "compatibility", "metadata"), "only kept"),
        **dict.fromkeys(("model", "effort", "background", "shell"), "kept: they permit nothing"),
        **dict.fromkeys(("disallowed-tools", "disallowedTools"), "kept, as one list"),
        **dict.fromkeys(("disable-model-invocation", "user-invocable", "paths"), "kept"),
        "arguments": "followed, since an empty one can build a path",
        "allowed-tools": "a `tools` grant",
        "hooks": "a `hooks` grant",
        **dict.fromkeys(("context", "agent"), "an `agent` grant, unless the agent is built in"),
    },
    files={
        "SKILL.md": "searched for grants",
        **dict.fromkeys(
            (
                *("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
                *(".claude/CLAUDE.md", ".claude/AGENTS.md", ".claude/rules/"),
            ),
            "its imports are followed, in every host's copy",
        ),
        ".claude/skills/": "searched as skills, in every host's copy",
        ".claude-plugin/plugin.json": "a `hooks` grant, which covers all the plugin's parts",
    },
    inert_keys=("allowedTools", "tools", "permissionMode", "mcpServers", "skills", "initialPrompt"),
    inert_files=(
        *(".claude/settings.json", ".claude/settings.local.json", ".claude/agents/a.md"),
        *(".claude/commands/a.md", ".claude/output-styles/a.md", ".claude/workflows/a.js"),
        # The parts of a plugin, with no manifest.
        *(".mcp.json", ".lsp.json", "settings.json", "hooks/hooks.json", "monitors/monitors.json"),
        *("agents/a.md", "commands/a.md", "skills/a/SKILL.md", "output-styles/a.md"),
        *("themes/a.json", "workflows/a.js", "bin/ls", ".claude-plugin/marketplace.json"),
    ),
)

_OPENING = re.compile(rf"\ufeff?---[{SPACE}]*\n")
# Only YAML that is not plain needs these two, so they are compiled on first use.
_KEY = r"""(?<![\w-])(allowed-tools|hooks|agent)["'\]\s]*+:(.*)"""
# An escape, an anchor or a `?` can each make a key that no colon follows.
_DISGUISE = r"\\(?:[xuU]|\r?\n).*|(?<!\S)[&?][^:]{0,80}?(?:allowed-tools|hooks|agent)\b"
_KINDS = {key: kind for kind, key in KEYS.items()}


def file_grants(folder: Folder, path: str) -> Iterator[Detection]:
    """Find the grants in one Markdown file that the host loads."""
    file = File(path, folder.text(path))
    opening = _OPENING.match(file.text)
    # The frontmatter ends at any `---`, even in the middle of a line.
    end = file.text.find("---", opening.end()) if opening else -1
    if not opening or end < 0:
        yield from body_grants(folder, file, 0)
        return
    try:
        gap = "\n" * opening[0].count("\n")
        document = read_document(f"---{gap}{file.text[opening.end() : end]}".rstrip("\n") + "\n---")
    except FrontmatterSyntaxError:
        document = None
    if document:
        for grant in frontmatter_grants(document, path):
            yield Detection(grant, WITHOUT.get(grant.kind))
    if not document or document.quoted_lines or not is_plain(document.frontmatter):
        yield from _possible_keys(file, opening.end(), end, document)
    yield from body_grants(folder, file, end + 3, document and document.fields.get("arguments"))


def _possible_keys(
    file: File, start: int, end: int, document: Document | None
) -> Iterator[Detection]:
    """Report each key that the host may read as a grant, in YAML that is not plain.

    There it may see a key where Forge sees text, or nothing.
    """
    may_fork = "fork" in file.text[start:end]
    stray = _stray_lines(document) if document else set()
    for found in re.compile(_KEY).finditer(file.text, start, end):
        kind, value = _KINDS[found[1]], found[2].strip()
        if kind == "agent" and (not may_fork or value in PLAIN_AGENTS):
            continue
        for detail in (kind == "tools" and split_tools(value)) or [value or found[1]]:
            grant = file.grant(kind, detail, found.start())
            if not document:
                yield Detection(grant, None)
            elif grant.line in stray:
                yield Detection(grant, _as_plain_yaml, accident=True)
    if not document and (disguise := re.compile(_DISGUISE).search(file.text, start, end)):
        detail = f"unknown, since this may spell any key: {disguise[0].strip()}"
        yield Detection(file.grant("hooks", detail, disguise.start()), None)


def _stray_lines(document: Document) -> set[int]:
    """Number the lines that are indented like a top-level key, but are part of a value to Forge."""
    lines = document.frontmatter.text.split("\n")
    starts = {entry.rows.start for entry in document.frontmatter.entries}
    top = _indent(lines[min(starts, default=0)])
    return {
        document.first_line + row
        for row, line in enumerate(lines)
        if row not in starts and not line.startswith("#") and _indent(line) <= top
    }


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _as_plain_yaml(text: str) -> str:
    document = read_document(text)
    return render_document(document, document.fields)
