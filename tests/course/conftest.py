import re

import pytest

from tests.checkout import ROOT, copy_checkout, nox


@pytest.fixture
def download(tmp_path):
    return copy_checkout(tmp_path / "我的 lab")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A download that the tests of one file share. Each takes away the work that it leaves."""
    return copy_checkout(tmp_path_factory.mktemp("checkout") / "我的 lab")


@pytest.fixture(scope="session")
def sessions():
    """The names that `nox --list` gives, in its order."""
    return re.findall(r"(?m)^[-*] (\S+) ->", nox(ROOT, "--list").stdout)
