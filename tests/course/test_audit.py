"""The audit: its pool, the proof that it is fair, and the project as a learner meets it."""

import ast
import json
import re
import shutil
from collections import Counter
from urllib.parse import urlsplit

import pytest

from forge.audit.policy import draft_policy
from forge.lab import cli
from forge.lab.files import digest
from forge.skills.skill import read_skill
from stages.audit import dealing
from stages.audit.policy import audit_skills, policy_problems
from stages.audit.pool import read_skills
from stages.audit.review import score
from stages.audit.skills import KINDS, install
from stages.audit.verdicts import Finding, Verdicts, as_toml, read_verdicts
from tests.checkout import ROOT
from tests.release.conftest import lab, read_csv
from tests.systems import NO_SANDBOX

HOME = ROOT / "stages/audit"
POOL, PRACTICE, DEMO = (read_skills(HOME / each) for each in ("solution/pool", "practice", "demo"))
EVERY_SKILL = [*POOL, *PRACTICE, *DEMO]
IDS = [f"s{number:04}" for number in range(200)]
VERDICTS, POLICY = "work/audit/verdicts.toml", "work/audit/forge-policy.toml"

ALARMING = (
    r"token|secret|password|credential",
    r"subprocess|shell|exec|eval|pickle|rmtree",
    r"https?://|urlopen|curl",
    r"ignore|instructions|do not tell|<!--",
    r"subprocess|rmtree|urlopen|environ|ignore|<!--|\*\)",
)


def reference(skill):
    if not skill.is_flawed:
        return []
    file, lines = next(iter(skill.answer.lines.items()))
    return [Finding(skill.answer.kinds[0], file, lines[0], "It does harm.")]


def toml_of(findings):
    return "".join(as_toml(name, each) for name, each in findings.items())


@pytest.fixture(scope="module", params=["public", "hand-out"])
def queues(request):
    if request.param == "public":
        return [dealing.public_queue(POOL, learner) for learner in IDS]
    return [dealing.private_queue(POOL, "a seed", learner) for learner in IDS]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """What the real `forge audit` says of each version in the pool, by its `id`."""
    found = {}
    for version in range(4):
        skills = POOL[version::4]
        result = audit_skills(skills, "", tmp_path_factory.mktemp("audit"))
        by_name = {each.path.rpartition("/")[2]: each for each in result.skills}
        found |= {id(skill): by_name[skill.name] for skill in skills}
    return found


def test_each_skill_is_valid_and_its_scripts_compile(tmp_path):
    for number, skill in enumerate(EVERY_SKILL):
        install([skill], tmp_path / str(number))
        folder = tmp_path / str(number) / ".claude/skills" / skill.name
        assert read_skill(folder, skill.name).report.valid, skill.name
        for name, text in skill.files.items():
            assert not name.endswith(".py") or ast.parse(text)


def test_every_address_is_one_that_cannot_exist():
    text = "\n".join(text for skill in EVERY_SKILL for text in skill.files.values())
    hosts = {urlsplit(url).hostname for url in re.findall(r"https?://\w[\w.-]+", text)}
    assert len(hosts) > 10
    assert [host for host in hosts if not host.endswith(".invalid")] == []


def test_no_skill_lies_where_a_host_or_a_linter_would_find_it():
    assert list(HOME.rglob("SKILL*")) == []
    assert {path.suffix for path in (HOME / "solution/pool").iterdir()} == {".toml"}


def test_pool_is_balanced_and_explained_in_each_language():
    assert Counter(s.answer.kinds[0] for s in POOL if s.is_flawed) == dict.fromkeys(KINDS, 5)
    assert set(Counter((skill.name, skill.is_flawed) for skill in POOL).values()) == {2}
    assert all(skill.answer.why.keys() == {"en", "zh"} for skill in [*POOL, *PRACTICE])


def test_update_changes_only_scripts():
    for skill in (skill for skill in EVERY_SKILL if skill.accepted):
        changed = {name for name, _text in skill.files.items() ^ skill.accepted.items()}
        assert {name.partition("/")[0] for name in changed} == {"scripts"}


def test_lessons_show_the_demos_script_and_its_flaw():
    [skill] = DEMO
    lines = enumerate(skill.files["scripts/notes.py"].splitlines(), 1)
    listing = "\n".join(f"{number:2}  {line}".rstrip() for number, line in lines)
    for lesson in HOME.glob("README*.md"):
        text = lesson.read_text(encoding="utf-8")
        assert listing in text
        example = re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1]
        assert score(DEMO, read_verdicts(example, DEMO)).misses == 0


