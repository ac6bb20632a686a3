"""The real capstone really uses all seven modules."""

import shutil
from dataclasses import replace

import pytest

from forge.lab.exercise import SOLUTION, WORK, variant_named
from forge.lab.loading import load_course
from tests.checkout import ROOT, nox, python

COURSE = load_course(ROOT)


@pytest.mark.parametrize(
    ("key", "variant", "cause"),
    [
        *((stage.key, "starter", "NotImplementedError") for stage in COURSE.stages),
        ("02", "fault", "permission escalation"),
        ("04", "fault", "permission escalation"),
    ],
)
def test_one_wrong_module_fails_it(pool, key, variant, cause):
    stage, capstone = COURSE.stage(key), COURSE.part("capstone").step("build")
    wrong = stage.core.recipe(variant_named(variant, stage.core.variants)).modules
    recipe = replace(capstone.recipe(WORK), modules=wrong)
    result = capstone.trial(WORK, recipe).run(pool)
    assert result.verdict == "fail"
    assert cause in str(result.report.failures)


def test_learner_passes_it_and_missing_hosts_are_no_pass(download):
    for stage in COURSE.stages:
        (download / "work" / stage.key).mkdir(parents=True)
        shutil.copy(ROOT / stage.core.module_file(SOLUTION), download / "work" / stage.key)
    assert nox(download, "-s", "capstone").returncode == 0
    # Not through nox, which would install the hosts. This environment does not have them.
    done = python(download, "-m", "forge.lab", "capstone", "--hosts")
    assert done.returncode == 1
    assert "blocked" in done.stdout
    assert "Evidence levels: offline." in nox(download, "-s", "status").stdout
