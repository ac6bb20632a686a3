"""A child that was started before its job reports as any other does, and leaves nothing behind."""

import shutil
from dataclasses import replace

import psutil
import pytest

from forge.lab.runner.pool import Pool
from forge.lab.runner.swap import SourceFile


@pytest.fixture(scope="module", params=["", "1"], ids=["fork", "spawn"])
def spawn(request):
    return request.param


@pytest.fixture(scope="module")
def temporary(spawn, tmp_path_factory):
    """The temporary folder of the pool that these tests share."""
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def shared_pool(temporary):
    with Pool() as pool:
        yield pool


@pytest.fixture
def ready(shared_pool, spawn, temporary, job, eventually, monkeypatch):
    """A pool that has just run the job, and has a child waiting for the next."""
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("FORGE_LAB_SPAWN", spawn)
    shared_pool.run(job)
    shared_pool.stand_by()
    eventually(lambda: list(temporary.glob("*/home/pytest.ini")))
    return shared_pool


def with_test(job, statement):
    return replace(job, tests=SourceFile(job.tests.path, f"def test_it():\n    {statement}\n"))


def test_waiting_child_gets_the_job(ready, job, temporary):
    [waiting] = temporary.iterdir()
    ready.stand_by()  # Asking again starts no other.
    check = f"import os; assert {waiting.name!r} in os.getcwd()"
    assert ready.run(with_test(job, check)).outcomes == {"test_it": "passed"}


def test_edit_of_the_same_size_is_seen_and_failure_shows_its_values(ready, job):
    messages = []
    for number in (1, 1, 2):
        ready.stand_by()
        report = ready.run(with_test(job, f"assert len('abc') == {number}"))
        messages.append(report.failures["test_it"].message.splitlines()[0])
    assert messages == ["assert 3 == 1", "assert 3 == 1", "assert 3 == 2"]


def await_compiled(pool, temporary, eventually):
    """Start the next child, and wait until it has cached the tests that it expects."""
    pool.stand_by()
    eventually(lambda: list(temporary.glob("*/home/__pycache__/*.pyc")))


def test_no_line_of_the_likely_tests_runs_early(ready, job, temporary, tmp_path, eventually):
    marker = tmp_path / "marker"
    text = f"with open({str(marker)!r}, 'a') as file: file.write('x')\ndef test_it(): assert file\n"
    job = replace(job, tests=SourceFile(job.tests.path, text))
    ready.run(job)
    await_compiled(ready, temporary, eventually)
    assert ready.run(job).outcomes == {"test_it": "passed"}
    assert marker.read_text() == "xx"


def test_tests_that_were_compiled_early_show_their_values(ready, job, temporary, eventually):
    job = with_test(job, "assert len('abc') == 1")
    ready.run(job)
    await_compiled(ready, temporary, eventually)
    assert ready.run(job).failures["test_it"].message.splitlines()[0] == "assert 3 == 1"


def test_edit_of_the_same_size_is_not_served_from_the_cache(ready, job, temporary, eventually):
    ready.run(with_test(job, "assert len('abc') == 1"))
    await_compiled(ready, temporary, eventually)
    assert ready.run(with_test(job, "assert len('abc') == 3")).outcomes == {"test_it": "passed"}


def test_other_tests_find_no_cache_whatever_the_clock_says(ready, job, temporary, eventually):
    await_compiled(ready, temporary, eventually)
    is_gone = "import os; assert not os.path.exists('__pycache__')"
    assert ready.run(with_test(job, is_gone)).outcomes == {"test_it": "passed"}


def test_tests_that_did_not_compile_do_not_spoil_the_next_run(ready, job):
    assert ready.run(with_test(job, "assert (")).problem == "import"
    ready.stand_by()
    assert set(ready.run(job).outcomes.values()) == {"passed"}


@pytest.mark.parametrize("lost", ["process", "process and folder"])
def test_child_that_was_lost_while_it_waited_is_replaced(ready, job, temporary, lost):
    [folder] = temporary.iterdir()
    ours = psutil.Process().children(recursive=True)
    [child] = [each for each in ours if folder.name in str(each.as_dict(["cwd"])["cwd"])]
    child.kill()
    if lost != "process":
        shutil.rmtree(folder, ignore_errors=True)
    assert set(ready.run(job).outcomes.values()) == {"passed"}


@pytest.mark.parametrize("has_run", [False, True])
def test_closing_leaves_no_folder_and_no_process(spawn, job, tmp_path, monkeypatch, has_run):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("FORGE_LAB_SPAWN", spawn)
    before = set(psutil.Process().children(recursive=True))
    with Pool() as pool:
        pool.warm(2)
        if has_run:
            pool.run(job)
            pool.stand_by()
    assert list(temporary.iterdir()) == []
    assert set(psutil.Process().children(recursive=True)) <= before


def test_logging_that_a_module_sets_up_on_import_is_shown(ready, job):
    [name] = job.under_test
    module = job.modules[name]
    text = f"import logging\nlogging.basicConfig()\n{module.text}"
    job = replace(job, modules=job.modules | {name: SourceFile(module.path, text)})
    report = ready.run(with_test(job, "import logging; logging.warning('here'); assert False"))
    assert "WARNING:root:here" in report.failures["test_it"].printed
