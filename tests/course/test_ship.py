"""The ship project, as a learner meets it. The course check runs its starter and its reference."""

import shutil
import zipfile

import pytest

from forge.lab import cli, delivery
from forge.lab.check import run_check
from forge.lab.loading import Lab, load_course, project_module
from forge.lab.progress import Progress
from forge.lab.teach.grading.intake import take, wanted_files
from forge.lab.terminal import plain
from forge.lab.trials import unmet_expectation
from stages.ship import examples, review
from tests.checkout import ROOT, python, snapshot
from tests.course.shipping import BODY, finish
from tests.evaluation.conftest import calls, says, serve
from tests.lab.toy import edit

__all__ = ["serve"]

V1, V2 = (f"work/ship/v{number}/subtitle-check" for number in (1, 2))


@pytest.fixture
def lab(checkout, pool, monkeypatch):
    monkeypatch.chdir(checkout)
    yield Lab(finish(checkout), pool)
    shutil.rmtree(checkout / "work")
    (checkout / "evidence/platform-adapters/ship/work.json").unlink(missing_ok=True)


def ship_of(course):
    return course.part("ship").step("build")


def check(lab):
    return run_check(lab.course.part("ship"), lab.pool)


def problems(found):
    """What the tests found behind a check's first failure, in English."""
    [attempt], step = found.attempts.values(), project_module(found.part.course, "ship")
    return list(map(str, step.problems(attempt.first)))


def test_reference_passes_and_starter_fails(pool):
    ship = ship_of(load_course(ROOT))
    results = ship.run(pool, ship.course_variants)
    assert [result.verdict for result in results] == ["fail", "pass"]
    assert [unmet_expectation(ship.course, result) for result in results] == [None, None]


def test_reset_keeps_the_skill_and_the_starter_does_not_pass(lab):
    assert ship_of(lab.course).reset()[1] == ["work/ship/backup-1/"]
    assert (lab.root / "work/ship/backup-1/v2/subtitle-check/SKILL.md").is_file()
    [problem] = problems(check(lab))
    assert "SKILL.md is not written yet" in problem


def test_renamed_and_edited_copy_is_traced_to_its_source(tmp_path):
    source = "forge/skills/bundled/requirement-extractor/SKILL.md"
    words = (ROOT / source).read_text(encoding="utf-8").split(" ")
    words[::7] = [f"{word} really" for word in words[::7]]
    (tmp_path / "SKILL.md").write_text(" ".join(words), encoding="utf-8")
    assert [each.values["source"] for each in review.originality(tmp_path)] == [source]


@pytest.mark.parametrize(
    ("rule", "old", "new", "said"),
    [
        (review.strict, "metadata:", "model: x\nmetadata:", "does not pass forge check --strict"),
        (review.no_grant, "Leave their", "Send ${MADE_UP_KEY}. Leave their", "is a grant"),
        (review.needs, "read_files shell", "read_files", "does not declare `shell`"),
        (examples.problems, "scripts/speed.py", "it", "never names scripts/speed.py"),
    ],
)
def test_each_flaw_in_a_skill_is_named(lab, rule, old, new, said):
    edit(lab.root / V1 / "SKILL.md", old, new)
    try:
        found = list(rule(lab.root / V1))
    except review.UnfitError as error:
        found = list(error.args)
    assert [said in str(each) for each in found] == [True]


def found_by(rule, skill):
    try:
        return "\n".join(map(str, rule(skill)))
    except review.UnfitError as error:
        return str(error.args[0])


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("scripts/speed.py", "import re", "1 / 0", "ZeroDivisionError"),
        ("scripts/speed.py", "import re", "import re, yaml", "No module named 'yaml'"),
        ("scripts/speed.py", "FASTEST = 17", "FASTEST = 1", "It printed:\ncue 1: 6 char"),
        ("scripts/speed.py", "        print(f", "        sys.exit(f", "needs two examples"),
        ("evals/examples.toml", "prints =", "print =", "unknown field `print`"),
        ("evals/examples.toml", "scripts/speed.py", "-V", "a script that SKILL.md names"),
        ("evals/examples.toml", 'files."talk.srt"', 'files."../a"', "outside the skill's folder"),
        ("evals/examples.toml", 'files."talk.srt"', 'files."scripts/speed.py"', "its own files"),
    ],
)
def test_script_is_held_to_its_examples(lab, file, old, new, said):
    edit(lab.root / V1 / file, old, new)
    assert said in found_by(examples.problems, lab.root / V1)


def test_examples_may_be_saved_on_windows(lab):
    file = lab.root / V1 / examples.EXAMPLES_FILE
    text = file.read_text(encoding="utf-8").replace("notes.txt", "笔记.txt")
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert found_by(examples.problems, lab.root / V1) == ""


def test_one_word_said_sixty_times_is_no_skill(lab):
    edit(lab.root / V1 / "SKILL.md", BODY, "word " * 60)
    assert "fewer than 40 different words" in found_by(review.instructions, lab.root / V1)


def test_prose_goes_to_a_person_and_earns_nothing_by_itself(lab):
    ship = ship_of(lab.course)
    edit(lab.root / V1 / "scripts/speed.py", "import re", "1 / 0")
    attempt = ship.attempt(lab.pool)
    [question] = ship.questions(attempt)
    assert BODY in question.answer
    assert "Rules for cutting" in question.answer
    assert (ship.manual_share, ship.share(attempt, 0)) == (0.3, 0)
    ship.reset()
    assert ship.questions(attempt)[0].answer == ""


