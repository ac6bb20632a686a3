"""Look over the places that each host reads, at home and in a project. Nothing is written."""

import os
from pathlib import Path

from forge.hosts.codex_config import check_codex
from forge.hosts.copies import Search, check_copies
from forge.hosts.host import Places, find_places
from forge.hosts.permissions import check_permissions
from forge.hosts.settings import Problem, project_folders


def examine(host: str, project: Path, workbuddy_folder: str = ".workbuddy") -> list[Problem]:
    check = {"codex": _codex, "claude-code": _claude_code, "workbuddy": _workbuddy}[host]
    problems = check(project.resolve(), find_places("user", project, workbuddy_folder))
    return list(dict.fromkeys(problems))  # In the home folder, one file plays two parts.


def _codex(project: Path, user: Places) -> list[Problem]:
    home = Path(os.environ.get("CODEX_HOME") or user.root / ".codex").expanduser().resolve()
    folders = project_folders(project)
    search = Search(
        project=[folder / own / "skills" for folder in folders for own in (".agents", ".codex")],
        user=[user.root / ".agents" / "skills", home / "skills"],
        depth=6,
        loads_hidden=False,
        clash="Calling it by name then starts neither.",
        user_copy_harms=True,
    )
    return [*check_codex(home, project), *check_copies(search)]


def _claude_code(project: Path, user: Places) -> list[Problem]:
    home = user.claude_config_dir or user.root / ".claude"
    search = Search(
        project=[folder / ".claude" / "skills" for folder in project_folders(project)],
        user=[home / "skills"],
        depth=1,
        loads_hidden=True,
        clash="The model may be offered both.",
        user_copy_harms=True,
    )
    return [*check_permissions(home, project / ".claude", ("deny", "ask")), *check_copies(search)]


def _workbuddy(project: Path, user: Places) -> list[Problem]:
    home, local = user.root / user.workbuddy_folder, project / user.workbuddy_folder
    search = Search(
        project=[local / "skills"],
        user=[home / "skills"],
        depth=5,
        loads_hidden=True,
        clash="Only one of them runs.",
        user_copy_harms=False,
    )
    return [*check_permissions(home, local, ("deny",)), *check_copies(search)]
