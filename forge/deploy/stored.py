"""What Forge's JSON formats share: camel-case keys, a version, and errors that name the field."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from forge.deploy.errors import DeployError

VERSION = 1


class Stored(BaseModel):
    # A validator is built on first use, so a command pays only for the formats that it reads.
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=to_camel, defer_build=True
    )


Model = TypeVar("Model", bound=Stored)


def parse(model: type[Model], value: object) -> Model:
    """Raise ValueError, naming each field that is wrong."""
    if not isinstance(value, dict):
        raise ValueError(f"expected an object with named fields, not {type(value).__name__}")
    version = value.get("schemaVersion", VERSION)
    if type(version) is not int or version != VERSION:
        raise ValueError(
            f"schemaVersion: this Forge reads version {VERSION}, not {version!r}, so upgrade Forge"
        )
    try:
        return model.model_validate(value)
    except ValidationError as error:
        problems = [
            ".".join(map(str, problem["loc"])) + ": " + problem["msg"]
            for problem in error.errors()[:5]
        ]
        text = "; ".join(problems).replace("Value error, ", "").removeprefix(": ")
        raise ValueError(text) from None


def read(model: type[Model], path: Path, most_mib: int, fix: str) -> Model:
    """Read a JSON file, in UTF-8 or UTF-16, with or without a BOM."""
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        if path.stat().st_size > most_mib * 1024 * 1024:
            raise ValueError(f"it is larger than {most_mib} MiB")
        return parse(model, json.loads(path.read_bytes(), object_pairs_hook=_no_duplicates))
    except OSError as error:
        problem = str(error.strerror)
    except UnicodeDecodeError:
        problem = "it is not saved as UTF-8"
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno} is not JSON ({error.msg})"
    except (ValueError, RecursionError) as error:
        problem = str(error)
    raise DeployError(f"{path} cannot be used: {problem}. {fix}")


def _no_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With two `deniedPaths`, the first would be dropped unnoticed."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"{key}: given twice")
        found[key] = value
    return found