def test_blank_template_passes_nothing_of_the_release(lab):
    ship_of(lab.course).reset()
    [attempt] = check(lab).attempts.values()
    release = attempt.first.levels["Installed by your modules"]
    assert set(release) <= set(attempt.first.tests_that("failed"))


def test_blank_in_an_original_skill_does_not_make_it_a_copy(lab):
    edit(lab.root / V1 / "SKILL.md", "Leave their", "FILL-IN Leave their")
    assert list(review.originality(lab.root / V1)) == []


@pytest.mark.parametrize("edition", ["cases.json", "cases.zh.json"])
def test_starter_cases_without_their_blanks_are_not_cases(lab, edition):
    advice = (ROOT / "stages/ship/starter/v1/my-skill/evals" / edition).read_bytes()
    (lab.root / V1 / "evals/cases.json").write_bytes(advice.replace(b"FILL-IN", b""))
    [problem] = review.cases(lab.root / V1)
    assert "still has the starter's advice" in str(problem)


def test_version_2_begins_as_a_copy_and_must_gain_a_grant(lab):
    shutil.rmtree(lab.root / V2)
    found = check(lab)
    assert found.made == ["work/ship/v2/"]
    same_body, no_grant = problems(found)
    assert "has the same instructions as version 1" in same_body
    assert "gains no grant" in no_grant


def test_missing_and_failing_modules_are_named(lab):
    (lab.root / "work/06/field/losses.py").unlink()
    with (lab.root / "work/04/field/defuse.py").open("a", encoding="utf-8") as module:
        module.write("defuse = str\n")
    found = check(lab)
    assert [line for line in plain(found.advice()).splitlines() if line.startswith("  ")] == [
        "  work/04/field/defuse.py fails its own stage: nox -s field -- 04",
        "  work/06/field/losses.py is missing: nox -s field -- 06",
    ]
    ship = ship_of(lab.course)
    assert found.attempts[ship].records == []
    assert found.attempts[ship].first.levels_passed == 2
    assert ship.share(found.attempts[ship], start=0) > 0  # The grader gives those two levels.


def test_installer_runs_with_no_lab_and_no_library(lab, tmp_path):
    assert cli.run("ship", [], lab.pool) == 0
    shutil.copy(lab.root / "work/ship/installer.pyz", tmp_path)

    def run(*words):
        return python(tmp_path, "-IS", "installer.pyz", *words, TMPDIR=str(tmp_path)).returncode

    assert run(lab.root / V1) == 0
    [project] = tmp_path.glob("scratch-*")
    first = snapshot(project / ".claude")
    assert run(lab.root / V2, "--project", project) == 1
    assert run(lab.root / V2, "--project", project, "--withhold") == 0
    assert snapshot(project / ".claude") != first
    second = snapshot(project / ".claude")
    assert run("subtitle-check", "--project", project, "--rollback") == 0
    assert snapshot(project / ".claude") == first
    assert run(lab.root / V1, "--project", project, "--rollback") == 0
    assert snapshot(project / ".claude") == second
    edit(lab.root / V1 / "SKILL.md", "Leave their", "Fetch `${API_URL}/users`.\nLeave their")
    told = python(tmp_path, "-IS", "installer.pyz", lab.root / V1, "--project", project).stdout
    assert told.count("  - Fetch `${API_URL}/users`.\n") == 1


def test_skill_travels_through_a_delivery_to_the_grader(lab, tmp_path):
    (lab.root / V1 / "references/图.png").write_bytes(b"\x89PNG\xff")
    delivery.pack(lab.course, [])
    assert delivery.is_delivered(lab.course)
    with zipfile.ZipFile(lab.root / "submission.zip", "a") as archive:
        archive.writestr("work/ship/v1/../../../escaped.txt", "marker")
    take([lab.root / "submission.zip"], wanted_files(lab.course), tmp_path)
    assert not (tmp_path / "escaped.txt").exists()
    assert snapshot(tmp_path / "work/ship") == snapshot(lab.root / "work/ship")
    graded = ship_of(load_course(lab.root, tmp_path / "work"))
    assert graded.has_passed(graded.attempt(lab.pool).records)
    (lab.root / V1 / "references/图.png").unlink()
    assert not delivery.is_delivered(lab.course)


def test_behaviour_needs_a_fresh_pass(lab, serve, monkeypatch):
    monkeypatch.delenv("FORGE_EVAL_KEY", raising=False)

    def ask(server):
        return cli.run("ship", ["--endpoint", server.url, "--model", "m"], lab.pool)

    def chooses_well(handler):
        messages = handler.body["messages"]
        is_due = any(word in messages[1]["content"] for word in ("lecture", "video", "too fast"))
        loads = is_due and len(messages) == 2
        (calls("Skill", name="subtitle-check") if loads else says("Done."))(handler)

    assert ask(serve(says("No."))) == 1
    assert "behaviour" not in Progress(lab.course).levels
    assert ask(serve(chooses_well)) == 0
    assert "behaviour" in Progress(lab.course).levels
    edit(lab.root / V1 / "SKILL.md", "too quickly", "too fast")
    assert "behaviour" not in Progress(lab.course).levels
