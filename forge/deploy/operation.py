"""What the journal keeps of one install, removal or rollback."""

from dataclasses import dataclass
from typing import Literal

from forge.deploy.lock import Copy
from forge.deploy.stored import Stored

Command = Literal["install", "remove", "rollback"]
Action = Literal["installed", "updated", "removed", "restored", "unchanged"]


@dataclass(frozen=True)
class Change(Stored):
    """One skill on one host, with its entry in the lock file before and after."""

    skill: str
    host: str
    action: Action
    before: Copy | None
    after: Copy | None


@dataclass(frozen=True)
class Step(Stored):
    """One folder or file to replace. Paths inside the project are relative to it."""

    skill: str  # Empty for the lock file, as is `host`.
    host: str
    target: str
    staging: str
    backup: str  # relative to the operation's folder of backups
    # Fingerprints, filled in once everything is staged. None stands for absent.
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True)
class Operation(Stored):
    name: str  # Unique. It names the folders for staging and for backups.
    time: str
    command: Command
    changes: tuple[Change, ...]
    steps: tuple[Step, ...]
    made: tuple[str, ...]  # folders that did not exist before, outermost first
    undoes: str | None  # for a rollback, the name of the operation that it takes back
