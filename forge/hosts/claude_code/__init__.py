"""Claude Code: the host on which a skill can switch permission prompts off."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from forge.adapters.capabilities import SkillContract
from forge.adapters.claude import plan_claude
from forge.adapters.config import normalize_plan
from forge.hosts.base import Host, Placement, Places, Search
from forge.hosts.claude_code.expansion import mentions
from forge.hosts.claude_code.memory import memory_grants
from forge.hosts.claude_code.plugin import plugins
from forge.hosts.claude_code.reader import VOCABULARY, file_grants
from forge.hosts.expansion import PROJECT, locate
from forge.hosts.permissions import check_permissions, config_grants
from forge.hosts.rewording import File
from forge.hosts.settings import Problem
from forge.hosts.translation import (
    DENYING,
    CopyDraft,
    Promise,
    denied_tools,
    hide_from_model,
    note_broken_paths,
    note_inner_skills,
    note_project_files,
)
from forge.skills.checkout import main_checkout, project_folders, project_top, repository_around
from forge.skills.folder import Folder
from forge.skills.grants import Detection, Grant
from forge.skills.needs import is_manual_only

_SKILL = re.compile(r"(?i)((.*/)?\.claude/skills/[^/]+/)?SKILL\.md")
_IN_SKILLS_FOLDER = re.compile(r"(?i)(^|/)\.claude/skills/")
_VARIABLES = ("CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_SESSION_ID", "CLAUDE_EFFORT")


class ClaudeCode(Host):
    name = "claude-code"
    acts_on = frozenset({"tools", "hooks", "inline-commands", "outside-files", "mcp", "agent"})
    vocabulary = VOCABULARY

    def skills_folder(self, places: Places) -> Path:
        return _own_folder(places) / "skills"

    def portable_folder(self, places: Places) -> str:
        is_moved = _own_folder(places) != places.root / ".claude"
        return "$CLAUDE_CONFIG_DIR/skills" if is_moved else ".claude/skills"

    def place(self, contract: SkillContract, places: Places) -> Placement:
        plan = normalize_plan(self.name, plan_claude(contract, places.root.as_posix()))
        folder = Path(plan["configuration"]["skill_path"]).parent
        if places.claude_config_dir:
            folder = self.skills_folder(places) / folder.name
        return Placement(folder, plan["configuration"])

    def loaded(self, folder: Folder) -> list[str]:
        # It looks deeper only into a plugin, and into a subfolder's own `.claude/skills`.
        skills = [path for path in folder.paths if _SKILL.fullmatch(path)]
        prompts = [path for plugin in plugins(folder) for path in plugin.prompts()]
        return list(dict.fromkeys(skills + prompts))

    def _find(self, folder: Folder) -> Iterator[Detection]:
        for path in self.loaded(folder):
            yield from file_grants(folder, path)
        yield from memory_grants(folder)
        for plugin in plugins(folder):
            yield from plugin.grants()

    def find_anywhere(self, folder: Folder) -> list[Detection]:
        found = list(memory_grants(folder))
        if any(map(_IN_SKILLS_FOLDER.search, folder.paths)):
            found += [
                each for each in self.find(folder) if _IN_SKILLS_FOLDER.search(each.grant.file)
            ]
        return found

    def config_grants(self, own: Path) -> Iterator[Grant]:
        return config_grants(own)

    def instruction_grants(self, project: Folder) -> Iterator[Detection]:
        return memory_grants(project, PROJECT)

    def translate(self, draft: CopyDraft) -> None:
        draft.promises.append(Promise("ask-before-writes", "host setting"))
        # The ceiling is never written into `allowed-tools`: that approves, and does not restrict.
        if ceiling := draft.configuration["allowed_tools"]:
            draft.promises.append(Promise(f"only {', '.join(ceiling)}", "nobody"))
        if draft.skill_id.lower() == "synced":
            draft.blockers.append("Claude Code ignores a folder named `synced`. Rename the skill.")
        if is_manual_only(draft.content):
            hide_from_model(draft)
            has_inner = note_inner_skills(draft, self.loaded(draft.copy))
            draft.promises.append(Promise("manual-only", "nobody" if has_inner else "host"))
        if denied := denied_tools(draft.fields):
            _flatten_denied_tools(draft, denied)
            draft.promises.append(Promise("denied tools", "host"))
        plugin = ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA") if plugins(draft.copy) else ()
        note_broken_paths(draft, _VARIABLES + plugin)
        body = File("SKILL.md", draft.content.document.body)
        places = (locate(path) for path, _, _ in mentions(body, 0, draft.fields.get("arguments")))
        note_project_files(draft, (path for place, path in places if place == "project"))

    def search(self, project: Path, user: Places) -> Search:
        folders = project_folders(project)
        # Outside a repository it goes on upwards, as far as the home folder.
        if project != user.root and not repository_around(project):
            folders += takewhile(lambda folder: folder != user.root, project.parents)
        return Search(
            project=[folder / ".claude" / "skills" for folder in folders],
            user=[self.skills_folder(user)],
            depth=1,
            loads_hidden=True,
            clash="The model may be offered both.",
            user_copy_harms=True,
            loads_root=False,
            loads_commands=True,
            marks=("SKILL.md", ".claude-plugin/plugin.json"),
            skips=("synced",),
        )

    def searches(self, project: Path, user: Places) -> list[Search]:
        # In a linked git worktree, it falls back on the main checkout's skills and commands.
        search, main = self.search(project, user), main_checkout(project)
        return (
            [replace(search, project=[*search.project, main / ".claude/skills"])]
            if main
            else [search]
        )

    def check_settings(self, project: Path, user: Places) -> list[Problem]:
        own, top = _own_folder(user), main_checkout(project) or project_top(project)
        return check_permissions(
            own,
            project / ".claude",
            ("deny", "ask"),
            starts_in_auto=os.path.lexists(own),
            also=[top / ".claude/settings.local.json"],
        )


def _flatten_denied_tools(draft: CopyDraft, denied: list[str]) -> None:
    """Write the denied tools as one flat list under one key, which is all that the host reads."""
    values = [draft.fields[key] for key in DENYING if key in draft.fields]
    items = values[0] if isinstance(values[0], list) else [values[0]]
    if values[1:] or not all(isinstance(item, str) for item in items):
        draft.fields.pop("disallowedTools", None)
        draft.fields["disallowed-tools"] = denied
        draft.write_fields()
        draft.translated.append("The denied tools become one list, in `disallowed-tools`.")


def _own_folder(places: Places) -> Path:
    return places.claude_config_dir or places.root / ".claude"
