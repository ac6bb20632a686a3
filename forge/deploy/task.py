"""Task contracts: what is to be done, in which folder, and where writing is allowed."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    StrictStr,
    field_validator,
    model_validator,
)

from forge.deploy import stored
from forge.deploy.errors import DeployError
from forge.deploy.site import real


def _trimmed(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text.strip()


def _only_a_list(value: object) -> object:
    if not isinstance(value, list | tuple):
        raise ValueError("must be a list of strings")
    return value


_Text = Annotated[StrictStr, AfterValidator(_trimmed)]
_Strings = Annotated[tuple[StrictStr, ...], BeforeValidator(_only_a_list)]
_Paths = Annotated[tuple[_Text, ...], BeforeValidator(_only_a_list)]


class TaskSpec(BaseModel):
    """A task contract. Without `allowedPaths`, all of the workspace that is not denied is open."""

    model_config = stored.CONFIG

    schema_version: Literal[1] = 1
    task: _Text
    workspace: _Text
    constraints: _Strings
    acceptance: _Strings = ()
    allowed_paths: _Paths | None = None
    denied_paths: _Paths = ()

    @field_validator("workspace")
    @classmethod
    def _is_absolute(cls, workspace: str) -> str:
        path = _pure(workspace)
        if not path.is_absolute() or ".." in path.parts or "\0" in workspace:
            raise ValueError("must be an absolute path with no `..`, such as /srv/app or C:/app")
        return workspace

    @model_validator(mode="after")
    def _paths_agree(self) -> Self:
        denied = {self._inside("deniedPaths", path): path for path in self.denied_paths}
        for path in self.allowed_paths or ():
            allowed = self._inside("allowedPaths", path)
            for folder in (allowed, *allowed.parents):
                if folder in denied:
                    raise ValueError(
                        f"allowedPaths: `{path}` contradicts `{denied[folder]}` in deniedPaths"
                    )
        return self

    def _inside(self, field: str, text: str) -> PurePath:
        """Make a listed path relative to the workspace, without looking at the disk."""
        workspace = _pure(self.workspace)
        path = workspace / text.replace("\\", "/").removesuffix("/**")
        foreign = text.startswith("~") or (PureWindowsPath(text).drive and not workspace.drive)
        if foreign or ".." in path.parts or not path.is_relative_to(workspace):
            raise ValueError(f"{field}: `{text}` must stay inside the workspace, with no `..`")
        relative = path.relative_to(workspace)
        if set(str(relative)) & set("*?\0"):
            raise ValueError(f"{field}: `{text}` must name a file or a folder, with no wildcard")
        return relative


def parse_task_spec(value: object) -> TaskSpec:
    """Check a decoded task contract, or raise ValueError naming the field. No file is touched."""
    return stored.parse(TaskSpec, value)


def read_task(path: Path) -> TaskSpec:
    task = stored.read(TaskSpec, path, 1, "Give --task a valid task contract, in JSON.")
    if not Path(task.workspace).is_absolute():
        raise DeployError(f"{path}: the workspace {task.workspace} is another system's. Change it.")
    return task


def forbidden_writes(
    task: TaskSpec, paths: Iterable[Path], temporary: Iterable[Path]
) -> Iterator[str]:
    """Say why the contract forbids writing `paths`, judging each by where it really leads.

    What is `temporary` need not be listed as allowed, since it is gone when the command ends.
    """
    workspace = real(Path(task.workspace))
    denied = {text: real(workspace / task._inside("", text)) for text in task.denied_paths}
    listed = (".",) if task.allowed_paths is None else task.allowed_paths
    allowed = [real(workspace / task._inside("", text)) for text in listed]
    for group, open_to_it in ((paths, allowed), (temporary, [workspace])):
        for path in group:
            actual = real(path.parent) / path.name  # A link here is replaced, not followed.
            if not actual.is_relative_to(workspace):
                yield f"{path} leads to {actual}, outside the task's workspace. Remove the link."
            elif hit := next((text for text in denied if _overlap(actual, denied[text])), None):
                yield f"The task denies `{hit}`, so {path} cannot be written. Change deniedPaths."
            elif not any(map(actual.is_relative_to, open_to_it)):
                name = actual.relative_to(workspace).as_posix()
                yield f"The task does not allow writing {name}. Add it to allowedPaths."


def _pure(workspace: str) -> PurePath:
    """A contract may be checked on another system than the one that it is for."""
    windows = PureWindowsPath(workspace)
    return windows if windows.drive and workspace[0] != "/" else PurePosixPath(workspace)


def _overlap(one: Path, other: Path) -> bool:
    """A folder is replaced whole. Case is ignored, as it is on many file systems."""
    return all(a.casefold() == b.casefold() for a, b in zip(one.parts, other.parts, strict=False))
