import asyncio
import json
import os
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp.server.mcpserver.exceptions import ToolError

from forge.lab.findings import open_findings
from forge.lab.lessons import unfolded_passages
from forge.lab.runner.jobs import Report
from forge.lab.runner.pool import Pool
from forge.lab.tutor.hook import respond, take_latest_edit
from forge.lab.tutor.host_settings import SCRIPT
from forge.lab.tutor.server import make_server
from tests.checkout import ROOT
from tests.lab import toy
from tests.systems import not_on_windows

MODULE = "work/01/double.py"


@pytest.fixture
def call(lab):
    server = make_server(lab.root, lab.pool)
    return lambda tool, **arguments: asyncio.run(server.call_tool(tool, arguments)).content[0].text


def evidence(lab):
    return list(lab.root.glob("evidence/*/*/work.json"))


def hook(lab, conversation="one"):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": conversation}
    return respond(lab.root, json.dumps(event).encode())


def test_server_speaks_the_protocol_while_the_learners_code_prints(lab, tmp_path):
    lab.write(MODULE, "import os\nos.write(1, b'noise\\n')\nraise ValueError('标记')\n")
    arguments = ["-I", str(ROOT / SCRIPT), "serve", str(lab.root)]
    stray = []

    async def note(message):
        stray.append(message)

    async def talk():
        server = StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path)
        async with Client(server, message_handler=note) as client:
            return await client.list_tools(), await client.call_tool("check", {"stage": "01"})

    listed, checked = asyncio.run(talk())
    assert [tool.name for tool in listed.tools] == ["status", "lesson", "hint", "check", "review"]
    assert "标记" in checked.content[0].text
    assert stray == []


def test_only_a_full_check_writes_evidence(lab, call):
    lab.write(MODULE, toy.DOUBLE)
    call("check", stage="01")
    assert evidence(lab) == []
    call("check", stage="01", full=True)
    assert lab.states()["build"] == "passed"


def test_project_is_checked_too(lab, call):
    toy.add_capstone(lab.root)
    lab.write(MODULE, toy.DOUBLE)
    lab.write("work/02/quadruple.py", toy.QUADRUPLE)
    call("check", stage="capstone", full=True)
    assert lab.runs(folder="capstone")["work"]["verdict"] == "pass"


def test_course_is_read_again_for_each_call(lab, call):
    assert "03-triple" not in call("status")
    toy.add_stage(lab.root, "03-triple", "triple", toy.DOUBLE, factor=3)
    assert "03-triple" in call("status")


def test_lesson_has_its_questions_and_no_answer(call):
    lesson = call("lesson", stage="1")
    assert "What is twice two?" in lesson
    assert "Why multiply?" in lesson
    assert "Count them" not in lesson


@pytest.mark.parametrize(
    "folded",
    ["<details open>x</details>", "<DETAILS>x<details>x</details>x</DETAILS>", "<details>x"],
)
def test_no_kind_of_fold_shows(folded):
    assert "".join(unfolded_passages(f"before{folded}")) == "before"


def test_hints_come_one_at_a_time_as_on_the_command_line(lab, call):
    assert "Multiply." not in call("hint", stage="01")
    assert lab.run("hint", "01").text.endswith(":\n\nMultiply.\n")
    assert "Think." in lab.read("work/01/hints.md")


def test_finding_is_filed_as_a_models(lab, call):
    call("review", stage="01", finding="Name the 因数.")
    assert "Name the 因数." in call("review", stage="01")
    [finding] = open_findings(lab.course.stage("01"))
    assert finding.by == "model"
    assert finding.level is None


def test_hand_out_lacks_a_stage_and_the_answers(field_lab, call):
    field_lab.edit("stages/course.toml", '"02-quadruple", ', "")
    for folder in ("stages/02-quadruple", f"{toy.FIELD}/solution", f"{toy.FIELD}/faults"):
        shutil.rmtree(field_lab / folder)
    field_lab.write("work/01/field/words.py", toy.COUNT)
    assert "In the field" in call("lesson", stage="01", step="field")
    assert "work/01/field/words.py" in hook(field_lab)
    call("check", stage="01", step="field", full=True)
    assert field_lab.states()["field"] == "passed"
    with pytest.raises(ToolError, match="01"):
        call("lesson", stage="02")


def test_hook_reports_each_edit_once_in_a_conversation_and_writes_no_evidence(lab):
    lab.course.stage("01").begin()
    assert hook(lab) == ""
    lab.write(MODULE, toy.DOUBLE)
    assert list(json.loads(hook(lab))["hookSpecificOutput"]) == [
        "hookEventName",
        "additionalContext",
    ]
    assert hook(lab) == ""
    assert MODULE in hook(lab, "another")
    assert evidence(lab) == []


@not_on_windows("Windows has no sandbox")
def test_code_that_an_agent_wrote_cannot_act_outside_its_check(lab, tmp_path):
    lab.write(MODULE, f"open({str(tmp_path / 'marker')!r}, 'w')\n{toy.DOUBLE}")
    assert "PermissionError" in hook(lab)
    assert not (tmp_path / "marker").exists()


def test_hook_names_the_edit_and_runs_nothing_where_there_is_no_sandbox(lab, monkeypatch):
    jobs = []

    def blocked(_pool, job):
        jobs.append(job)
        return Report(problem="blocked")

    monkeypatch.setattr(Pool, "run", blocked)
    lab.write(MODULE, toy.DOUBLE)
    assert f"{MODULE} has changed. To test it, call" in hook(lab)
    assert [job.under_test for job in jobs] == [()]  # Only the trial of the sandbox.


def test_hook_checks_the_step_that_was_saved_last(lab):
    lab.write(MODULE, toy.DOUBLE)
    lab.write("work/02/quadruple.py", toy.QUADRUPLE)
    os.utime(lab / "work/02/quadruple.py", (0, 0))
    assert str(take_latest_edit(lab.course, "one")) == "01 build"


def test_hook_tells_the_model_of_a_damaged_course(lab):
    (lab / "stages/01-double/stage.toml").unlink()
    assert "stages/01-double/stage.toml" in hook(lab)
