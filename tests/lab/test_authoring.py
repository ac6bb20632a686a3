import json

import pytest

from tests.checkout import snapshot
from tests.lab import toy

SQUARED = toy.DOUBLE.replace("* 2", "** 2")


def test_edited_solution_becomes_a_fault_that_the_course_check_accepts(lab):
    lab.write("draft.py", SQUARED.replace("\n", "\r\n"))
    assert lab.run("fault", "01", "draft.py", "--id", "squared", "--symptom", "太大").code == 0
    notes = json.loads(lab.read("stages/01-double/faults/squared/failure.json"))
    assert notes["failingTests"] == ["test_positive_grows", "test_sign_is_kept"]
    assert "3 of 3 caught" in lab.run("course").text
    assert lab.run("inject", "01", "--list").text.splitlines()[-1] == "squared: 太大"


@pytest.mark.parametrize(
    ("text", "fault", "cause"),
    [
        (toy.DOUBLE.replace("* 2", "* 2 + (number == 99)"), "rare", "No test catches this fault"),
        ("broken(", "typo", "not break the run"),
        (SQUARED, "sign-lost", "exists"),
        (SQUARED, "../up", "An id is lower-case"),
    ],
)
def test_unfit_fault_is_refused_and_nothing_is_written(lab, text, fault, cause):
    lab.write("draft.py", text)
    before = snapshot(lab.root)
    ran = lab.run("fault", "01", "draft.py", "--id", fault)
    assert (ran.code != 0, cause in ran.text) == (True, True)
    assert snapshot(lab.root) == before


def test_private_fault_stays_out_of_the_course_and_can_be_injected(lab, tmp_path):
    lab.write("draft.py", SQUARED)
    before = snapshot(lab.root)
    lab.run("fault", "01", "draft.py", "--id", "squared", "--into", tmp_path / "private")
    assert snapshot(lab.root) == before
    assert lab.run("inject", "01", "--from", tmp_path / "private", "--seed", "a").code == 0
    assert lab.read("work/01/drill/double.py") == SQUARED
    assert "has no fault" in lab.run("inject", "02", "--from", tmp_path / "private").text
