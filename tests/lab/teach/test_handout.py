"""Writing a hand-out of the toy course."""

import contextlib
import json
import shutil
import zipfile

import pytest

from forge.lab.steps.implement import Build
from forge.lab.teach.handout.folder import hand_out
from forge.lab.teach.handout.student_copy import _without_answers, student_copy
from forge.lab.teach.pinning import pin_for_handout
from forge.lab.upkeep.doctor import diagnose
from tests.lab import toy
from tests.lab.refusals import refusal
from tests.systems import NO_SANDBOX, link

ASSIGNMENT = 'schemaVersion = 1\nname = "w"\nstages = ["01"]\n[steps]\nbuild = 4\n'


@pytest.fixture
def lab(lab):
    lab.write("week.toml", ASSIGNMENT)
    lab.write(
        "pyproject.toml", "project.dependencies = []\n[dependency-groups]\nlab = []\ngrade = []"
    )
    return lab


def refused(lab, out="out", hidden=None):
    return refusal(
        hand_out, lab.course, lab / "week.toml", lab / out, hidden and lab / hidden, lab.pool
    )


def test_the_copy_arrives_checked_and_holds_nothing_of_the_instructors(lab):
    lab.finish()
    lab.check()
    lab.write("stages/01-double/notes.txt", "Mine.")
    lab.write("private/01/tests/test_more.py", toy.OWN_TESTS)
    lab.write("out/notes.txt", "Mine.")
    groups = 'lab = ["a"]\ngrade = [{ include-group = "lab" }, "b"]\ntests = ["c"]'
    lab.edit("pyproject.toml", "lab = []\ngrade = []", groups)
    assert lab.run("handout", "week.toml", "--out", "out", "--hidden", "private").code == 0
    written = {path.name for path in (lab / "out").iterdir()}
    assert written == {"autograder.zip", "notes.txt", "student"}
    names = {path.name for path in (lab / "out/student").rglob("*")}
    assert not names & {"work", "work.json", "notes.txt", "test_more.py", "answer.py", "faults"}
    assert list(diagnose(lab / "out/student", lab.pool)) == []
    assert lab.warnings() == ""
    with zipfile.ZipFile(lab / "out/autograder.zip") as archive:
        assert "hidden/01/tests/test_more.py" in archive.namelist()
        assert archive.read("requirements.txt") == b"a\nb\n"


def test_only_what_the_course_names_is_handed_out(lab):
    toy.add_field(lab.root)
    toy.add_project(lab.root)
    lab.write("week.toml", f"{ASSIGNMENT}field = 1\n[projects]\ngreet = 1\n")
    lab.edit("stages/greet/stage.toml", "inputs", 'files = ["stages/greet/names"]\ninputs')
    lab.write("stages/greet/README.md", "# Greet\n\n![](a.svg) Try `fixtures/skills/hello`.\n")
    named = {"stages/greet/names/a.txt", "stages/greet/a.svg", "fixtures/skills/hello/SKILL.md"}
    folders = ("stages", "fixtures", "fixtures/skills", "stages/greet", "stages/01-double/starter")
    strays = {f"{folder}/marks.csv" for folder in folders}
    strays |= {
        f"stages/{each}/tests/test_hidden.py" for each in ("01-double", "01-double/field", "greet")
    }
    for name in named | strays:
        lab.write(name, "")
    files = student_copy(pin_for_handout(lab.root, "w"), lab / "week.toml")
    assert files.keys() & (named | strays) == named
    assert "fixtures/field/01/note.txt" in files


def test_last_weeks_stage_can_still_be_read_and_checked_for_no_points(lab):
    toy.add_field(lab.root)
    lab.write("weeks/a.toml", ASSIGNMENT.replace('"w"', '"week-9"') + "incident = 1\n")
    lab.write("weeks/b.toml", ASSIGNMENT.replace('"w"', '"week-10"').replace("01", "02"))
    lab.write("weeks/c.toml", ASSIGNMENT.replace('"w"', '"week-11"') + "field = 1\n")
    assert lab.run("handout", "weeks/b.toml", "--out", "out").code == 0
    assert "From an earlier assignment" in lab.read("out/student/stages/01-double/README.md")
    assert not (lab / "out/student/stages/01-double/field/tests").exists()
    lab.write("out/student/work/01/double.py", toy.DOUBLE)
    with contextlib.chdir(lab / "out/student"):
        assert lab.run("stage", "01").code == 0
        assert "Points: 0 of 4" in lab.run("status").text
        lab.write("out/student/work/01/double.py", "Broken.")
        lab.write("out/student/work/02/quadruple.py", toy.QUADRUPLE)
        assert lab.run("deliver").code == 0


@pytest.mark.parametrize("name", ["out/student/work/01/double.py", "out/autograder.zip"])
def test_nothing_is_written_over(lab, name):
    lab.write(name, "Mine.")
    assert "is already there, so nothing was written" in refused(lab)
    assert lab.read(name) == "Mine."


def test_an_incident_is_not_handed_out_while_its_field_exercise_is_open(lab):
    toy.add_field(lab.root)
    lab.write("week.toml", f"due = 2027-03-08T12:00:00Z\n{ASSIGNMENT}incident = 1\n")
    other = ASSIGNMENT.replace('"w"', '"other"') + "field = 1\noral = 0\n"
    lab.write("other.toml", f"due = 2027-03-09T12:00:00Z\n{other}")
    assert "is still open in other" in refused(lab)
    lab.write("other.toml", f"due = 2027-03-01T12:00:00Z\n{other}")
    assert lab.run("handout", "week.toml", "--out", "out").code == 0


