"""Plain pytest from a stage's folder, for debuggers and IDEs. It writes no evidence.

It needs pytest alone, so it reads the few keys that it uses without the pydantic models.
"""

import tomllib
from pathlib import Path
from typing import Any

import pytest

from forge.lab.errors import LabError
from forge.lab.files import read_text
from forge.lab.layout import COURSE_FILE, Layout
from forge.lab.swap import Source, Swap

_SWAPPED = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--variant",
        help="starter, solution, fault, fault:ID, work or drill (default: work, else starter)",
    )


def pytest_configure(config: pytest.Config) -> None:
    try:
        config.stash[_SWAPPED] = _swap_in(config)
    except (LabError, tomllib.TOMLDecodeError) as error:
        raise pytest.UsageError(str(error)) from error


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    return [f"testing {path}" for path in config.stash[_SWAPPED]]


def _swap_in(config: pytest.Config) -> list[str]:
    """Swap in every stage's module, and return the files that are under test."""
    root = config.rootpath
    course = _toml(root, COURSE_FILE)
    stages = [_layout(root, folder) for folder in course["stages"]]
    chosen = _layout(root, _chosen_folder(config))
    wanted = config.getoption("--variant")
    variant = chosen.variant_named(wanted) if wanted else None

    under_test = {
        stage: stage.module_file(variant or _default_variant(root, stage))
        for stage in ([chosen] if chosen.module else stages)
    }
    files = {stage: stage.module_file("solution") for stage in stages} | under_test
    Swap(
        {
            f"{course['package']}.{stage.module}": Source(
                str(root / file), read_text(root / file, file)
            )
            for stage, file in files.items()
        }
    ).install()
    return list(under_test.values())


def _chosen_folder(config: pytest.Config) -> str:
    targets = [(config.invocation_params.dir / arg.split("::")[0]).resolve() for arg in config.args]
    stages = (config.rootpath / "stages").resolve()
    folders = {
        folder.name
        for target in targets
        for folder in (target, *target.parents)
        if folder.parent == stages
    }
    if len(folders) != 1:
        raise LabError("Test one stage at a time: run pytest from that stage's folder.")
    return folders.pop()


def _default_variant(root: Path, stage: Layout) -> str:
    return "work" if (root / stage.module_file("work")).exists() else "starter"


def _layout(root: Path, folder: str) -> Layout:
    rules = _toml(root, f"stages/{folder}/stage.toml")
    return Layout(folder, rules.get("module"), tuple(rules.get("faults", ())))


def _toml(root: Path, name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(root / name, name))
