"""Search the real hand-outs of the example assignments for answers."""

import ast
import functools
import json
import re

import pytest

from forge.lab.loading import load_course
from forge.lab.source.messages import behaviour_of
from forge.lab.teach.assignment import load_assignment
from forge.lab.teach.handout.student_copy import LINK, is_lesson, linked_file, student_copy
from forge.lab.teach.pinning import Pin
from tests.checkout import ROOT

COURSE = load_course(ROOT)
FIELDS = {stage.key: stage.field for stage in COURSE.stages}
PROJECTS = [part for part in COURSE.projects if part.key != "capstone"]
SEED = "made-up-private-seed"
EXAMPLES = sorted((ROOT / "assignments").glob("*.toml"))


@functools.cache
def hand_out(file):
    assignment = load_assignment(COURSE, file)
    files = student_copy(Pin(ROOT, "digest", SEED, has_handout_seed=True), file)
    return assignment, {name: data.decode(errors="replace") for name, data in files.items()}


pytestmark = pytest.mark.parametrize("file", EXAMPLES, ids=lambda path: path.stem)


@functools.cache
def squeezed(text):
    return "".join(text.split())


def holders(files, secrets):
    """The files that hold any of some texts, however they are wrapped or indented."""
    secrets = {squeezed(each) for each in secrets}
    assert secrets
    texts = {name: squeezed(text) for name, text in files.items()}
    return {(name, each) for name, text in texts.items() for each in secrets if each in text}


def read(pattern):
    return [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob(pattern))]


def passages(answer, given=""):
    """Each run of three lines of code in an answer, unless the student is given it anyway."""
    functions = [node for node in ast.walk(ast.parse(answer)) if isinstance(node, ast.FunctionDef)]
    lines, given = answer.split("\n"), squeezed(given)
    for function in functions:
        body = lines[function.lineno : function.end_lineno]
        runs = ("".join(body[start : start + 3]) for start in range(len(body) - 2))
        yield from (run for run in map(squeezed, runs) if len(run) > 90 and run not in given)


def test_no_file_of_answers_or_of_the_maintainers_is_there(file):
    forbidden = (
        r"field/solution/|stages/[a-z]+/solution/|transfer/answer\.py|test_fault\.py|field/.*failure\.json"
        r"|^(tests|benchmarks|tools|assignments|evidence|work|private|site|\.ci|\.git)/"
        r"|course\.js|\.pyc$|^docs/(teaching|developing)/"
    )
    assert [name for name in hand_out(file)[1] if re.search(forbidden, name)] == []


def test_the_concepts_page_is_there_in_each_language(file):
    pages = {"docs/learning/concepts.md", "docs/learning/concepts.zh.md"}
    assert pages <= hand_out(file)[1].keys()


def open_steps(file):
    """The steps that a hand-out sets or keeps from earlier weeks, by stage or project."""
    assignment, files = hand_out(file)
    steps = json.loads(files["stages/handout.json"]).get("earlier", {})
    steps |= {key: [*steps.get(key, ()), *assignment.steps] for key in assignment.stages}
    return steps | dict.fromkeys(assignment.projects, ("build",))


def test_the_private_seed_is_not_there(file):
    assert holders(hand_out(file)[1], [SEED]) == set()


def test_only_the_parts_that_are_or_were_set_have_lessons_and_tests(file):
    files = hand_out(file)[1]
    taught = [name for name in files if re.match(r"stages/.+/(README\.md|test_stage\.py)", name)]
    keys = {name.split("/")[1].partition("-")[0] for name in taught}
    so_far = [load_assignment(COURSE, each) for each in EXAMPLES if each <= file]
    assert keys == {k for e in so_far for k in (*e.stages, *e.projects)}


