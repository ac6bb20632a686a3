"""What Forge's JSON formats share: camel-case keys, a version, and errors that name the field.

pydantic validates all that is read. Importing it takes longer than a whole install, so the
installer's formats are plain dataclasses, and it is loaded only when there is something to read.
"""

import json
import re
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from forge.deploy.errors import DeployError

if TYPE_CHECKING:
    from pydantic import ConfigDict, TypeAdapter

Model = TypeVar("Model")

VERSION = 1

_ADAPTERS: dict[type, "TypeAdapter[Any]"] = {}


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


CONFIG: "ConfigDict" = {"frozen": True, "extra": "forbid", "alias_generator": _camel_case}


class Stored:
    """The base of a dataclass that is kept as JSON."""

    __pydantic_config__ = CONFIG


def adapter(model: type[Model]) -> "TypeAdapter[Model]":
    from pydantic import TypeAdapter

    if model not in _ADAPTERS:
        _ADAPTERS[model] = TypeAdapter(model)
    return _ADAPTERS[model]


def dumps(value: Stored, indent: int | None = None) -> str:
    """Sort the keys, and leave out each field that has its default."""

    def as_dict(item: Any) -> dict[str, object]:
        pairs = ((field, getattr(item, field.name)) for field in fields(item))
        return {_camel_case(field.name): held for field, held in pairs if held != field.default}

    return json.dumps(value, default=as_dict, indent=indent, sort_keys=True, ensure_ascii=False)


def parse(model: type[Model], value: object) -> Model:
    """Raise ValueError, naming each field that is wrong."""
    from pydantic import ValidationError

    if not isinstance(value, dict):
        raise ValueError(f"expected an object with named fields, not {type(value).__name__}")
    version = value.get("schemaVersion", VERSION)
    if type(version) is not int or version != VERSION:
        raise ValueError(
            f"schemaVersion: this Forge reads version {VERSION}, not {version!r}, so upgrade Forge"
        )
    try:
        return adapter(model).validate_python(value)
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
