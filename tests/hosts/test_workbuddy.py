import json

from tests.deploy.conftest import enforcers


def test_the_record_is_portable_and_enforced_by_nobody(plan, tmp_path):
    workbuddy = plan("metadata: {forge-requires: read_files}\n")["workbuddy"]
    assert workbuddy.record.path == tmp_path / "project/.workbuddy/demo.json"
    assert json.loads(workbuddy.record.read()) == {
        "platform": "workbuddy",
        "schemaVersion": 1,
        "configuration": {"config_path": ".workbuddy/demo.json", "workspace_access": "read"},
    }
    assert enforcers(workbuddy)["workspace access: read"] == "nobody"


def test_the_record_never_replaces_the_hosts_settings(plan):
    assert not plan(name="settings")["workbuddy"].compatible


def test_other_variables_only_warn(plan):
    workbuddy = plan("", "Go to ${HOME}")["workbuddy"]
    assert workbuddy.compatible
    assert any("HOME" in warning for warning in workbuddy.warnings)


def test_a_forked_agent_needs_consent(plan):
    forked = "context: fork\nagent: editor\n"
    assert not plan(forked)["workbuddy"].compatible
    assert plan(forked, allow=["agent"])["workbuddy"].compatible


def test_only_a_variable_that_it_does_not_fill_in_is_a_loss(plan):
    workbuddy = plan("", "${CLAUDE_SKILL_DIR} ${CLAUDE_PROJECT_DIR}")["workbuddy"]
    assert workbuddy.degradations == ("${CLAUDE_PROJECT_DIR} is not filled in.",)
