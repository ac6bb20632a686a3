"""Forge works away from its checkout. These tests use pip and the package index."""

import json
import os
import subprocess
import sys
import venv

import pytest

from forge import __version__
from tests.checkout import copy_checkout
from tests.deploy.conftest import scratch_home, snapshot

BUNDLED = ("requirement-extractor", "skill-contract-reviewer")


def run(*command, cwd, **variables):
    unwanted = ("PYTHON", "GIT_", "CLAUDE_CONFIG_DIR")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    done = subprocess.run(
        command, cwd=cwd, env=kept | variables, capture_output=True, encoding="utf-8", timeout=600
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def wheel(checkout):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir=dist", ".", cwd=checkout)
    (built,) = (checkout / "dist").glob("*.whl")
    return built


def git_url(checkout):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], [*author, "commit", "--message=Everything"]):
        run("git", *words, cwd=checkout, **settings)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_forge_works_outside_the_checkout(tmp_path, package):
    checkout = copy_checkout(tmp_path / "checkout")
    (checkout / ".nox").unlink(missing_ok=True)
    venv.create(tmp_path / "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "venv")
    run(*pip, "install", package(checkout), cwd=tmp_path)
    originals = {name: snapshot(checkout / "forge/skills/bundled" / name) for name in BUNDLED}
    checkout.rename(tmp_path / "out of reach")
    project = tmp_path / "我的 project"
    project.mkdir()

    def forge(*words):
        return run(scripts / "forge", *words, cwd=project, **scratch_home(tmp_path / "home"))

    assert forge("--version").split()[-1] == __version__
    assert "probe" in forge("--help")  # Listing the commands imports every one of them.
    assert "2 valid: 0 errors, 0 warnings" in forge("check", "--strict", *BUNDLED)
    for name in BUNDLED:
        forge("install", name)
        for host in (".agents", ".claude", ".workbuddy"):
            assert snapshot(project / host / "skills" / name) == originals[name]
    forge("remove", BUNDLED[0])
    forge("rollback", BUNDLED[0])
    assert (
        tuple(skill["name"] for skill in json.loads(forge("list", "--json"))["skills"]) == BUNDLED
    )
    assert len(json.loads(forge("log", "--json"))["operations"]) == 4