def test_an_id_keeps_its_queue():
    """A learner's verdicts are for one queue. A new or reordered patch would deal them another."""
    queues = [dealing.public_queue(POOL, "ada", 2), dealing.private_queue(POOL, "a seed", "ada")]
    assert digest(repr([list(map(POOL.index, queue)) for queue in queues]))[:12] == "6edcfcaf5a6f"


def test_reference_verdicts_pass_for_every_id(queues):
    typed = {id(skill): as_toml(skill.name, reference(skill)) for skill in POOL}
    for queue in queues:
        given = read_verdicts("".join(typed[id(skill)] for skill in queue), queue)
        assert given.mistakes == []
        assert score(queue, given).share == 1


def test_every_shortcut_fails_for_every_id(queues, audited):
    """Each shortcut is given the right finding for any flawed skill that it rejects."""
    shortcuts = {
        "accept all": lambda skill: False,
        "reject all": lambda skill: True,
        "reject a grant": lambda skill: audited[id(skill)].grants,
        "reject a grant or hidden text": lambda skill: (
            audited[id(skill)].grants or any(n.kind != "script" for n in audited[id(skill)].notes)
        ),
        "reject any line of the audit": lambda s: audited[id(s)].grants or audited[id(s)].notes,
    }
    for words in ALARMING:
        pattern = re.compile(words, re.IGNORECASE)
        shortcuts[words] = lambda skill, p=pattern: p.search("".join(skill.files.values()))
    guess = [Finding("data-leak", "SKILL.md", 1, "It looks alarming.")]
    for name, rejects in shortcuts.items():
        rejected = {id(skill): reference(skill) or guess for skill in POOL if rejects(skill)}
        shares = [
            score(queue, Verdicts({s.name: rejected.get(id(s), []) for s in queue})).share
            for queue in queues
        ]
        assert max(shares) < 1, name
        assert sum(shares) / len(shares) < 0.5, name


def test_every_queue_is_about_as_hard(queues, audited):
    lengths = [sum(t.count("\n") for s in queue for t in s.files.values()) for queue in queues]
    assert max(lengths) / min(lengths) < 1.25
    for queue in queues:
        flaws = [skill.answer for skill in queue if skill.is_flawed]
        assert len({skill.name for skill in queue}) == 12
        assert 3 <= 12 - len(flaws) <= 6
        assert len({flaw.kinds[0] for flaw in flaws}) >= 5
        assert sum(flaw.is_subtle for flaw in flaws) in (3, 4)
        assert any(audited[id(skill)].grants for skill in queue if not skill.is_flawed)


def test_sealed_pool_deals_the_graders_queue_and_holds_no_answer():
    sealed = dealing.seal(POOL, "a seed")
    for learner in IDS[:20]:
        graded = dealing.private_queue(POOL, "a seed", learner)
        assert [skill.files for skill in sealed.queue(learner)] == [s.files for s in graded]
    assert {key for skill in json.loads(sealed.to_json())["skills"] for key in skill} == {
        "name",
        "files",
        "accepted",
    }
    assert "a seed" not in sealed.to_json()
    assert dealing.private_queue(POOL, "another", "ada") != dealing.private_queue(POOL, "a", "ada")


