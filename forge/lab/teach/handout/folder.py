"""Write a hand-out's folder. It appears whole or not at all, and replaces nothing."""

import os
import shutil
import tempfile
from pathlib import Path

from forge.lab.course import Course
from forge.lab.errors import LabError
from forge.lab.runner.pool import Pool
from forge.lab.runner.probe import safest_pool
from forge.lab.teach import pinning
from forge.lab.teach.assignment import load_assignment, require_closed_fields
from forge.lab.teach.course_check import check_course
from forge.lab.teach.grading.rerun import RetryingPool
from forge.lab.teach.grading.scheme import Scheme
from forge.lab.teach.handout import autograder
from forge.lab.teach.handout.student_copy import student_copy
from forge.lab.teach.rendering import render

STUDENT_FOLDER = "student"
AUTOGRADER_FILE = "autograder.zip"


def hand_out(course: Course, file: Path, out: Path, hidden: Path | None, pool: Pool) -> str:
    """Write an assignment's student copy and autograder to `out`, once both have been tried."""
    assignment = load_assignment(course, file)
    require_closed_fields(course, file)
    _check_place(course, out, hidden)
    pin = pinning.pin_for_handout(course.root, assignment.name)
    with safest_pool(RetryingPool) as sandbox:  # As in grading.
        Scheme(pin, assignment, hidden).rehearse(sandbox)
    files, grader = student_copy(pin, file), autograder.autograder_zip(pin.load(), file, hidden)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".draft-") as folder:
        copy = Path(folder).resolve() / STUDENT_FOLDER
        for name, data in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(data)
        check = check_course(copy, pool)
        if check.problems:
            raise LabError(
                "Nothing was written, as the student's copy fails its own check:\n"
                "{problems}\n"
                "To check the full course: nox",
                problems=check.problems,
            )
        (copy / "evidence/.lock").unlink(missing_ok=True)
        for cache in list(copy.rglob("__pycache__")):
            shutil.rmtree(cache)
        kept = pin.keep(assignment.name)
        with (out / AUTOGRADER_FILE).open("xb") as zip_file:
            zip_file.write(grader)
        copy.rename(out / STUDENT_FOLDER)
    written = {"copy": out / STUDENT_FOLDER, "autograder": out / AUTOGRADER_FILE, "kept": kept}
    return render("handout.txt.jinja", check=check, course=check.course, **written).strip()


def _check_place(course: Course, out: Path, hidden: Path | None) -> None:
    """Refuse a folder whose files would be lost, or would be packed into a later hand-out."""
    for name in (STUDENT_FOLDER, AUTOGRADER_FILE):
        if os.path.lexists(out / name):
            raise LabError(
                "{name} is already there, so nothing was written. Move it away, or give --out "
                "another folder.",
                name=out / name,
            )
    for place in filter(None, (out, hidden)):
        for name in ("forge", "stages", "fixtures"):
            if place.resolve().is_relative_to(course.path(name).resolve()):
                raise LabError(
                    "{name} lies inside {folder}/, whose files are handed out. Choose a folder "
                    "outside it.",
                    name=place,
                    folder=name,
                )
