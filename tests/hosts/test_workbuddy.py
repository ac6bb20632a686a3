import json

import pytest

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


@pytest.mark.parametrize(
    ("extra", "blocked"),
    [
        ("metadata:\n  context: fork\n  agent: editor\n", True),
        ('note: "a\n  context: fork\n  agent : editor\n  b"\n', True),
        ("agent: editor\nmetadata:\n  context: fork\n", True),
        ("context: fork\nagent: reader\nmetadata:\n  agent: editor\n", True),
        ("context: fork\n'agent': reader\nmetadata:\n  agent: editor\n", True),
        ("context: fork # Apart.\nagent: 'reader' # Safe.\n", False),
        ("metadata:\n  agent: editor\n", False),
    ],
)
def test_an_agent_that_only_the_engine_would_see_is_blocked(plan, extra, blocked):
    hosts = plan(extra, allow=["agent"])
    assert hosts["claude-code"].compatible
    assert hosts["workbuddy"].compatible != blocked


@pytest.mark.parametrize(
    ("extra", "keys"),
    [
        ("author:\n  name: other\n", ["name"]),
        ('"disable-model-invocation": true\n', ["disable-model-invocation"]),
        ("note: |\n  name: other\n\n  description: Other.\n", []),
        ("arguments:\n  - name: other\n", []),
    ],
)
def test_a_field_that_the_engine_misreads_is_a_loss(plan, extra, keys):
    losses = plan(extra)["workbuddy"].degradations
    assert [loss.split("`")[1] for loss in losses if "misread" in loss] == keys
