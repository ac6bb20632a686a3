"""Notice saves by comparing what files hold.

File watchers miss saves by rename and across WSL, and a time stamp can be too coarse.
"""

import time
from pathlib import Path

from forge.lab import workspace
from forge.lab.course import Course, Stage
from forge.lab.files import TEXT_LIMIT

_SETTLE_SECONDS = 0.005


class Saves:
    def __init__(self, course: Course) -> None:
        self._stages = {stage.key: stage for stage in course.stages}
        self._paths = {
            stage.key: {course.path(workspace.step_file(stage, step)) for step in course.steps}
            for stage in course.stages
        }
        self._seen = {key: self._contents(key) for key in self._stages}

    def mark_seen(self, stage: Stage) -> None:
        self._seen[stage.key] = self._contents(stage.key)

    def next_saved(self) -> Stage | None:
        """Return a stage that has changed since it was last returned, even during a run."""
        for key, stage in self._stages.items():
            contents = self._contents(key)
            if contents != self._seen[key]:
                time.sleep(_SETTLE_SECONDS)  # An editor may be half way through its save.
                if contents == self._contents(key):
                    self._seen[key] = contents
                    return stage
        return None

    def _contents(self, key: str) -> dict[Path, bytes | None]:
        return {path: _start_of(path) for path in self._paths[key]}


def _start_of(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(TEXT_LIMIT + 1)
    except OSError:
        return None
