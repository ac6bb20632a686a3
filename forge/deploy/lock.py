"""`forge.lock`: what Forge owns. Anyone may have written it, so it gives no path and no consent."""

import hashlib
import json
import os
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from forge.deploy import stored
from forge.deploy.errors import DeployError
from forge.deploy.site import Site, is_skill_id

_Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class LockedFile(stored.Stored):
    """`sha256Lf` is the hash with CRLF read as LF. It is given for text in which that differs."""

    sha256: _Hash
    sha256_lf: _Hash | None = None
    executable: bool = False


class LockedGrant(stored.Stored):
    kind: str
    detail: str


class Copy(stored.Stored):
    """A skill as installed on one host. `grants` are those that the host acts on."""

    folder: str
    files: Annotated[dict[str, LockedFile], Field(min_length=1)]
    record: LockedFile | None = None
    grants: tuple[LockedGrant, ...] = ()


def _checked_id(name: str) -> str:
    if not is_skill_id(name):
        raise ValueError("cannot be the name of an installed folder")
    return name


class Lock(stored.Stored):
    """Each installed skill's copies, by skill and then by host."""

    schema_version: Literal[1]
    skills: dict[
        Annotated[str, AfterValidator(_checked_id)],
        dict[Literal["codex", "claude-code", "workbuddy"], Copy],
    ]


Copies = dict[tuple[str, str], Copy]  # by skill and host


def read_lock(site: Site) -> Copies:
    if not os.path.lexists(site.lock_file):
        return {}
    if site.lock_file.is_symlink():
        raise DeployError(f"{site.lock_file} is a symbolic link. Replace it with the file itself.")
    fix = "Mend it, or restore it from version control."
    lock = stored.read(Lock, site.lock_file, 256, fix)
    return {(name, host): copy for name, on in lock.skills.items() for host, copy in on.items()}


def render_lock(copies: Copies) -> bytes:
    skills: dict[str, dict[str, object]] = {}
    for (name, host), copy in copies.items():
        skills.setdefault(name, {})[host] = copy.model_dump(by_alias=True, exclude_defaults=True)
    lock = {"schemaVersion": stored.VERSION, "skills": skills}
    return (json.dumps(lock, indent=2, sort_keys=True, ensure_ascii=False) + "\n").encode()


def hash_file(data: bytes, mode: int) -> LockedFile:
    is_crlf_text = b"\r\n" in data and b"\0" not in data
    as_lf = hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() if is_crlf_text else None
    return LockedFile.model_construct(
        sha256=hashlib.sha256(data).hexdigest(), sha256_lf=as_lf, executable=bool(mode & 0o100)
    )


def granted(copy: Copy | None) -> set[tuple[str, str]]:
    return {(grant.kind, grant.detail) for grant in copy.grants} if copy else set()
