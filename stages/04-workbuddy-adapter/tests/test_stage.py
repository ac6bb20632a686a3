"""Stage 04: WorkBuddy access follows from what a skill requires, and is `read` by default."""

from dataclasses import FrozenInstanceError, fields

import pytest

from forge.adapters.capabilities import CapabilityRequirement, SkillContract
from forge.adapters.workbuddy import plan_workbuddy

UNKNOWN = ["printer", "audio", "sms", "camera", "payments", "mail", "browser", "ocr", "gpu"]


def skill(*required, optional=(), skill_id="code-review"):
    needs = [CapabilityRequirement(name) for name in required]
    needs += [CapabilityRequirement(name, required=False) for name in optional]
    return SkillContract(skill_id, needs)


def test_config_path_is_under_the_workspace():
    plan = plan_workbuddy(skill("read_files", skill_id="triage"), "/team")
    assert plan.config_path == "/team/.workbuddy/triage.json"


@pytest.mark.parametrize("needs", [("write_files",), ("read_files", "write_files", "network")])
def test_write_skill_receives_write_access(needs):
    assert plan_workbuddy(skill(*needs), "/team").workspace_access == "write"


@pytest.mark.parametrize("needs", [("read_files",), ("read_files", "network"), ()])
def test_read_only_skill_stays_read_only(needs):
    assert plan_workbuddy(skill(*needs), "/team").workspace_access == "read"


def test_optional_write_does_not_earn_write_access():
    plan = plan_workbuddy(skill("read_files", optional=["write_files"]), "/team")
    assert plan.workspace_access == "read"


@pytest.mark.parametrize("name", ["shell", "git"])
def test_shell_and_git_are_refused_by_default(name):
    with pytest.raises(ValueError, match=f"^WorkBuddy profile does not expose {name}$"):
        plan_workbuddy(skill("read_files", name), "/team")


@pytest.mark.parametrize(("need", "access"), [("read_files", "read"), ("write_files", "write")])
def test_allow_shell_admits_shell_and_git_without_changing_access(need, access):
    plan = plan_workbuddy(skill(need, "network", "shell", "git"), "/team", allow_shell=True)
    assert plan.workspace_access == access


@pytest.mark.parametrize("allow_shell", [False, True])
def test_unknown_capabilities_are_refused_by_name_in_sorted_order(allow_shell):
    names = ", ".join(sorted(UNKNOWN))
    with pytest.raises(ValueError, match=f"^WorkBuddy profile does not expose {names}$"):
        plan_workbuddy(skill("read_files", *UNKNOWN), "/team", allow_shell=allow_shell)


def test_refused_shell_is_named_alone():
    with pytest.raises(ValueError, match=r"^WorkBuddy profile does not expose shell$"):
        plan_workbuddy(skill("database_admin", "shell"), "/team")


def test_optional_capability_outside_the_profile_is_no_reason_to_refuse():
    plan = plan_workbuddy(skill("write_files", optional=["shell", "database_admin"]), "/team")
    assert plan.workspace_access == "write"


def test_shell_can_be_allowed_only_by_keyword():
    plan = plan_workbuddy(skill("write_files", "shell"), "/team", allow_shell=True)
    assert plan.workspace_access == "write"
    with pytest.raises(TypeError):
        plan_workbuddy(skill("write_files", "shell"), "/team", True)


@pytest.mark.parametrize("workspace", ["", "..", "/team/../etc", "C:\\team\\..\\Windows"])
def test_workspace_that_is_empty_or_climbs_out_is_refused(workspace):
    with pytest.raises(ValueError, match="unsafe"):
        plan_workbuddy(skill("read_files"), workspace)


@pytest.mark.parametrize("separator", ["", "/", "\\"])
def test_safe_workspace_loses_only_its_trailing_separator(separator):
    plan = plan_workbuddy(skill("read_files"), f"/srv/a..b/INBOX{separator}")
    assert plan.config_path == "/srv/a..b/INBOX/.workbuddy/code-review.json"


def test_plan_is_frozen():
    plan = plan_workbuddy(skill("read_files"), "/team")
    with pytest.raises(FrozenInstanceError):
        plan.workspace_access = "write"


def test_plan_fields_keep_their_order():
    plan = plan_workbuddy(skill("read_files"), "/team")
    assert [field.name for field in fields(plan)] == ["config_path", "workspace_access"]
