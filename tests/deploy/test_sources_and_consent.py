"""Consent belongs to a skill from a source."""

import shutil

import pytest

from forge import deploy
from forge.deploy.manage import rollback
from forge.deploy.site import Site
from forge.deploy.store.lock import read_lock
from forge.deploy.update import update
from forge.hosts.base import Places
from forge.skills import Source
from tests.deploy.conftest import actions, claudes_copy, edit_lock, install, refusal, refused
from tests.skills.conftest import commit, skill_text

TOOLS = "allowed-tools: Bash\n"


@pytest.fixture
def urls(make_skill, tmp_path):
    """Two repositories, each with a skill named demo that asks for the same tools."""
    return [commit(make_skill(TOOLS, f"{who}.").rename(tmp_path / who)) for who in ("us", "them")]


def test_a_namesake_from_another_repository_needs_force_and_inherits_nothing(site, urls):
    install(site, urls[0], allow=["tools"])
    refused(site, urls[1], "other-source", "/us.*/them")
    install(site, urls[1], force=True)
    assert "them." in claudes_copy(site)
    assert TOOLS not in claudes_copy(site)


def test_a_rollback_to_another_source_inherits_nothing_either(site, urls):
    for url in urls:
        install(site, url, allow=["tools"], force=True)
    with refusal("needs-consent"):
        rollback(site, "demo")


def test_a_source_that_was_changed_in_the_lock_file_inherits_nothing(site, urls):
    install(site, urls[0], allow=["tools"])
    edit_lock(site, lambda copy: copy["source"].update(git=urls[1]))
    with refusal("blocked", "--allow tools"):
        update(site)


def test_another_ref_or_another_local_folder_is_the_same_source(site, urls, make_skill, tmp_path):
    install(site, urls[0], allow=["tools"])
    install(site, f"{urls[0]}/#main")
    assert TOOLS in claudes_copy(site)
    install(site, tmp_path / "us", allow=["tools"], force=True)
    install(site, make_skill(TOOLS, "Version 2."))
    assert TOOLS in claudes_copy(site)


@pytest.mark.parametrize("hosts", [["codex"], ["claude-code"]])
def test_an_install_in_a_clone_does_not_undo_the_teams_choice(site, make_skill, tmp_path, hosts):
    source = make_skill(TOOLS)
    install(site, source, allow=["tools"])
    clone = Site(Places(shutil.copytree(site.root, tmp_path / "clone")), tmp_path / "theirs")
    refused(clone, source, "blocked", "--allow tools", hosts=hosts)
    assert actions(install(clone, source, hosts=hosts, allow=["tools"])) == ["unchanged"]


def test_a_yes_reaches_only_the_skills_that_it_was_asked_for(site, make_skill):
    install(site, make_skill("allowed-tools: Read\n", name="asks"), allow=["tools"])
    make_skill(TOOLS, name="asks")
    install(site, make_skill(TOOLS).parent, prompt=lambda plans: ["tools"])
    assert read_lock(site)["asks", "codex"].allow == ("tools",)
    assert TOOLS not in claudes_copy(site)


def test_a_repositorys_installed_copies_give_way_unless_path_chooses_one(site, make_skill):
    copies = {f"../{host}/skills/demo/SKILL.md": skill_text() for host in (".agents", ".claude")}
    url = commit(make_skill(files=copies).parent)
    install(site, url)
    assert read_lock(site)["demo", "codex"].source.subfolder == "demo"
    deploy.install(site, Source.parse(url, ".claude"))
    assert read_lock(site)["demo", "codex"].source.subfolder == ".claude/skills/demo"
