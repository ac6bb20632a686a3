import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass

import pytest

from forge.lab import cli
from forge.lab.check import run_check
from forge.lab.loading import load_course
from forge.lab.progress import Progress
from forge.lab.teach.course_check import check_course
from tests.checkout import ROOT
from tests.lab import toy
from tests.lab.remembering import RememberingPool
from tests.systems import OWN_CONSOLE


@dataclass
class Ran:
    code: int
    text: str


class ToyLab:
    """The toy course, and the lab's commands run in it."""

    def __init__(self, root, pool, capsys):
        self.root, self.pool, self.capsys = root, pool, capsys

    @property
    def course(self):
        """The course, read anew."""
        return load_course(self.root)

    @property
    def progress(self):
        return Progress(self.course)

    def step(self, name, part="01"):
        return self.course.part(part).step(name)

    def check(self, part="01", *, only=None, quick=False):
        found = self.course.part(part)
        check = run_check(found, self.pool, only and found.step(only))
        if not quick:
            check.record()
        return check

    def attempt(self, step="build", part="01"):
        """Check a part, and give one step's attempt, if that step was due."""
        check = self.check(part)
        return check.attempts.get(check.part.step(step))

    def result(self, step="build"):
        """Check stage 01, and give the first run of one step."""
        return (attempt := self.attempt(step)) and attempt.first

    def problems(self):
        """What the course check finds, in English."""
        return [str(problem) for problem in check_course(self.root, self.pool).problems]

    def warnings(self):
        """What has been printed to standard error since the last look."""
        return self.capsys.readouterr().err

    def __truediv__(self, name):
        return self.root / name

    def run(self, name, *arguments):
        self.capsys.readouterr()
        code = cli.run(name, [str(argument) for argument in arguments], self.pool)
        return Ran(code, "".join(self.capsys.readouterr()))

    def start(self, *arguments, **variables):
        """Run a command as a process of its own."""
        return subprocess.Popen(
            [sys.executable, "-m", "forge.lab", *arguments],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": str(ROOT)} | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            creationflags=OWN_CONSOLE,
        )

    def write(self, name, text):
        toy.write(self / name, text)

    def edit(self, name, old, new):
        toy.edit(self / name, old, new)

    def read(self, name):
        return (self / name).read_text(encoding="utf-8")

    def runs(self, owner="work", folder="01-double"):
        runs = json.loads(self.read(f"evidence/toy/{folder}/{owner}.json"))["runs"]
        return {run["variant"]: run for run in runs}

    def status(self):
        return json.loads(self.run("status", "--json").text)

    def states(self, index=0):
        steps = self.status()["stages"][index]["steps"]
        return {step: found["state"] for step, found in steps.items()}

    def finish(self):
        """Do the required steps of both stages, without checking them."""
        for folder, name in (("01-double", "double"), ("02-quadruple", "quadruple")):
            solution = self.read(f"stages/{folder}/solution/{name}.py")
            work = f"work/{folder[:2]}"
            self.write(f"{work}/{name}.py", solution)
            self.run("inject", folder)
            toy.repair_drill(self / f"{work}/drill/{name}.py")
            self.write(f"{work}/test_mine.py", self.read(f"stages/{folder}/transfer/answer.py"))


@pytest.fixture
def interruptible():
    """A background job ignores Ctrl-C, and so would each process that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="session")
def remembering_pool(pool):
    return RememberingPool(pool)


@pytest.fixture(scope="session")
def checked_toy(tmp_path_factory, pool):
    root = tmp_path_factory.mktemp("toy")
    toy.make_course(root)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert cli.run("course", [], pool) == 0
    return root


@pytest.fixture
def lab(checked_toy, tmp_path, remembering_pool, capsys, monkeypatch):
    root = shutil.copytree(checked_toy, tmp_path / "玩具 course")
    monkeypatch.chdir(root)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return ToyLab(root, remembering_pool, capsys)


@pytest.fixture
def field_lab(lab):
    toy.add_field(lab.root)
    return lab


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "the condition never came true"
            time.sleep(0.02)

    return wait
