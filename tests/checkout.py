"""Copies of this checkout, for tests that use the real course as a newcomer would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def copy_checkout(target):
    """A download: no .git, and nothing of a learner's. It shares our nox environments."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "work", "work.json", "submission.zip*")
    shutil.copytree(ROOT, target, ignore=left_out)
    for name in (".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, target)
    share_environments(target)
    return target


def share_environments(lab):
    """Every user of Windows may make a junction, but not a symbolic link."""
    if not (ROOT / ".nox").is_dir():
        return
    if sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(str(ROOT / ".nox"), str(lab / ".nox"))
    else:
        (lab / ".nox").symlink_to(ROOT / ".nox")


def python(folder, *arguments, keys="", **variables):
    inherited = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=inherited | {"LC_ALL": "C.UTF-8"} | variables,
        input=keys,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
    )


def nox(folder, *arguments, **options):
    """Like the `nox` launcher, -P keeps the current folder off sys.path."""
    return python(folder, "-P", "-m", "nox", *arguments, **options)


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not {"__pycache__", ".nox", ".git", ".lock"} & set(path.parts)
    }


def use_crlf(folder):
    for name, content in snapshot(folder).items():
        (folder / name).write_bytes(content.replace(b"\n", b"\r\n"))
