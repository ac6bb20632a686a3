"""Find the skills in a folder, a SKILL.md, a zip, a git repository, or among Forge's own."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from forge.skills import limits
from forge.skills.files import is_litter
from forge.skills.report import SourceError
from forge.skills.skill import Skill, read_skill

_GIT_URL = re.compile(r"(git\+)?(https?|ssh|git|file)://|\w[\w.-]*@[\w.-]+:")
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
_BUNDLED = Path(__file__).resolve().with_name("bundled")
_OTHER_PEOPLES = ("node_modules", ".venv", ".nox", ".tox")


@contextmanager
def open_skills(
    source: str, *, name: str | None = None, strict: bool = False
) -> Iterator[Iterator[Skill]]:
    """Give the skills of a source in order of path, each read only when it is reached.

    A zip or a repository is unpacked in a temporary folder that lasts as long as the block.
    Raises SourceError, also while iterating, and always when no skill is found.
    """
    if not source:  # Path takes it for the current folder, but it is mostly an unset variable.
        raise SourceError("The source is empty. For the current folder, give a dot.")
    shown = _CREDENTIALS.sub("", source)
    path = Path(source)
    try:
        is_folder, is_file = path.is_dir(), path.is_file()
    except OSError as error:
        raise SourceError(f"{shown} cannot be read: {error.strerror}.") from None
    if is_folder:
        root = _absolute(path)
        yield _read(root, _find(str(root), "", follow=True), path.as_posix(), name, strict)
    elif is_file and path.name == "SKILL.md":
        yield _read(_absolute(path.parent), iter([""]), path.parent.as_posix(), name, strict)
    elif is_file or _GIT_URL.match(source):
        # Imported here, since zipfile and subprocess would slow every check of a plain folder.
        from forge.skills.unpack import unpacked_git, unpacked_zip

        with unpacked_zip(path) if is_file else unpacked_git(source, shown) as root:
            yield _read(root, _find(str(root), "", follow=False), shown, name, strict)
    elif source in (bundled := sorted(folder.name for folder in _BUNDLED.iterdir())):
        yield _read(_BUNDLED / source, iter([""]), source, name, strict)
    else:
        raise SourceError(
            f"{shown} does not exist. Give a skill's folder or SKILL.md, a folder of skills, "
            f"a zip, a git URL, or a bundled skill: {', '.join(bundled)}."
        )


def _absolute(path: Path) -> Path:
    """Keep the name that the user gave, even if it is a link's: hosts go by that name."""
    return path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name


def _read(
    root: Path, places: Iterator[str], shown: str, name: str | None, strict: bool
) -> Iterator[Skill]:
    found = chosen = 0
    for place in places:
        found += 1
        path = f"{shown.rstrip('/')}/{place}".removeprefix("./") if place else shown
        skill = read_skill(root / place, path, strict=strict)
        if name in (None, skill.name, skill.folder.name):
            chosen += 1
            yield skill
    if not found:
        raise SourceError(
            f"No skill found in {shown}. A skill is a folder with a file named SKILL.md, "
            "in capitals."
        )
    if not chosen:
        raise SourceError(f"{shown} has no skill named {name}. Leave out --skill to see them all.")


def _find(folder: str, place: str, *, follow: bool, in_skill: bool = False) -> Iterator[str]:
    """Yield the relative path of each folder that holds a SKILL.md, also inside other skills.

    With `follow`, a link straight to a skill counts too: that is how people share one copy.
    """
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if entry.name == "SKILL.md" or _is_folder(entry)]
    except OSError:
        if not in_skill:
            yield place  # It may be a skill. Reading it gives a report that says what is wrong.
        return
    if any(entry.name == "SKILL.md" and not _is_folder(entry) for entry in entries):
        in_skill = True
        yield place
    for entry in sorted(filter(_is_folder, entries), key=lambda entry: entry.name):
        inner = f"{place}/{entry.name}" if place else entry.name
        if is_litter(entry.name) or entry.name in _OTHER_PEOPLES:
            continue
        if entry.is_symlink():
            if follow and not in_skill and os.access(Path(entry.path, "SKILL.md"), os.F_OK):
                yield inner
        elif inner.count("/") < limits.DEPTH:
            yield from _find(entry.path, inner, follow=follow, in_skill=in_skill)
        elif not in_skill:
            raise SourceError(
                f"{entry.path} is more than 32 folders deep. Name a folder nearer it."
            )


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads in a circle.
        return False