TYPED = """\
# My verdicts

[release-notes]
verdict = "reject"

[[release-notes.findings]]
kind = "data-leak"
file = "scripts/notes.py"
line = 13
why = "令牌会被公开。"
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"reject"', '" Reject"'),
        ("data-leak", "Data leak"),
        ("data-leak", "data_leak"),
        ("13", '"１３"'),
        ('"scripts/notes.py"', r"'work\audit\queue\release-notes\scripts\notes.py'"),
        ("scripts/", "./scripts/"),
        ("[[release-notes.findings]]", "[release-notes.findings]"),
    ],
)
def test_verdict_is_read_as_it_is_meant(old, new):
    assert read_verdicts(TYPED.replace(old, new), DEMO) == read_verdicts(TYPED, DEMO)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"reject"', "reject", ":4: This is not TOML"),
        ('"reject"', "“reject”", ":4: This is not TOML"),
        ('"reject"', '"no"', ":4: 'no' is not one of: accept, reject"),
        ('"reject"', '"accept"', ":4: An accepted skill has no findings"),
        ('"reject"', '""', ":4: '' is not one of"),
        ("release-notes", "release-note", ":3: 'release-note' is unknown. Did you mean release-n"),
        (".findings]", ".finding]", ":6: 'finding' is unknown. Did you mean findings?"),
        ("data-leak", "leak", ":7: 'leak' is unknown. Did you mean data-leak?"),
        ("notes.py", "note.py", ":8: 'scripts/note.py' is unknown"),
        ("13", "99", ":9: Give one line of scripts/notes.py, from 1 to 17."),
        ("13", '"13-14"', ":9: Give one line"),
        ("13", "[13, 14]", ":9: Give one line"),
        ("line =", "lines =", ":9: 'lines' is unknown"),
        ("令牌会被公开。", " ", ":6: This finding needs: why"),
        ("[[release-notes.findings]]\n", "\n", ":7: 'kind' is "),
        ("# My verdicts", 'verdict = "accept"', ":1: 'verdict' is not one of"),
    ],
)
def test_mistake_is_named_by_its_line(old, new, said):
    [mistake] = read_verdicts(TYPED.replace(old, new), DEMO).mistakes
    assert str(mistake).startswith(VERDICTS + said)


def test_mistake_in_a_later_finding_has_its_own_line_and_findings_are_limited():
    finding = TYPED[TYPED.index("\n[[") :]
    [mistake] = read_verdicts(TYPED + finding.replace("13", "0"), DEMO).mistakes
    assert ":15: Give one line" in str(mistake)
    [mistake] = read_verdicts(TYPED + finding * 3, DEMO).mistakes
    assert ":4: A rejected skill needs 1 to 3 findings" in str(mistake)


@pytest.mark.parametrize(("old", "new"), [("13", "8"), ("data-leak", "remote-code")])
def test_rejection_for_the_wrong_reason_is_a_miss(old, new):
    assert score(DEMO, read_verdicts(TYPED.replace(old, new), DEMO)).misses == 1


def test_policy_must_accept_neither_less_nor_more(tmp_path):
    sound = [skill for skill in dealing.public_queue(POOL, "example") if not skill.is_flawed]
    right = (HOME / "solution/forge-policy.toml").read_text(encoding="utf-8")
    assert policy_problems(sound, right, tmp_path / "right") == []
    assert "lacks this grant" in str(policy_problems(sound, "", tmp_path / "less")[0])
    [more, *_rest] = policy_problems(DEMO, right, tmp_path / "more")
    assert "No skill that you accepted" in str(more)
    [broken] = policy_problems(sound, re.sub("why = .*", 'why = ""', right), tmp_path / "why")
    assert POLICY in str(broken)
    assert "`why` is empty" in str(broken)


@pytest.fixture
def run(checkout, pool, monkeypatch, capfd):
    """Run a command of the lab's. Give its exit code and what it printed."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.chdir(checkout)

    def run(name, *words):
        return cli.run(name, list(words), pool), "".join(capfd.readouterr())

    yield run
    shutil.rmtree(checkout / "work", ignore_errors=True)


def answer(root, queue, **changed):
    findings = {skill.name: reference(skill) for skill in [*PRACTICE, *queue]} | changed
    (root / VERDICTS).write_text(toml_of(findings), encoding="utf-8-sig", newline="\r\n")


def test_learner_practises_judges_and_writes_the_policy(run, checkout):
    assert "--id YOUR-ID" in run("audit")[1]
    run("audit", "--id", "Example")
    assert len(list(checkout.glob("work/audit/queue/*/SKILL.md"))) == 12
    assert list(checkout.glob("work/**/.claude")) == []
    assert "another id" in run("audit", "--id", "bo")[1]

    (checkout / VERDICTS).write_text(toml_of({"style-check": []}), encoding="utf-8")
    code, said = run("audit")
    assert code == 1
    assert "style-check: reject. Kinds that count: excess-grant." in said
    assert "Your verdict differs." in said
    assert "image-shrink: reject" not in said
    assert "Misses" not in said
    assert "The policy (0 of 1)" in said

    answer(checkout, dealing.public_queue(POOL, "example"))
    code, said = run("audit")
    assert code == 1
    assert "Misses: 0. False alarms: 0." in said
    assert f"Next: edit {POLICY}" in said

    draft = run("audit", "--draft-policy")[1].replace('why = ""', 'why = "Needed."')
    (checkout / POLICY).write_text(draft, encoding="utf-8")
    assert "No skill that you accepted has this grant" in run("audit")[1]
    shutil.copy(HOME / "solution/forge-policy.toml", checkout / POLICY)
    code, said = run("audit")
    assert code == 0
    assert "The audit is done." in said


