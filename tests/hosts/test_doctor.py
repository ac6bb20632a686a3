"""Finer points of reading settings. tests/real_hosts/ shows that the hosts agree on the main."""

import json
import os

import pytest

from forge.hosts.doctor import diagnose
from tests.skills.conftest import skill_text
from tests.systems import link, not_on_windows

CONFIG, SETTINGS = "home/.codex/config.toml", "home/.claude/settings.json"
OPEN = 'sandbox_mode = "workspace-write"\n'
TRUST = "[projects.'ROOT/my 项目']\ntrust_level = 'trusted'\n"


def allow(*rules, **more):
    return json.dumps({"permissions": {"allow": rules, **more}})


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Write files under `home/` and `my 项目/`, and return each problem's code and file."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "CODEBUDDY_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)

    def run(host, files, project="my 项目", *, with_auto_mode=False):
        for path, data in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            text = isinstance(data, str) and data.replace("ROOT", str(tmp_path))
            (tmp_path / path).write_bytes(data if text is False else text.encode())
        problems = diagnose(host, tmp_path / project)
        run.problems = [p for p in problems if p.code != "auto-mode" or with_auto_mode]
        return [(p.code, p.file.relative_to(tmp_path).as_posix()) for p in run.problems]

    return run


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"\ufeff# 设置\n{OPEN}".replace("\n", "\r\n"), "write-mode"),
        (TRUST, "write-mode"),
        (TRUST.replace("my 项目", "other"), None),
        (f'sandbox_mode = "read-only"\n{TRUST}', None),
        ('default_permissions = "x"\n[permissions.x.filesystem]\n"/a" = "write"', "write-mode"),
        ('default_permissions = "x"\n[permissions.x.filesystem]\n"/a" = "read"', None),
        ('approvals_reviewer = "auto_review"', "auto-approval"),
        ("[[hooks.PermissionRequest]]\nmatcher = 'x'", "auto-approval"),
        ("projects = 1\npermissions = []\nhooks = 'x'", None),
        ("sandbox_mode = ", "unreadable"),
    ],
)
def test_codex_config(doctor, text, code):
    assert doctor("codex", {CONFIG: text}) == ([(code, CONFIG)] if code else [])


@pytest.mark.parametrize(
    ("path", "when"),
    [("my 项目/.codex/config.toml", "once you trust"), ("home/.codex/a.config.toml", "profile")],
)
def test_a_codex_setting_that_is_not_yet_in_force_says_when_it_is(doctor, path, when):
    assert doctor("codex", {path: OPEN}) == [("write-mode", path)]
    assert when in doctor.problems[0].message


def test_a_subfolder_has_the_trust_and_skills_of_its_repository(doctor):
    files = {CONFIG: TRUST, "my 项目/.git/HEAD": ""}
    files |= {f"my 项目/{at}.agents/skills/demo/SKILL.md": skill_text() for at in ("", "sub/")}
    assert [code for code, _ in doctor("codex", files, "my 项目/sub")] == [
        "write-mode",
        "duplicate",
    ]


def test_codex_rules(doctor):
    rules = """
# prefix_rule(pattern=["commented"])
prefix_rule(pattern=["git", "status"], decision="allow")
prefix_rule(pattern=["rm"], decision="forbidden")
prefix_rule(["make"], "prompt")
prefix_rule(
    pattern = ["git", "push"],
)
"""
    assert doctor("codex", {"home/.codex/rules/a.rules": rules})[0][0] == "allow-rule"
    assert doctor.problems[0].message.endswith("unasked: `git push`.")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (allow("Edit(docs/**)"), "allow-rule"),
        (allow("Bash(ls; rm:*)"), "allow-rule"),
        (allow("Bash(lsof *)", "Bash(git *)"), "allow-rule"),
        (allow("Read", "WebFetch", "Bash(ls:*)", "Bash(git status)"), None),
        (allow("Bash(make)", deny=["Bash"]), None),
        (allow("Bash", deny=["Bash(make)"]), "allow-rule"),
        ("\ufeff/* 注 */\r\n" + allow("Bash(curl http://a/*)") + " // Mine.", "allow-rule"),
        ('{"sandbox": {"enabled": true}}', "write-mode"),
        ('{"permissions": {"allow": 1, "defaultMode": [1]}, "hooks": [], "sandbox": 1}', None),
        ("", None),
    ],
)
def test_permissions(doctor, text, code):
    assert doctor("claude-code", {SETTINGS: text}) == ([(code, SETTINGS)] if code else [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('/* a\n b */ {"a":\n', "line 3"),
        ("[]", "not a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 2**21, "larger than 1 MiB"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: str(len(value)),
)
def test_a_damaged_file_is_a_finding_and_hides_no_other(doctor, data, cause):
    other = "my 项目/.claude/settings.json"
    found = doctor("claude-code", {SETTINGS: data, other: allow("Write")})
    assert found == [("unreadable", SETTINGS), ("allow-rule", other)]
    assert cause in doctor.problems[0].message


@not_on_windows("no folder there holds a pipe")
def test_a_pipe_is_not_opened(doctor, tmp_path):
    (tmp_path / SETTINGS).parent.mkdir(parents=True)
    os.mkfifo(tmp_path / SETTINGS)
    assert doctor("claude-code", {}) == [("unreadable", SETTINGS)]


def test_moved_folders_are_followed(doctor, tmp_path, monkeypatch):
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "moved"))
    files = {"moved/config.toml": OPEN, "moved/settings.json": allow("Write"), CONFIG: OPEN}
    assert doctor("codex", files) == [("write-mode", "moved/config.toml")]
    assert doctor("claude-code", files) == [("allow-rule", "moved/settings.json")]


