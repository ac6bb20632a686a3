"""Stage 05: any host's plan becomes one checked record that can be stored as JSON."""

import json
from dataclasses import make_dataclass

import pytest

from forge.adapters.claude import ClaudePlan
from forge.adapters.codex import CodexInstallPlan
from forge.adapters.config import normalize_plan
from forge.adapters.workbuddy import WorkBuddyPlan

CODEX = CodexInstallPlan("/h/skills/triage/SKILL.md", ("git", "read_files"), "ask-before-writes")
CLAUDE = ClaudePlan("/repo/.claude/skills/triage/SKILL.md", ("Read",))
WORKBUDDY = WorkBuddyPlan("/team/.workbuddy/triage.json", "read")


def plan_with(**values):
    """Make an instance of a new dataclass that has just these fields."""
    return make_dataclass("Plan", list(values))(**values)


def stored(record):
    """Return the record as it would be read back from a JSON file."""
    return json.loads(json.dumps(record))


@pytest.mark.parametrize(
    ("platform", "plan"), [("codex", CODEX), ("claude-code", CLAUDE), ("workbuddy", WORKBUDDY)]
)
def test_known_platform_is_normalized(platform, plan):
    record = stored(normalize_plan(platform, plan))
    assert sorted(record) == ["configuration", "platform", "schemaVersion"]
    assert record["platform"] == platform
    assert json.dumps(record["schemaVersion"]) == "1"


def test_configuration_holds_the_fields_of_the_plan():
    configuration = stored(normalize_plan("codex", CODEX))["configuration"]
    assert sorted(configuration) == ["approval_mode", "target_path", "tools"]
    assert configuration["target_path"] == "/h/skills/triage/SKILL.md"
    assert configuration["tools"] == ["git", "read_files"]
    assert configuration["approval_mode"] == "ask-before-writes"


def test_unknown_platform_is_rejected():
    with pytest.raises(ValueError, match=r"^unknown platform$"):
        normalize_plan("mystery-agent", CODEX)


@pytest.mark.parametrize("platform", ["claude", "code", "", "Codex", "codex ", "workbuddy-2"])
def test_platform_must_match_exactly(platform):
    with pytest.raises(ValueError, match=r"^unknown platform$"):
        normalize_plan(platform, CODEX)


@pytest.mark.parametrize("plan", [{"target_path": "/skills/triage"}, "/skills/triage", None])
def test_plan_that_is_not_a_dataclass_is_rejected(plan):
    with pytest.raises(TypeError, match=r"^adapter plan must be a dataclass$"):
        normalize_plan("codex", plan)


def test_dataclass_itself_is_not_a_plan():
    with pytest.raises(TypeError, match=r"^adapter plan must be a dataclass$"):
        normalize_plan("codex", CodexInstallPlan)


@pytest.mark.parametrize("name", ["path", "bundle_path", "filepath"])
def test_any_field_that_ends_in_path_is_an_install_path(name):
    record = stored(normalize_plan("codex", plan_with(**{name: "/skills/triage"})))
    assert record["configuration"] == {name: "/skills/triage"}


@pytest.mark.parametrize("values", [{}, {"folder": "/skills"}, {"path_style": "posix"}])
def test_plan_without_a_path_field_is_rejected(values):
    with pytest.raises(ValueError, match=r"^adapter plan lacks install path$"):
        normalize_plan("codex", plan_with(**values))


@pytest.mark.parametrize("path", ["", None, 7, ["/skills/triage"]])
def test_path_must_be_a_string_with_something_in_it(path):
    with pytest.raises(ValueError, match=r"^adapter plan lacks install path$"):
        normalize_plan("codex", plan_with(target_path=path, approval_mode="ask-before-writes"))


def test_one_good_path_among_empty_ones_is_enough():
    plan = plan_with(icon_path="", target_path="/skills/triage", log_path=None)
    configuration = stored(normalize_plan("codex", plan))["configuration"]
    assert configuration == {"icon_path": "", "target_path": "/skills/triage", "log_path": None}


@pytest.mark.parametrize("plan", ["not a dataclass", plan_with(target_path="")])
def test_platform_is_checked_before_the_plan(plan):
    with pytest.raises(ValueError, match=r"^unknown platform$"):
        normalize_plan("mystery-agent", plan)


def test_later_change_to_the_plan_does_not_reach_the_record():
    plan = plan_with(target_path="/skills/triage", rules={"tools": ["read_files"]})
    record = normalize_plan("codex", plan)
    plan.rules["tools"].append("shell")
    assert stored(record)["configuration"]["rules"] == {"tools": ["read_files"]}


def test_dataclass_inside_a_plan_is_fit_for_json_too():
    plan = plan_with(target_path="/skills/triage", limits=plan_with(seconds=30))
    assert stored(normalize_plan("codex", plan))["configuration"]["limits"] == {"seconds": 30}
