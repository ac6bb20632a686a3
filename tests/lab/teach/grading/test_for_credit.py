"""Grading under an assignment, with submissions that are really run."""

import json
import os
import pickle
import re
import shutil

import openpyxl
import pytest

from forge.lab.exercise import STARTER
from forge.lab.formats import Submission
from forge.lab.i18n import Message
from forge.lab.loading import load_course
from forge.lab.runner.jobs import Report
from forge.lab.runner.pool import Pool
from forge.lab.runner.swap import SourceFile
from forge.lab.teach.grading.cache import Cache
from forge.lab.teach.grading.class_report import failed_tests, most_common
from forge.lab.teach.grading.classroom import GradeOptions, grade_class
from forge.lab.teach.grading.integrity import borrowing_line
from forge.lab.teach.grading.likeness import find_alike, given_code, without_padding
from forge.lab.teach.grading.outputs import write_outputs
from forge.lab.teach.grading.rerun import RetryingPool
from tests.checkout import ROOT, snapshot
from tests.lab import toy
from tests.lab.teach.grading.conftest import Classroom
from tests.systems import WINDOWS


@pytest.fixture
def room(field_lab, tmp_path):
    return Classroom(field_lab, tmp_path)


def set_week(room, steps):
    path = room.lab / "week.toml"
    toy.write(path, f'schemaVersion = 1\nname = "week"\nstages = ["01"]\nsteps = {{ {steps} }}')
    return path


def hand_in(room, name, file, text):
    toy.write(room.inbox / name / "work/01" / file, text)


def test_tests_that_the_starter_fails_earn_their_share(room):
    room.lab.write(f"{toy.FIELD}/starter/words.py", "def count(text):\n    return 0\n")
    hand_in(room, "half", "field/words.py", "def count(text):\n    return min(len(text), 1)\n")
    hand_in(room, "none", "field/words.py", "def count(text):\n    return 0  # Mine.\n")
    hand_in(room, "unbegun", "double.py", toy.DOUBLE)
    hand_in(room, "whole", "field/words.py", toy.COUNT)
    result = room.graded(assignment=set_week(room, "field = 6"))
    assert room.scores() == {"half": 3, "none": 0, "unbegun": 0, "whole": 6}
    help_needed = room.read("report.html").partition("Tests failed most")[0].split("<li>")[1:]
    shown = [
        re.search(r'txt">(\w+).*?(first failure|Not begun: [^<]*)', e).groups() for e in help_needed
    ]
    assert shown == [
        ("none", "first failure"),
        ("unbegun", "Not begun: all of 01"),
        ("half", "first failure"),
    ]
    failing = [(test, len(who)) for _, test, who in most_common(result.grades, failed_tests)]
    assert failing == [("test_several_words", 2), ("test_one_word", 1)]


def test_hidden_field_test_is_held_back_and_the_open_result_is_not(room, tmp_path):
    toy.write(tmp_path / "hidden/01/field/tests/test_more.py", toy.EXPOSING)
    toy.write(tmp_path / "hidden/02/tests/test_next_week.py", "not run")
    hand_in(room, "a", "field/words.py", toy.BY_SPACES)
    room.graded(assignment=set_week(room, "field = 6"), hidden=tmp_path / "hidden")
    tests = room.results("a").values()
    assert [(each["score"], each["max_score"], each["visibility"]) for each in tests] == [
        (3, 3, "visible"),
        (0, 3, "after_published"),
    ]


def test_only_the_drill_that_an_id_gives_counts(room, tmp_path):
    drill = room.lab.step("repair")
    ids = {drill.seeded_fault(f"s{n}"): f"s{n}" for n in range(20)}
    owner, copier = ids.values()
    room.lab.run("inject", "01", "--seed", owner)
    toy.repair_drill(room.lab / "work/01/drill/double.py")
    for name in (owner, copier):
        room.submit(name)
    toy.write(tmp_path / "r.csv", f"id,name\n{owner.upper()},A\n{copier},B\nabsent,C\n")
    room.graded(assignment=set_week(room, "repair = 2"), roster=tmp_path / "r.csv")
    assert room.scores() == {owner.upper(): 2, copier: 0, "absent": 0}
    assert room.flags() == {copier: "not-own 01 repair"}
    assert [row["week"] for row in room.sheet("gradebook.csv")] == ["2", "0", "0"]

    toy.write(tmp_path / "o.csv", f"learner,stage,step,mark,reason\n{copier},all,id,{owner},Typo")
    room.graded(overrides=tmp_path / "o.csv")
    assert room.flags() == {}
    assert room.scores()[copier] == 2


