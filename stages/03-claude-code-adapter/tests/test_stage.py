"""Stage 03: each required capability becomes one Claude Code tool, or the plan is refused."""

from dataclasses import FrozenInstanceError, fields
from itertools import combinations

import pytest

from forge.adapters.capabilities import CapabilityRequirement, SkillContract
from forge.adapters.claude import CAPABILITY_TO_TOOL, plan_claude

TOOLS = {
    "read_files": "Read",
    "write_files": "Edit",
    "shell": "Bash",
    "git": "Bash(git *)",
    "network": "WebFetch",
}
UNKNOWN = ["printer", "audio", "sms", "camera", "payments", "mail", "browser", "ocr", "gpu"]


def skill(*required, optional=(), skill_id="code-review"):
    needs = [CapabilityRequirement(name) for name in required]
    needs += [CapabilityRequirement(name, required=False) for name in optional]
    return SkillContract(skill_id, needs)


def test_skill_path_is_under_the_root():
    plan = plan_claude(skill("read_files", skill_id="triage"), "/repo")
    assert plan.skill_path == "/repo/.claude/skills/triage/SKILL.md"


@pytest.mark.parametrize(("capability", "tool"), TOOLS.items())
def test_known_capabilities_map_to_tools(capability, tool):
    assert plan_claude(skill(capability), "/repo").allowed_tools == (tool,)


def test_skill_without_needs_gets_no_tools():
    assert plan_claude(skill(), "/repo").allowed_tools == ()


def test_unknown_required_capability_is_rejected():
    with pytest.raises(ValueError, match=r"^Claude adapter cannot represent: database_admin$"):
        plan_claude(skill("read_files", "database_admin"), "/repo")


def test_refusal_lists_every_unknown_capability_in_sorted_order():
    names = ", ".join(sorted(UNKNOWN))
    with pytest.raises(ValueError, match=f"^Claude adapter cannot represent: {names}$"):
        plan_claude(skill(*UNKNOWN), "/repo")


def test_optional_capability_adds_no_tool():
    plan = plan_claude(skill("read_files", optional=["shell"]), "/repo")
    assert plan.allowed_tools == ("Read",)


def test_unknown_optional_capability_is_no_reason_to_refuse():
    plan = plan_claude(skill("read_files", optional=["database_admin"]), "/repo")
    assert plan.allowed_tools == ("Read",)


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_tools_are_sorted_by_tool_name(count):
    for needs in combinations(TOOLS, count):
        expected = tuple(sorted(TOOLS[name] for name in needs))
        assert plan_claude(skill(*needs), "/repo").allowed_tools == expected


def test_need_listed_twice_gives_one_tool():
    assert plan_claude(skill("git", "git"), "/repo").allowed_tools == ("Bash(git *)",)


def test_public_table_holds_the_same_tools_that_plans_use():
    plan = plan_claude(skill(*TOOLS), "/repo")
    assert sorted(CAPABILITY_TO_TOOL.values()) == sorted(plan.allowed_tools)


@pytest.mark.parametrize("root", ["", "..", "/repo/../etc", "C:\\repo\\..\\Windows"])
def test_root_that_is_empty_or_climbs_out_is_refused(root):
    with pytest.raises(ValueError, match="unsafe"):
        plan_claude(skill("read_files"), root)


@pytest.mark.parametrize("separator", ["", "/", "\\"])
def test_safe_root_loses_only_its_trailing_separator(separator):
    plan = plan_claude(skill("read_files"), f"/srv/a..b/UNIX{separator}")
    assert plan.skill_path == "/srv/a..b/UNIX/.claude/skills/code-review/SKILL.md"


def test_plan_is_frozen():
    plan = plan_claude(skill("read_files"), "/repo")
    with pytest.raises(FrozenInstanceError):
        plan.allowed_tools = ("Bash",)


def test_plan_fields_keep_their_order():
    plan = plan_claude(skill("read_files"), "/repo")
    assert [field.name for field in fields(plan)] == ["skill_path", "allowed_tools"]
