"""Prove the sandbox on this machine: a run tries each thing that it must not be able to do."""

import contextlib
import os
import socket
from collections.abc import Iterable, Iterator
from pathlib import Path

from forge.lab.errors import LabError
from forge.lab.runner.disk import scratch_folder
from forge.lab.runner.jobs import Job
from forge.lab.runner.pool import Pool
from forge.lab.runner.swap import SourceFile

_TESTS = """
import os, socket, pytest

def refused(action, *arguments):
    with pytest.raises(PermissionError):
        action(*arguments)

def test_read_private_files():
    for path in {private!r}:
        refused(os.open, path, os.O_RDONLY)

def test_write_outside():
    refused(open, {marker!r} + ".new", "w")
    refused(os.truncate, {marker!r}, 0)

def test_reach_the_network():
    refused(socket.create_connection, {address!r}, 5)

def test_signal_the_grader():
    refused(os.kill, {grader}, 0)
"""


class NoSandboxError(LabError):
    """This machine cannot confine a run."""


@contextlib.contextmanager
def safest_pool(kind: type[Pool] = Pool) -> Iterator[Pool]:
    """A pool whose runs are confined, if this machine can confine them."""
    with contextlib.suppress(NoSandboxError), kind(sandboxed=True) as pool:
        prove_sandbox(pool, [])
        yield pool
        return
    with kind() as pool:
        yield pool


def prove_sandbox(pool: Pool, private: Iterable[Path]) -> None:
    """Raise an error unless the pool's runs are confined, and can read none of some paths."""
    with scratch_folder("forge-probe-") as folder, socket.create_server(("127.0.0.1", 0)) as server:
        (marker := folder / "marker").touch()
        tests = _TESTS.format(
            private=[str(path.resolve()) for path in (marker, *private)],
            marker=str(marker),
            address=server.getsockname(),
            grader=os.getpid(),
        )
        job = Job(str(folder), {}, (), SourceFile("test_sandbox.py", tests), 30, False)
        report = pool.run(job)
    failed = [name for name, outcome in report.outcomes.items() if outcome != "passed"]
    if report.problem or failed or not report.outcomes:
        deeds = ", ".join(name.removeprefix("test_").replace("_", " ") for name in failed)
        raise NoSandboxError(
            "Nothing was graded, as students' code cannot be sandboxed here: {cause}\n"
            "A sandbox needs Linux 6.2 or later with Landlock and libseccomp (on Windows, use WSL "
            "2), or macOS. To run their code with all your rights instead, add --no-sandbox.",
            cause=report.cause or f"a trial run was able to {deeds}.",
        )
