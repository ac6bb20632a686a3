"""Life inside a student's copy of the toy course."""

import shutil
import zipfile

import pytest

from forge.lab.formats import Points
from forge.lab.loading import load_course
from forge.lab.student import ID_FILE
from forge.lab.teach.handout.student_copy import student_copy
from forge.lab.teach.pinning import pin_for_handout
from tests.checkout import snapshot
from tests.lab import toy
from tests.lab.reports import diagnosis

WEEK_1 = "build = 1\nexplain = 2\nfield = 6"
WEEK_2 = "repair = 1\nincident = 6"


@pytest.fixture
def whole(field_lab, tmp_path):
    return load_course(shutil.copytree(field_lab.root, tmp_path / "whole"))


@pytest.fixture
def lay_out(field_lab, whole, tmp_path, monkeypatch):
    """Empty the lab's folder, and give a function that lays a hand-out over what it holds."""
    field_lab.root = tmp_path / "学生 copy"
    field_lab.root.mkdir()
    monkeypatch.chdir(field_lab.root)

    def lay(steps, stage="01", name="one"):
        file = tmp_path / "week.toml"
        toy.write(
            file, f'schemaVersion = 1\nname = "{name}"\nstages = ["{stage}"]\n[steps]\n{steps}\n'
        )
        for inner, data in student_copy(pin_for_handout(whole.root, name), file).items():
            (field_lab / inner).parent.mkdir(parents=True, exist_ok=True)
            (field_lab / inner).write_bytes(data)
        assert field_lab.problems() == []
        return field_lab

    return lay


def refused(lab, *command):
    """What a command says as it refuses."""
    ran = lab.run(*command)
    assert ran.code == 1
    return ran.text


def do_week_1(lab):
    lab.write("work/01/double.py", toy.DOUBLE)
    lab.write("work/01/field/words.py", toy.COUNT)
    lab.write("work/01/answers.md", "## Explain\n\nBecause.\n")


def test_next_command_is_for_this_week_though_an_earlier_one_was_left_undone(lay_out, tmp_path):
    earlier = f'schemaVersion = 1\nname = "a"\nstages = ["01"]\n[steps]\n{WEEK_1}\n'
    toy.write(tmp_path / "earlier.toml", earlier)
    lab = lay_out(WEEK_2)
    assert "build" in lab.course.stage("01").steps
    assert "Next: nox -s inject -- 01" in lab.run("id", "s1").text


def test_status_and_delivery_need_only_what_is_set(lay_out):
    lab = lay_out(WEEK_1)
    assert [list(stage["steps"]) for stage in lab.status()["stages"]] == [
        ["build", "explain", "field"]
    ]
    assert "Nothing was delivered" in refused(lab, "deliver")
    assert not (lab / "submission.zip").exists()
    do_week_1(lab)
    assert lab.run("deliver").code == 0
    assert lab.progress.standing().points == Points(passed=7, to_mark=2, most=9)
    assert "7 of 9" in lab.run("status").text
    assert diagnosis(lab) == []


def test_a_check_makes_files_only_for_steps_that_are_set(lay_out):
    assert lay_out(WEEK_1).check().made == ["work/01/double.py", "work/01/answers.md"]


def test_what_is_not_set_is_refused_by_name(lay_out):
    lab = lay_out(WEEK_1)
    assert "02-quadruple is not set in one" in refused(lab, "stage", "02")
    assert "There is no stage '09'" in refused(lab, "stage", "09")
    for step, command in [
        ("repair", "inject 01"),
        ("repair", "inject 01 --list"),
        ("incident", "incident 01"),
        ("predict", "quiz 01"),
        ("transfer", "reset 01 --step transfer"),
    ]:
        assert f"The {step} step of 01 is not set in one" in refused(lab, *command.split())
    assert "does not hold fault:sign-lost" in refused(lab, "stage", "01", "--variant", "fault")


def test_faults_come_from_the_id_and_from_nothing_else(lay_out):
    lab = lay_out(WEEK_2)
    assert "Give it once" in refused(lab, "inject", "01")
    assert "Put your own id" in refused(lab, "id", "YOUR-ID")
    assert lab.run("id", "Ａda", "L").code == 0
    assert lab.read(ID_FILE) == "ada l\n"
    assert "already given the id 'ada l'" in refused(lab, "id", "bo")
    assert "comes from your id" in refused(lab, "inject", "01", "--seed", "x")
    assert "holds no fault 'x'" in refused(lab, "incident", "01", "--fault", "x")


