import pytest

from forge.deploy.planner import plan_skill
from forge.hosts.host import Places
from tests.skills.conftest import make_skill, read_all

__all__ = ["make_skill"]


def installed(host_plan, path="SKILL.md"):
    (file,) = [file for file in host_plan.files if file.path == host_plan.folder / path]
    return file.read().decode()


def enforcers(host_plan):
    return {promise.what: promise.enforced_by for promise in host_plan.promises}


@pytest.fixture
def plan(make_skill, tmp_path):
    """Write a skill, and return its plan on each host."""

    def make(*text, allow=(), places=None, **options):
        skill = read_all(make_skill(*text, **options))[0]
        return plan_skill(skill, places or Places(tmp_path / "project"), allow=allow).hosts

    return make
