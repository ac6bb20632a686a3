"""A hand-out, its submissions and a results folder from the second release open whole."""

import json
import shutil
import zipfile

import pytest

from tests.checkout import ROOT, snapshot
from tests.release.conftest import (
    SECOND,
    key_paths,
    lab,
    printed,
    read_csv,
    read_json,
    states,
    unpack,
)
from tests.systems import NO_SANDBOX

# The release ran no hidden test on s2, who fails an open one. It passes, and earns 2 points.
CORRECTED = {"8.33": "10.33", "9.44": "11.71"}


@pytest.fixture(scope="module")
def then(tmp_path_factory):
    """s1 misses the private fault, s2 has a waiver and an override, and s3 fails a hidden test."""
    return unpack(SECOND / "toy-class.zip", tmp_path_factory.mktemp("then"))


@pytest.fixture(scope="module")
def now(tmp_path_factory):
    """The same folders, after today's code has graded again into the release's results."""
    course = unpack(SECOND / "toy-course.zip", tmp_path_factory.mktemp("now"))
    unpack(SECOND / "toy-class.zip", course)
    for name in ("grades.csv", "gradebook.csv", "decisions.csv"):  # These must be written anew.
        (course / "grades" / name).unlink()
    for name in ("feedback", "gradescope"):
        shutil.rmtree(course / "grades" / name)
    options = (
        "--out grades --assignment week-1.toml --roster roster.csv --hidden private "
        "--overrides overrides.csv --waivers waivers.csv"
    )
    lab(course, "grade", "submissions", *options.split(), *NO_SANDBOX)
    return course


@pytest.fixture
def handout(tmp_path):
    """A student's copy of the toy course, as it was handed out."""
    return unpack(SECOND / "toy-handout.zip", tmp_path / "student")


@pytest.mark.parametrize("sheet", ["grades.csv", "gradebook.csv"])
def test_every_column_of_a_sheet_keeps_its_value(then, now, sheet):
    rows = zip(read_csv(then / "grades" / sheet), read_csv(now / "grades" / sheet), strict=True)
    for old, new in rows:
        assert new.items() >= {key: CORRECTED.get(cell, cell) for key, cell in old.items()}.items()


def test_every_decision_is_made_again(then, now):
    def decisions(root):
        columns = ("learner", "decision", "stage", "step", "before", "after", "reason")
        rows = read_csv(root / "grades/decisions.csv")
        return {tuple(row[column] for column in columns) for row in rows}

    assert decisions(now) >= {tuple(CORRECTED.get(e, e) for e in row) for row in decisions(then)}


@pytest.mark.parametrize("learner", ["s1", "s2", "s3"])
def test_gradescope_gets_the_same_points_under_the_same_keys(then, now, learner):
    def points(results):
        return [(test.get("score"), test.get("max_score")) for test in results["tests"]]

    name = f"grades/gradescope/{learner}/results.json"
    old, new = read_json(then / name), read_json(now / name)
    if learner == "s2":
        hidden = next(test for test in old["tests"] if "build (hidden)" in test["name"])
        hidden["score"], old["score"] = 2, float(CORRECTED[str(old["score"])])
    assert new["score"] == old["score"]
    assert points(new) == points(old)
    assert key_paths(new) >= key_paths(old)


def test_the_review_sheet_is_kept_and_no_answer_is_asked_about_twice(then, now):
    assert (now / "grades/review.csv").read_bytes() == (then / "grades/review.csv").read_bytes()
    assert [sheet.name for sheet in now.glob("grades/review*.csv")] == ["review.csv"]


def test_the_comment_and_the_reasons_reach_the_learners(now):
    feedback = {name: text.decode() for name, text in snapshot(now / "grades/feedback").items()}
    assert "请说明原因。" in feedback["s1.txt"]
    assert "Shown working in class" in feedback["s2.txt"]
    assert "Handed in on paper" in feedback["s3.txt"]


def test_the_results_folder_still_knows_its_assignment(run, toy):
    unpack(SECOND / "toy-class.zip", toy)
    other = (toy / "week-1.toml").read_bytes().replace(b"week-1", b"week-2")
    (toy / "week-2.toml").write_bytes(other)
    before = snapshot(toy / "grades")
    done = run(
        toy, "grade", "submissions", "--out", "grades", "--assignment", "week-2.toml", exits=1
    )
    assert "week-1" in done.stdout + done.stderr
    assert snapshot(toy / "grades") == before


def test_a_private_fault_that_is_a_whole_module_can_be_injected(run, then, toy):
    shutil.rmtree(toy / "work/01/drill")
    done = run(toy, "inject", "01", "--from", then / "private", "--fault", "capped")
    assert "A large number stops at six." in done.stdout
    below_its_tag = (toy / "work/01/drill/double.py").read_bytes().partition(b"\n")[2]
    assert below_its_tag == (then / "private/01-double/faults/capped/double.py").read_bytes()


def test_the_stored_assignment_is_handed_out_with_the_same_terms(run, then, toy, handout, tmp_path):
    shutil.copy(ROOT / "pyproject.toml", toy)  # The autograder is built from it.
    run(toy, "handout", then / "week-1.toml", "--out", tmp_path / "week")
    old = read_json(handout / "stages/handout.json")["assignment"]
    new = read_json(tmp_path / "week/student/stages/handout.json")["assignment"]
    assert new.items() >= old.items()


def test_a_students_passes_in_a_hand_out_stand_and_are_delivered_again(run, then, handout):
    unpack(SECOND / "toy-student.zip", handout)
    now = printed(run(handout, "status", "--json"))
    assert states(now) == states(read_json(handout / "status.json"))
    run(handout, "deliver")
    with (
        zipfile.ZipFile(then / "submissions/s1.zip") as old,
        zipfile.ZipFile(handout / "submission.zip") as new,
    ):
        for name in old.namelist():
            if name.startswith("work/"):
                assert new.read(name) == old.read(name)
        notes = json.loads(new.read("submission.json"))
        assert notes.items() >= json.loads(old.read("submission.json")).items()


def test_an_id_gives_the_drill_and_the_incident_that_it_gave(run, handout, tmp_path):
    then = unpack(SECOND / "toy-student.zip", tmp_path / "then")
    run(handout, "id", "s1")
    run(handout, "inject", "01")
    run(handout, "incident", "01")
    for name in ("work/01/drill/double.py", "work/01/incident/words.py"):
        old, new = ((root / name).read_bytes().split()[1] for root in (then, handout))
        assert new == old
        assert new.startswith(b"issued:")
