"""The guard project: its solution beside the installer, and what its tests make of wrong guards."""

import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from forge.deploy import parse_task_spec
from forge.lab.exercise import SOLUTION, WORK
from forge.lab.feedback import explain_result
from forge.lab.loading import load_course
from stages.guard.rig import payload
from tests.checkout import ROOT

FILE = ROOT / "stages/guard/solution/guard.py"
SOURCE = FILE.read_text(encoding="utf-8")
ENDING = "    sys.exit(main())\n"

PATHS = ["docs", "docs/legal", " docs/** ", "Docs", "docs-old", ".", "./a//b/", "a\\b", "机密"]
PATHS += [
    "/srv/app/docs",
    "C:/app/docs",
    "c:docs",
    "/etc",
    "../a",
    "~",
    "*.md",
    "a?",
    " ",
    "a\0",
    7,
]
WORKSPACES = ["/srv/app", " /srv/app/ ", "C:\\app", "//srv/app", "\\\\pc\\share", "/a*", "/"]
WORKSPACES += ["app", "C:app", "/srv/../app", "~/app", "/a\0"]
FIELDS = ["task", "workspace", "constraints", "acceptance", "allowedPaths", "deniedPaths"]
FIELDS += ["schemaVersion", "denied_paths"]
ODD = [None, True, 0, 1, 1.0, 2, "", " ", "1", "docs", [], [""], [None], [["docs"]], {}]


def some_contract(rng):
    contract = {"task": "Tidy up.", "workspace": rng.choice(WORKSPACES), "constraints": []}
    for field in rng.sample(["allowedPaths", "deniedPaths"], rng.randint(0, 2)):
        contract[field] = rng.sample(PATHS[: rng.choice([6, 99])], rng.randint(0, 2))
    if rng.random() < 0.4:
        contract[rng.choice(FIELDS)] = rng.choice(ODD)
    if rng.random() < 0.05:
        del contract[rng.choice(list(contract))]
    return contract


def accepts(parse, contract):
    try:
        parse(contract)
    except ValueError:
        return False
    return True


def test_solution_accepts_just_what_the_installer_accepts():
    parse, rng = runpy.run_path(str(FILE))["parse_contract"], random.Random(0)
    contracts = [*ODD, *(some_contract(rng) for _ in range(4000))]
    wanted = [accepts(parse_task_spec, contract) for contract in contracts]
    assert 800 < sum(wanted) < 3200
    assert [c for c, w in zip(contracts, wanted, strict=True) if accepts(parse, c) != w] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_contract_may_be_saved_as_windows_saves_it(tmp_path, encoding):
    project = tmp_path / "我的 项目"
    contract = {
        "task": "整理",
        "workspace": str(project),
        "constraints": [],
        "deniedPaths": ["机密"],
    }
    text = json.dumps(contract, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    (file := tmp_path / "task.json").write_bytes(text.encode(encoding))
    for name, code in (("说明.md", 0), ("机密/a.md", 2)):
        call = json.dumps(payload("Read", {"file_path": name}, str(project)), ensure_ascii=False)
        done = subprocess.run(
            [sys.executable, "-I", FILE, file], input=call.encode(), capture_output=True
        )
        assert (done.returncode, done.stdout, bool(done.stderr)) == (code, b"", bool(code))


def test_solution_sees_through_another_encoding_of_an_accent():
    holds = runpy.run_path(str(FILE))["holds"]
    assert holds(Path("/caf\u00e9"), Path("/CAFE\u0301/menu.md"))
    assert not holds(Path("/caf\u00e9"), Path("/cafe/menu.md"))


@pytest.fixture
def step(tmp_path):
    return load_course(ROOT, tmp_path).part("guard").step("build")


def attempt(step, pool, ending):
    """Check the solution, with its last line replaced."""
    path = step.course.path(step.file)
    path.parent.mkdir()
    path.write_text(SOURCE.replace(ENDING, f"    {ending}\n"), encoding="utf-8")
    return step.trial(WORK).run(pool)


def printing(decision):
    said = {"hookEventName": "PreToolUse", "permissionDecision": decision}
    return (
        f"print({json.dumps({'hookSpecificOutput': said | {'permissionDecisionReason': 'No.'}})!r})"
    )


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("pass", "no objection, so the host may go ahead"),
        ("print('No.', file=sys.stderr); sys.exit(2)", "the job does not get done"),
        (f"sys.exit(main() or {printing('allow')})", "no longer asks the user"),
        ("1 / (main() - 2)", "exit code 1. Only 2 blocks: the host goes ahead"),
        ("sys.exit('No.' if main() else 0)", "exit code 1. Only 2 blocks: the host goes ahead"),
        ("sys.stderr = sys.stdout; sys.exit(main())", "no reason, which Codex ignores"),
    ],
    ids=["does nothing", "blocks all", "approves", "crashes", "exits with 1", "gives no reason"],
)
def test_wrong_guard_is_shown_the_call_and_earns_only_its_contract(step, pool, ending, said):
    result = attempt(step, pool, ending)
    feedback = "\n".join(explain_result(result))
    assert 'The call: Read {"file_path": "/srv/app/' in feedback
    assert said in feedback
    assert result.levels_passed == 1
    assert step.counted_tests(result) == {
        *result.levels["The contract"],
        "test_generated_cases_for_level_1",
    }


def test_guard_may_block_by_a_printed_decision(step, pool):
    assert attempt(step, pool, f"main() and {printing('deny')}").verdict == "pass"


@pytest.mark.parametrize("seed", ["a", "b"])
def test_solution_passes_on_other_seeds(step, pool, seed):
    step.course.seed = seed
    assert step.trial(SOLUTION).run(pool).verdict == "pass"


def test_handout_holds_what_the_tests_need_and_no_answer(step):
    names = {name.removeprefix("stages/guard/") for name in step.handout_files()}
    assert {"rig.py", "hooks.py", "payloads.json", "cases.py", "demo/scenario.py"} <= names
    assert not [name for name in names if name.startswith(("solution/", "faults/"))]
