"""A full disk or a slow start is the machine's fault. It costs a learner no pass and no marks."""

import errno
import os
import site
import subprocess
import sys
import sysconfig
import venv
from dataclasses import replace
from pathlib import Path

import pytest

from forge.lab.errors import MachineError
from forge.lab.runner.jobs import Report
from forge.lab.runner.pool import Pool
from forge.lab.teach.grading.rerun import RetryingPool
from tests.checkout import ROOT
from tests.lab import toy
from tests.lab.refusals import refusal

EVIDENCE = "evidence/toy/01-double/work.json"


@pytest.fixture
def passed(lab):
    lab.write("work/01/double.py", toy.DOUBLE)
    assert lab.run("stage", "01").code == 0
    return lab


@pytest.fixture
def on_small_disk(lab, tmp_path):
    """Run a command whose temporary folder is a tmpfs, which only that command can see."""
    disk = tmp_path / "small disk"
    disk.mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o "$0" none "$TMPDIR" && exec "$@"']
    variables = os.environ | {"TMPDIR": str(disk), "PYTHONPATH": str(ROOT)}

    def start(options, *command):
        return subprocess.run(
            [*mounted, options, *command], env=variables, capture_output=True, encoding="utf-8"
        )

    try:
        start("size=4k", "true").check_returncode()
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs to mount a tmpfs")
    return lambda options, *arguments: start(options, sys.executable, "-m", "forge.lab", *arguments)


@pytest.mark.parametrize("room", ["size=4k", "size=8k", "nr_inodes=3", "nr_inodes=6"])
def test_full_temporary_folder_blocks_a_check_and_keeps_the_pass(passed, on_small_disk, room):
    before = passed.read(EVIDENCE)
    ran = on_small_disk(room, "stage", "01")
    assert ran.returncode == 1
    assert ran.stderr.startswith("blocked: the temporary folder")
    assert "small disk" in ran.stderr
    assert "double.py" not in ran.stdout + ran.stderr
    assert passed.read(EVIDENCE) == before


def test_code_that_fills_a_roomy_disk_is_itself_at_fault(lab, on_small_disk):
    filler = "for n in range(99): open(str(n), 'wb').write(bytes(2**20))\n"
    lab.write("work/01/double.py", filler + toy.DOUBLE)
    assert "blocked" not in on_small_disk("size=70m", "stage", "01").stderr
    assert lab.runs()["work"]["verdict"] == "error"


@pytest.mark.parametrize("padding", [40_000, 100_000], ids=["in a run", "while unpacking"])
def test_full_disk_stops_grading_rather_than_cost_marks(lab, on_small_disk, tmp_path, padding):
    module = toy.DOUBLE + "#" * padding
    toy.write(tmp_path / "in/ann/work/01/double.py", module)
    ran = on_small_disk("size=64k", "grade", tmp_path / "in", "--out", tmp_path / "out")
    assert ran.returncode == 1
    assert "blocked: the temporary folder" in ran.stderr
    assert not (tmp_path / "out/grades.csv").exists()


@pytest.fixture
def blocked(passed, monkeypatch):
    """A lab with a pass in stage 01 and a failure in 02, on a machine that can now run nothing."""

    def run(pool, job):
        raise MachineError("blocked: the temporary folder /scratch cannot be written to.")

    assert passed.run("stage", "02").code == 1
    monkeypatch.setattr(Pool, "run", run)
    return passed


@pytest.mark.parametrize("command", ["stage 01", "deliver --partial", "course", "doctor"])
def test_blocked_command_says_so_and_changes_no_record(blocked, command):
    before = blocked.read("verification.json")
    ran = blocked.run(*command.split())
    assert ran.code == 1
    assert "blocked: the temporary folder /scratch" in ran.text
    assert blocked.read("verification.json") == before


def test_self_check_page_is_built_on_a_blocked_machine(blocked):
    ran = blocked.run("self-check", "--no-open")
    assert ran.code == 0
    assert list(blocked.root.glob("site/**/self-check*"))
    assert ran.text.count("blocked: the temporary folder /scratch") == 1


def test_grader_tries_a_blocked_run_again_alone(monkeypatch):
    errors = [MachineError("No room.")]

    def run(pool, job):
        if errors:
            raise errors.pop()
        return Report()

    monkeypatch.setattr(Pool, "run", run)
    assert RetryingPool().run(None) == Report()


def test_full_lab_disk_is_named_and_the_old_record_stands(passed, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = passed.read(EVIDENCE)
    passed.write("work/01/double.py", toy.DOUBLE + "# edited")
    monkeypatch.setattr(os, "fsync", fail)
    ran = passed.run("stage", "01")
    assert ran.code == 1
    assert "work.json cannot be used: No space left on device" in ran.text
    assert passed.read(EVIDENCE) == before


@pytest.fixture
def at_start_of(tmp_path, monkeypatch):
    """Have the lab use a Python that runs a statement as a worker, or a spawned child, starts."""
    home = tmp_path / "python"
    builder = venv.EnvBuilder(symlinks=os.name != "nt")
    builder.create(home)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    monkeypatch.setattr(sys, "executable", builder.ensure_directories(home).env_exe)
    monkeypatch.setenv("FORGE_LAB_SPAWN", "1")

    def set_up(process, statement):
        is_due = f"'forge.lab.runner.{process}' in sys.orig_argv"
        hook = f"import os, sys, time\nif {is_due}: {statement}"
        toy.write(packages / "at_start.py", hook)  # A module runs once, and a .pth file may not.
        toy.write(packages / "start.pth", "\n".join([*site.getsitepackages(), "import at_start"]))

    return set_up


def test_slow_start_is_not_counted_against_the_time_limit(at_start_of, job):
    at_start_of("child", "time.sleep(2.5)")
    with Pool() as pool:
        report = pool.run(replace(job, time_limit=1))  # With its grace, that is 2 seconds.
    assert report.problem is None
    assert set(report.outcomes.values()) == {"passed"}


@pytest.mark.parametrize("process", ["worker", "child"])
def test_start_that_hangs_is_ended(at_start_of, job, process):
    with Pool() as pool:
        if process == "child":  # The worker must not be the one that is too slow.
            at_start_of(process, "pass")
            pool.run(job)
        at_start_of(process, "time.sleep(600)")
        cause = refusal(pool.run, replace(job, start_limit=0.5))
    assert "did not start within 0.5 seconds" in cause


@pytest.mark.parametrize("process", ["worker", "child"])
def test_start_that_dies_is_not_blamed_on_the_code(at_start_of, job, process):
    at_start_of(process, "os._exit(7)")
    with Pool() as pool:
        assert "did not start (exit code 7)" in refusal(pool.run, job)
