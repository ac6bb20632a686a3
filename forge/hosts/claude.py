"""Claude Code: the host on which a skill can switch permission prompts off."""

from pathlib import Path
from typing import Any

from forge.adapters.capabilities import SkillContract
from forge.adapters.claude import plan_claude
from forge.hosts.host import (
    Draft,
    Host,
    Places,
    Promise,
    denied_tools,
    hide_from_model,
    note_foreign_paths,
)
from forge.skills.grants import is_plugin
from forge.skills.needs import is_manual_only
from forge.skills.skill import Content
from forge.skills.validate import CLAUDE_KEYS, CORE_KEYS


def _adapt(contract: SkillContract, places: Places) -> object:
    return plan_claude(contract, places.root.as_posix())


def _folder(configuration: dict[str, Any], skill_id: str, places: Places) -> Path:
    default = Path(configuration["skill_path"]).parent
    if places.claude_config_dir:
        return places.claude_config_dir / "skills" / default.name
    return default


def _loads_inner(path: str, content: Content) -> bool:
    """It looks deeper only into a plugin, and into a subfolder's own `.claude/skills`."""
    return is_plugin(content) or ".claude/skills/" in path.lower()


def _translate(draft: Draft) -> None:
    draft.promises.append(Promise("ask-before-writes", "host setting"))
    # The ceiling is never written into `allowed-tools`, which pre-approves and does not restrict.
    if ceiling := draft.configuration["allowed_tools"]:
        draft.promises.append(Promise(f"only {', '.join(ceiling)}", "nobody"))
    if draft.skill_id.lower() == "synced":
        draft.blockers.append("Claude Code ignores a folder named `synced`. Rename the skill.")
    if is_manual_only(draft.content):
        hide_from_model(draft)
        draft.promises.append(Promise("manual-only", "host"))
    if denied_tools(draft.fields):
        draft.promises.append(Promise("denied tools", "host"))
    note_foreign_paths(draft, ".claude")
    draft.ignored += [key for key in draft.fields if key not in CORE_KEYS + CLAUDE_KEYS]
    if draft.content.codex_settings:
        draft.ignored.append(draft.content.codex_settings.path)


CLAUDE_CODE = Host(
    name="claude-code",
    acts_on=frozenset({"tools", "hooks", "inline-commands", "outside-files", "agent"}),
    loads_inner=_loads_inner,
    adapt=_adapt,
    folder=_folder,
    translate=_translate,
)
