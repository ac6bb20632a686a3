"""The draft of a host's copy of a skill, and the changes and notes that several hosts share."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from forge.hosts.expansion import names_a_file
from forge.hosts.rewording import File
from forge.hosts.settings import quote_first
from forge.skills.folder import Folder
from forge.skills.grants import READ_ONLY_AGENTS, forked_agent, split_tools
from forge.skills.needs import says_no
from forge.skills.render import render_document
from forge.skills.skill import Content

DENYING = ("disallowed-tools", "disallowedTools")
_IN_SKILLS = re.compile(r"skills(?<=[/\\]skills)[/\\]+([\w.-]*)([\w./\\-]*)")
_BACKWARDS = r"""(?:[\w.~$%{}:/\\-]|(?<=/)"(?=[\w}]))*"""  # to a path's beginning
_HOSTS_FOLDER = (
    r"(?:(?:^|/)\.[\w-]+(?:/[\w-]+)?|^/mnt"
    r"|\$\{?(?:CODEX_HOME|CLAUDE_CONFIG_DIR)\}?)/skills$"
)
_HOME = r"(?i)~|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE"
_ABSOLUTE = r"/|[A-Za-z]:/"
_HOSTS_VARIABLE = re.compile(
    r"\$\{(?:CLAUDE|CODEBUDDY)_(?:SKILL_DIR|PLUGIN_(?:ROOT|DATA)|PROJECT_DIR|SESSION_ID|EFFORT)"
    r"(?::?-[^}\n]{0,80})?\}|\$(?:CLAUDE|CODEBUDDY)_(?:SKILL_DIR|PLUGIN_ROOT)\b"
)
_ARGUMENT = re.compile(r"\$(?<!\\\$)(?:ARGUMENTS\[[0-9]+\]|([0-9])(?![.,]?\w)|(\w+))")
_SHOWN = 3


class Destination(NamedTuple):
    """Where a copy goes. `skills` is that folder's parent, as the lock file names it."""

    folder: Path
    skills: str
    at_home: bool


class Promise(Struct, frozen=True):
    """Something that a plan says will hold, and who sees to it."""

    what: str
    enforced_by: Literal["host", "host setting", "nobody"]


class CopyDraft(Struct):
    """One host's copy of a skill while it is being worked out, and what to say about it."""

    content: Content
    skill_id: str
    configuration: dict[str, Any]  # of the host's `Placement`
    fields: dict[str, Any]  # the frontmatter to install
    copy: Folder
    destination: Destination
    blockers: list[str] = []
    degradations: list[str] = []
    line_losses: list[str] = []  # each names a line that may mean something else once reworded
    warnings: list[str] = []
    translated: list[str] = []
    ignored: list[str] = []
    promises: list[Promise] = []

    def write(self, path: str, text: str) -> None:
        """Put a new or edited file in the copy, in place of any other spelling of its name."""
        self.copy = self.copy.with_texts({**dict.fromkeys(self.copy.matching(path)), path: text})

    def write_fields(self) -> None:
        """Bring the copy's SKILL.md up to date with `fields`."""
        self.write("SKILL.md", render_document(self.content.document, self.fields))


def hide_from_model(draft: CopyDraft) -> None:
    """Say manual-only in the frontmatter, as Claude Code and WorkBuddy read it."""
    if draft.fields.get("disable-model-invocation") is not True:
        draft.fields["disable-model-invocation"] = True
        draft.write_fields()
        draft.translated.append("Manual-only becomes `disable-model-invocation: true`.")


def note_inner_skills(draft: CopyDraft, loaded: list[str]) -> bool:
    """Report that manual-only does not reach the skills inside this one. Tell if there are any."""
    if inner := [path for path in loaded if path != "SKILL.md"]:
        draft.degradations.append(f"Manual-only does not hide {quote_first(inner)}.")
    return bool(inner)


def denied_tools(fields: dict[str, Any]) -> list[str]:
    """List the tools that the frontmatter denies, in either spelling."""
    return split_tools([fields.get(key) for key in DENYING])


def lose_claude_features(draft: CopyDraft) -> None:
    """Report the restrictions and conveniences of Claude Code's that this host lacks."""
    if denied := denied_tools(draft.fields):
        draft.degradations.append(f"`disallowed-tools` does not deny {', '.join(denied)}.")
        draft.promises.append(Promise("denied tools", "nobody"))
    if says_no(draft.fields.get("user-invocable")):
        draft.degradations.append("`user-invocable: false` does not stop a user from calling it.")
    if draft.fields.get("paths"):
        draft.degradations.append("`paths` does not limit where the skill applies.")


def lose_arguments(draft: CopyDraft, kept: str = "") -> None:
    """Report the placeholders for arguments that stay as text: all that do not begin as `kept`."""
    body, declared = File("SKILL.md", draft.content.document.body), draft.fields.get("arguments")
    names = ["ARGUMENTS", *split_tools(declared)]
    takes_arguments = declared or "argument-hint" in draft.fields
    lost = []
    for found in _ARGUMENT.finditer(body.text):
        # In a skill that declares no arguments, `$1` in code is a script's and `$5` a price.
        if found[1] and not takes_arguments and (found[1] > "2" or body.language(found.start())):
            continue
        if found[2] in (None, *names) and not (kept and found[0].startswith(kept)):
            lost.append(found[0])
    if lost:
        shown = quote_first(list(dict.fromkeys(lost)))
        draft.degradations.append(
            f"The arguments are not filled in, so these stay as text: {shown}."
        )


def lose_read_only_agent(draft: CopyDraft, when: str = "") -> None:
    """Report that a skill which asks to run as a read-only agent is not held to that."""
    if (agent := forked_agent(draft.fields)) in READ_ONLY_AGENTS:
        draft.degradations.append(f"It does not run as the read-only agent `{agent}`{when}.")


def note_broken_paths(draft: CopyDraft, fills_in: tuple[str, ...] = ()) -> None:
    """Report paths that will not lead to the copy. `fills_in` names the host's own variables."""
    body = draft.content.document.body
    used = dict.fromkeys(_HOSTS_VARIABLE.findall(body))
    filled = [f"${{{name}}}" for name in fills_in]
    draft.degradations += [f"{each} is not filled in." for each in used if each not in filled]
    if paths := _broken_paths(body, draft.destination, draft.copy.root.name):
        where = f"{'~/' if draft.destination.at_home else ''}{draft.destination.skills}"
        draft.degradations.append(
            f"The instructions name {', '.join(paths)}, but the skill goes into "
            f"{where.replace('~/$', '$')}/{draft.skill_id}."
        )


def note_project_files(draft: CopyDraft, paths: Iterable[str]) -> None:
    """Warn of the project's files that an `@path` sends. These need no consent."""
    if files := [path for path in dict.fromkeys(paths) if names_a_file(path)]:
        draft.warnings.append(
            f"If the project has them, these reach the model: {quote_first(files)}."
        )


def _broken_paths(body: str, destination: Destination, old_name: str) -> list[str]:
    """List the paths into a skills folder that will not resolve, as they are written.

    `old_name` is the source folder's. A path is spared if the body also reaches that file by one
    that resolves, since authors often list a path for each host.
    """
    broken = []
    resolved = set()
    for written, skills, name, file in _paths(body):
        renamed = name == old_name != destination.folder.name
        # With no skill named, the text speaks of the host's folders in general.
        general = not name and skills.endswith(destination.skills)
        if general or (_leads_to(skills, destination) and not renamed):
            resolved.add(file)
        else:
            broken.append((written, file))
    return list(dict.fromkeys(written for written, file in broken if file not in resolved))[:_SHOWN]


@lru_cache(maxsize=1)  # Each host asks about the same body.
def _paths(body: str) -> list[tuple[str, str, str, str]]:
    """List each path up to the skill's name, with its skills folder, that name and the file."""
    paths = []
    for found in _IN_SKILLS.finditer(body):
        backwards = re.match(_BACKWARDS, body[max(0, found.start() - 200) : found.start()][::-1])
        start, name = backwards[0][::-1] if backwards else "", found[1].rstrip(".")
        skills = re.sub(r"[/\\]+", "/", start.replace('"', "")) + "skills"
        if re.search(_HOSTS_FOLDER, skills):
            written = start + body[found.start() : found.start(1)] + name
            paths.append((written, skills, name, (name + found[2]).replace("\\", "/").rstrip("./")))
    return list(dict.fromkeys(paths))


def _leads_to(skills: str, destination: Destination) -> bool:
    if re.match(_ABSOLUTE, skills):
        return skills == destination.folder.parent.as_posix()
    if re.sub("[{}]", "", skills) == destination.skills and skills.startswith("$"):
        return True
    if not f"/{skills}".endswith(f"/{destination.skills}"):
        return False
    start = skills.removesuffix(destination.skills).rstrip("/")
    return bool(re.fullmatch(_HOME, start)) == destination.at_home
