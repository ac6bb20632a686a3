import pytest

from tests.checkout import snapshot


def test_copy_with_work_begun_is_sound(lab):
    lab.run("stage", "01")
    assert lab.run("doctor").code == 0


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("stages/01-double/tests/test_stage.py", "", "test_stage.py has been edited"),
        ("stages/01-double/stage.toml", "[", "stage.toml cannot be read"),
        ("evidence/toy/01-double/work.json", "{", "To make it anew: nox -s stage-01"),
        ("evidence/toy/02-quadruple/course.json", "{", "course.json cannot be read"),
        ("verification.json", '{"schemaVersion": 1, "lab": "toy", "stages": []}', "does not match"),
        ("work/1/double.py", "", "Did you mean work/01/double.py?"),
        ("work/01/double.py.txt", "", "Did you mean work/01/double.py?"),
        ("work/conftest.py", "", "work/conftest.py is not one of the files"),
    ],
)
def test_fault_is_named_and_nothing_is_changed(lab, name, text, finding):
    lab.write(name, text)
    before = snapshot(lab.root)
    ran = lab.run("doctor")
    assert finding in ran.text
    assert ran.code == 1
    assert snapshot(lab.root) == before