def test_with_no_roster_a_drill_must_fit_an_id_that_no_one_else_states(room):
    drill = room.lab.step("repair")
    owner, other = {drill.seeded_fault(f"s{n}"): f"s{n}" for n in range(20)}.values()
    room.lab.run("inject", "01", "--seed", owner)
    toy.repair_drill(room.lab / "work/01/drill/double.py")
    room.submit("nameless")
    for name, stated in {"honest": owner, "copier": other}.items():
        room.lab.write("work/id.txt", stated)
        room.submit(name)
    room.graded(assignment=set_week(room, "repair = 2"))
    assert room.scores() == {"honest": 2, "copier": 0, "nameless": 2}
    assert room.flags() == {"copier": "not-own 01 repair", "nameless": "id"}

    toy.write(room.inbox / "copier/work/id.txt", owner)
    room.graded()
    assert room.flags() == dict.fromkeys(("honest", "copier", "nameless"), "id")


@pytest.mark.parametrize(
    "misdeed",
    [
        "import contextlib, pytest\npytest.raises = lambda *a, **k: contextlib.suppress(Exception)",
        "import pytest\npytest.Function.runtest = lambda self: None",
        "import pytest\npytest.RaisesExc.__exit__ = lambda *a: True",
    ],
)
def test_module_that_alters_pytest_earns_nothing(room, misdeed):
    hand_in(room, "a", "double.py", f"{misdeed}\n{toy.DOUBLE}")
    room.graded(assignment=set_week(room, "build = 4"))
    assert room.flags() == {"a": "tampering 01 build"}
    assert room.scores() == {"a": 0}


def test_deep_code_is_graded(room):
    branches = "".join(f"    elif number == {n}:\n        return {2 * n}\n" for n in range(250))
    code = f"def double(number):\n    if not number:\n        return 0{' + 0' * 400}\n{branches}"
    hand_in(room, "a", "double.py", f"{code}    return number * 2\n")
    room.graded(assignment=set_week(room, "build = 4"))
    assert room.scores() == {"a": 4}


def test_grading_again_runs_only_what_changed(room, pool, monkeypatch):
    room.pool, ran, run = pool, [], Pool.run

    def noted(pool, job):
        ran.append(job.modules["sums.double"].text)
        return run(pool, job)

    def regraded():
        ran.clear()
        room.graded(assignment=week)
        return sorted(text[-1] for text in ran if "# " in text)

    monkeypatch.setattr(Pool, "run", noted)
    week = set_week(room, "build = 4, explain = 2")
    for name in "ab":
        hand_in(room, name, "double.py", f"{toy.DOUBLE}# {name}")
    hand_in(room, "a", "answers.md", "## Explain\nBecause.")
    assert regraded() == ["a", "b"]

    book = openpyxl.Workbook()
    [row] = room.sheet("review.csv")
    book.active.append(list(row))
    book.active.append(list((row | {"mark": 1.5}).values()))
    book.save(room.out / "review.xlsx")
    hand_in(room, "b", "double.py", f"{toy.DOUBLE}# c")
    assert regraded() == ["c"]
    assert room.scores() == {"a": 5.5, "b": 4}

    room.lab.edit("stages/01-double/tests/test_stage.py", "(3) == 6", "(4) == 8")
    assert regraded() == ["a", "c"]


def test_grading_again_with_nothing_changed_runs_no_test(room, tmp_path, monkeypatch):
    toy.write(tmp_path / "hidden/01/field/tests/test_more.py", toy.EXPOSING)
    hand_in(room, "a", "field/words.py", toy.BY_SPACES)
    toy.write(room.inbox / "b.zip", "damaged")
    options = {"assignment": set_week(room, "build = 1, field = 6"), "hidden": tmp_path / "hidden"}
    first = room.graded(**options)
    room.pool, runs, written = None, [], snapshot(room.out)
    monkeypatch.setattr(Pool, "run", runs.append)
    again = room.graded(**options)
    assert runs == []
    assert snapshot(room.out) == written
    assert [*again.scheme.head_start.values()] == [*first.scheme.head_start.values()]
    assert room.scores() == {"a": 3, "b": 0}