def test_a_field_solution_shows_only_in_an_incident_that_is_set(file):
    assignment, files = hand_out(file)
    for key, field in FIELDS.items():
        given = "".join(read(f"{field.home}/starter/*.py"))
        [solution] = read(f"{field.home}/solution/*.py")
        found = holders(files, passages(solution, given))
        is_set = "incident" in assignment.steps and key in assignment.stages
        modules = {name for name, _ in found if name.startswith(f"{field.home}/faults/")}
        assert len(modules) == (len(field.faults) if is_set else 0)
        assert [each for each in found if each[0] not in modules] == []


def test_no_reference_project_is_quoted(file):
    for project in PROJECTS:
        given = "".join(read(f"{project.home}/starter/**/*.py"))
        given += "".join(read(f"{project.home}/host/*.py"))
        secrets = [
            each
            for text in read(f"{project.home}/solution/**/*.py")
            for each in passages(text, given)
        ]
        prose = "\n".join(read(f"{project.home}/solution/**/*.md"))
        secrets += [line for line in prose.split("\n") if len(line) > 80]
        assert holders(hand_out(file)[1], secrets) == set()


def test_no_model_answer_or_exposing_test_is_quoted(file):
    given = "".join(read("stages/*/tests/*.py") + read("stages/*/transfer/starter.py"))
    given += "".join(read("stages/*/field/tests/*.py"))
    answers = read("stages/*/transfer/answer.py") + read("stages/*/field/faults/*/test_fault.py")
    secrets = [each for answer in answers for each in passages(answer, given)]
    assert holders(hand_out(file)[1], secrets) == set()


def test_nothing_names_an_incidents_cause(file):
    files = hand_out(file)[1]
    notes = [json.loads(text) for text in read("stages/*/field/faults/*/failure.json")]
    secrets = [each for note in notes for each in (note["symptom"], *note["failingTests"])]
    assert holders(files, secrets) == set()
    faults = [fault for field in FIELDS.values() for fault in field.faults]
    assert holders(files, [f'"{fault}"' for fault in faults]) == set()
    assert [name for name in files for fault in faults if f"/field/faults/{fault}/" in name] == []


def test_no_drill_comes_with_its_diff(file):
    files = hand_out(file)[1]
    assert [name for name in files if name.endswith(".patch")] == []
    assert [name for name in files if name.endswith(".json") and '"mistake"' in files[name]] == []


def test_no_folded_answer_is_there_in_any_language(file):
    folds = "".join(read("stages/*/README*.md"))
    answers = re.findall(r"</summary>(.+?)</details>", folds, re.DOTALL)
    strong = r"<summary>(?:What a strong answer says|好的回答会提到什么)</summary>(.+?)</details>"
    answers += re.findall(strong, "".join(read("stages/*/field/README*.md")), re.DOTALL)
    assert len(answers) >= 4 * len(COURSE.stages)
    assert holders(hand_out(file)[1], [squeezed(each)[:60] for each in answers]) == set()


def test_the_hint_that_spells_an_answer_out_is_gone(file):
    tables = [field.hints["hints"] for field in FIELDS.values()]
    tables += [each.step("build").own.hints for each in PROJECTS]
    last = [max(re.split(r"[\\\"\n]", hints[-1]), key=len) for t in tables for hints in t.values()]
    assert holders(hand_out(file)[1], last) == set()


def test_no_lesson_links_to_a_file_that_was_left_out(file):
    files = hand_out(file)[1]
    pages = [name for name in files if is_lesson(name) or name.startswith("README")]
    links = {linked_file(page, link) for page in pages for _, link in LINK.findall(files[page])}
    absent = [
        name for name in links if not any(f"{each}/".startswith(f"{name}/") for each in files)
    ]
    assert [name for name in absent if (ROOT / name).exists()] == []


def test_the_catalog_tells_only_of_the_field_exercises_that_are_set(file):
    files, steps = hand_out(file)[1], open_steps(file)
    for key, field in FIELDS.items():
        entry = f'msgid "{behaviour_of(field.tests[-1])}"'
        assert (entry in files["stages/zh.po"]) == bool(
            {"field", "incident"} & {*steps.get(key, ())}
        )
