import pytest

from forge.lab.exercise import SOLUTION


@pytest.fixture
def lab(lab, pool):
    """These tests are about the runs themselves, so none is remembered."""
    lab.pool = pool
    return lab


@pytest.fixture
def job(lab):
    return lab.step("build").trial(SOLUTION).job
