"""A learner's clone of a course that moves on. Every repository here is a local folder."""

import os
import shutil
import signal
import subprocess

import pytest

from forge import launch
from tests.checkout import snapshot
from tests.lab import toy
from tests.lab.refusals import refusal
from tests.lab.reports import diagnosis, update

TESTS = "stages/01-double/tests/test_stage.py"


def git(folder, *arguments):
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "Save")


@pytest.fixture
def move(lab, monkeypatch):
    """Make the toy course a repository, and give a function that moves the lab to a folder."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    lab.write(".gitignore", ".lock\n__pycache__/\n")
    git(lab.root, "init")
    commit(lab.root)

    def to(folder):
        lab.root = folder
        monkeypatch.chdir(folder)

    return to


@pytest.fixture
def upstream(lab, move, tmp_path):
    """Leave the lab in a clone with both stages done, after the course has changed stage 01."""
    origin = lab.root
    git(tmp_path, "clone", origin, "clone")
    lab.edit(TESTS, "double(3) == 6", "double(4) == 8")
    lab.run("course")
    commit(origin)
    move(tmp_path / "clone")
    lab.finish()
    lab.run("deliver")
    return origin


@pytest.mark.usefixtures("upstream")
@pytest.mark.parametrize("committed", [False, True])
def test_update_keeps_work_and_turns_only_the_affected_passes_stale(lab, committed):
    if committed:
        commit(lab.root)
    work = snapshot(lab / "work")
    assert lab.run("update").code == 0
    assert "double(4)" in lab.read(TESTS)
    assert snapshot(lab / "work") == work
    assert [lab.states(0)["build"], lab.states(1)["build"]] == ["stale", "passed"]
    assert lab.run("doctor").code == 0
    assert "is up to date" in update(lab)


@pytest.mark.usefixtures("upstream")
def test_conflict_in_verification_is_settled(lab):
    lab.write("verification.json", "{}")
    commit(lab.root)
    assert lab.run("update").code == 0
    assert git(lab.root, "diff", "--name-only", "--diff-filter=U") == ""
    assert lab.run("doctor").code == 0


@pytest.mark.usefixtures("upstream")
@pytest.mark.parametrize("committed", [False, True])
def test_conflict_in_a_course_file_changes_nothing(lab, committed):
    lab.edit(TESTS, "double(3) == 6", "double(5) == 10")
    if committed:
        commit(lab.root)
    before = snapshot(lab.root)
    ran = lab.run("update")
    assert ran.code == 1
    assert TESTS in ran.text
    assert snapshot(lab.root) == before


@pytest.mark.usefixtures("move")
def test_doctor_sees_an_edit_that_a_course_check_has_recorded(lab):
    lab.edit(TESTS, "== 6", "> 0")
    lab.run("course")
    assert any(each.endswith(f"git restore --source=HEAD {TESTS}") for each in diagnosis(lab))


def test_fork_takes_the_course_from_its_upstream_remote(lab, upstream):
    git(lab.root, "remote", "set-url", "origin", lab.root)
    git(lab.root, "remote", "add", "upstream", upstream)
    lab.run("update")
    assert "double(4)" in lab.read(TESTS)


@pytest.fixture
def template_copy(lab, upstream):
    """The same files and work, with a history that has no commit of the course's."""
    git(lab.root, "checkout", "--orphan", "fresh")
    lab.write("notes.md", "A classroom adds files of its own.")
    commit(lab.root)
    git(lab.root, "remote", "remove", "origin")
    return upstream


def test_copy_of_a_template_is_told_to_name_the_course(lab, template_copy, tmp_path):
    assert "Git does not know where" in refusal(update, lab)
    git(tmp_path, "init", "--bare", "own.git")
    git(lab.root, "remote", "add", "origin", tmp_path / "own.git")
    git(lab.root, "push", "--set-upstream", "origin", "fresh")
    assert "git remote add upstream" in lab.run("update").text
    assert "takes no --from" in refusal(update, lab, str(template_copy))


def test_copy_of_a_template_is_updated_once_the_course_is_named(lab, template_copy):
    git(lab.root, "remote", "add", "upstream", template_copy)
    lab.write("work/01/double.py", "# Not committed\n")
    work = snapshot(lab / "work")
    assert "is updated" in update(lab)
    assert "double(4)" in lab.read(TESTS)
    assert snapshot(lab / "work") == work
    assert (lab / "notes.md").exists()
    assert "is up to date" in update(lab)


def test_remote_of_another_course_is_not_merged(lab, template_copy):
    shutil.rmtree(template_copy / "stages/02-quadruple")
    git(template_copy, "checkout", "--orphan", "other")
    commit(template_copy)
    git(lab.root, "remote", "add", "upstream", template_copy)
    before = snapshot(lab.root)
    assert "no commit of the remote has the stages/" in refusal(update, lab)
    assert snapshot(lab.root) == before


@pytest.mark.usefixtures("upstream")
@pytest.mark.parametrize("message", ["Update the course", "My own merge"])
def test_only_a_merge_that_update_left_open_is_finished(lab, message):
    commit(lab.root)
    git(lab.root, "fetch")
    subprocess.run(["git", "merge", "--no-commit", "-m", message, "@{upstream}"], cwd=lab.root)
    is_ours = message == "Update the course"
    assert lab.run("update").code == (0 if is_ours else 1)
    assert (lab / ".git/MERGE_HEAD").exists() != is_ours
    assert not is_ours or diagnosis(lab) == []


@pytest.mark.skipif(os.name == "nt", reason="It needs process groups and a shell.")
@pytest.mark.usefixtures("upstream", "interruptible")
def test_ctrl_c_during_the_merge_does_not_stop_it(lab, tmp_path, eventually):
    commit(lab.root)
    hook = lab / ".git/hooks/prepare-commit-msg"
    hook.write_text("#!/bin/sh\ntouch ../merging\nuntil [ -e ../go-on ]; do sleep 0.05; done\n")
    hook.chmod(0o755)
    command = [*launch.command("forge.lab"), "update"]
    with subprocess.Popen(command, cwd=lab.root, start_new_session=True) as process:
        try:
            eventually((tmp_path / "merging").exists)
            os.killpg(process.pid, signal.SIGINT)
        finally:
            (tmp_path / "go-on").touch()
    assert process.returncode == 0
    assert "double(4)" in lab.read(TESTS)
    assert "is up to date" in update(lab)


def test_committed_progress_shows_on_a_second_machine(lab, move, tmp_path):
    lab.write("work/01/double.py", toy.DOUBLE)
    lab.run("stage", "01")
    commit(lab.root)
    git(tmp_path, "clone", "--config=core.autocrlf=true", lab.root, "second")
    move(tmp_path / "second")
    assert b"\r\n" in (lab / "work/01/double.py").read_bytes()
    assert lab.states()["build"] == "passed"


def test_download_is_told_how_to_update(lab):
    assert "does not know where it came from" in refusal(update, lab)
