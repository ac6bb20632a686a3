import shutil

import pytest

from forge.deploy.manage import history, remove, rollback
from forge.deploy.site import Site
from forge.hosts import HOSTS
from forge.hosts.base import Places
from tests.deploy.conftest import actions, claudes_copy, install, refusal, refused
from tests.skills.conftest import skill_text

HOOKS = "hooks: run this\n"


def test_tools_are_carried_only_with_consent(site, make_skill):
    source = str(make_skill("allowed-tools: Read\n"))
    install(site, source)
    assert "allowed-tools" not in claudes_copy(site)
    install(site, source, allow=["tools"])
    assert "allowed-tools: Read\n" in claudes_copy(site)


def test_failed_conformance_blocks_whatever_the_flags(site, make_skill):
    source = make_skill("allowed-tools: Bash\nmetadata:\n  forge-requires: read_files\n")
    refused(site, source, "blocked", "permission escalation", allow=["tools"], force=True)


def test_an_update_from_read_to_bash_shows_the_difference_and_stops(site, make_skill):
    install(site, str(make_skill("allowed-tools: Read\n")), allow=["tools"])
    source = make_skill("allowed-tools: Bash\n")
    refused(site, source, "blocked", r"- tools: Read; \+ tools: Bash.*--allow tools", force=True)
    install(site, str(source), allow=["tools"])
    assert "allowed-tools: Bash" in claudes_copy(site)


def test_the_difference_leaves_out_tools_that_stay_withheld(site, make_skill):
    install(site, str(make_skill("allowed-tools: Read\n")))
    refused(
        site,
        make_skill("allowed-tools: Bash\n" + HOOKS),
        "blocked",
        r"grants: \+ hooks: run this\. ",
    )


def test_consent_covers_the_same_or_fewer_grants_and_no_others(site, make_skill):
    install(site, str(make_skill(body="!`date` !`ls`\n")), allow=["inline-commands"])
    assert actions(install(site, str(make_skill(body="Moved.\n\n!`date`\n")))) == ["updated"] * 3
    refused(site, make_skill(body="!`date` !`ls`\n"), "blocked", r"\+ inline-commands: ls")


def test_consent_on_one_host_is_none_on_another(site, make_skill):
    source = make_skill(body="!`date`\n")
    install(site, str(source), hosts=["claude-code"], allow=["inline-commands"])
    refused(site, source, "blocked", "blocked on workbuddy")


def test_consent_ends_with_removal(site, make_skill):
    install(site, str(make_skill(HOOKS)), allow=["hooks"])
    remove(site, "demo")
    refused(site, make_skill(HOOKS), "blocked", "--allow hooks")


def test_a_lock_file_from_a_clone_is_no_consent(site, make_skill, tmp_path):
    source = make_skill(HOOKS)
    install(site, str(source), allow=["hooks"])
    clone = Site(Places(shutil.copytree(site.root, tmp_path / "clone")), site.state)
    refused(clone, source, "blocked", "--allow hooks")
    assert actions(install(clone, str(source), allow=["hooks"])) == ["unchanged"] * 3
    assert actions(install(clone, str(source))) == ["unchanged"] * 3

    shutil.rmtree(site.root)
    shutil.copytree(clone.root, site.root, copy_function=shutil.copy)  # As git does: new times.
    refused(site, source, "blocked", "--allow hooks")


def test_consent_and_history_follow_a_moved_project(site, make_skill, tmp_path):
    for body in ("One.\n", "Two.\n"):
        install(site, str(make_skill(HOOKS, body)), allow=["hooks"])
    moved = Site(Places(site.root.rename(tmp_path / "moved")), site.state)
    assert len(history(moved)) == 2
    rollback(moved, "demo")
    assert "One." in claudes_copy(moved)
    assert actions(install(moved, str(make_skill(HOOKS, "Three.\n")))) == ["updated"] * 3


