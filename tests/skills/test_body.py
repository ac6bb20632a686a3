import pytest

from forge.skills import validate_skill_text
from tests.skills.conftest import codes, skill_text

FILES = ["docs/my guide.md", "docs/说明.md", "docs/a(1).md", "tests/test_own.py"]


def check(body, **options):
    return validate_skill_text(skill_text(body=body, **options), "demo", files=FILES)


@pytest.mark.parametrize(
    ("link", "code", "target"),
    [
        ("[a](docs/gone.md#top)", "link-missing", "docs/gone.md"),
        ('![a](gone.png "title")', "link-missing", "gone.png"),
        ("[a]: gone.md", "link-missing", "gone.md"),
        ("[`a`](gone.md)", "link-missing", "gone.md"),
        ("[a](../other/SKILL.md)", "link-outside", "../other/SKILL.md"),
        ("[a](docs/../../x.md)", "link-outside", "docs/../../x.md"),
    ],
)
def test_a_broken_link_is_named(link, code, target):
    (issue,) = check(f"```\ncode\n```\n{link}\n").issues
    assert (issue.code, issue.line) == (code, 8)
    assert target in issue.message


@pytest.mark.parametrize(
    "body",
    [
        "[a](docs/my%20guide.md) [b](<docs/my guide.md>) [c](./docs/说明.md#x) [d](docs/)",
        "[a](docs/a(1).md) [b](https://example.com/x.md) [c](#top) [d](url) [e]({path}.md)",
        "`[a](gone.md)`",
        "````\n```\n[a](gone.md)\n```\n````",
    ],
)
def test_good_links_and_examples_are_left_alone(body):
    assert check(body).issues == ()


@pytest.mark.parametrize(
    "body",
    [
        "## Self-test",
        "## Testing this skill",
        "## 自测",
        "Covered by `test_extract.py`.",
        "See parse.test.ts.",
        "```\npytest tests/test_own.py\n```",
        "All 12 tests passed.",
        "所有测试均已通过。",
    ],
)
def test_test_material_warns_unless_testing_is_the_subject(body):
    report = check(body)
    assert (report.valid, codes(report)) == (True, ["test-material"])
    assert check(body, description="Writes unit tests.").issues == ()
    assert check(body, description="编写单元测试").issues == ()


@pytest.mark.parametrize(
    "body",
    [
        "Merge only if the tests passed.",
        "确保测试全部通过",
        "Name it as in this example: test_login.py",
        "## Step 9: Smoke test",
        "```\npytest test_theirs.py\n```",
    ],
)
def test_instructions_about_the_users_tests_do_not_warn(body):
    assert check(body).issues == ()
