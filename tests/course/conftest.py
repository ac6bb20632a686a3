import pytest

from tests.checkout import copy_checkout


@pytest.fixture
def download(tmp_path):
    return copy_checkout(tmp_path / "我的 lab")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A download that the tests of one file share. Each takes away the work that it leaves."""
    return copy_checkout(tmp_path_factory.mktemp("checkout") / "我的 lab")
