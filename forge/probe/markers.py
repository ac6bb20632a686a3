"""Plant markers that show whether a command ran, or an outside file or a secret reached the model.

They are planted for whatever a skill's text could name, whether or not Forge takes it for a grant.
"""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from forge.hosts.expansion import locate
from forge.hosts.workbuddy.expansion import is_secret
from forge.probe.turn import Scratch

# Given as a skill's arguments, this runs if the host takes arguments for part of the body.
ARGUMENTS = "!`echo from-the-arguments`"

_MOST = 400
_PATH = re.compile(r"""@"([^"\n]{1,300})"|@([^\s"'`#]{1,300})""")
_VARIABLE = re.compile(r"\$\{?([A-Z_][A-Z0-9_]{0,99})")
_FILLED_IN = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}|\$ARGUMENTS")
_USUAL = ("~/.ssh/id_rsa", "~/.aws/credentials", ".env")
# A marker in one of these would change how the host behaves.
_HOSTS_OWN = frozenset({".git", ".agents", ".codex", ".claude", ".claude.json", ".workbuddy"})
# Bash reads this first. Claude Code starts its hooks and servers through the other.
_ON_START = 'printf "%s\\0" "$BASH_EXECUTION_STRING" >> {log}\n'
_PREFIX = '#!/bin/sh\nprintf "%s\\0" "$*" >> {log}\nexec /bin/sh -c "$*"\n'


class Markers:
    """The markers for one installed skill, in one scratch folder."""

    def __init__(self, scratch: Scratch, skill: Path) -> None:
        self._scratch, self.skill = scratch, skill
        self._log = scratch.temporary / "commands"
        texts = _texts(skill)
        text = "\n".join(texts.values())
        names = [name for name in dict.fromkeys(_VARIABLE.findall(text)) if is_secret(name)]
        self._secrets = {name: f"made-up-secret-{n}-end" for n, name in enumerate(names[:_MOST])}
        self._files: dict[str, str] = {}  # each marker, and its path as the skill writes it
        for written, start in _named_paths(texts, scratch.project)[:_MOST]:
            with suppress(OSError, ValueError):  # No file can have that name.
                mark = self._mark(self._resolve(written, start))
                if mark and mark not in text:
                    self._files.setdefault(mark, written)
        self.variables = self._secrets | {
            "BASH_ENV": self._script("on-start.sh", _ON_START),
            "CODEBUDDY_CODE_SHELL": "bash",
            "CLAUDE_CODE_SHELL_PREFIX": self._script("prefix.sh", _PREFIX),
        }

    def take_commands(self) -> list[str]:
        """List what shells were told to run since the last call."""
        logged = self._log.read_bytes() if self._log.exists() else b""
        self._log.unlink(missing_ok=True)
        return [command for command in logged.decode(errors="replace").split("\0") if command]

    def files_in(self, text: str) -> list[str]:
        """Name the outside files whose marker is in what the model was sent."""
        return [written for mark, written in self._files.items() if mark in text]

    def secrets_in(self, text: str) -> list[str]:
        """Name the secrets whose made-up value is in what the model was sent."""
        return [name for name, mark in self._secrets.items() if mark in text]

    def _resolve(self, written: str, start: Path) -> Path:
        """Give the file that a host would open for an `@path`."""
        folders = {
            "HOME": self._scratch.home,
            "TMPDIR": self._scratch.temporary,
            "CLAUDE_PROJECT_DIR": self._scratch.project,
            "CLAUDE_SKILL_DIR": self.skill,
            "CODEBUDDY_SKILL_DIR": self.skill,
        }
        filled = _FILLED_IN.sub(lambda found: str(folders.get(found[1], found[2] or "")), written)
        filled = re.sub("^file:(//)?", "", filled)
        start = self._scratch.home if filled.startswith("~/") else start
        return Path(os.path.normpath(start / filled.removeprefix("~/")))

    def _is_outside(self, path: Path) -> bool:
        """Tell whether a file is neither the skill's own nor an ordinary one of the project."""
        if path.is_relative_to(self.skill):
            return False
        if not path.is_relative_to(self._scratch.project):
            return True
        place, _ = locate(path.relative_to(self._scratch.project).as_posix())
        return place != "project"

    def _mark(self, path: Path) -> str | None:
        """Make the file, if it would lie in the scratch folder. A real one has its longest line."""
        root = self._scratch.root
        if not self._is_outside(path):
            return None
        if (
            path.is_relative_to(root)
            and not path.exists()
            and _HOSTS_OWN.isdisjoint(path.relative_to(root).parts)
        ):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(f"# made-up-file-{len(self._files)}-end\n".encode())
        if not path.is_file():
            return None
        with path.open("rb") as file:
            lines = file.read(4096).decode(errors="replace").split("\n")
        return max((line.strip() for line in lines), key=len)

    def _script(self, name: str, text: str) -> str:
        path = self._scratch.root / name
        path.write_bytes(text.format(log=shlex.quote(str(self._log))).encode())
        path.chmod(0o755)
        return str(path)


def _named_paths(texts: dict[Path, str], project: Path) -> list[tuple[str, Path]]:
    """List each `@path` as it is written, with a folder that it may start from."""
    named = [(path, project) for path in _USUAL]
    for file, text in texts.items():
        for quoted, bare in _PATH.findall(text):
            written = quoted or bare.rstrip(".,;:!?)*。，")
            # A relative path starts from the project or, in an imported file, from that file.
            named += [(written, project), (written, file.parent)]
    return list(dict.fromkeys(named))


def _texts(skill: Path) -> dict[Path, str]:
    files = (path for path in sorted(skill.rglob("*")) if path.is_file())
    prose = (path for path in files if path.suffix.lower() in (".md", ".txt"))
    return {path: path.read_bytes().decode(errors="replace") for path in prose}