def test_machine_is_tried_again_before_a_new_submission_is_run(room, monkeypatch):
    hand_in(room, "a", "double.py", toy.DOUBLE)
    room.graded()
    hand_in(room, "b", "double.py", f"{toy.DOUBLE}# b")
    room.pool = None
    broken = Report(problem="exit", cause=Message("The process that watched the run was ended."))
    monkeypatch.setattr(Pool, "run", lambda pool, job: broken)
    assert "The solution of 01-double is broken here" in room.refusal()


def test_one_weeks_results_are_not_replaced_by_anothers(room):
    hand_in(room, "a", "double.py", toy.DOUBLE)
    week = set_week(room, "build = 4")
    room.graded(assignment=week)
    toy.write(week, week.read_text().replace('"week"', '"next"'))
    assert "holds the marks for week," in room.refusal(assignment=week)
    assert room.graded().scheme.title == "week"


def test_late_override_with_no_end_puts_no_mark_in_the_gradebook(room, tmp_path):
    week = set_week(room, "build = 4")
    toy.write(week, f"due = 2027-03-01T23:59:00Z\nlate_percent_per_day = 10\n{week.read_text()}")
    for name in "abc":
        hand_in(room, name, "double.py", toy.DOUBLE)
    toy.write(tmp_path / "r.csv", "id,submitted\na,2027-03-21 12:00\nb,\nc,\n")
    rulings = "learner,stage,step,mark,reason\nb,all,late,1,On paper\na,all,{},Extension"
    toy.write(tmp_path / "o.csv", rulings.format("late,0"))
    room.graded(assignment=week, roster=tmp_path / "r.csv", overrides=tmp_path / "o.csv")
    assert [row["week"] for row in room.sheet("gradebook.csv")] == ["", "3.6", "4"]
    assert room.flags() == {"a": "late"}
    assert "a: their `late` override has no end" in room.summary
    assert "time of handing in is not known: 1." in room.summary

    toy.write(tmp_path / "o.csv", rulings.format("due,2027-03-19"))
    room.graded(overrides=tmp_path / "o.csv")
    assert room.sheet("gradebook.csv")[0]["week"] == "3.2"


def test_roster_of_another_class_is_refused(room, tmp_path):
    hand_in(room, "s1", "double.py", toy.DOUBLE)
    toy.write(tmp_path / "r.csv", "id,name\nx7,A\n")
    assert "No hand-in belongs to anyone in" in room.refusal(roster=tmp_path / "r.csv")
    assert not room.out.exists()


def test_hand_in_for_another_week_or_with_a_strange_id_is_flagged(room, tmp_path):
    for name, stated, week in (("a", "A", "week"), ("b", "typo", "week"), ("c", "c", "last-week")):
        hand_in(room, name, "double.py", toy.DOUBLE)
        toy.write(room.inbox / name / "work/id.txt", stated)
        delivery = Submission(lab="sums", assignment=week, partial=False, missing=[])
        toy.write(room.inbox / name / "submission.json", delivery.to_json())
    toy.write(tmp_path / "r.csv", "id,name\na,A\nb,B\nc,C\n")
    room.graded(assignment=set_week(room, "build = 4"), roster=tmp_path / "r.csv")
    assert room.flags() == {"b": "id", "c": "assignment"}
    assert "last-week" in room.read("feedback/c.txt")
    assert "Delivered for last-week, so check that --assignment is right: c" in room.summary


def test_feedback_left_from_an_earlier_grading_is_put_aside(room):
    hand_in(room, "unknown", "double.py", toy.DOUBLE)
    assert "unknown.txt" not in room.grade().text
    (room.inbox / "unknown").rename(room.inbox / "s1")
    assert "unknown.txt.1.bak" in room.grade().text
    assert [each.name for each in room.out.glob("feedback/*.txt")] == ["s1.txt"]


def test_cached_result_is_json_and_cannot_run_code(lab, tmp_path):
    class Hostile:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "marker"),)

    cache = Cache(tmp_path / "runs", lab.course, [])
    cache.get_or_compute("key", list[int], lambda: [1])
    [file] = cache.folder.iterdir()
    assert json.loads(file.read_bytes()) == cache.get_or_compute("key", list[int], list) == [1]
    for damaged in (pickle.dumps(Hostile()), b'{"another": "kind"}', b"[1"):
        file.write_bytes(damaged)
        assert cache.get_or_compute("key", list[int], lambda: [2]) == [2]
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize(("second", "problem"), [(None, None), ("timeout", "timeout")])
def test_time_out_gets_one_more_try(monkeypatch, second, problem):
    reports = [Report(problem=second), Report(problem="timeout")]
    monkeypatch.setattr(Pool, "run", lambda pool, job: reports.pop())
    assert RetryingPool().run(None).problem == problem
    assert not reports