def test_a_hand_out_is_not_put_where_the_next_would_pack_it(lab):
    assert "lies inside stages/" in refused(lab, "stages/out")


def test_a_hidden_test_that_the_solution_fails_is_found_before_upload(lab):
    lab.write("private/01/tests/test_more.py", toy.OWN_TESTS.replace("-10", "10"))
    assert refused(lab, hidden="private").endswith("fails test_mine\nNothing was graded.")
    assert not (lab / "out").exists()


def test_a_fold_inside_a_fold_leaves_none_of_the_answer(lab):
    folds = "<details>one <details>two</details> three</details>\n\nThe end."
    shown = _without_answers(f"Why?\n\n{folds}", lab.course.stage("01"))
    assert shown == "Why?\n\n*(The answer is left out of this copy.)*\n\nThe end."


def test_a_copy_that_fails_its_check_is_not_left_behind(lab):
    lab.write("stages/01-double/starter/double.py", toy.DOUBLE)
    assert "the student's copy fails its own check" in refused(lab)
    assert list((lab / "out").iterdir()) == []


@pytest.fixture
def gradescope(lab):
    def run(sid="s1", root=lab.root, due="2027-03-01T11:00:00.000000-08:00", email=None):
        about = {
            "created_at": "2027-03-01T10:00:00.5-08:00",
            "assignment": {"due_date": "2027-03-01T11:00:00.000000-08:00"},
            "users": [{"name": "A", "sid": sid, "email": email, "assignment": {"due_date": due}}],
        }
        lab.write("box/submission_metadata.json", json.dumps(about))
        with contextlib.chdir(root):
            lab.run("autograde", lab / "box", *NO_SANDBOX)
        return json.loads(lab.read("box/results/results.json"))

    lab.write("box/source/assignment.toml", ASSIGNMENT)
    return run


def test_the_autograder_marks_one_submission_as_a_mac_has_zipped_it(lab, gradescope):
    lab.write("box/submission/lab/work/01/double.py", toy.DOUBLE)
    lab.write("box/submission/__MACOSX/lab/work/01/._double.py", "")
    assert gradescope()["score"] == 4


def test_the_autograder_holds_back_what_the_private_seed_deals(lab, gradescope, monkeypatch):
    monkeypatch.setattr(Build, "needs_private_seed", True)
    lab.write("box/submission/work/01/double.py", toy.DOUBLE)
    results = gradescope()
    assert [each["visibility"] for each in results["tests"]] == ["after_published"]
    assert "Score" not in results["output"]


def test_the_autograder_takes_only_the_drill_of_the_students_own_id(lab, gradescope):
    lab.edit("box/source/assignment.toml", "build = 4", "repair = 2")
    owner, copier = {lab.step("repair").seeded_fault(f"s{n}"): f"s{n}" for n in range(20)}.values()
    lab.run("inject", "01", "--seed", owner)
    toy.repair_drill(lab / "work/01/drill/double.py")
    shutil.copytree(lab / "work", lab / "box/submission/work")
    assert [gradescope(sid)["score"] for sid in (owner, copier)] == [2, 0]
    assert [gradescope(None, email=each)["score"] for each in (owner, copier)] == [2, 0]
    assert f"tell your instructor: {copier}" in gradescope(None, email=copier)["output"]


def test_the_autograder_takes_the_late_penalty_off(lab, gradescope):
    terms = "due = 2027-03-01T12:00:00Z\nlate_percent_per_day = 25\n"
    lab.write("box/source/assignment.toml", terms + ASSIGNMENT)
    lab.write("box/submission/work/01/double.py", toy.DOUBLE)
    assert gradescope()["score"] == 3
    assert gradescope(None, due="2027-03-03T23:59:00.000000-08:00")["score"] == 4


def test_a_link_to_the_solution_is_not_followed(lab, gradescope):
    (lab / "box/submission/work/01").mkdir(parents=True)
    link(lab / "box/submission/work/01/double.py", lab / "sums/double.py")
    assert gradescope()["score"] == 0


def test_a_broken_autograder_tells_the_student_so_and_no_more(lab, gradescope):
    lab.write("box/submission/work/01/double.py", toy.DOUBLE)
    lab.write("box/source/hidden/01/tests/test_secret.py", toy.OWN_TESTS.replace("-10", "10"))
    results = gradescope()
    assert results["tests"] == []
    assert "secret" not in results["output"]


def test_a_private_patch_reaches_the_autograder(lab, gradescope):
    lab.edit("week.toml", "build = 4", "transfer = 2")
    lab.write("draft.py", toy.DOUBLE.replace("* 2", "* 2 + (number == -2)"))
    lab.write("private/01/tests/test_more.py", toy.OWN_TESTS.replace("-5) == -10", "-2) == -4"))
    assert lab.run("fault", "01", "draft.py", "--id", "rare", "--into", "private").code == 0
    assert lab.run("handout", "week.toml", "--out", "out", "--hidden", "private").code == 0
    assert not list((lab / "out/student").rglob("rare"))
    shutil.rmtree(lab / "private")
    with zipfile.ZipFile(lab / "out/autograder.zip") as archive:
        assert "hidden/01/faults/rare/fault.patch" in archive.namelist()
        archive.extractall(lab / "box/source")
    for number, score in [(-5, 1), (-2, 2)]:
        mine = toy.OWN_TESTS.replace("-5) == -10", f"{number}) == {2 * number}")
        lab.write("box/submission/work/01/test_mine.py", mine)
        assert gradescope(root=lab / "box/source/lab")["score"] == score
