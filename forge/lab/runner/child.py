"""The process in which a variant runs: one job, then it exits.

It starts pytest before it asks for its job, so it can be ready while the learner is still editing.
"""

import contextlib
import faulthandler
import importlib.util
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

import pytest

import forge
from forge import launch
from forge.lab.runner import system
from forge.lab.runner.events import RunFolder
from forge.lab.runner.jobs import INSTALLER, Job
from forge.lab.runner.recorder import NoKeyboard, Recorder
from forge.lab.runner.swap import SourceFile, SwapLoader

# The recorder reports, and the worker limits. What these plugins add would only take time.
_UNUSED_PLUGINS = (
    *("cacheprovider", "debugging", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly"),
    *("setupplan", "stepwise", "terminal", "threadexception", "unraisableexception"),
)


def preload() -> None:
    """Import what pytest would otherwise import during the run, on the learner's time."""
    plugins = ("_argcomplete", "helpconfig", "legacypath", "skipping", "unittest", "warnings")
    libraries = ("difflib", "readline", "resource", "unittest", "forge.lab.cases")
    for name in (*libraries, *(f"_pytest.{plugin}" for plugin in plugins)):
        with contextlib.suppress(ImportError):
            importlib.import_module(name)


def main(scratch: RunFolder) -> None:
    """Start pytest, run the job that comes to a scratch folder, and exit."""
    system.become_child()
    _move_in(scratch)
    options = ["--noconftest", "--capture=no", "--import-mode=importlib"]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
    pytest.main(options, plugins=[_JobTaker(scratch)])
    scratch.note("finished")
    os._exit(0)  # Waits for no thread and runs no exit handler of the code under test.


def _move_in(scratch: RunFolder) -> None:
    """Take an empty home and working folder, send output to a file, and give up the keyboard."""
    home = scratch.home
    home.mkdir()
    os.chdir(home)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)))
    tempfile.tempdir = str(home)
    (home / "pytest.ini").write_text("[pytest]\n", encoding="utf-8")
    sys.dont_write_bytecode = True

    output = os.open(scratch.output, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdout = sys.stderr = os.fdopen(output, "w", 1, "utf-8", "backslashreplace")
    sys.stdin = NoKeyboard()
    sys.breakpointhook = NoKeyboard().read


class _JobTaker:
    """A pytest plugin that holds the session until there is a job, and then sets that up."""

    def __init__(self, scratch: RunFolder) -> None:
        self.scratch = scratch

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if likely_tests := pickle.loads(self.scratch.likely_tests.read_bytes()):
            _get_ahead(likely_tests)
        os.read(0, 1)  # Returns when the worker closes its end.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        job: Job = pickle.loads(self.scratch.job.read_bytes())
        if not job.starts_programs:
            system.limit_sizes()
        stack = os.open(self.scratch.stack, os.O_WRONLY | os.O_CREAT)  # For a crash or a time-out.
        faulthandler.enable(stack)
        self.scratch.start_clock()

        # The tests run from a copy: it is the text that was hashed, and no conftest.py is near it.
        tests = _copy_of(job.tests)
        if job.tests != likely_tests:
            shutil.rmtree("__pycache__", ignore_errors=True)  # It goes by size and whole seconds.
            tests.write_text(job.tests.text, encoding="utf-8")
        for name, data in job.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(data)
        CourseFinder(job).install()
        if job.is_sandboxed:
            self._enter_sandbox(job)
        # This starts a thread, and a sandbox holds only those that start inside it.
        faulthandler.dump_traceback_later(job.time_limit, exit=True, file=stack)
        swap = SwapLoader(job.modules, job.under_test)
        swap.install()
        session.config.args = [str(tests)]
        session.config.pluginmanager.register(Recorder(job, self.scratch, tests, swap.trail))

    def _enter_sandbox(self, job: Job) -> None:
        from forge.lab.runner import sandbox

        self.scratch.note("sandboxed")  # This opens the log, which is out of reach afterwards.
        try:
            sandbox.enter(self.scratch, Path(job.root))
        except (OSError, RuntimeError) as error:
            values = {"reason": str(error)}
            self.scratch.note("problem", problem="blocked", text="{reason}", values=values, at="")
            os._exit(1)


def _copy_of(tests: SourceFile) -> Path:
    """Where a test file is run from. pytest is told to show the values in its failed asserts."""
    path = Path.cwd() / Path(tests.path).name
    pytest.register_assert_rewrite(path.stem)
    return path


def _get_ahead(likely_tests: SourceFile) -> None:
    """Use the wait for slow work that runs no code under test. The job reports any error in it."""
    path = _copy_of(likely_tests)
    path.write_text(likely_tests.text, encoding="utf-8")
    with contextlib.suppress(Exception):
        importlib.import_module("yaml")  # The one large library that exercises use.
        _compile(path)
    sys.dont_write_bytecode = True


def _compile(tests: Path) -> None:
    """Have pytest rewrite a test file and cache the result, as it does just before it runs one.

    Its rewriting puts an import first. With no builtins that fails, so none of the file is run.
    """
    spec = sys.meta_path[0].find_spec(tests.stem, [str(tests.parent)])
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    vars(module)["__builtins__"] = {}
    sys.dont_write_bytecode = False
    spec.loader.exec_module(module)


class CourseFinder:
    """An import hook that finds the course's packages, and nothing else that lies beside them.

    It is the same for a learner and for a grader.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self.packages = {name.rpartition(".")[0] for name in job.modules} | {"stages"}

    def install(self) -> None:
        """Take the lab's folder off the path. Tests find their fixtures from `forge.__file__`."""
        root = Path(self.job.root)
        sys.path.remove(str(Path(launch.__file__).parents[1]))
        if (root / "forge").is_dir():
            forge.__path__[:] = [str(root / "forge")]
            forge.__file__ = str(root / "forge/__init__.py")
        if self.job.starts_programs:  # Only the course's own tests do, and they may need anything.
            sys.path.append(str(root))
        else:
            sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_own = any(f"{package}.".startswith(f"{name}.") for package in self.packages)
        if not is_own and name.rpartition(".")[0] == "forge" and INSTALLER not in self.job.reads:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return PathFinder.find_spec(name, [self.job.root]) if is_own and not path else None


if __name__ == "__main__":
    preload()
    main(RunFolder(Path(sys.argv[1])))
