import json

import pytest


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture
def settings(tmp_path):
    path = tmp_path / ".workbuddy-ai/settings.json"
    path.parent.mkdir()
    path.write_bytes(b'{"permissions": {"allow": ["Bash(\\u001b[2J)"]}}')
    return path


def test_a_clean_machine_has_no_findings_and_stays_clean(forge, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    done = forge("doctor")
    assert done.exit_code == 0
    assert "0 findings" in done.stdout
    assert sorted(tmp_path.rglob("*")) == before


def test_a_finding_names_the_file_and_the_fix_and_changes_nothing(forge, settings):
    before = settings.read_bytes()
    done = forge("doctor", "--workbuddy-folder", ".workbuddy-ai")
    assert done.exit_code == 1
    assert f"workbuddy: {settings} [allow-rule]" in done.stdout
    assert "Fix: Remove" in done.stdout
    assert r"\x1b[2J" in done.stdout
    assert settings.read_bytes() == before


def test_json_and_the_choice_of_host(forge, settings):
    words = ("doctor", "--json", "--workbuddy-folder", ".workbuddy-ai")
    (finding,) = json.loads(forge(*words).stdout)["findings"]
    assert list(finding) == ["host", "code", "file", "message", "fix"]
    assert finding["file"] == str(settings)
    assert json.loads(forge(*words, "--host", "codex").stdout) == {"findings": []}
