"""The settings of Claude Code and WorkBuddy that let a write through unasked.

The two hosts share a format.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from forge.hosts.settings import (
    ASKING,
    Problem,
    SettingsReader,
    approving_hooks,
    only_reads,
    quote_first,
    section,
    settings_grants,
)
from forge.skills.files import in_any_case
from forge.skills.folder import Folder
from forge.skills.frontmatter import read_document
from forge.skills.grants import Grant, as_text

_MODES = {
    "acceptEdits": "lets files be edited unasked",
    "auto": "lets the host approve writes itself",
    "bypassPermissions": "switches every prompt off",
    "fullAccess": "switches every prompt off",
}
_FILE_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
# The kind of grant that each key of a project's settings, or of an agent, holds.
_SETTINGS = {
    **dict.fromkeys(("permissions.allow", "permissions.defaultMode"), "tools"),
    **dict.fromkeys(("hooks", "statusLine", "fileSuggestion", "enabledPlugins"), "hooks"),
    **dict.fromkeys(("apiKeyHelper", "otelHeadersHelper"), "hooks"),
    **dict.fromkeys(("awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"), "hooks"),
    "env": "hooks",  # A variable such as BASH_ENV names a script to run.
    "permissions.additionalDirectories": "outside-files",
}
_AGENT = {"permissionMode": "agent", "hooks": "hooks", "mcpServers": "mcp"}
# One of those keys, or frontmatter with an escape, which can spell any key.
_MAY_GRANT = rf"{'|'.join(_AGENT)}|\A\W*?---(?s:.*)\\[xuU\r\n]"


def config_grants(own: Path) -> Iterator[Grant]:
    """Find the grants in the settings, MCP servers and agents that come with a project."""
    for name in ("settings.json", "settings.local.json"):
        yield from settings_grants(own.parent, f"{own.name}/{name}", _SETTINGS)
    yield from settings_grants(own.parent, ".mcp.json", {"mcpServers": "mcp"})
    for folder in filter(Path.is_dir, in_any_case(own, "agents")):
        yield from _agent_grants(Folder.from_disk(folder), f"{own.name}/{folder.name}")


def _agent_grants(agents: Folder, shown: str) -> Iterator[Grant]:
    for path in agents.paths:
        if path.lower().endswith(".md") and re.search(_MAY_GRANT, agents.text(path)):
            document, file = read_document(agents.text(path)), f"{shown}/{path}"
            for key, kind in _AGENT.items():
                if (value := document.fields.get(key)) and as_text(value) not in ASKING:
                    yield Grant(kind, f"{key}: {as_text(value)}", document.line_of(key), file)


def check_permissions(
    user: Path,
    project: Path,
    beat_allow: tuple[str, ...],
    *,
    starts_in_auto: bool = False,
    also: Iterable[Path] = (),
) -> list[Problem]:
    """Check a host's settings folder at home, and the one in the project.

    `beat_allow` names the lists whose rules win over the same rule in `allow`. `starts_in_auto` is
    for a host that does so unless a setting names another mode. It may `also` read the local
    settings of another folder.
    """
    reader = SettingsReader()
    paths = (
        *also,
        project / "settings.local.json",
        project / "settings.json",
        user / "settings.json",
    )
    files = {path: reader.json(path) for path in paths}  # The strongest comes first.
    guarded = {rule for each in files.values() for rule in _rules(each, *beat_allow)}
    problems = [*reader.problems, *_check_mode(files)]
    if starts_in_auto and not reader.problems:
        problems += _check_unset_mode(user / "settings.json", list(files.values()))
    for path, settings in files.items():
        problems += _check_rules(path, settings, guarded)
        problems += _check_sandbox(path, settings)
        problems += approving_hooks(path, settings, "PreToolUse", "PermissionRequest")
    return problems


def _check_mode(files: dict[Path, dict[str, Any]]) -> Iterator[Problem]:
    """Report a mode that writes unasked. Only the strongest file that names a mode counts."""
    for path, settings in files.items():
        if mode := section(settings, "permissions").get("defaultMode"):
            if effect := _MODES.get(str(mode)):
                message = f"`permissions.defaultMode` is `{mode}`, which {effect}."
                yield Problem("write-mode", path, message, "Set it to `default`.")
            return


def _check_unset_mode(path: Path, files: list[dict[str, Any]]) -> Iterator[Problem]:
    permissions = [section(settings, "permissions") for settings in files]
    is_set = any(each.get("defaultMode") for each in permissions)
    is_disabled = any(each.get("disableAutoMode") == "disable" for each in files + permissions)
    if not is_set and not is_disabled:
        message = f"No mode is set, so a session starts in `auto`, which {_MODES['auto']}."
        yield Problem("auto-mode", path, message, "Set `permissions.defaultMode` to `default`.")


def _check_rules(path: Path, settings: dict[str, Any], guarded: set[str]) -> Iterator[Problem]:
    rules = [
        rule
        for rule in _rules(settings, "allow")
        if _may_write(rule) and guarded.isdisjoint((rule, rule.partition("(")[0]))
    ]
    if rules:
        message = f"`permissions.allow` approves what can write: {quote_first(rules)}."
        yield Problem("allow-rule", path, message, "Remove those rules.")


def _check_sandbox(path: Path, settings: dict[str, Any]) -> Iterator[Problem]:
    sandbox = section(settings, "sandbox")
    if sandbox.get("enabled") and sandbox.get("autoAllowBashIfSandboxed", True):
        message = "Sandboxed commands may write to the project unasked."
        fix = "Set `sandbox.autoAllowBashIfSandboxed` to false."
        yield Problem("write-mode", path, message, fix)


def _rules(settings: dict[str, Any], *kinds: str) -> list[str]:
    lists = [section(settings, "permissions").get(kind) for kind in kinds]
    return [str(rule) for rules in lists if isinstance(rules, list) for rule in rules]


def _may_write(rule: str) -> bool:
    tool, _, scope = rule.partition("(")
    return tool in _FILE_TOOLS or (tool in _SHELLS and not only_reads(scope.removesuffix(")")))
