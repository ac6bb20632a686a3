"""An instructor's private folder, laid out like `stages/` with only `tests/` and `faults/`."""

from pathlib import Path

from forge.lab.course import Course, Stage
from forge.lab.errors import LabError


def stage_folders(course: Course, folder: Path) -> dict[str, Path]:
    """Return the stages' folders by key. A misnamed one is refused, so that none goes unused."""
    found: dict[str, Path] = {}
    for home in sorted(folder.resolve().glob("[!._]*/")):
        try:
            key = course.stage(home.name).key
        except LabError as error:
            raise LabError(f"{home} is not named after a stage. {error}") from error
        if found.setdefault(key, home) != home:
            raise LabError(f"{found[key]} and {home} are both for stage {key}. Merge them.")
    return found


def faults_in(home: Path, stage: Stage) -> dict[str, Path]:
    """The module of each fault in a stage's folder, by id."""
    return {
        fault.name: fault / f"{stage.module}.py" for fault in sorted(home.glob("faults/[!._]*/"))
    }
