"""The commands, flags, exit codes, JSON keys and tools that the user docs show are still there."""

import asyncio
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from forge.cli import main
from tests.checkout import ROOT, nox
from tests.release.conftest import forge, lab, lost_keys, printed, read_json

SESSIONS_WITHOUT_FLAGS = (
    "stage-01 stage-02 stage-04 stage-05 stage-06 stage-07 watch language doctor forge "
    "translations recordings packaging tests hosts schemas mutation browser bench"
)
LAB_FLAGS = {
    "read": "--no-open --lang",
    "demo": "--hosts",
    "quiz": "--answer",
    "stage-03": "--variant --quick",
    "inject": "--fault --seed --list --from",
    "field": "--variant --quick",
    "incident": "--fault --seed",
    "hint": "--step",
    "reset": "--step",
    "capstone": "--variant --hosts",
    "port": "--id --try",
    "ship": "--hosts --endpoint --model",
    "status": "--json",
    "self-check": "--no-open --lang",
    "review": "--add --resolve --why",
    "deliver": "--partial",
    "tutor": "--dry-run --remove",
    "update": "--from",
    "handout": "--out --hidden",
    "grade": "--out --assignment --roster --hidden --waivers --overrides --encoding --lang",
    "fault": "--id --symptom --into --incident",
}
TASK_FLAGS = (
    "--reusable-judgement --every-event --outside-capability --isolated-context "
    "--one-repository --fixed-transformation --one-off"
)
SHARED = "--host --scope --workbuddy-folder --json"
FORGE_FLAGS = {
    "check": "--strict --skill --path --json --sarif",
    "plan": f"{SHARED} --skill --path --allow --defuse",
    "install": f"{SHARED} --skill --path --allow --defuse --force --dry-run --task",
    "sync": f"{SHARED} --allow --force",
    "update": f"{SHARED} --allow --defuse --force --dry-run --diff",
    "list": SHARED,
    "remove": f"{SHARED} --force",
    "rollback": "--scope --workbuddy-folder --allow --force --json",
    "log": "--scope --json",
    "audit": f"{SHARED} --policy --ignore-consent --draft-policy --sarif",
    "doctor": "--host --workbuddy-folder --json",
    "probe": "--host --scope --skill --allow --defuse --no-isolation --json",
    "eval": (
        "--endpoint --model --cases --skill --among --repeats --min-rate --temperature "
        "--max-tokens --timeout --key-variable --json"
    ),
    "advise": f"{TASK_FLAGS} --json",
}
TUTOR_TOOLS = {
    "status": "language",
    "lesson": "stage step language",
    "hint": "stage step language",
    "check": "stage step full language",
    "review": "stage finding language",
}
GRANT_KINDS = ("tools", "hooks", "inline-commands", "outside-files", "secrets", "mcp", "agent")
# It loads, with one warning: its link leads to no file.
SKILL = b"---\nname: notes\ndescription: Sum up notes.\nallowed-tools: Read\n---\n[How](how.md)\n"


def flags(done):
    return set(re.findall(r"--[a-z][a-z-]*", done.stdout))


def can_isolate():
    command = ["unshare", "--map-root-user", "--net", "true"]
    return shutil.which("unshare") and not subprocess.run(command, capture_output=True).returncode


@pytest.fixture
def root(tmp_path):
    """An empty home, and a project with a skill that loads and one that does not."""
    for name, text in {"notes": SKILL, "broken": b"No frontmatter.\n"}.items():
        (tmp_path / "project" / name).mkdir(parents=True)
        (tmp_path / "project" / name / "SKILL.md").write_bytes(text)
    return tmp_path


def test_nox_has_every_session_and_runs_one_by_default():
    listed = re.findall(r"^([*-]) (\S+)", nox(ROOT, "--list").stdout, re.MULTILINE)
    assert {name for _, name in listed} >= {*LAB_FLAGS, *SESSIONS_WITHOUT_FLAGS.split()}
    assert [mark for mark, _ in listed].count("*") == 1


@pytest.mark.parametrize("command", LAB_FLAGS)
def test_a_lab_command_has_its_flags(run, command):
    assert flags(run(ROOT, command, "--help")) >= set(LAB_FLAGS[command].split())


@pytest.mark.parametrize("command", FORGE_FLAGS)
def test_a_forge_command_has_its_flags(command):
    done = CliRunner().invoke(main, [command, "--help"])
    assert done.exit_code == 0
    assert flags(done) >= set(FORGE_FLAGS[command].split())


def test_the_tutor_has_its_tools_and_their_arguments(toy):
    lab(toy, "tutor")
    server = read_json(toy / ".mcp.json")["mcpServers"]["forge-tutor"]

    async def list_tools():
        start = StdioServerParameters(command=server["command"], args=server["args"], cwd=toy)
        async with Client(start) as client:
            return (await client.list_tools()).tools

    offered = {tool.name: tool.input_schema["properties"] for tool in asyncio.run(list_tools())}
    for name, arguments in TUTOR_TOOLS.items():
        assert offered[name].keys() >= set(arguments.split())


def test_the_lab_exits_1_for_a_refusal_and_2_for_wrong_usage(toy):
    lab(toy, "deliver", exits=1)
    lab(toy, "status", "--no-such-flag", exits=2)


def test_forge_exits_2_for_wrong_usage(root):
    forge(root, "list", "--no-such-flag", exits=2)


@pytest.mark.parametrize(
    ("name", "words", "exits"),
    [
        ("check", "check notes --json", 0),
        ("check --sarif", "check notes broken --strict --sarif", 1),
        ("plan", "plan notes --json", 0),
        ("advise", f"advise {TASK_FLAGS} --json", 0),
    ],
    ids=["check", "sarif", "plan", "advise"],
)
def test_a_report_has_its_keys(root, name, words, exits):
    assert not lost_keys(name, printed(forge(root, *words.split(), exits=exits)))


def test_a_bundled_skill_is_planned_with_every_kind_of_consent(root):
    consent = [word for kind in GRANT_KINDS for word in ("--allow", kind)]
    forge(root, "plan", "requirement-extractor", "--scope", "user", *consent)
    forge(root, "plan", "skill-contract-reviewer", "--scope", "project", "--host", "workbuddy")


def test_doctor_exits_1_with_a_finding_and_its_keys(root):
    (root / "project/.claude").mkdir()
    settings = b'{"permissions": {"defaultMode": "acceptEdits"}}'
    (root / "project/.claude/settings.json").write_bytes(settings)
    assert not lost_keys("doctor", printed(forge(root, "doctor", "--json", exits=1)))


@pytest.mark.skipif(not can_isolate(), reason="A probe needs network namespaces.")
def test_probe_exits_1_with_its_keys_for_a_skill_that_reaches_no_host(root):
    assert not lost_keys("probe", printed(forge(root, "probe", "broken", "--json", exits=1)))
