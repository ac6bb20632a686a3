"""A drill and an incident come in the learner's language, which may change midway."""

import ast
import csv
import shutil

import polib
import pytest

from forge.lab.exercise import INCIDENT
from forge.lab.teach import translations
from forge.lab.teach.handout.student_copy import student_copy
from forge.lab.teach.pinning import pin_for_handout
from tests.lab import toy
from tests.systems import NO_SANDBOX

DRILL, MODULE = "work/01/drill/double.py", "work/01/incident/words.py"
TEST = "work/01/incident/test_report.py"
STARTER = "stages/01-double/starter/double"
ENTRIES = {"Twice it.": "加倍。", "Count the words.": "数一数有几个词。"}
ASSIGNMENT = 'schemaVersion = 1\nname = "w"\nstages = ["01"]\n[steps]\n'
BOTH_WAYS = pytest.mark.parametrize(("first", "second"), [("zh", "en"), ("en", "zh")])


def write_catalog(lab, entries):
    catalog = polib.POFile()
    catalog += [polib.POEntry(msgid=english, msgstr=text) for english, text in entries.items()]
    lab.write("stages/zh.po", str(catalog))


def with_remarks(module):
    return '"""Double a number."""\n' + module.replace("* 2", "* 2  # Twice it.")


@pytest.fixture
def lab(field_lab):
    """The starter translates the drill's docstring, and the catalog has the rest."""
    lab = field_lab
    lab.edit("stages/course.toml", 'languages = ["en"]', 'languages = ["en", "zh"]')
    drills, incidents = (
        {name: lab.course.read(name) for name in lab.step(step).faults().values()}
        for step in ("repair", "incident")
    )
    for name in (f"{STARTER}.py", "stages/01-double/solution/double.py"):
        lab.write(name, with_remarks(lab.read(name)))
    for name, text in drills.items():
        toy.write_fault(lab.root, (lab / name).parent, "double.py", with_remarks(text))
    for name, text in incidents.items():
        text = text.replace("(text):\n", '(text):\n    """Count the words."""\n')
        toy.write_fault(lab.root, (lab / name).parent, "words.py", text)
    lab.write(f"{STARTER}.zh.py", lab.read(f"{STARTER}.py").replace("Double a number.", "乘以二。"))
    lab.write("stages/01-double/README.zh.md", toy.LESSON)
    write_catalog(lab, ENTRIES)
    return lab


def backups(lab):
    return [path.name for path in lab.root.glob("work/**/*.bak*")]


def missing(lab):
    found = (each.partition("zh.po: ")[2] for each in translations.untranslated(lab.course))
    return {ast.literal_eval(text) for text in found if text}


def test_drill_takes_its_words_from_the_starter_and_the_catalog(lab):
    lab.run("inject", "01", "--lang", "zh")
    assert lab.read(DRILL).split("\n")[1:] == [
        '"""乘以二。"""',
        "def double(number):",
        "    number = abs(number)",
        "    return number * 2  # 加倍。",
        "",
    ]
    lab.run("inject", "01", "--lang", "en")
    assert lab.read(DRILL).isascii()


@BOTH_WAYS
def test_untouched_files_need_no_backup_after_a_change_of_language(lab, first, second):
    lab.run("inject", "01", "--lang", first)
    lab.run("incident", "01", "--fault", "capped", "--lang", first)
    lab.run("inject", "01", "--fault", "zero-is-one", "--lang", second)
    lab.run("reset", "01", "--step", "incident", "--lang", second)
    assert backups(lab) == []
    assert "min(len(words), 9)" in lab.read(MODULE)
    assert {lab.read(name).isascii() for name in (DRILL, MODULE, TEST)} == {second == "en"}


def test_even_a_changed_comment_is_backed_up(lab):
    lab.run("inject", "01", "--lang", "zh")
    lab.edit(DRILL, "加倍。", "加倍？")
    lab.run("inject", "01", "--lang", "zh")
    assert len(backups(lab)) == 1


