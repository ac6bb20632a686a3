"""One exchange with a host program: what it is given, and what is seen of it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Hosts read these in every folder above the project, even above the root of its repository.
_INSTRUCTIONS = (
    *("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "CODEBUDDY.md"),
    *(".claude/AGENTS.md", ".claude/CLAUDE.md", ".claude/rules"),
    *(".codebuddy/AGENTS.md", ".codebuddy/CODEBUDDY.md"),
)


class HostError(Exception):
    """A host program did not start, did not answer or did not finish in time."""


@dataclass(frozen=True)
class Scratch:
    """A home and a project that stand in for the user's own."""

    root: Path

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def project(self) -> Path:
        return self.root / "project"

    @property
    def temporary(self) -> Path:
        return self.root / "tmp"

    def create(self) -> None:
        """Make the folders, with the project as an empty git repository, or raise HostError."""
        for parent in self.root.parents:
            for name in _INSTRUCTIONS:
                if os.access(parent / name, os.R_OK):
                    raise HostError(
                        f"A host would read {parent / name}, which lies above the scratch folder. "
                        f"Set TMPDIR to a folder outside {parent}."
                    )
        # Hosts look for skills in parent folders too, as far as the root of a repository.
        git = self.project / ".git"
        for folder in (self.home, self.temporary, git / "objects", git / "refs"):
            folder.mkdir(parents=True)
        (git / "HEAD").write_bytes(b"ref: refs/heads/main\n")


@dataclass(frozen=True)
class Call:
    """A tool call for the scripted model to make.

    With a `cue`, it waits for a request that holds that ASCII text. Calls with one cue go together.
    """

    tool: str
    arguments: Json
    cue: str = ""
    namespace: str = ""  # Codex keeps the tools of each MCP server in one


@dataclass(frozen=True)
class Turn:
    """The user says `prompt` and starts `skill`, if any. The model makes `calls`, then stops."""

    prompt: str = "Hello."
    skill: str | None = None
    calls: tuple[Call, ...] = ()
    arguments: tuple[str, ...] = ()  # for the host's command line
    variables: dict[str, str] = field(default_factory=dict)
    words: str = ""  # the arguments that `skill` is started with; not on Codex
    then: tuple[str, ...] = ()  # what the user says next, a message at a time; not on Codex


@dataclass(frozen=True)
class Transcript:
    requests: list[Json]  # that the model received
    results: list[str]  # what the model was told of each call, as far as it was told
    events: list[Json]  # that the host printed

    @property
    def text(self) -> str:
        """All that the model was sent."""
        return "\n".join(strings(self.requests))


def strings(value: Any) -> Iterator[str]:
    """Yield the text in a JSON value, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
