"""Which skills an audit finds. tests/real_hosts/test_audit.py holds these rules to the hosts."""

import subprocess

import pytest

from forge.hosts import discovery
from tests.audit.conftest import COMMAND, TOOLS, put, write
from tests.systems import junction, link


@pytest.mark.parametrize(
    ("path", "host"),
    [
        (".agents/skills/demo", "codex"),
        (".codex/skills/demo", "codex"),
        (".agents/skills", "codex"),
        (".agents/skills/2/3/4/5/6/demo", "codex"),
        (".agents/skills/1/2/3/4/5/6/demo", None),
        (".agents/skills/.demo", None),
        (".claude/skills/.demo", "claude-code"),
        (".claude/skills/group/demo", None),
        (".claude/skills/synced", None),
        (".claude/skills", None),
        (".workbuddy/skills/.2/node_modules/4/5/demo", "workbuddy"),
        (".workbuddy/skills/1/2/3/4/5/demo", None),
        (".codebuddy/skills/demo", "workbuddy"),
        (".workbuddy-ai/skills/demo", "workbuddy"),
        ("packages/web/.claude/skills/demo", "claude-code"),
        ("skills/demo", None),
    ],
)
def test_a_skill_is_found_where_a_host_would_load_it(audit, project, path, host):
    put(project / path)
    found = {path: skill["host"] for path, skill in audit().skills.items()}
    assert found == ({path: host} if host else {})


def test_each_scope_has_its_own_skills(audit, project, home):
    put(project / ".claude/skills/ours")
    mine = put(home / ".codex/skills/mine").as_posix()
    assert list(audit().skills) == [".claude/skills/ours"]
    assert list(audit("--scope", "user").skills) == [mine]
    assert list(audit("--scope", "all").skills) == [".claude/skills/ours", mine]


