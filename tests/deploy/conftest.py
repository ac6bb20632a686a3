import json
import os
import shutil
from contextlib import contextmanager

import pytest

from forge import deploy
from forge.deploy.planning.planner import plan_skill
from forge.deploy.site import Site
from forge.hosts.base import Places
from forge.skills import Source
from tests.skills.conftest import make_skill, read_all

__all__ = ["make_skill"]


def install(site, source, **options):
    return deploy.install(site, Source.parse(source), **options)


@contextmanager
def refusal(code, mentions=None):
    """Expect a DeployError with this code. `mentions` is a pattern for the details it must give."""
    with pytest.raises(deploy.DeployError, match=mentions) as caught:
        yield
    assert code in caught.value.codes


def refused(site, source, code, mentions=None, **options):
    """Expect an install to be refused, and to leave the project untouched."""
    before = snapshot(site.root, times=True)
    with refusal(code, mentions):
        install(site, source, **options)
    assert snapshot(site.root, times=True) == before


def actions(result):
    return [change.action for change in result.changes]


def installed(host_plan, path="SKILL.md"):
    (file,) = [file for file in host_plan.files if file.path == host_plan.folder / path]
    return file.read().decode()


def claudes_copy(site):
    return (site.folder("claude-code", "demo") / "SKILL.md").read_text()


def scratch_home(home):
    """The variables that lead Forge to a home folder and a state folder, on any system."""
    return {
        **dict.fromkeys(("HOME", "USERPROFILE"), str(home)),
        **dict.fromkeys(("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(home / "state")),
    }


def snapshot(folder, *, times=False):
    """Everything under a folder: each file's bytes, each link's target, and None for a folder."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (folder / parent / name for name in folders + files):
            content = None
            if path.is_symlink():
                content = path.readlink()
            elif path.is_file():
                content = path.read_bytes()
            name = path.relative_to(folder).as_posix()
            found[name] = (content, path.lstat().st_mtime_ns) if times else content
    return found


@pytest.fixture
def site(tmp_path):
    root = tmp_path / "我的 project"
    root.mkdir()
    return Site(Places(root), tmp_path / "my state")


def teammate(site, name="teammate"):
    """Someone else's clone of a project in which only the lock file is committed."""
    root = site.root.with_name(name)
    root.mkdir()
    shutil.copy(site.lock_file, root)
    return Site(Places(root), root.with_name(f"{name}'s state"))


def listening(site):
    """Give the same site, and a list that gathers what it is told."""
    notes = []
    return Site(site.places, site.state, notes.append), notes


def edit_lock(site, change):
    """Apply `change` to the JSON of every copy in the lock file."""
    lock = json.loads(site.lock_file.read_bytes())
    for copies in lock["skills"].values():
        for copy in copies.values():
            change(copy)
    site.lock_file.write_text(json.dumps(lock))


def enforcers(host_plan):
    return {promise.what: promise.enforced_by for promise in host_plan.promises}


@pytest.fixture
def plan(make_skill, tmp_path):
    """Write a skill, and return its plan on each host."""

    def make(*text, allow=(), defuse=False, places=None, **options):
        skill = read_all(make_skill(*text, **options))[0]
        places = places or Places(tmp_path / "project")
        return plan_skill(skill, places, allow=allow, defuse=defuse).hosts

    return make
