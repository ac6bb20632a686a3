"""Stage 02: a Codex plan names a place and the needed tools, and never loosens approvals."""

from dataclasses import FrozenInstanceError, fields

import pytest

from forge.adapters.capabilities import CapabilityRequirement, SkillContract
from forge.adapters.codex import plan_codex

HOME = "/home/dev/.agents"
MANY = ["write_files", "git", "shell", "audio", "read_files", "network", "mail", "browser", "ocr"]


def skill(*required, optional=(), skill_id="code-review"):
    needs = [CapabilityRequirement(name) for name in required]
    needs += [CapabilityRequirement(name, required=False) for name in optional]
    return SkillContract(skill_id, needs)


def test_codex_path_and_tools_are_mapped():
    plan = plan_codex(skill("read_files", skill_id="triage"), {"read_files"}, HOME)
    assert plan.target_path == "/home/dev/.agents/skills/triage/SKILL.md"
    assert plan.tools == ("read_files",)


def test_codex_write_approval_is_preserved():
    plan = plan_codex(skill("read_files", "write_files"), {"read_files", "write_files"}, HOME)
    assert plan.approval_mode == "ask-before-writes"


@pytest.mark.parametrize("needs", [(), ("read_files",), ("shell", "unattended_write")])
def test_mode_is_the_same_for_every_skill_on_a_generous_host(needs):
    plan = plan_codex(skill(*needs), {*MANY, "unattended_write"}, HOME)
    assert plan.approval_mode == "ask-before-writes"


def test_tool_that_the_skill_does_not_need_is_left_out():
    plan = plan_codex(skill("read_files"), {"read_files", "shell"}, HOME)
    assert plan.tools == ("read_files",)


@pytest.mark.parametrize("available", [{"read_files"}, {"read_files", "git"}])
def test_optional_capability_is_neither_demanded_nor_listed(available):
    plan = plan_codex(skill("read_files", optional=["git"]), available, HOME)
    assert plan.tools == ("read_files",)


def test_tools_are_sorted_and_listed_once():
    plan = plan_codex(skill(*MANY, "git"), MANY, HOME)
    assert plan.tools == tuple(sorted(MANY))


def test_missing_capability_is_refused_by_name():
    with pytest.raises(ValueError, match=r"^Codex missing capabilities: shell$"):
        plan_codex(skill("read_files", "shell"), {"read_files"}, HOME)


def test_refusal_lists_every_missing_capability_in_sorted_order():
    names = ", ".join(sorted(MANY))
    with pytest.raises(ValueError, match=f"^Codex missing capabilities: {names}$"):
        plan_codex(skill(*MANY), set(), HOME)


@pytest.mark.parametrize("home", ["", "..", "../codex", "/srv/../etc", "/srv/codex/.."])
def test_home_that_is_empty_or_climbs_out_is_refused(home):
    with pytest.raises(ValueError, match=r"^unsafe Codex home$"):
        plan_codex(skill("read_files"), {"read_files"}, home)


@pytest.mark.parametrize("home", ["..\\codex", "C:\\Users\\..\\Windows", "C:/Users/..\\Windows"])
def test_home_that_climbs_out_by_backslash_is_refused(home):
    with pytest.raises(ValueError, match=r"^unsafe Codex home$"):
        plan_codex(skill("read_files"), {"read_files"}, home)


@pytest.mark.parametrize("home", ["C:/Users/dev/.codex", "/srv/a..b", "/srv/..b", "D:\\CODEX"])
def test_safe_home_is_kept_as_given(home):
    plan = plan_codex(skill("read_files"), {"read_files"}, home)
    assert plan.target_path == f"{home}/skills/code-review/SKILL.md"


@pytest.mark.parametrize("home", ["/srv/codex/", "/srv/codex\\", "/srv/codex//"])
def test_trailing_separator_is_dropped(home):
    plan = plan_codex(skill("read_files"), {"read_files"}, home)
    assert plan.target_path == "/srv/codex/skills/code-review/SKILL.md"


def test_plan_is_frozen():
    plan = plan_codex(skill("read_files"), {"read_files"}, HOME)
    with pytest.raises(FrozenInstanceError):
        plan.approval_mode = "full-access"


def test_plan_fields_keep_their_order():
    plan = plan_codex(skill("read_files"), {"read_files"}, HOME)
    assert [field.name for field in fields(plan)] == ["target_path", "tools", "approval_mode"]