@BOTH_WAYS
def test_repairs_pass_in_the_other_language_and_for_the_grader(lab, first, second):
    lab.write("work/01/double.py", toy.DOUBLE)
    lab.run("inject", "01", "--lang", first)
    lab.run("incident", "01", "--lang", first)
    toy.repair_drill(lab / DRILL)
    lab.edit(MODULE, 'split(" ") if text else []', "split()")
    lab.write(TEST, toy.REPRODUCTION)
    assert lab.run("stage", "01", "--lang", second).code == 0
    lab.run("language", first)
    assert {lab.states()[step] for step in ("repair", "incident")} == {"passed"}
    assert lab.runs()[str(INCIDENT)]["fault"] == "by-spaces"

    repairs, ids = [lab.step("repair"), lab.step("incident")], (f"s{n}" for n in range(99))
    own = next(e for e in ids if all(s.seeded_fault(e) == s.issued_fault() for s in repairs))
    lab.write("work/id.txt", own)
    shutil.copytree(lab / "work", lab / "class/li/work")
    lab.write("week.toml", f"{ASSIGNMENT}repair = 1\nincident = 10\n")
    options = ("--assignment", "week.toml", "--out", "marks", *NO_SANDBOX)
    assert lab.run("grade", "class", *options).code == 0
    [row] = csv.DictReader(lab.read("marks/grades.csv").splitlines())
    assert row["score"] == "11"
    assert row["flags"] == ""


def test_private_fault_keeps_the_text_that_has_no_translation(lab):
    fault = shutil.copytree(lab / "stages/01-double/faults/sign-lost", lab / "own/01/faults/mine")
    module = lab.course.read("stages/01-double/faults/sign-lost/double.py")
    toy.write(fault / "double.py", module.replace("Twice it.", "My own remark."))
    (fault / "fault.patch").unlink()
    assert lab.run("inject", "01", "--from", "own", "--lang", "zh").code == 0
    assert "乘以二。" in lab.read(DRILL)
    assert "# My own remark." in lab.read(DRILL)
    lab.run("inject", "01", "--from", "own", "--lang", "en")
    assert backups(lab) == []


def test_course_check_wants_each_passage_that_no_starter_translates(lab):
    assert not missing(lab) & {*ENTRIES, "Double a number."}
    write_catalog(lab, {})
    assert missing(lab) & {*ENTRIES, "Double a number."} == set(ENTRIES)


def test_starter_with_an_extra_comment_lends_no_translation(lab):
    lab.edit(f"{STARTER}.zh.py", '"""乘', '# 多出来的注释。\n"""乘')
    assert "Double a number." in missing(lab)


def test_course_check_fails_on_a_translation_that_changes_the_code(lab):
    assert list(translations.check_given_files(lab.course)) == []
    write_catalog(lab, ENTRIES | {"Count the words.": '数词。"""; text = """'})
    assert "is no longer the same code once it is translated" in "\n".join(lab.problems())


def hand_out(lab, step):
    lab.write("week.toml", f"{ASSIGNMENT}{step} = 1\n")
    return student_copy(pin_for_handout(lab.root, "w"), lab / "week.toml")


@pytest.mark.parametrize(
    ("step", "kept"),
    [("build", []), ("field", []), ("repair", ["Twice it."]), ("incident", ["Count the words."])],
)
def test_hand_outs_catalog_holds_only_the_modules_that_it_issues(lab, step, kept):
    catalog = polib.pofile(hand_out(lab, step)["stages/zh.po"].decode())
    assert [entry.msgid for entry in catalog] == kept


def test_students_copy_issues_the_incident_in_chinese(lab, tmp_path, monkeypatch):
    files, lab.root = hand_out(lab, "incident"), tmp_path / "学生"
    for name, data in files.items():
        lab.write(name, data.decode())
    monkeypatch.chdir(lab.root)
    lab.run("id", "s1")
    assert lab.run("incident", "01", "--lang", "zh").code == 0
    assert "数一数有几个词。" in lab.read(MODULE)
