import shutil

import pytest

from tests.checkout import snapshot
from tests.lab import toy

HOME = "stages/01-double"
TESTS = f"{HOME}/tests/test_stage.py"
FAULT = f"{HOME}/faults/sign-lost"
FIRST_CHECK = "    assert double(0) == 0"
SWALLOWED = "    try:\n        assert double(0) == 0\n    except Exception:\n        pass"


def test_sound_course_prints_a_table_and_how_to_begin(lab):
    before = snapshot(lab.root)
    ran = lab.run("course")
    assert ran.code == 0
    assert "01-double fails passes 2 of 2 caught works" in " ".join(ran.text.split())
    assert ran.text.split()[-3:] == ["nox", "-s", "stage-01"]
    assert snapshot(lab.root) == before


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        (f"{HOME}/starter/double.py", "raise NotImplementedError", "return number * 2", "passes"),
        (f"{HOME}/starter/double.py", "NotImplementedError", "KeyError", "wrong reason: KeyError"),
        (f"{HOME}/starter/double.py", "def ", "def (", "does not import"),
        (f"{HOME}/solution/double.py", "* 2", "* 3", "solution: it should pass"),
        ("sums/double.py", "* 2", "+ number", "differs from sums/double.py"),
        (f"{FAULT}/double.py", "* 2", "+ number", "has drifted"),
        (f"{HOME}/solution/double.py", "* 2", "+ number", "zero-is-one/double.py has drifted"),
        (f"{FAULT}/double.py", "abs(number)", "7", "breaks test_positive_grows, which is not"),
        (f"{FAULT}/failure.json", 'kept"]', 'kept", "test_x"]', "does not break test_x"),
        (f"{FAULT}/failure.json", 'Test": "test_sign', 'Test": "test_x', "is not among its"),
        (f"{FAULT}/failure.json", "double.py", "other.py", "names the file other.py"),
        (f"{FAULT}/failure.json", "{", "", "failure.json cannot be read"),
        (f"{HOME}/stage.toml", ', "zero-is-one"', "", "does not list the fault zero-is-one"),
        (f"{HOME}/stage.toml", '-one"', '-one", "ghost"', "fault ghost, which is not on disk"),
        (f"{HOME}/stage.toml", ', "test_positive_grows"', "", "does not list the test test_pos"),
        (f"{HOME}/stage.toml", 'kept"', 'kept", "test_ghost"', "test_ghost, which is not on disk"),
        (f"{HOME}/stage.toml", "module", "modul", "modul: Extra inputs"),
        (f"{HOME}/stage.toml", '"Think.", ', "", "needs 3 hints"),
        ("stages/course.toml", '"02-quadruple", ', "", "stages/02-quadruple is on disk"),
        ("stages/course.toml", '"02-quadruple"', '"02-quadruple", "03-ghost"', "lists 03-ghost"),
        (TESTS, FIRST_CHECK, "    double(0)", "test_zero_stays_zero has no assertion"),
        (TESTS, FIRST_CHECK, SWALLOWED, "swallows every exception"),
        (
            TESTS,
            "def test_zero",
            "import pytest\n@pytest.mark.skip\ndef test_zero",
            "is skipped by",
        ),
        (f"{HOME}/transfer/answer.py", "< 0", "!= 0", "model:fault:sign-lost: it passes"),
        (f"{HOME}/transfer/starter.py", "raise NotImplementedError", "pass", "must only raise"),
        (f"{HOME}/README.md", "- D. eight", "", "the prediction needs"),
    ],
)
def test_course_that_is_not_as_declared_fails(lab, name, old, new, finding):
    lab.edit(name, old, new)
    ran = lab.run("course")
    assert finding in ran.text
    assert ran.code == 1


def test_every_problem_is_listed_in_one_run(lab):
    lab.edit("sums/double.py", "* 2", "+ number")
    shutil.rmtree(lab / FAULT)
    lab.write(f"{HOME}/tests/test_more.py", "")
    lab.write("stages/02-quadruple/stage.toml", "not toml")
    text = lab.run("course").text
    assert "differs from sums/double.py" in text
    assert "sign-lost, which is not on disk" in text
    assert "test_more.py never runs" in text
    assert "02-quadruple/stage.toml cannot be read" in text


def test_new_stage_needs_no_engine_change(lab):
    toy.add_stage(
        lab.root, "03-triple", "triple", "def triple(number):\n    return number * 3\n", 3
    )
    assert lab.run("course").code == 0
    assert lab.run("stage", "03").code == 1
    assert lab.states(2)["build"] == "failing"
