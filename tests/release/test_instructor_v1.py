"""Submissions, sheets and a private folder from the first release give the marks that they gave."""

import shutil

import pytest

from tests.release.conftest import FIRST, key_paths, lab, read_csv, read_json, unpack
from tests.systems import NO_SANDBOX


@pytest.fixture
def release():
    return FIRST


@pytest.fixture(scope="module")
def then(tmp_path_factory):
    """The release's grading of the same work under two names: s1 is marked, s2 has a waiver."""
    return unpack(FIRST / "toy-class.zip", tmp_path_factory.mktemp("then"))


@pytest.fixture(scope="module")
def now(then, tmp_path_factory):
    """Today's grading of the same class, into a folder that holds only the review sheet."""
    course = unpack(FIRST / "toy-course.zip", tmp_path_factory.mktemp("toy"))
    out = tmp_path_factory.mktemp("grades")
    shutil.copy(then / "grades/review.csv", out)
    options = ("--out", out, "--hidden", then / "private", "--waivers", then / "waivers.csv")
    lab(course, "grade", then / "submissions", *options, *NO_SANDBOX)
    return out


def points(results):
    return [(test["score"], test["max_score"], test["status"]) for test in results["tests"]]


def test_every_column_of_the_grades_keeps_its_value(then, now):
    rows = zip(read_csv(then / "grades/grades.csv"), read_csv(now / "grades.csv"), strict=True)
    for old, new in rows:
        assert new.items() >= old.items()


@pytest.mark.parametrize("learner", ["s1", "s2"])
def test_gradescope_gets_the_same_points_under_the_same_keys(then, now, learner):
    name = f"gradescope/{learner}/results.json"
    old, new = read_json(then / "grades" / name), read_json(now / name)
    assert new["score"] == old["score"]
    assert points(new) == points(old)
    assert key_paths(new) >= key_paths(old)


def test_the_review_sheet_is_kept_and_no_answer_is_asked_about_twice(then, now):
    assert (now / "review.csv").read_bytes() == (then / "grades/review.csv").read_bytes()
    assert [sheet.name for sheet in now.glob("review*.csv")] == ["review.csv"]


def test_the_comment_and_the_waiver_reach_the_learners(now):
    assert "请说明原因。" in (now / "feedback/s1.txt").read_text(encoding="utf-8")
    assert "Absent with leave" in (now / "feedback/s2.txt").read_text(encoding="utf-8")
    assert (now / "report.html").is_file()


def test_a_hidden_test_still_runs(run, then, toy, tmp_path):
    """This module passes the open tests, so only the hidden one can halve its four points."""
    work = tmp_path / "class/s3/work/01"
    work.mkdir(parents=True)
    (work / "double.py").write_bytes(b"def double(number):\n    return min(number * 2, 6)\n")
    options = ("--out", tmp_path / "out", "--hidden", then / "private", *NO_SANDBOX)
    run(toy, "grade", tmp_path / "class", *options)
    assert read_csv(tmp_path / "out/grades.csv")[0]["stage-01"] == "2"


def test_a_private_fault_can_be_injected(run, then, toy):
    shutil.rmtree(toy / "work/01/drill")
    run(toy, "inject", "01", "--from", then / "private", "--fault", "capped")
    fault = then / "private/01-double/faults/capped/double.py"
    below_its_tag = (toy / "work/01/drill/double.py").read_bytes().partition(b"\n")[2]
    assert below_its_tag == fault.read_bytes()
