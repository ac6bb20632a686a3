"""The only places that Forge writes to. Neither an adapter nor a lock file can add one."""

import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from forge.deploy.errors import DeployError
from forge.deploy.planner import HOSTS
from forge.hosts.host import Places


def user_state() -> Path:
    return platformdirs.user_state_path("forge-lab", appauthor=False)


def real(path: Path) -> Path:
    """Follow every link. Unlike `Path.resolve`, this survives one that leads in a circle."""
    return Path(os.path.realpath(path))


class Site(NamedTuple):
    """A project or a home folder, and the user's own `state`: journal, consent and backups."""

    places: Places
    state: Path

    @property
    def root(self) -> Path:
        return self.places.root

    @property
    def lock_file(self) -> Path:
        return self.root / "forge.lock"

    def skills_folder(self, host: str) -> Path:
        homes = {
            "codex": self.root / ".agents",
            "claude-code": self.places.claude_config_dir or self.root / ".claude",
            "workbuddy": self.root / self.places.workbuddy_folder,
        }
        return homes[host] / "skills"

    def folder(self, host: str, skill: str) -> Path:
        if not is_skill_id(skill):
            raise DeployError(f"`{skill}` is not a skill's name. `forge list` shows the names.")
        return self.skills_folder(host) / skill

    def record(self, host: str, skill: str) -> Path | None:
        if HOSTS[host].record_path is None:
            return None
        return self.folder(host, skill).parent.parent / f"{skill}.json"

    def label(self, host: str, skill: str) -> str:
        """Name a skill's folder as the lock file does, with no path of this machine."""
        if host == "claude-code" and self.places.claude_config_dir not in (
            None,
            self.root / ".claude",
        ):
            return f"$CLAUDE_CONFIG_DIR/skills/{skill}"
        return self.relative(self.folder(host, skill))

    def relative(self, path: Path) -> str:
        """Spell a path so that `root / spelling` finds it, even after the project has moved."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def is_scanned(self, path: Path) -> bool:
        return any(real(path).is_relative_to(real(self.skills_folder(host))) for host in HOSTS)

    def staging_parent(self, target: Path) -> Path:
        """Find the nearest folder above `target` that no host scans: renames from it are atomic."""
        folder = real(target.parent)
        while self.is_scanned(folder) and folder != folder.parent:
            folder = folder.parent
        return folder

    def sharers(self, host: str) -> list[str]:
        """Name the other hosts whose skills folder is, through a link, the same as this one's."""
        own = real(self.skills_folder(host))
        return [name for name in HOSTS if name != host and real(self.skills_folder(name)) == own]


def is_skill_id(name: str) -> bool:
    if not name or name.startswith(".") or name.endswith((".", " ")):
        return False
    return name.isprintable() and not set(name) & set("/\\:")
