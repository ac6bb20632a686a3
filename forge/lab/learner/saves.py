"""Notice saves by comparing what files hold.

File watchers miss saves by rename and across WSL, and a time stamp can be too coarse.
"""

import functools
import time
from pathlib import Path

from forge.lab.course.formats import Step
from forge.lab.course.model import Course
from forge.lab.course.parts import FIELD_STEPS, Stage
from forge.lab.files import TEXT_LIMIT

_SETTLE_SECONDS = 0.005
_COARSEST_STAMP_SECONDS = 3


class Saves:
    """What each stage's files held when they were last checked."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._paths = {
            stage: {course.path(name) for name in stage.learner_files} for stage in course.stages
        }
        self._seen = {stage: self._contents(stage) for stage in course.stages}

    def mark_seen(self, stage: Stage) -> None:
        """Take a stage's files as they are now for no save."""
        self._seen[stage] = self._contents(stage)

    def next_saved(self) -> tuple[Stage, Step | None] | None:
        """Return a stage that has changed since it was last returned, even during a run.

        A step comes with it if only its field exercise or its incident needs checking again.
        """
        for stage in self._paths:
            contents = self._contents(stage)
            if contents != self._seen[stage]:
                time.sleep(_SETTLE_SECONDS)  # An editor may be half way through its save.
                if contents == self._contents(stage):
                    step = self._only_step(stage, contents)
                    self._seen[stage] = contents
                    return stage, step
        return None

    def _only_step(self, stage: Stage, now: dict[Path, bytes | None]) -> Step | None:
        changed = {path for path in now if now[path] != self._seen[stage][path]}
        for step in set(FIELD_STEPS).intersection(stage.steps):
            module = self._course.path(stage.step_file(step))
            if now[module] is not None and {path.parent for path in changed} == {module.parent}:
                return step
        return None

    def _contents(self, stage: Stage) -> dict[Path, bytes | None]:
        return {path: _start_of(path) for path in self._paths[stage]}


def _start_of(path: Path) -> bytes | None:
    """Open a file seldom, since on Windows no editor can replace one while it is open.

    It is read when its stamp changes, and once a second while that could still hide a change.
    """
    try:
        status, now = path.stat(), time.time()
        second = int(now) if now - status.st_mtime < _COARSEST_STAMP_SECONDS else 0
        return _read_once(path, status.st_mtime_ns, status.st_size, second)
    except OSError:
        return None


@functools.lru_cache
def _read_once(path: Path, *_stamp: int) -> bytes:
    with path.open("rb") as file:
        return file.read(TEXT_LIMIT + 1)
