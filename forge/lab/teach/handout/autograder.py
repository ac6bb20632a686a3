"""Gradescope's autograder: the zip that it is built from, and the folders that it runs in."""

import io
import json
import tomllib
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from forge.lab.course import Course
from forge.lab.files import write_atomically
from forge.lab.i18n import _
from forge.lab.runner.probe import prove_sandbox
from forge.lab.teach import pinning
from forge.lab.teach.assignment import load_assignment
from forge.lab.teach.grading import intake
from forge.lab.teach.grading.feedback import gradescope_results
from forge.lab.teach.grading.marks import grade_hand_in
from forge.lab.teach.grading.people import Learner
from forge.lab.teach.grading.platforms import Label
from forge.lab.teach.grading.rerun import RetryingPool, rerun
from forge.lab.teach.grading.roster import Person
from forge.lab.teach.grading.scheme import Scheme
from forge.lab.teach.grading.submissions import HandIn
from forge.lab.teach.handout.student_copy import TEMPLATES, program_files

ASSIGNMENT_FILE = "assignment.toml"
HIDDEN_FOLDER = "hidden"

_SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(course: Course, assignment: Path, hidden: Path | None) -> bytes:
    """Pack the two scripts with the whole course, answers and all. It is not for students."""
    names = program_files(course) | pinning.kept_files(course)
    files = {f"lab/{name}": course.path(name) for name in names} | {ASSIGNMENT_FILE: assignment}
    for path in hidden.glob("[!._]*/**/*") if hidden else ():
        if hidden and path.suffix in (".py", ".json", ".patch"):
            files[f"{HIDDEN_FOLDER}/{path.relative_to(hidden).as_posix()}"] = path
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in _SCRIPTS:
            # Spelled out, so that a zip made on Windows holds scripts that Linux can run.
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16
            archive.writestr(entry, (TEMPLATES / name).read_text(encoding="utf-8"))
        archive.writestr("lab/.language", course.language)  # For the students' feedback.
        archive.writestr(f"lab/{pinning.SEED_FILE}", course.seed)
        archive.writestr("requirements.txt", _requirements(course))
        for name, path in sorted(files.items()):
            archive.write(path, name)
    return buffer.getvalue()


def autograde(lab: Path, root: Path, *, sandboxed: bool) -> None:
    """Grade the one submission in a folder that is laid out as Gradescope's `/autograder` is."""
    results, hidden = root / "results/results.json", root / "source" / HIDDEN_FOLDER
    # This stands if anything below raises. The cause may name a hidden test, so it is left out.
    failed = _(
        "The autograder failed before it could judge your work, so this is not your mark. Tell "
        "your instructor, who can see the cause in its output."
    )
    write_atomically(results, json.dumps({"score": 0, "output": failed, "tests": []}))
    pin = pinning.pin_for_grading(lab, results.parent, None, [], chosen=lab)
    assignment = load_assignment(pin.load(), root / "source" / ASSIGNMENT_FILE)
    scheme = Scheme(pin, assignment, hidden if hidden.is_dir() else None)
    learner = _student(root, scheme.course)
    with RetryingPool(sandboxed=sandboxed) as pool:
        if sandboxed:
            prove_sandbox(pool, [lab / "stages", root / "submission", *scheme.homes.values()])
        scheme.rehearse(pool)
        scheme.head_start = scheme.run_starters(pool)
        found = rerun(scheme, learner.hand_ins[0], pool)
    grade = grade_hand_in(scheme, learner, learner.hand_ins[0], found)
    write_atomically(results, gradescope_results(grade))


def _student(root: Path, course: Course) -> Learner:
    """The student as Gradescope knows them, with their one hand-in."""
    about = json.loads((root / "submission_metadata.json").read_bytes())
    user = (about["users"] or [{}])[0]  # An instructor's test of the autograder has none.
    ids = tuple(filter(None, (user.get("sid"), user.get("email"))))
    due, usual = (each.get("assignment", {}).get("due_date") for each in (user, about))
    person = Person(ids, "", due=datetime.fromisoformat(due) if due and due != usual else None)
    label = Label("student", time=datetime.fromisoformat(about["created_at"]))
    hand_in = HandIn((root / "submission",), "submission", "submission", label)
    return Learner("student", person, [intake.inspect(hand_in, intake.wanted_files(course))])


def _requirements(course: Course) -> str:
    project = tomllib.loads(course.read("pyproject.toml"))

    def group(name: str) -> Iterator[str]:
        for each in project["dependency-groups"][name]:
            yield from [each] if isinstance(each, str) else group(each["include-group"])

    return "\n".join([*project["project"]["dependencies"], *group("grade"), ""])