@pytest.mark.parametrize(
    "name",
    ["grades.csv", "decisions.csv", "report.html", "feedback/a.txt", "gradescope/a/results.json"],
)
def test_output_that_cannot_be_replaced_is_named_before_any_run(room, monkeypatch, name):
    hand_in(room, "a", "double.py", toy.DOUBLE)
    (room.out / name).mkdir(parents=True)  # No system opens this for writing.
    room.pool = None
    monkeypatch.setattr(Pool, "run", None)
    assert f"{room.out / name} cannot be replaced" in room.refusal()


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("import os\nfrom forge.skills import read", 2),
        ("from stages.port.host import description", 1),
        ("from forge.adapters.capabilities import Capability", None),
        ("text = open('stages/03/solution/m.py').read()", 1),
        ("text = (root / 'solution' / name).read_text()", 1),
        ("import importlib\nm = importlib.import_module(name)", 2),
        ("'''Unlike solution/m.py.'''\nwhy = 'no solution. Try again'", None),
    ],
)
def test_reaching_for_the_solution_is_seen(code, line):
    assert borrowing_line(SourceFile("work/03/m.py", code), "forge.adapters") == line


def test_no_shipped_module_is_taken_for_a_borrower():
    course = load_course(ROOT)
    for path in ROOT.glob("stages/0*/**/*.py"):
        if path.parent.name in ("starter", "solution"):
            source = SourceFile(str(path), course.read(str(path)))
            assert borrowing_line(source, course.rules.package) is None, path


def test_renamed_copy_is_seen_and_the_starters_code_is_not():
    course = load_course(ROOT)
    starters, solution = given_code(course.stage("03").step("field"))
    other = given_code(course.stage("05").step("field"))[1]
    written = {
        "renamed": solution.replace("text", "words").replace("    ", "  ") + "# Mine.\n",
        "padded": re.sub(r"(?m)^( +)((if|for|return) |\w+ = )", r"\1_ = 0\n\g<0>", solution),
        "spread": re.sub(
            r"(?m)^( +)(return|if|for \w+ in|\w+ =) (.*[^(\[{:\n])(:?)$",
            r"\1temporary = \3\n\1\2 temporary\4",
            solution,
        ),
        "lender": other,
        "taker": other.replace("name", "title"),
        "idle": starters[0],
        "idle too": starters[0],
    }
    found = find_alike(written, starters, solution)
    pairs = {each.learner: each.other for each in found}
    assert pairs == dict.fromkeys(["renamed", "padded", "spread"]) | {
        "lender": "taker",
        "taker": "lender",
    }
    assert all(each.share > 0.9 for each in found)
    assert all(each.own[1] and each.theirs[1] for each in found)
    assert "".join(found[0].theirs) == without_padding(solution)


def test_padding_is_dropped_beside_an_f_string_that_cannot_take_its_variable():
    code = 'def f(lines):\n    _ = 0\n    text = "\\n".join(lines)\n    return f"{text}!"\n'
    assert "_ = 0" not in without_padding(code)


def test_copying_the_core_modules_earns_little_in_week_one_and_is_flagged(tmp_path):
    """A hand-out holds the installer's modules, the starters and the open tests."""
    course = load_course(ROOT)
    for stage in course.stages[:3]:
        for step, source in (
            ("build", stage.core.reference_file),
            ("transfer", stage.core.tests_file()),
            ("field", stage.field.module_file(STARTER)),
        ):
            toy.write(tmp_path / "in/a" / stage.step(step).file, "")
            shutil.copy(ROOT / source, tmp_path / "in/a" / stage.step(step).file)
    week = ROOT / "assignments/week-1.toml"
    options = GradeOptions(tmp_path / "in", tmp_path / "out", week, no_sandbox=WINDOWS)
    write_outputs(result := grade_class(ROOT, options), options.out)
    [grade] = result.grades
    assert 0 < grade.score <= grade.max_score / 4
    assert "like-solution" in {flag.kind for flag in grade.flags}
    assert "<mark>" in (options.out / "report.html").read_text(encoding="utf-8")