def test_in_the_home_folder_nothing_is_found_twice(doctor):
    files = {SETTINGS: allow("Write"), "home/.claude/skills/demo/SKILL.md": skill_text()}
    assert doctor("claude-code", files, "home") == [("allow-rule", SETTINGS)]


@pytest.mark.parametrize(
    ("host", "stray", "code"),
    [
        ("claude-code", "home/.claude/skills/demo", "shadowed"),
        ("claude-code", "my 项目/.claude/skills/demo copy", "backup"),
        ("claude-code", "my 项目/.claude/skills/a-fork", "duplicate"),
        ("claude-code", "my 项目/.claude/skills/old/demo", None),
        ("codex", "home/.codex/skills/demo", "shadowed"),
        ("codex", "my 项目/.agents/skills/_backup/demo", "backup"),
        ("codex", "my 项目/.agents/skills/.backup/demo", None),
        ("workbuddy", "my 项目/.workbuddy/skills/.backup/demo", "backup"),
        ("workbuddy", "home/.workbuddy/skills/demo~", "backup"),
        ("workbuddy", "home/.workbuddy/skills/demo", "duplicate"),
    ],
)
def test_a_stray_copy_is_named_and_not_the_real_one(doctor, host, stray, code):
    own = {"codex": ".agents", "claude-code": ".claude", "workbuddy": ".workbuddy"}[host]
    files = dict.fromkeys(
        (f"my 项目/{own}/skills/demo/SKILL.md", f"{stray}/SKILL.md"), skill_text()
    )
    assert doctor(host, files) == ([(code, stray)] if code else [])


def test_links_broken_skills_and_a_skill_about_backups_are_no_strays(doctor, tmp_path):
    skills = "my 项目/.agents/skills"
    files = {f"{skills}/db-backup/SKILL.md": skill_text(name="db-backup")}
    doctor("codex", files | {f"{skills}/broken/SKILL.md": b"\xff"})
    link(tmp_path / skills / "loop", tmp_path / skills)
    (tmp_path / "home").mkdir()
    link(tmp_path / "home/.agents", tmp_path / "my 项目/.agents")
    assert doctor("codex", {}) == []


@pytest.mark.parametrize(
    ("host", "files", "reported"),
    [
        ("claude-code", {SETTINGS: "{}"}, True),
        ("claude-code", {"home/.claude/history.jsonl": ""}, True),
        ("claude-code", {SETTINGS: allow(defaultMode="default")}, False),
        ("claude-code", {SETTINGS: allow(disableAutoMode="disable")}, False),
        (
            "claude-code",
            {SETTINGS: "{}", "my 项目/.claude/settings.json": allow(defaultMode="plan")},
            False,
        ),
        ("claude-code", {}, False),
        ("workbuddy", {"home/.workbuddy/settings.json": "{}"}, False),
    ],
)
def test_claude_code_starts_in_auto_unless_a_mode_is_set(doctor, host, files, reported):
    found = doctor(host, files, with_auto_mode=True)
    assert found == ([("auto-mode", SETTINGS)] if reported else [])


def test_claude_code_reads_the_roots_local_settings_from_a_subfolder(doctor):
    local = "my 项目/.claude/settings.local.json"
    files = {"my 项目/.git/HEAD": "", local: allow("Write"), "my 项目/sub/a": ""}
    assert doctor("claude-code", files, "my 项目/sub") == [("allow-rule", local)]


def test_workbuddys_settings_are_read_where_the_user_has_moved_them(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEBUDDY_CONFIG_DIR", str(tmp_path / "moved"))
    files = {"moved/settings.json": allow(defaultMode="bypassPermissions")}
    assert doctor("workbuddy", files) == [("write-mode", "moved/settings.json")]


def test_workbuddys_skills_are_read_where_the_user_has_moved_them(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEBUDDY_CONFIG_DIR", str(tmp_path / "moved"))
    files = {"moved/skills/demo.bak/SKILL.md": "---\nname: demo\ndescription: A.\n---\n"}
    assert doctor("workbuddy", files) == [("backup", "moved/skills/demo.bak")]
