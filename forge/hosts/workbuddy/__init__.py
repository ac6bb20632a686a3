"""WorkBuddy: it fills a skill's body with command output, files and variables, all unasked."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from forge.adapters.capabilities import SkillContract
from forge.adapters.config import normalize_plan
from forge.adapters.workbuddy import plan_workbuddy
from forge.hosts.base import CAPABILITIES, Host, Placement, Places, Search
from forge.hosts.expansion import PROJECT, links_outside, outside_link
from forge.hosts.permissions import check_permissions, config_grants
from forge.hosts.rewording import File
from forge.hosts.settings import Problem, quote_first
from forge.hosts.translation import (
    CopyDraft,
    Promise,
    hide_from_model,
    lose_arguments,
    lose_claude_features,
    lose_read_only_agent,
    note_broken_paths,
    note_inner_skills,
    note_project_files,
)
from forge.hosts.workbuddy.expansion import Body, follow_imports
from forge.hosts.workbuddy.reader import (
    VOCABULARY,
    command_grants,
    file_grants,
    flatten_misread,
    misread,
)
from forge.skills.folder import Folder
from forge.skills.grants import Detection, Grant
from forge.skills.needs import is_manual_only

_EDITIONS = (".workbuddy", ".workbuddy-ai", ".codebuddy")
# It follows their imports where it starts, and above. It does not start inside a skill.
_INSTRUCTIONS = (
    r"(?i)(?!(.*/)?\.[\w-]+/skills/)(.*/)?"
    r"((CODEBUDDY(\.local)?|AGENTS)|\.(codebuddy|workbuddy(-ai)?)/rules/.+)\.mdc?"
)
_VARIABLES = tuple(
    f"{maker}_{name}" for maker in ("CLAUDE", "CODEBUDDY") for name in ("SKILL_DIR", "SESSION_ID")
)
# The record is `<id>.json`, in the folder where the host keeps these files of its own.
_TAKEN_NAMES = ("settings", "settings.local", "models", "mcp")


class WorkBuddy(Host):
    name = "workbuddy"
    # `agent` acts when the model starts the skill, though not when the user does.
    acts_on = frozenset({"inline-commands", "outside-files", "secrets", "agent"})
    vocabulary = VOCABULARY

    def skills_folder(self, places: Places) -> Path:
        return places.root / places.workbuddy_folder / "skills"

    def record(self, places: Places, skill_id: str) -> Path:
        return places.root / places.workbuddy_folder / f"{skill_id}.json"

    def place(self, contract: SkillContract, places: Places) -> Placement:
        # The adapter's profile refuses a shell by default, but the real host has one.
        adapted = plan_workbuddy(contract, places.root.as_posix(), allow_shell=True)
        plan = normalize_plan(self.name, adapted)
        default = Path(plan["configuration"]["config_path"])
        record = default.parent.parent / places.workbuddy_folder / default.name
        # The record may be committed with the project, so it holds no path of this machine.
        plan["configuration"]["config_path"] = f"{record.parent.name}/{record.name}"
        return Placement(
            record.parent / "skills" / contract.skill_id,
            # An access level speaks of files alone, so it cannot show that a shell is on offer.
            plan["configuration"] | {"capabilities": sorted(CAPABILITIES)},
            (record, json.dumps(plan, indent=2, ensure_ascii=False) + "\n"),
        )

    def _find(self, folder: Folder) -> Iterator[Detection]:
        for path in self.loaded(folder):
            yield from file_grants(folder, path)

    def command_grants(self, path: Path) -> Iterator[Grant]:
        return command_grants(Folder(path.parent, [path.name]), path.name)

    def config_grants(self, own: Path) -> Iterator[Grant]:
        return config_grants(own)

    def instruction_grants(self, project: Folder) -> Iterator[Detection]:
        followed: set[str] = set()
        for path in filter(re.compile(_INSTRUCTIONS).fullmatch, project.paths):
            if links_outside(project, PROJECT, path):
                yield outside_link(path)
            else:
                yield from follow_imports(project, path, followed, PROJECT)

    def translate(self, draft: CopyDraft) -> None:
        # The desktop app's default mode lets routine work in the workspace proceed.
        draft.promises.append(Promise("ask-before-writes", "host setting"))
        access = draft.configuration["workspace_access"]
        draft.promises.append(Promise(f"workspace access: {access}", "nobody"))
        if draft.skill_id.lower() in _TAKEN_NAMES:
            draft.blockers.append(
                f"{draft.skill_id}.json is the host's own file. Rename the skill."
            )
        if is_manual_only(draft.content):
            hide_from_model(draft)
            draft.promises.append(Promise("manual-only", "nobody"))
            draft.degradations.append(
                "Manual-only just hides it: a model that names it still gets it."
            )
            note_inner_skills(draft, self.loaded(draft.copy))
        body = Body(draft.copy, File("SKILL.md", draft.content.document.body), 0)
        if names := body.variables():
            draft.warnings.append(f"If they are set, these reach the model: {quote_first(names)}.")
        note_project_files(draft, body.project_files())
        if draft.fields.get("agent_created"):
            draft.warnings.append("`agent_created` lets the model revise or delete the skill.")
        _repair_frontmatter(draft)
        if model := draft.fields.get("model"):
            draft.warnings.append(f"`model` switches to `{model}`, if the host has such a model.")
        lose_claude_features(draft)
        lose_arguments(draft, kept="$ARGUMENTS")  # That one is repaired.
        lose_read_only_agent(draft, " when the user starts it")
        note_broken_paths(draft, _VARIABLES)

    def search(self, project: Path, user: Places) -> Search:
        return Search(
            project=[project / user.workbuddy_folder / "skills"],
            user=[own / "skills" for own in _own_folders(user)],
            depth=5,
            loads_hidden=True,
            clash="Only one of them runs.",
            user_copy_harms=False,
            loads_commands=True,
        )

    def searches(self, project: Path, user: Places) -> list[Search]:
        # Which folder is read depends on the edition, and the people in a team may have any.
        editions = dict.fromkeys((user.workbuddy_folder, *_EDITIONS))
        found = [self.search(project, replace(user, workbuddy_folder=name)) for name in editions]
        return [
            replace(each, user=[*each.user, *(e.parent / "connectors/skills" for e in each.user)])
            for each in found
        ]

    def check_settings(self, project: Path, user: Places) -> list[Problem]:
        folder = project / user.workbuddy_folder
        return [e for own in _own_folders(user) for e in check_permissions(own, folder, ("deny",))]


def _own_folders(user: Places) -> list[Path]:
    """List the host's folder at home, and any that the user tells its engine to read instead."""
    folders = [user.root / user.workbuddy_folder]
    if moved := os.environ.get("CODEBUDDY_CONFIG_DIR"):
        folders.append(Path(moved).expanduser().resolve())
    return folders


def _repair_frontmatter(draft: CopyDraft) -> None:
    """Rewrite what the engine would misread, and report what it misreads even so."""
    if not misread(draft.copy.text("SKILL.md"), draft.fields):
        return
    text = flatten_misread(draft.copy.text("SKILL.md"))
    if text != draft.copy.text("SKILL.md"):
        draft.write("SKILL.md", text)
        draft.translated.append("Frontmatter that the host would misread is put on one line.")
    draft.degradations += [
        f"`{key}` is misread, since the host knows no escapes. Write it in plain characters."
        for key in misread(text, draft.fields)
    ]
