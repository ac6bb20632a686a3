import pytest

from tests.checkout import copy_checkout


@pytest.fixture
def download(tmp_path):
    return copy_checkout(tmp_path / "我的 lab")
