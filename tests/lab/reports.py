"""What the doctor, an update and the grader say of the toy course."""

from forge.lab.teach.grading.classroom import GradeOptions, grade_class
from forge.lab.upkeep.doctor import diagnose
from forge.lab.upkeep.update import update_lab
from tests.systems import WINDOWS


def diagnosis(lab):
    """Each of the doctor's findings, in English."""
    return [str(problem) for problem in diagnose(lab.root, lab.pool)]


def update(lab, source=None):
    """Update the lab, and give what that says."""
    return "\n".join(map(str, update_lab(lab.root, source)))


def grades_of(lab, folder):
    """Grade the hand-ins in a folder's `in/`."""
    options = GradeOptions(folder / "in", folder / "out", no_sandbox=WINDOWS)
    return grade_class(lab.root, options).grades
