"""Pack a learner's work and evidence into one zip."""

import io
import zipfile
from collections.abc import Iterator

from forge.lab import evidence
from forge.lab.course import Course
from forge.lab.files import MIB
from forge.lab.formats import Submission
from forge.lab.layout import VERIFICATION_FILE

SUBMISSION_FILE = "submission.json"


def pack(course: Course, missing: list[str]) -> tuple[bytes, list[str]]:
    """Return the zip, and the names of the files that were too large to go in."""
    buffer, left_out = io.BytesIO(), []
    submission = Submission(lab=course.rules.lab, partial=bool(missing), missing=missing)
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(SUBMISSION_FILE, submission.to_json())
        for name in _files(course):
            if name.startswith("work/") and course.path(name).stat().st_size > MIB:
                left_out.append(name)
            else:
                archive.write(course.path(name), name)
    return buffer.getvalue(), left_out


def _files(course: Course) -> Iterator[str]:
    yield VERIFICATION_FILE
    for stage in course.parts:
        name = evidence.evidence_file(course, stage.folder, "work")
        if course.path(name).exists():
            yield name
    for path in sorted(course.work.rglob("*")):
        inner = path.relative_to(course.work)
        is_clutter = any(part.startswith((".", "__pycache__")) for part in inner.parts)
        if path.is_file() and not is_clutter and path.suffix not in (".bak", ".zip"):
            yield f"work/{inner.as_posix()}"