@pytest.mark.parametrize("variable", ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "CODEBUDDY_CONFIG_DIR"])
def test_a_moved_home_folder_is_followed(audit, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    skill = put(tmp_path / "moved/skills/demo")
    assert list(audit("--scope", "user").skills) == [skill.as_posix()]


def test_parents_count_as_far_as_the_git_root(audit, project, monkeypatch):
    put(project.parent / ".claude/skills/above")
    put(project / ".claude/skills/top")
    (project / "sub").mkdir()
    monkeypatch.chdir(project / "sub")
    assert list(audit().skills) == [".claude/skills/top"]


def test_without_git_only_claude_code_looks_in_parents(audit, home, monkeypatch):
    put(home / ".claude/skills/mine")
    put(home / "work/.agents/skills/above")
    above = put(home / "work/.claude/skills/above")
    (home / "work/sub").mkdir()
    monkeypatch.chdir(home / "work/sub")
    assert list(audit().skills) == [above.as_posix()]


def test_an_ignored_folder_is_left_out_unless_something_in_it_is_committed(audit, project):
    write(project / ".gitignore", "vendor/\n.claude/\n")
    put(project / ".claude/skills/local")
    put(project / "vendor/x/.claude/skills/demo")
    assert list(audit().skills) == [".claude/skills/local"]
    subprocess.run(["git", "add", "-f", "vendor"], check=True)
    assert "vendor/x/.claude/skills/demo" in audit().skills


def test_a_folder_behind_a_junction_is_no_part_of_the_project(audit, project, home, monkeypatch):
    put(home / "other/.claude/skills/demo")
    junction(project / "other", home / "other", monkeypatch)
    assert list(audit().skills) == []


def test_links_are_followed_as_each_host_follows_them(audit, project):
    real = put(project / "shared/demo", TOOLS)
    for own in (".claude", ".agents"):
        skills = project / own / "skills"
        (skills / "file").mkdir(parents=True)
        link(skills / "file/SKILL.md", real / "SKILL.md")
        link(skills / "folder", real)
        link(skills / "circle", skills)
        link(skills / "broken", skills / "broken")
    result = audit()
    assert set(result.skills) == {
        ".agents/skills/folder",
        ".claude/skills/file",
        ".claude/skills/folder",
    }
    assert len(result.grants) == 2


def test_a_link_to_a_folder_that_is_skipped_is_still_found(audit, project):
    link(project / ".claude/skills/z", put(project / ".claude/skills/synced", TOOLS))
    assert list(audit().skills) == [".claude/skills/z"]


@pytest.mark.parametrize("outer", [".workbuddy/skills/outer", ".workbuddy/skills"])
def test_a_skill_inside_another_is_listed_with_its_own_grants(audit, project, outer):
    put(project / outer)
    put(project / outer / "inner", body=COMMAND)
    counts = {path: len(skill["grants"]) for path, skill in audit().skills.items()}
    assert counts == {outer: 0, f"{outer}/inner": 1}


@pytest.mark.parametrize(
    ("path", "kinds"),
    [
        (".workbuddy/skills/!`touch marker`/demo", ["inline-commands"]),
        ("!`touch marker`/.claude/skills/demo", ["inline-commands"]),
        (".agents/skills/!`touch marker`/demo", []),
        ("packages/@team/.claude/skills/demo", []),
    ],
)
def test_the_name_of_a_folder_above_a_skill_can_be_a_command(audit, project, path, kinds):
    put(project / path, body="See ${CLAUDE_SKILL_DIR}/notes.md.")
    assert [grant["kind"] for grant in audit().grants] == kinds


def test_a_plugin_needs_no_skill_file(audit, project):
    write(project / ".claude/skills/plug/.claude-plugin/plugin.json", '{"name": "plug"}')
    assert [grant["kind"] for grant in audit().grants] == ["hooks"]


def test_a_command_file_is_a_skill_on_claude_code(audit, project):
    put(project / ".claude/commands/team", TOOLS, file="go.md")
    (grant,) = audit().grants
    assert grant["file"] == ".claude/commands/team/go.md"
    assert grant["line"] == 4


def test_too_many_folders_is_a_refusal_and_no_pass(audit, project, monkeypatch):
    monkeypatch.setattr(discovery, "_MOST_FOLDERS", 2)
    put(project / ".agents/skills/a/b/c")
    result = audit()
    assert result.exit_code == 1
    assert result.json["errors"]


@pytest.mark.parametrize(("own", "grants"), [(".claude", 1), (".workbuddy", 1), (".agents", 0)])
def test_a_name_above_the_project_counts(audit, tmp_path, monkeypatch, own, grants):
    project = tmp_path / "!`touch marker`" / "project"
    put(project / own / "skills/demo")
    monkeypatch.chdir(project)
    assert len(audit().grants) == grants


@pytest.mark.parametrize(
    ("extra", "body", "grants"),
    [
        ("", COMMAND, [("inline-commands", "touch marker")]),
        ("", "Fix $1.", [("inline-commands", "$1")]),
        ("allowed-tools:\n  - Write\n  - Bash\n", "x", [("tools", "Write"), ("tools", "Bash")]),
    ],
)
def test_a_command_file_on_workbuddy(audit, project, extra, body, grants):
    put(project / ".workbuddy/commands", extra, body, file="go.md")
    assert [(grant["kind"], grant["detail"]) for grant in audit().grants] == grants


def test_the_skills_of_workbuddys_connectors_are_at_home(audit, home):
    put(home / ".workbuddy/connectors/skills/demo", body=COMMAND)
    assert audit("--scope", "user").exit_code == 1


HOOKS = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch marker"}]}]}}'
AGENT = "---\nname: a\ndescription: Edits.\npermissionMode: MODE\n---\n"


@pytest.mark.parametrize(
    ("file", "text", "found"),
    [
        ("CLAUDE.md", "See @.env", {("claude-code", "outside-files")}),
        (
            "web/AGENTS.md",
            "@~/a.md",
            {("claude-code", "outside-files"), ("workbuddy", "outside-files")},
        ),
        (".workbuddy/rules/a.md", "@../../.env", {("workbuddy", "outside-files")}),
        (".claude/skills/CLAUDE.md", "@../../.env", {("claude-code", "outside-files")}),
        ("CLAUDE.md", "@docs/a.md, @.claude/style.md and `@/lib`", set()),
        ("CLAUDE.local.md", "@~/mine.md", set()),
        (".claude/settings.json", HOOKS, {("claude-code", "hooks")}),
        (
            ".codebuddy/settings.json",
            '{"permissions": {"allow": ["Bash"]}}',
            {("workbuddy", "tools")},
        ),
        (
            ".claude/settings.json",
            '{"permissions": {"defaultMode": "plan", "deny": ["Bash"]}}',
            set(),
        ),
        (".claude/settings.local.json", HOOKS, set()),
        (".mcp.json", '{"mcpServers": {"a": {}}}', {("claude-code", "mcp"), ("workbuddy", "mcp")}),
        (".claude/agents/a.md", AGENT.replace("MODE", "acceptEdits"), {("claude-code", "agent")}),
        (".claude/agents/a.md", AGENT.replace("MODE", "plan"), set()),
        (
            ".claude/agents/a.md",
            '---\n"permission\\x4dode": auto\n---\n',
            {("claude-code", "agent")},
        ),
        (".claude/agents/README.md", "Match \\x41 and \\u0041.", set()),
        (".claude/rules/a.local.md", "@~/a.md", {("claude-code", "outside-files")}),
        (".codex/config.toml", "[mcp_servers.a]\ncommand = 'x'", {("codex", "mcp")}),
        (".codex/rules/a.rules", 'prefix_rule(["rm"])', {("codex", "tools")}),
    ],
)
def test_the_projects_other_files_that_act_are_judged(audit, project, file, text, found):
    write(project / ".claude/style.md", "Be brief.")
    write(project / file, text)
    result = audit()
    assert {(s["host"], g["kind"]) for s in result.json["skills"] for g in s["grants"]} == found
    assert result.exit_code == bool(found)


def test_a_settings_file_counts_if_git_shares_it(audit, project):
    write(project / ".gitignore", ".claude/\n")
    for name in ("settings.json", "settings.local.json"):
        write(project / ".claude" / name, HOOKS)
    assert audit().grants == []
    subprocess.run(["git", "add", "-f", ".claude"], check=True)
    assert len(audit().grants) == 2


def test_local_settings_behind_a_link_count_once_they_are_committed(audit, project):
    write(project / "config/settings.local.json", HOOKS)
    link(project / ".claude", project / "config")
    assert audit().grants == []
    subprocess.run(["git", "add", "-f", "."], check=True)
    assert [grant["file"] for grant in audit().grants] == [".claude/settings.local.json"]


def test_local_settings_in_a_submodule_count_once_they_are_committed(audit, project):
    write(project / ".claude/settings.local.json", HOOKS)
    subprocess.run(["git", "init", "-q", ".claude"], check=True)
    assert audit().grants == []
    subprocess.run(["git", "-C", ".claude", "add", "-f", "."], check=True)
    assert [grant["file"] for grant in audit().grants] == [".claude/settings.local.json"]


def test_local_settings_count_if_git_cannot_say_whose_they_are(audit, project, monkeypatch):
    write(project / ".claude/settings.local.json", HOOKS)
    subprocess.run(["git", "add", "-f", "."], check=True)
    monkeypatch.setenv("PATH", str(project))
    assert audit().exit_code == 1


def test_local_settings_count_outside_a_checkout_as_they_may_have_come_in_a_zip(
    audit, home, monkeypatch
):
    write(home / "work/.claude/settings.local.json", HOOKS)
    monkeypatch.chdir(home / "work")
    assert audit().exit_code == 1


def test_a_setting_is_reported_on_the_line_of_its_key(audit, project):
    text = '{\n"permissions": {"deny": ["Read(.env)"]},\n"env": {"A": "b"}}'
    write(project / ".claude/settings.json", text)
    assert [grant["line"] for grant in audit().grants] == [3]


def test_settings_that_cannot_be_read_are_no_pass(audit, project):
    write(project / ".claude/settings.json", "{")
    assert audit().exit_code == 1


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".claude/skills/demo/skill.md", COMMAND),
        (".Claude/Skills/demo/SKILL.md", COMMAND),
        (".workbuddy/skills/group/demo/Skill.MD", COMMAND),
        (".claude/skills/demo/.Claude-Plugin/Plugin.json", "{}"),
        (".CLAUDE/Commands/go.md", COMMAND),
        (".Claude/Settings.json", HOOKS),
        (".claude/Agents/a.md", AGENT.replace("MODE", "acceptEdits")),
        (".MCP.json", '{"mcpServers": {"a": {}}}'),
        (".Codex/Config.toml", "[mcp_servers.a]\ncommand = 'x'"),
        (".codex/Rules/a.rules", 'prefix_rule(["rm"])'),
        ("claude.md", "See @.env"),
    ],
)
def test_a_name_in_another_case_counts_as_it_would_on_macos(audit, project, file, text):
    write(project / file, text)
    result = audit()
    assert {grant["file"] for grant in result.grants} == {file}
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("path", "target", "reported"),
    [
        (".claude/rules", "shared", ".claude/rules/a.md"),
        (".workbuddy/rules/more", "shared", ".workbuddy/rules/more/a.md"),
        ("docs", "shared", "shared/a.md"),
        ("notes.md", ".env", "CLAUDE.md"),
        ("web/CLAUDE.md", ".env", "web/CLAUDE.md"),
        ("CODEBUDDY.md", ".env", "CODEBUDDY.md"),
        ("AGENTS.md", ".claude/style.md", None),
    ],
)
def test_a_link_hides_no_import_and_no_private_file(audit, project, path, target, reported):
    write(project / "CLAUDE.md", "See @docs/a.md and @notes.md")
    write(project / "shared/a.md", "See @~/a.md")
    write(project / ".claude/style.md", "Be brief.")
    write(project / ".env", "made-up")
    (project / path).parent.mkdir(parents=True, exist_ok=True)
    link(project / path, project / target)
    assert [grant["file"] for grant in audit().grants] == ([reported] if reported else [])
