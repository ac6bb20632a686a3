import pytest

from forge.skills.grants import own_grants
from tests.skills.conftest import read_all


def grants(folder):
    (skill,) = read_all(folder)
    return [(grant.kind, grant.detail, grant.line) for grant in own_grants(folder, skill.content)]


@pytest.mark.parametrize(
    ("written", "lines"),
    [
        ("allowed-tools: Read Bash(git add, commit)", (4, 4)),
        ("allowed-tools: Read,Bash(git add, commit)", (4, 4)),
        ('allowed-tools: [Read, "Bash(git add, commit)"]', (4, 4)),
        ("allowed-tools:\n  - Read\n  - 'Bash(git add, commit)'", (5, 6)),
        ("allowed-tools: >\n  Read\n  Bash(git add, commit)", (5, 6)),
        ('"allowed\\x2dtools": Read Bash(git add, commit)', (4, 4)),
        ("? allowed-tools\n: Read Bash(git add, commit)", (4, 4)),
        ("allowed-tools: Grep\nallowed-tools: Read Bash(git add, commit)", (5, 5)),
        ("x: &x\n  allowed-tools: Read Bash(git add, commit)\n<<: *x", (6, 6)),
    ],
)
def test_tools_are_found_in_every_spelling(make_skill, written, lines):
    expected = [("tools", "Read", lines[0]), ("tools", "Bash(git add, commit)", lines[1])]
    assert grants(make_skill(f"{written}\n")) == expected


@pytest.mark.parametrize(
    ("body", "kind", "detail"),
    [
        ("Today: !`date`", "inline-commands", "date"),
        ("<!-- word!`date` -->", "inline-commands", "date"),
        ("~~~ !`date`\n~~~", "inline-commands", "date"),
        ("```!\r\ndate\r\nid\r\n```", "inline-commands", "date\nid"),
        *[
            (f"Read @{path} now", "outside-files", f"@{path}")
            for path in ("/etc/x", "~/x", "../x", "./../x", "a/../../x", "..\\x", "C:\\x")
        ],
        ('Read @"/my files/x"', "outside-files", "@/my files/x"),
        ("请读@/etc/x", "outside-files", "@/etc/x"),
        *[
            (f"Use ${{{name}}}", "secrets", name)
            for name in ("API_KEY", "GH_TOKEN", "PGPASSWORD", "db_pass", "apiKey", "SSHKEY")
        ],
        ("Use ${API_KEY:-none}", "secrets", "API_KEY"),
    ],
)
def test_body_grants_are_found_with_their_line(make_skill, body, kind, detail):
    assert grants(make_skill(body=f"Intro.\n{body}\n")) == [(kind, detail, 6)]


def test_a_stray_backtick_does_not_hide_the_next_command(make_skill):
    assert ("inline-commands", "id", 5) in grants(make_skill(body="a!`b !`id`"))


@pytest.mark.parametrize(
    ("extra", "body"),
    [
        ("allowed-tools:\nhooks: {}\n", "x"),
        ("allowedTools: Bash\ncontext: fork\n", "x"),
        ("agent: helper\n", "Mail a@example.com, read @docs/a.md, add @types/node"),
        ("", "${HOME} ${propertyKey} ${MAX_TOKENS} ${AUTHOR} ${PWD} $API_KEY Done! `ls`"),
    ],
)
def test_lookalikes_are_no_grants(make_skill, extra, body):
    assert grants(make_skill(extra, body)) == []


def test_a_changed_plugin_is_a_different_grant(make_skill):
    before = grants(make_skill(files={".claude-plugin/plugin.json": "{}", "hooks/hooks.json": "1"}))
    after = grants(make_skill(files={"hooks/hooks.json": "2"}))
    assert before[0] == after[0]
    assert before[1] != after[1]
