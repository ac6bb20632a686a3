"""Set a learner's coding agents up as tutors in their copy of the lab, and undo that.

All changes are worked out before any is made. Nothing here gives a host leave to do anything: each
asks the learner before it trusts the server or the hook.
"""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tomlkit.exceptions import TOMLKitError

from forge import launch
from forge.lab.errors import LabError
from forge.lab.feedback import kept_as
from forge.lab.files import back_up, read_text, write_atomically
from forge.lab.i18n import _
from forge.lab.source.patches import diff_lines
from forge.lab.terminal import Coloured, Line
from forge.lab.tutor import host_settings
from forge.lab.tutor.hook import SEEN_FILE
from forge.lab.tutor.host_settings import NAME, SCRIPT

_ENGINE = Path(__file__).resolve().parents[3]
_TUTOR = (_ENGINE / SCRIPT).parent
_IN_PLACE_OF_AGENTS = ("AGENTS.override.md", "CODEBUDDY.md")  # A host reads these, if it finds one.
_HOOKS = "settings.local.json"
_SECONDS = 60  # That a host waits for the server to start, or for the hook.

# One of the functions in `host_settings`, and the part that it is to put in.
Setting = tuple[Callable[[str, Any], str], Any]


@dataclass(frozen=True)
class FileChange:
    """A file's text before and after, where empty means no file.

    `original` is a backup that holds the same as `after`, in the learner's own layout.
    """

    name: str
    before: str
    after: str
    needs_backup: bool
    original: Path | None = None


@dataclass(frozen=True)
class TutorPlan:
    """The settings to change, and the folders in which `forge` is to put or remove the skill."""

    is_removal: bool
    changes: list[FileChange]
    skill_folders: list[str]


def plan_set_up(root: Path) -> TutorPlan:
    """Work out what is missing or out of date. It writes nothing."""
    trial = _forge(root, "install", _TUTOR / NAME, "--dry-run")
    folders = {
        host: Path(os.path.relpath(root / copy["folder"], root)).as_posix()
        for host, copy in trial["skills"][0]["hosts"].items()
    }
    settings = _settings(root, [folders["workbuddy"].partition("/")[0]])
    due = [folders[each["host"]] for each in trial["changes"] if each["action"] != "unchanged"]
    return TutorPlan(False, _changes(root, settings, _addition), due)


def plan_removal(root: Path) -> TutorPlan:
    """Work out what there is to take away. It writes nothing."""
    listed = [skill for skill in _forge(root, "list")["skills"] if skill["name"] == NAME]
    folders = [copy["folder"] for skill in listed for copy in skill["hosts"].values()]
    settings = _settings(root, [path.parent.name for path in sorted(root.glob(f".*/{_HOOKS}"))])
    return TutorPlan(True, _changes(root, settings, _removal), folders)


def apply_plan(root: Path, plan: TutorPlan) -> list[str]:
    """Make a plan's changes, and name the backups."""
    if plan.skill_folders:
        _forge(root, *(("remove", NAME) if plan.is_removal else ("install", _TUTOR / NAME)))
    backups = [backup for change in plan.changes if (backup := _write(root, change))]
    if plan.is_removal:
        (root / SEEN_FILE).unlink(missing_ok=True)
        for name in [*plan.skill_folders, *(change.name for change in plan.changes)]:
            with contextlib.suppress(OSError):
                os.removedirs((root / name).parent)  # As far up as they are empty.
    return backups


def _settings(root: Path, workbuddy_folders: list[str]) -> dict[str, Setting]:
    """Each file that holds a part of the tutor."""
    python, *start = Path(sys.executable).as_posix(), "-I", (_ENGINE / SCRIPT).as_posix()
    server = {"command": python, "args": [*start, "serve", root.as_posix()]}
    command = shlex.join([python, *start, "hook", root.as_posix()])
    hook = (host_settings.with_hook, {"type": "command", "command": command, "timeout": _SECONDS})
    rules = (host_settings.with_paragraph, read_text(_TUTOR / "instructions.md", "instructions.md"))
    for_codex = server | {"startup_timeout_sec": _SECONDS}
    settings: dict[str, Setting] = {
        "AGENTS.md": rules,
        **{name: rules for name in _IN_PLACE_OF_AGENTS if (root / name).exists()},
        f".claude/rules/{NAME}.md": rules,
        ".mcp.json": (host_settings.with_json_server, server),
        ".codex/config.toml": (host_settings.with_toml_server, for_codex),
        ".codex/hooks.json": hook,
        **{f"{folder}/{_HOOKS}": hook for folder in [".claude", *workbuddy_folders]},
    }
    if (root / ".git").is_dir():  # Not .gitignore: that is the course's, and updates change it.
        patterns = [f"/{name}*" for name in settings]  # The star is for backups.
        patterns += [f"/.*/skills/{NAME}/", f"/.*/{NAME}.json", "/forge.lock", f"/{SEEN_FILE}"]
        settings[".git/info/exclude"] = (host_settings.with_patterns, "\n".join(patterns))
    return settings


