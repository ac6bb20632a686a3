"""The engine's side of the self-check page. tests/browser/ has the page's side."""

import json

import pytest

from forge.lab.course import PAGE_SCRIPT
from forge.lab.loading import load_course
from forge.lab.site import page_data
from tests.checkout import ROOT
from tests.lab import page_cases


@pytest.fixture(scope="module")
def finished(tmp_path_factory, remembering_pool):
    return page_cases.make_finished_course(tmp_path_factory.mktemp("finished"), remembering_pool)


@pytest.mark.parametrize("case", page_cases.CASES, ids=str)
def test_engine_writes_where_the_learner_stands(finished, tmp_path, remembering_pool, case):
    learner = page_cases.Learner(finished, tmp_path / "lab", remembering_pool)
    case.change(learner)
    learner.store()
    standing = learner.data["standing"]
    assert page_cases.unpassed(standing["parts"]) == case.steps
    steps = [found for part in standing["parts"] for found in part["steps"].values()]
    assert {name for found in steps for name in found["changed"]} == set(case.changed)
    assert standing["next"]["command"] == case.next


def test_committed_script_is_current():
    committed = (ROOT / PAGE_SCRIPT).read_text(encoding="utf-8")
    is_current = committed == page_data.script(load_course(ROOT))
    assert is_current, f"{PAGE_SCRIPT} is out of date. To make it anew: nox"


def test_script_is_the_same_whatever_the_learner_has_done(finished):
    written_before_any_work = (finished / PAGE_SCRIPT).read_text(encoding="utf-8")
    assert page_data.script(load_course(finished)) == written_before_any_work


def test_course_without_the_page_gets_no_script(lab):
    assert not (lab / "forge").exists()


def test_course_check_follows_the_course_and_ignores_a_broken_one(lab):
    page_cases.add_page(lab.root)
    lab.edit("stages/01-double/README.md", "# A lesson", '# 01: Twice "over"')
    assert lab.run("course").code == 0
    script = lab.read(PAGE_SCRIPT)
    described = json.loads(script.partition("const COURSE = ")[2].removesuffix(";\n"))
    assert described["parts"][0]["titles"] == {"en": 'Twice "over"'}

    lab.edit("stages/01-double/solution/double.py", "* 2", "* 3")
    assert lab.run("course").code == 1
    assert lab.read(PAGE_SCRIPT) == script


def test_each_edition_has_its_own_title_and_its_own_advice(lab):
    lab.edit("stages/course.toml", '["en"]', '["en", "zh"]')
    lab.write("stages/01-double/README.zh.md", "# 01：翻倍\n")
    script = page_data.script(load_course(lab.root))
    first, _second = json.loads(script.partition(" = ")[2].rstrip(";\n"))["parts"]
    assert first["titles"] == {"en": "A lesson", "zh": "翻倍"}
    commands, reasons = first["steps"][0]["commands"], first["steps"][0]["reasons"]
    assert commands["not-begun"] == "nox -s quiz -- 01"
    assert "once you have begun stages/01-double/README.md" in reasons["en"]["not-begun"]
    assert "请先阅读 stages/01-double/README.zh.md" in reasons["zh"]["not-begun"]
