"""Limits and clean-up, as far as each operating system offers them."""

import contextlib
import os
import signal
import sys

from forge.lab.runner.messages import FILE_SIZE_LIMIT, MEMORY_LIMIT

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """On Linux, inherit whatever a child leaves running, even a daemon, so as to end it."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def confine_child() -> None:
    """Lead a process group, die with the worker, and accept limits on memory and file size."""
    if sys.platform == "win32":
        return
    import resource

    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    for kind, limit in (
        (resource.RLIMIT_AS, MEMORY_LIMIT),
        (resource.RLIMIT_FSIZE, FILE_SIZE_LIMIT),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # macOS has no limit on memory.
            resource.setrlimit(kind, (limit, limit))


def end_descendants(child: int) -> None:
    """End a child and all that it started, and wait until they are gone."""
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child, signal.SIGKILL)
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return  # The usual case: nothing is left, so there is no need to search.
    import psutil

    while descendants := psutil.Process().children(recursive=True):
        for process in descendants:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(descendants, timeout=1)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)
