import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from forge.cli import main
from tests.deploy.conftest import scratch_home
from tests.skills.conftest import make_skill

__all__ = ["make_skill"]

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def forge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    for name, value in scratch_home(tmp_path / "home").items():
        monkeypatch.setenv(name, value)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def python(*words, **variables):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
    command = [sys.executable, *words]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
