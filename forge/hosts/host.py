"""The shape that the three host modules share."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from forge.adapters.capabilities import SkillContract
from forge.skills.grants import split_tools
from forge.skills.needs import says_no
from forge.skills.skill import Content

CAPABILITIES = frozenset({"read_files", "write_files", "git", "shell", "network"})

_CLAUDE_VARIABLE = re.compile(r"\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT|PROJECT_DIR|SESSION_ID)\}")
_SKILLS_FOLDER = re.compile(r"\.(?:agents|codex|claude|workbuddy|codebuddy)/skills/")


class Places(NamedTuple):
    """Where hosts look for skills. `root` is the project's or the home folder, and is absolute."""

    root: Path
    claude_config_dir: Path | None = None
    workbuddy_folder: str = ".workbuddy"


def find_places(scope: str, project: Path, workbuddy_folder: str = ".workbuddy") -> Places:
    """Read the places of a scope from the environment. Nothing else in planning looks there."""
    if scope == "project":
        return Places(project.resolve(), None, workbuddy_folder)
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    claude = Path(moved).expanduser().resolve() if moved else None
    return Places(Path.home().resolve(), claude, workbuddy_folder)


class Promise(NamedTuple):
    """Something that a plan says will hold, and who sees to it."""

    what: str
    enforced_by: Literal["host", "host setting", "nobody"]


@dataclass
class Draft:
    """One host's copy of a skill while it is being worked out, and what to say about it."""

    content: Content
    skill_id: str
    configuration: dict[str, Any]  # of the adapter's normalised plan
    fields: dict[str, Any]  # the frontmatter to install
    files: dict[str, bytes] = field(default_factory=dict)  # new or edited, other than SKILL.md
    blockers: list[str] = field(default_factory=list)
    degradations: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    translated: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    promises: list[Promise] = field(default_factory=list)


class Host(NamedTuple):
    name: str
    acts_on: frozenset[str]  # kinds of grant
    loads_inner: Callable[[str, Content], bool]  # whether it may load this inner SKILL.md
    adapt: Callable[[SkillContract, Places], object]  # calls the stage module
    folder: Callable[[dict[str, Any], str, Places], Path]  # from configuration and skill id
    translate: Callable[[Draft], None]
    # For a host whose adapter plans a file beside the skill: where that file goes.
    record_path: Callable[[dict[str, Any], Places], Path] | None = None


def hide_from_model(draft: Draft) -> None:
    """Say manual-only in the frontmatter, as Claude Code and WorkBuddy read it."""
    if draft.fields.get("disable-model-invocation") is not True:
        draft.fields["disable-model-invocation"] = True
        draft.translated.append("Manual-only becomes `disable-model-invocation: true`.")


def denied_tools(fields: dict[str, Any]) -> list[str]:
    return split_tools([fields.get("disallowed-tools"), fields.get("disallowedTools")])


def lose_claude_features(draft: Draft, fills_in: tuple[str, ...] = ()) -> None:
    """Report the restrictions and conveniences of Claude Code's that this host lacks."""
    if denied := denied_tools(draft.fields):
        draft.degradations.append(f"`disallowed-tools` does not deny {', '.join(denied)}.")
        draft.promises.append(Promise("denied tools", "nobody"))
    if says_no(draft.fields.get("user-invocable")):
        draft.degradations.append("`user-invocable: false` does not stop a user from calling it.")
    if draft.fields.get("paths"):
        draft.degradations.append("`paths` does not limit where the skill applies.")
    used = _CLAUDE_VARIABLE.findall(draft.content.document.body)
    if unfilled := [variable for variable in used if variable not in fills_in]:
        draft.degradations.append(f"{unfilled[0]} is not filled in.")


def note_foreign_paths(draft: Draft, own: str) -> None:
    """Report instructions that look for files in another host's skills folder."""
    found = set(_SKILLS_FOLDER.findall(draft.content.document.body))
    if found and f"{own}/skills/" not in found:
        folders = ", ".join(sorted(found))
        draft.degradations.append(f"The instructions name {folders}, which is not the folder here.")