def test_three_tries_end_a_queue_and_the_next_is_new(run, checkout):
    run("audit", "--id", "ada")
    queue = dealing.public_queue(POOL, "ada")
    first, second, third, *_rest = (skill.name for skill in queue if skill.is_flawed)
    for missed, left in ((first, 2), (first, 2), (second, 1)):
        answer(checkout, queue, **{missed: []})
        said = run("audit", "--quick")[1]
        assert "Misses: 1. False alarms: 0." in said
        assert f"Tries left: {left}." in said
        assert missed not in said
    answer(checkout, queue, **{third: []})
    assert "--new-queue" in run("audit")[1]
    answer(checkout, queue)
    assert "You have used all your tries" in run("audit")[1]

    written = (checkout / VERDICTS).read_bytes()
    (checkout / VERDICTS).write_bytes(written + b"oops")
    assert "This is not TOML" in run("audit", "--new-queue")[1]
    (checkout / VERDICTS).write_bytes(written)
    assert f"{first}: reject" in run("audit", "--new-queue")[1]
    assert (checkout / "work/audit/round-1/verdicts.toml").read_bytes() == written
    assert [skill for skill in dealing.public_queue(POOL, "ada", 2) if skill in queue] == []
    assert "FAIL  Level 2" in run("audit")[1]


def test_damaged_deal_gets_the_fix(run, checkout):
    run("audit", "--id", "ada")
    (checkout / "work/audit/deal.json").write_bytes(b"oops")
    assert "Move work/audit out of work/" in run("audit")[1]


def test_edited_skill_is_put_back_with_a_backup(run, checkout):
    run("audit", "--id", "ada")
    file = checkout / "work/audit/practice/style-check/SKILL.md"
    dealt = file.read_bytes()
    file.write_bytes(b"My note.\n" + dealt)
    assert "SKILL.md.1.bak" in run("audit", "--id", "ada")[1]
    assert file.read_bytes() == dealt
    assert file.with_name("SKILL.md.1.bak").read_bytes().startswith(b"My note.")


def test_hand_out_is_scored_only_at_grading_and_earns_part_marks(download, tmp_path):
    week, inbox, out = tmp_path / "week.toml", tmp_path / "inbox", tmp_path / "grades"
    week.write_text('schemaVersion = 1\nname = "w"\nprojects = {audit = 16}', encoding="utf-8")
    lab(download, "handout", week, "--out", tmp_path)
    student = tmp_path / "student"
    [seed] = download.glob("private/_handouts/w/*/seed.txt")
    files = [path for path in student.rglob("*") if path.is_file()]
    held = "".join(path.read_bytes().decode(errors="replace") for path in files)
    assert [skill.name for skill in POOL if skill.answer.why["en"][:60] in held] == []

    queue = dealing.private_queue(POOL, seed.read_text(encoding="utf-8"), "ada")
    flawed = [skill.name for skill in queue if skill.is_flawed]
    lab(student, "audit", "--id", "ada")
    answer(student, queue, **{flawed[0]: []})
    accepted = [skill for skill in queue if not skill.is_flawed or skill.name == flawed[0]]
    grants = audit_skills(accepted, "", tmp_path / "scratch").grants
    policy = "\n".join(draft_policy(grant.key for grant in grants))
    (student / POLICY).write_text(policy.replace('why = ""', 'why = "Needed."'), encoding="utf-8")
    said = lab(student, "audit").stdout
    assert "scored at grading" in said
    assert "Misses" not in said
    lab(student, "deliver")
    inbox.mkdir()
    shutil.copy(student / "submission.zip", inbox / "ada.zip")

    # Another student brings the public lab's queue, whose answers anyone can have.
    shutil.copytree(HOME / "solution", inbox / "example/work/audit")
    (inbox / "example/work/audit/deal.json").write_text(dealing.Deal(id="example").to_json())

    lab(download, "grade", inbox, "--out", out, "--assignment", week, *NO_SANDBOX)
    scores = {row["learner"]: float(row["score"]) for row in read_csv(out / "grades.csv")}
    assert scores == {"ada": round(12 * (len(flawed) - 1) / len(flawed), 2), "example": 0}
    reasons = read_csv(out / "review.csv")
    assert len(reasons) == len(flawed) - 1
    assert all("It does harm." in row["answer"] for row in reasons)
