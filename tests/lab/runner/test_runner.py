"""Code under test that misbehaves gets no pass, and neither hangs nor leaves anything behind."""

import os
import subprocess
import sys
import textwrap
import venv
from pathlib import Path

import psutil
import pytest

from forge.lab.exercise import WORK
from forge.lab.runner.pool import Pool
from forge.lab.trials import run_trials
from tests.lab import toy
from tests.systems import press_ctrl_c

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

MISDEEDS = [
    ("sys.exit(0)", "exit", "called exit()"),
    ("os._exit(0)", "exit", "exit code 0"),
    ("pytest.exit('', 0)", "exit", "used pytest.exit()"),
    ("raise KeyboardInterrupt", "exit", "used KeyboardInterrupt"),
    ("input('Name? ')", "input", "has no keyboard"),
    ("breakpoint()", "input", "has no keyboard"),
    ("while True: pass", "timeout", "stopped at its time limit"),
    ("while True: print('x' * 1000)", "output", "printed more than 1 MiB"),
    ("os.write(2, b'x' * 2_000_000)", "output", "printed more than 1 MiB"),
    pytest.param("bytearray(2**31)", "memory", "ran out of memory", marks=linux_only),
    pytest.param("os.kill(os.getpid(), 11)", "exit", "signal 11", marks=posix_only),
]


@pytest.fixture(scope="module")
def spawning_pool():
    """Its workers start during the tests, which tell them to spawn."""
    with Pool() as pool:
        yield pool


@pytest.fixture(params=["fork", "spawn"])
def pool_of_each_kind(request, lab, spawning_pool, monkeypatch):
    if request.param == "spawn":
        monkeypatch.setenv("FORGE_LAB_SPAWN", "1")
        lab.pool = spawning_pool


def write_module(lab, statement, where="call"):
    imports = "import os, subprocess, sys, threading, time, pytest\n"
    if where == "import":
        lab.write("work/01/double.py", f"{imports}{statement}\n{toy.DOUBLE}")
    else:
        body = textwrap.indent(statement, "    ")
        lab.write("work/01/double.py", f"{imports}def double(n):\n{body}\n    return n * 2\n")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.usefixtures("pool_of_each_kind")
@pytest.mark.parametrize("where", ["call", "import"])
@pytest.mark.parametrize(("statement", "problem", "cause"), MISDEEDS)
def test_misdeed_is_an_error_with_its_cause(lab, statement, problem, cause, where):
    if problem == "timeout":
        lab.edit("stages/course.toml", "time_limit = 10", "time_limit = 0.5")
    write_module(lab, statement, where)
    check = lab.check()
    build = check.part.step("build")
    assert check.failing == [build]
    assert cause in str(check.attempts[build].first.error_cause)
    assert len([*check.results(), *check.advice()]) < 25
    assert (lab.runs()["work"]["verdict"], lab.runs()["work"]["problem"]) == ("error", problem)


@pytest.mark.parametrize(
    ("statement", "where", "cause"),
    [
        ("pytest.skip('later')", "call", "was skipped"),
        ("pytest.xfail('later')", "call", "was xfailed"),
        (
            "pytest.skip('later', allow_module_level=True)",
            "import",
            "Skipped: later",
        ),
        ("def broken(:", "import", "work/01/double.py:2"),
        ("import no_such_package", "import", "No module named 'no_such_package'"),
        ("x = '\0'", "import", "null bytes"),
    ],
)
def test_skip_or_broken_module_is_an_error(lab, statement, where, cause):
    write_module(lab, statement, where)
    assert cause in str(lab.result().error_cause)
    assert lab.runs()["work"]["verdict"] == "error"


def test_renamed_function_is_named(lab):
    lab.write("work/01/double.py", toy.DOUBLE.replace("double", "twice"))
    assert "does not import. ImportError: cannot import name 'double'" in str(
        lab.result().error_cause
    )
    assert lab.runs()["work"]["verdict"] == "error"


def test_time_out_names_the_line_that_loops(lab):
    lab.edit("stages/course.toml", "time_limit = 10", "time_limit = 2")
    write_module(lab, "while True: n += 1")
    cause = str(lab.result().error_cause)
    assert "time limit of 2 seconds, during test_zero_stays_zero." in cause
    assert "It stopped at work/01/double.py:3" in cause


@pytest.mark.parametrize("statement", ["while n == 3: pass", "if n == 3: os._exit(0)"])
def test_run_that_ends_early_names_the_tests_that_did_not_run(lab, statement):
    lab.edit("stages/course.toml", "time_limit = 10", "time_limit = 1")
    write_module(lab, statement)
    text = lab.run("stage", "01").text
    assert "during test_positive_grows" in text
    assert "These tests did not run: test_sign_is_kept\n" in text


WRONG_BRANCH = """\
def double(number):
    "Twice the number."
    assert double.__doc__
    if number < 0:
        return number
    elif number:
        return number * 2
    return 0
"""


def test_wrong_value_names_the_last_line_that_ran(lab):
    lab.write("work/01/double.py", WRONG_BRANCH)
    [failure] = lab.result().report.failures.values()
    assert failure.module_place == "work/01/double.py:5\n    return number"