def test_a_named_fault_is_for_practice_and_leaves_the_students_own_alone(lay_out):
    lab = lay_out(WEEK_2)
    lab.run("id", "ada")
    lab.run("inject", "01")
    lab.run("incident", "01")
    before = snapshot(lab / "work"), snapshot(lab / "evidence")
    drill, incident = (
        ("inject", "01", "--fault", "zero-is-one"),
        ("incident", "01", "--fault", "by-spaces"),
    )
    for command in (drill, incident):
        again = f"nox -s {command[0]} -- {' '.join(command[1:])}"
        assert again in lab.run(*command).text
        assert again in refused(lab, *command)
    module = lab.read("practice/01/drill/double.py")
    lab.write("practice/01/drill/double.py", module.split("\n")[0] + "\n" + toy.DOUBLE)
    lab.edit("practice/01/incident/words.py", 'split(" ")', "split()")
    lab.write("practice/01/incident/test_report.py", toy.REPRODUCTION)
    assert (lab.run(*drill).code, lab.run(*incident).code) == (0, 0)
    assert (snapshot(lab / "work"), snapshot(lab / "evidence")) == before


def test_practice_gives_away_no_field_solution(lay_out):
    assert "holds no fault" in refused(lay_out(WEEK_1), "incident", "01", "--fault", "by-spaces")


def test_oral_check_is_announced_and_holds_up_nothing(lay_out):
    lab = lay_out("field = 6\noral = 2")
    assert "Next: nox -s field -- 01" in lab.run("status").text
    lab.write("work/01/field/words.py", toy.COUNT)
    lab.run("stage", "01")
    told = lab.run("status").text
    assert "The oral check is in class" in told
    assert "Next: nox -s deliver" in told
    assert lab.progress.points(lab.course.steps) == Points(passed=6, to_mark=2, most=8)


def test_the_grader_knows_each_students_incident_by_its_real_name(lay_out, whole):
    lab, stage, given = lay_out(WEEK_2), whole.stage("01"), set()
    for learner in "abcdef":
        shutil.rmtree(lab / "work", ignore_errors=True)
        lab.write(ID_FILE, learner)
        assert lab.run("incident", "01").code == 0
        shutil.copytree(lab / "work", whole.work, dirs_exist_ok=True)
        given.add(fault := stage.step("incident").issued_fault())
        assert fault == stage.step("incident").seeded_fault(learner)
    assert given == set(stage.field.faults)


def test_a_drill_from_another_id_is_named(lay_out, whole):
    lab = lay_out(WEEK_2)
    first, second = {
        whole.stage("01").step("repair").seeded_fault(each): each for each in "abcdef"
    }.values()
    lab.write(ID_FILE, first)
    assert lab.run("inject", "01").code == 0
    assert diagnosis(lab) == []
    lab.write(ID_FILE, second)
    [problem] = diagnosis(lab)
    assert f"is not the one that your id {second!r} gives you" in problem


def test_an_incident_is_judged_without_its_own_test_and_says_so(lay_out, whole):
    lab, stage = lay_out(WEEK_2), whole.stage("01")
    main = stage.field.faults[0]
    lab.run("id", next(c for c in "abcdef" if stage.step("incident").seeded_fault(c) == main))
    assert lab.run("incident", "01").code == 0
    lab.write("work/01/incident/test_report.py", toy.REPRODUCTION)
    assert lab.run("incident", "01").code == 1
    tag = lab.read("work/01/incident/words.py").partition("\n")[0]
    lab.write("work/01/incident/words.py", f"{tag}\n{toy.COUNT}")
    assert "The grader also runs your test" in lab.run("incident", "01").text
    assert lab.states()["incident"] == "passed"


@pytest.mark.parametrize("second", [(WEEK_2, "01"), ("build = 1", "02")])
def test_next_week_is_laid_over_this_one_and_leftovers_do_no_harm(lay_out, second):
    lab = lay_out(WEEK_1)
    do_week_1(lab)
    lab.run("deliver")
    before = {path: path.read_bytes() for path in (lab / "work").rglob("*.*")}
    lay_out(*second, name="two")
    assert {path: path.read_bytes() for path in (lab / "work").rglob("*.*")} == before
    assert set(lab.states().values()) == {"not-begun"}
    assert not lab.status()["delivered"]
    assert diagnosis(lab) == []
    assert "is not set in two" in refused(lab, "field", "01")
    lab.run("deliver", "--partial")
    assert "work/01/field/words.py" in zipfile.ZipFile(lab / "submission.zip").namelist()


def test_an_edited_test_stays_an_edit_after_the_course_check(lay_out):
    lab = lay_out(WEEK_1)
    do_week_1(lab)
    name = "stages/01-double/tests/test_stage.py"
    lab.write(name, lab.read(name) + "# Mine.\n")
    [problem] = lab.problems()
    assert f"{name} is the course's file, and it is not as it was handed out" in problem
    assert "Nothing was delivered" in refused(lab, "deliver")