def test_a_rollback_that_widens_needs_consent_too(site, make_skill):
    install(site, str(make_skill("allowed-tools: Bash\n")), allow=["tools"])
    install(site, str(make_skill()))
    with refusal("needs-consent", r"\+ tools: Bash"):
        rollback(site, "demo")
    rollback(site, "demo", allow=["tools"])
    assert "allowed-tools: Bash" in claudes_copy(site)


def test_a_yes_covers_only_the_grants_that_were_shown(site, make_skill):
    source = make_skill(files={"in/SKILL.md": skill_text(body="!`date`")})

    def review(plans):
        (source / "in/SKILL.md").write_text(skill_text(body="!`whoami`"))
        return ["inline-commands"]

    refused(site, source, "source-changed", prompt=review)


def test_an_update_under_earlier_consent_plans_each_host_once(site, make_skill, monkeypatch):
    install(site, make_skill(HOOKS), allow=["hooks"])
    claude, drafts = HOSTS["claude-code"], []
    monkeypatch.setattr(claude, "translate", drafts.append)
    assert actions(install(site, make_skill(HOOKS, "New.\n"))) == ["updated"] * 3
    assert len(drafts) == 1


def test_choosing_to_defuse_takes_earlier_consent_back(site, make_skill):
    source = make_skill(HOOKS)
    install(site, source, allow=["hooks"])
    install(site, source, defuse=True)
    assert "hooks" not in claudes_copy(site)


def test_consent_that_was_given_beside_defuse_lasts(site, make_skill):
    install(site, make_skill(HOOKS, "!`date`"), allow=["hooks"], defuse=True)
    install(site, make_skill(HOOKS, "New. !`date`"), defuse=True)
    assert HOOKS in claudes_copy(site)


@pytest.mark.parametrize(
    ("kind", "extra", "body"),
    [
        ("inline-commands", "", "!`sh ${CLAUDE_SKILL_DIR}/s.sh`"),
        ("inline-commands", "", "!`cd .claude/skills/demo && make`"),
        ("hooks", "hooks: {Stop: [{hooks: [{type: command, command: sh ./s.sh}]}]}\n", "x"),
        ("tools", "allowed-tools: Bash(${CLAUDE_SKILL_DIR}/s.sh *)\n", "x"),
    ],
)
@pytest.mark.parametrize("changed", ["s.sh", "lib/more.py", "steps.md", "my-openai.yaml"])
def test_consent_to_a_command_covers_the_files_that_it_can_run(
    site, make_skill, kind, extra, body, changed
):
    files = {"s.sh": ". ./steps.md", "lib/more.py": "1", "steps.md": "1", "notes.md": "1"}
    files["my-openai.yaml"] = "1"
    install(site, make_skill(extra, body, files=files), allow=[kind])
    install(site, make_skill(extra, f"{body} More.", files={"notes.md": "2"}))
    source = make_skill(extra, body, files={changed: ". ./steps.md # 2"})
    refused(site, source, "blocked", f"files that this can run.*--allow {kind}")
    install(site, source, allow=[kind])


def test_a_command_that_reaches_no_file_of_the_skill_covers_none(site, make_skill):
    install(site, make_skill(body="!`git status`", files={"s.sh": "1"}), allow=["inline-commands"])
    assert "updated" in actions(
        install(site, make_skill(body="!`git status`", files={"s.sh": "2"}))
    )


def test_a_command_that_runs_the_instructions_covers_them(site, make_skill):
    body = "!`sh ${CLAUDE_SKILL_DIR}/SKILL.md`\n"
    install(site, make_skill(body=body), allow=["inline-commands"])
    refused(site, make_skill(body=f"{body}touch marker"), "blocked", "files that this can run")


def test_a_command_that_runs_codexs_settings_covers_them(site, make_skill):
    body, path = "!`sh ${CLAUDE_SKILL_DIR}/agents/openai.yaml`\n", "agents/openai.yaml"
    install(site, make_skill(body=body, files={path: "a: b\n"}), allow=["inline-commands"])
    changed = make_skill(body=body, files={path: "a: b; touch marker\n"})
    refused(site, changed, "blocked", "files that this can run")