def test_loop_that_asks_again_after_any_error_still_ends(lab):
    write_module(lab, "while True:\n    try: input()\n    except Exception: pass")
    lab.run("stage", "01")
    assert lab.runs()["work"]["problem"] == "input"


def test_endless_recursion_fails(lab):
    write_module(lab, "return double(n)")
    assert lab.result().report.failures["test_zero_stays_zero"].exception == "RecursionError"
    assert lab.runs()["work"]["verdict"] == "fail"


def test_thread_that_never_ends_does_not_hold_the_run(lab):
    write_module(lab, "threading.Thread(target=time.sleep, args=[600]).start()", "import")
    assert lab.run("stage", "01").code == 0


@pytest.mark.usefixtures("pool_of_each_kind")
@pytest.mark.parametrize("own_session", [False, True])
def test_no_process_is_left_behind(lab, tmp_path, own_session):
    if own_session and sys.platform == "darwin":
        pytest.skip("macOS has no way to find a daemon whose parent has ended")
    note = tmp_path / "pid"
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(600)']"
    start = f"subprocess.Popen({sleeper}, start_new_session={own_session}).pid"
    write_module(lab, f"open({str(note)!r}, 'w').write(str({start}))", "import")
    assert lab.run("stage", "01").code == 0
    assert is_gone(int(note.read_text()))


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("stop", [press_ctrl_c, subprocess.Popen.kill])
def test_stopping_the_lab_stops_the_code_under_test(lab, tmp_path, eventually, stop):
    lab.edit("stages/course.toml", "time_limit = 10", "time_limit = 600")
    note = tmp_path / "pid"
    write_module(lab, f"open({str(note)!r}, 'w').write(str(os.getpid()))\nwhile True: pass")
    with lab.start("stage", "01") as process:
        eventually(lambda: note.exists() and note.read_text())
        stop(process)
        assert "Traceback" not in process.communicate(timeout=60)[0]
    eventually(lambda: is_gone(int(note.read_text())))
    assert not (lab / "evidence/toy/01-double/work.json").exists()


@posix_only
def test_pool_goes_on_after_losing_a_worker(lab):
    write_module(lab, "os.kill(os.getppid(), 9); time.sleep(5)")
    assert lab.run("stage", "01").code == 1
    write_module(lab, "pass")
    assert lab.run("stage", "01").code == 0


def test_runs_share_no_state(lab):
    marks = "assert not hasattr(sys, 'mark') and not os.path.exists('mark')"
    write_module(lab, f"{marks}\nsys.mark = open('mark', 'w')", "import")
    trials = [lab.step("build").trial(WORK)] * 5
    assert [result.verdict for result in run_trials(lab.pool, trials)] == ["pass"] * 5


@pytest.mark.parametrize(("factor", "code"), [(2, 0), (3, 1)])
def test_users_pytest_settings_cannot_change_a_verdict(lab, tmp_path, factor, code):
    meddler = """
        def pytest_pyfunc_call(): return True
        def pytest_collection_modifyitems(items): items.pop()
    """
    toy.write(tmp_path / "plugins/meddler.py", meddler)
    for folder in ("work", "work/01"):
        lab.write(f"{folder}/conftest.py", meddler)
        lab.write(f"{folder}/pytest.ini", "[pytest]\naddopts = --co\n")
    lab.write("work/01/double.py", toy.DOUBLE.replace("2", str(factor)))
    lab.write("work/01/test_mine.py", toy.OWN_TESTS)
    settings = {"PYTEST_ADDOPTS": "--co", "PYTEST_PLUGINS": "meddler", "PYTHONOPTIMIZE": "1"}
    with lab.start("stage", "01", **settings) as process:
        process.communicate(timeout=60)
    assert process.returncode == code
    assert lab.runs()["work"]["verdict"] == ("fail" if code else "pass")
    assert lab.runs()["mine:fault:sign-lost"]["verdict"] == "fail"


def test_code_under_test_sees_no_installed_plugin_and_no_secret(lab, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "secret")
    checks = "assert 'MY_TOKEN' not in os.environ\nassert 'xdist' not in sys.modules"
    write_module(lab, f"{checks}\nassert os.path.expanduser('~') != {str(Path.home())!r}")
    with Pool() as lab.pool:
        assert lab.run("stage", "01").code == 0


def test_missing_pytest_is_blocked_and_no_pass(lab, tmp_path, monkeypatch):
    builder = venv.EnvBuilder(symlinks=os.name != "nt")
    builder.create(tmp_path / "bare")
    monkeypatch.setattr(sys, "executable", builder.ensure_directories(tmp_path / "bare").env_exe)
    write_module(lab, "pass")
    with Pool() as lab.pool:
        ran = lab.run("stage", "01")
        assert ran.code == 1
        assert "Next: edit" not in ran.text
        assert str(lab.result().error_cause).startswith("pytest is not installed")
    assert lab.runs()["work"]["verdict"] == "blocked"


@pytest.mark.parametrize("module", ["work.helper", "helper", "forge.skills"])
def test_a_module_must_stand_alone_as_it_does_for_the_grader(lab, module):
    lab.write("work/helper.py", "")
    lab.write("helper.py", "")
    lab.write("work/01/double.py", f"import {module}\n{toy.DOUBLE}")
    assert "It must stand alone" in str(lab.result().error_cause)
