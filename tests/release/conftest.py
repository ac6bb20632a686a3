"""Unpack what a release stored, and run today's commands on it as a user would."""

import csv
import json
import os
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.checkout import ROOT, python
from tests.sessions import command_of, run_session

FIRST = Path(__file__).parent / "stored/9d4a999"
SECOND = Path(__file__).parent / "stored/6e4c235"
LAUNCHER = ROOT / "forge/launch.py"
STATE = "home/Library/Application Support" if sys.platform == "darwin" else "state"

each_release = pytest.mark.parametrize("release", [FIRST, SECOND], ids=lambda path: path.name)


def unpack(file, target):
    with zipfile.ZipFile(file) as archive:
        archive.extractall(target)
    return target


def unpack_install(release, target):
    """A project with its journal and backups, as if the release had installed into `target`."""
    root = unpack(release / "installed.zip", target.resolve())
    (root / STATE).parent.mkdir(parents=True, exist_ok=True)
    (root / "state").rename(root / STATE)
    dump = (root / "journal.sql").read_text(encoding="utf-8")
    for name, nanoseconds in read_json(root / "times.json").items():
        if (root / name).is_relative_to(root / "project"):  # Consent is tied to these times.
            os.utime(root / name, ns=(nanoseconds, nanoseconds))
            if sys.platform == "win32":  # It keeps times to 100 ns, as the release would have seen.
                dump = dump.replace(str(nanoseconds), str(nanoseconds // 100 * 100))
    project = str(root / "project").replace("'", "''")
    with closing(sqlite3.connect(root / STATE / "forge-lab/journal.sqlite3")) as journal:
        journal.executescript(dump.replace("@ROOT@/project", project))
    return root


def fill_in_root(file, root):
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace("@ROOT@", root.as_posix()), encoding="utf-8")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def printed(done):
    """The JSON that a command printed."""
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def key_paths(value, above=""):
    """Name every key in a JSON value, as in `skills[].hosts.codex`."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, f"{above}[]")}
    if not isinstance(value, dict):
        return set()
    children = {f"{above}.{key}".lstrip("."): child for key, child in value.items()}
    return set(children).union(*(key_paths(child, path) for path, child in children.items()))


def lost_keys(name, document):
    """The keys that the last release to pin such a document wrote in it, and this one lacks."""
    pinned = read_json(FIRST / "json-keys.json") | read_json(SECOND / "json-keys.json")
    return set(pinned[name]) - key_paths(document)


def states(status):
    """The state of each step in the output of `status --json`."""
    parts = [*status["stages"], status.get("capstone"), *status.get("projects", ())]
    return {
        (part["stage"], step): found["state"]
        for part in filter(None, parts)
        for step, found in part["steps"].items()
    }


def verdicts(verification):
    """The verdict of each run in a `verification.json`."""
    parts = [*verification["stages"], verification["capstone"], *verification.get("projects", ())]
    return {(part["id"], run["variant"], run["verdict"]) for part in parts for run in part["runs"]}


def actions(result):
    return {change["host"]: change["action"] for change in result["changes"]}


def lab(course, session, *words, exits=0):
    """Do what `nox -s SESSION -- WORDS` does in a course's folder."""
    command = command_of(course, session, *words)
    with tempfile.TemporaryDirectory() as user:
        return _launch(course, Path(user), ["forge.lab", *command], exits)


@pytest.fixture
def run(pool):
    """Like `lab`, but in this process: for a test of what a command reads and writes."""

    def run(course, session, *words, exits=0):
        done = run_session(pool, course, session, *words)
        assert done.returncode == exits, done.stdout + done.stderr
        return done

    return run


def forge(root, *words, exits=0):
    """Run `forge` in root/project, with the home and state folders beside it."""
    return _launch(root / "project", root, ["forge", *words], exits)


def _launch(folder, user, words, exits):
    variables = {
        **dict.fromkeys(("HOME", "USERPROFILE"), str(user / "home")),
        **dict.fromkeys(("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(user / STATE)),
        **dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME"), ""),
    }
    done = python(folder, "-P", LAUNCHER, *words, **variables)
    assert done.returncode == exits, done.stdout + done.stderr
    return done


@pytest.fixture
def release():
    """The release whose files a test opens, unless the test or its module names another."""
    return SECOND


@pytest.fixture
def toy(release, tmp_path):
    """A two-stage course, with a learner part of the way through it."""
    return unpack(release / "toy-course.zip", tmp_path / "toy")