def _changes(
    root: Path,
    settings: dict[str, Setting],
    decide: Callable[[Path, str, str, Setting], FileChange],
) -> list[FileChange]:
    changes = {}  # By the real file, since one host's may be a link to another's.
    for name, setting in settings.items():
        path = (root / name).resolve()
        try:
            change = decide(path, name, read_text(path, name) if path.exists() else "", setting)
        except (ValueError, TOMLKitError) as error:
            raise LabError(
                "{name} is not laid out as expected, here: {cause}\n"
                "Nothing was changed. Fix that file or move it aside, then run this again.",
                name=name,
                cause=str(error),
            ) from error
        if change.after != change.before:
            if not path.is_relative_to(root.resolve()):
                raise LabError(
                    "{name} is a link to {target}, outside the lab, so a change would reach your "
                    "other projects. Nothing was changed. Put a copy in place of the link, then "
                    "run this again.",
                    name=name,
                    target=str(path),
                )
            changes[path] = change
    return list(changes.values())


def _addition(path: Path, name: str, text: str, setting: Setting) -> FileChange:
    edit, part = setting
    return FileChange(name, text, edit(text, part), needs_backup=path.exists())


def _removal(path: Path, name: str, text: str, setting: Setting) -> FileChange:
    edit, part = setting
    rest = edit(text, None)
    backups = sorted(path.parent.glob(f"{path.name}.*.bak"), key=os.path.getmtime, reverse=True)
    for backup in backups if rest != text else ():
        with contextlib.suppress(LabError, ValueError, TOMLKitError):
            kept = read_text(backup, backup.name)
            if edit(kept, None) == kept and edit(kept, part) == text:
                return FileChange(name, text, kept, needs_backup=False, original=backup)
    return FileChange(name, text, rest, needs_backup=text != edit("", part))


def _write(root: Path, change: FileChange) -> str | None:
    """Make one change, and name its backup. A file keeps its line endings and its permissions."""
    path = (root / change.name).resolve()
    backup = back_up(path) if change.needs_backup else None
    if change.original:
        change.original.replace(path)
    elif change.after:
        ending = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
        write_atomically(path, change.after.replace("\n", ending))
    else:
        path.unlink()
    return backup.relative_to(root.resolve()).as_posix() if backup else None


def _forge(root: Path, *arguments: str | Path) -> Any:
    """Run the installer as a user would, since the lab may not import it, and give its JSON."""
    done = subprocess.run(
        [*launch.command("forge"), *arguments, "--json"],
        cwd=root,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    result = json.loads(done.stdout or "null")
    if result is None or result["errors"]:
        raise LabError(
            "forge {command} refused the tutor's skill, and nothing was changed. To run forge "
            "yourself: nox -s forge -- --help\n"
            "Forge says:\n"
            "{said}",
            command=str(arguments[0]),
            said=done.stderr.strip(),
        )
    return result


def describe_plan(plan: TutorPlan) -> Iterator[Line]:
    """Each line that is to be written or taken out."""
    first_with: dict[tuple[Line, ...], str] = {}
    for change in plan.changes:
        yield _heading(change)
        if change.after:
            lines = tuple(
                Coloured(f"  {line[0]} {line[1:]}".rstrip(), "green" if line[0] == "+" else "red")
                for line in diff_lines(change.before, change.after)
            )
            first = first_with.setdefault(lines, change.name)
            as_above = "    " + _("The same lines as for {file}", file=first)
            yield from [*(lines if first == change.name else [as_above]), ""]
    if plan.skill_folders:
        installing = _("Install the tutor's skill, with forge, and note it in forge.lock:")
        yield _("Remove the tutor's skill, with forge, from:") if plan.is_removal else installing
        yield from [*(f"    {folder}" for folder in plan.skill_folders), ""]


def describe_outcome(plan: TutorPlan, backups: list[str], *, dry_run: bool) -> Iterator[str]:
    """What was done, and what is left for the learner to approve."""
    yield from kept_as(backups)
    if not plan.changes and not plan.skill_folders:
        yield (
            _("There is no tutor to remove.") if plan.is_removal else _("The tutor is up to date.")
        )
    elif dry_run:
        yield _("Nothing was changed. To go ahead, run this again without --dry-run.")
    elif plan.is_removal:
        yield _("The tutor is removed. Restart any agent that is open in this folder.")
    else:
        yield _(
            "The tutor is set up, and nothing is pre-approved. Start your agent in this folder:\n\n"
            "  Codex        Trust the folder, then review the two hooks with /hooks.\n"
            "  Claude Code  Trust the folder, then approve the server forge-tutor.\n"
            "  WorkBuddy    Trust the folder, then approve the server forge-tutor.\n\n"
            'Then ask it: "Where am I in the course?"\n'
            "After each edit, the hook tests your code in a sandbox, if this system has one.\n"
            "If you move or update the lab, run nox -s tutor again. More: docs/learning/tutor.md"
        )


def _heading(change: FileChange) -> str:
    if change.original:
        return _("Restore {file} from its backup:", file=change.name)
    if change.needs_backup:
        return _("Change {file}, with a backup:", file=change.name)
    if not change.after:
        return _("Delete {file}, which holds only the tutor.", file=change.name)
    return _("Write {file}:", file=change.name)
