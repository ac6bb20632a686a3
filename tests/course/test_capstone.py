"""The real capstone really uses all seven modules."""

import shutil

import pytest

from forge.lab.course import load_course
from forge.lab.runner.pool import Pool
from forge.lab.trials import trial_of
from forge.lab.verifier import verify
from tests.checkout import ROOT, nox, python

COURSE = load_course(ROOT)


@pytest.fixture(scope="module")
def pool():
    with Pool() as pool:
        yield pool


@pytest.mark.parametrize(
    ("key", "variant", "cause"),
    [
        *((stage.key, "starter", "NotImplementedError") for stage in COURSE.stages),
        ("02", "fault", "permission escalation"),
        ("04", "fault", "permission escalation"),
    ],
)
def test_one_wrong_module_fails_it(pool, key, variant, cause):
    stage, capstone = COURSE.stage(key), COURSE.capstone
    wrong = COURSE.module_files(stage, stage.variant_named(variant))
    [result] = verify(pool, [trial_of(COURSE, capstone, "work", wrong, capstone.tests_file)])
    assert result.verdict == "fail"
    assert cause in str(result.report.failures)


def test_learner_passes_it_and_missing_hosts_are_no_pass(download):
    for stage in COURSE.stages:
        (download / "work" / stage.key).mkdir(parents=True)
        shutil.copy(ROOT / stage.module_file("solution"), download / "work" / stage.key)
    assert nox(download, "-s", "capstone").returncode == 0
    # Not through nox, which would install the hosts. This environment does not have them.
    done = python(download, "-m", "forge.lab", "capstone", "--hosts")
    assert (done.returncode, "blocked" in done.stdout) == (1, True)
    assert "Evidence levels: offline." in nox(download, "-s", "status").stdout
