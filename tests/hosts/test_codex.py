import pytest

from tests.deploy.conftest import enforcers, installed

SETTINGS = "agents/openai.yaml"
OFF = "policy:\n  allow_implicit_invocation: false\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, OFF),
        ("# ours\ninterface: {display_name: A}", "# ours\ninterface: {display_name: A}\n" + OFF),
        (OFF.replace("false", "true # why"), OFF.replace("false", "false # why")),
        ("policy:\n  products: [a] # why\n", OFF + "  products: [a] # why\n"),
        ("policy:\n", OFF),
        (OFF.replace("\n", "\r\n"), OFF.replace("\n", "\r\n")),
    ],
)
def test_manual_only_reaches_codex_with_the_smallest_edit(plan, before, after):
    files = {SETTINGS: before} if before else {}
    codex = plan("disable-model-invocation: true\n", files=files)["codex"]
    assert installed(codex, SETTINGS) == after
    assert enforcers(codex)["manual-only"] == "host"


@pytest.mark.parametrize(
    "saved", [OFF.replace("false", '"false"'), OFF.replace("false", "no"), "\ufeff" + OFF]
)
def test_a_settings_file_that_codex_would_drop_is_repaired(plan, saved):
    codex = plan(files={SETTINGS: saved})["codex"]
    assert installed(codex, SETTINGS) == OFF
    assert SETTINGS in codex.translated[0]


@pytest.mark.parametrize("saved", ["policy: [open\n", "policy: manual\n"])
def test_an_unreadable_settings_file_blocks_codex_whatever_is_allowed(plan, saved):
    assert SETTINGS in plan(files={SETTINGS: saved}, allow=["mcp"])["codex"].blockers[0]


def test_a_chinese_name_installs_but_cannot_be_called(plan):
    codex = plan(name="文档审阅")["codex"]
    assert (codex.compatible, codex.folder.name) == (True, "文档审阅")
    assert "`$文档审阅` cannot call it" in codex.degradations[0]


def test_metadata_that_codex_rejects_is_left_out_there_alone(plan):
    hosts = plan("metadata: text\n")
    assert "metadata" not in installed(hosts["codex"])
    assert "metadata: text" in installed(hosts["claude-code"])
