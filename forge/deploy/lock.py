"""`forge.lock`: what Forge owns. Anyone may have written it, so it gives no path and no consent."""

import hashlib
import json
import os
from dataclasses import dataclass
from typing import Any, Literal

from forge.deploy import stored
from forge.deploy.errors import DeployError
from forge.deploy.planner import HOSTS
from forge.deploy.site import Site, is_skill_id


@dataclass(frozen=True)
class LockedFile(stored.Stored):
    """`sha256Lf` is the hash with CRLF read as LF. It is given for text in which that differs."""

    sha256: str
    sha256_lf: str | None = None
    executable: bool = False


@dataclass(frozen=True)
class LockedGrant(stored.Stored):
    kind: str
    detail: str


@dataclass(frozen=True)
class Copy(stored.Stored):
    """A skill as installed on one host. `grants` are those that the host acts on."""

    folder: str
    files: dict[str, LockedFile]
    record: LockedFile | None = None
    grants: tuple[LockedGrant, ...] = ()


@dataclass(frozen=True)
class Lock(stored.Stored):
    """Each installed skill's copies, by skill and then by host."""

    schema_version: Literal[1]
    skills: dict[str, dict[str, Copy]]

    def __post_init__(self) -> None:
        for name, copies in self.skills.items():
            if not is_skill_id(name):
                raise ValueError(f"skills: `{name}` cannot be the name of an installed folder")
            for host, copy in copies.items():
                if host not in HOSTS or "SKILL.md" not in copy.files:
                    raise ValueError(f"skills.{name}.{host}: not a known host, or no SKILL.md")


Copies = dict[tuple[str, str], Copy]  # by skill and host


def read_lock(site: Site) -> Copies:
    if not os.path.lexists(site.lock_file):
        return {}
    if site.lock_file.is_symlink():
        raise DeployError(f"{site.lock_file} is a symbolic link. Replace it with the file itself.")
    fix = "Mend it, or restore it from version control."
    lock = stored.read(Lock, site.lock_file, 256, fix)
    return {(name, host): copy for name, on in lock.skills.items() for host, copy in on.items()}


def read_own_lock(site: Site) -> Copies:
    """Read a lock file that is known to be just as Forge wrote it, without loading pydantic."""

    def file(data: dict[str, Any]) -> LockedFile:
        return LockedFile(data["sha256"], data.get("sha256Lf"), data.get("executable", False))

    lock = json.loads(site.lock_file.read_bytes())
    if lock["schemaVersion"] != stored.VERSION:
        return read_lock(site)
    return {
        (name, host): Copy(
            folder=copy["folder"],
            files={path: file(each) for path, each in copy["files"].items()},
            record=file(copy["record"]) if "record" in copy else None,
            grants=tuple(LockedGrant(**grant) for grant in copy.get("grants", ())),
        )
        for name, copies in lock["skills"].items()
        for host, copy in copies.items()
    }


def render_lock(copies: Copies) -> bytes:
    skills: dict[str, dict[str, Copy]] = {}
    for (name, host), copy in copies.items():
        skills.setdefault(name, {})[host] = copy
    return (stored.dumps(Lock(1, skills), indent=2) + "\n").encode()


def hash_file(data: bytes, mode: int) -> LockedFile:
    is_crlf_text = b"\r\n" in data and b"\0" not in data
    as_lf = hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() if is_crlf_text else None
    return LockedFile(
        sha256=hashlib.sha256(data).hexdigest(), sha256_lf=as_lf, executable=bool(mode & 0o100)
    )


def granted(copy: Copy | None) -> set[tuple[str, str]]:
    return {(grant.kind, grant.detail) for grant in copy.grants} if copy else set()
