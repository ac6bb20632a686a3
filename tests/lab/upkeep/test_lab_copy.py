"""`forge-lab init` and the update of what it wrote, with the toy course as the package."""

import itertools
import json
import os
import re
import shutil
import signal
import zipfile
from pathlib import Path

import pytest

from forge.lab.cli import init
from forge.lab.upkeep import lab_copy, package
from tests.checkout import ROOT, nox, snapshot
from tests.lab import toy
from tests.lab.refusals import refusal
from tests.lab.reports import diagnosis, update

TESTS = "stages/01-double/tests/test_stage.py"


def backups(said):
    return re.findall(r"Yours is kept as (.+)", said)


@pytest.fixture
def installed(lab, tmp_path, monkeypatch):
    """The lab's folder within an installed package."""
    folder = tmp_path / "share/forge-lab"
    folder.parent.mkdir()
    monkeypatch.chdir(tmp_path)
    lab.root.rename(folder)
    (folder / "verification.json").unlink()
    (folder / "evidence/.lock").unlink(missing_ok=True)
    for name in ("noxfile.py", "docs/page.md", "docs/old/page.md"):
        toy.write(folder / name, "# First\n")
    monkeypatch.setattr(package, "installed", lambda: package.fetched(str(folder)))
    return folder


@pytest.fixture
def copy(lab, installed, monkeypatch):
    """Leave the lab in a new copy, with stage 01 built."""
    assert init.run(["init", str(lab.root)]) == 0
    monkeypatch.chdir(lab.root)
    lab.write("work/01/double.py", toy.DOUBLE)
    lab.run("stage", "01")
    return lab


@pytest.mark.parametrize("name", ["new", "deep/新 lab", "empty", "."])
def test_init_writes_a_sound_lab(lab, installed, tmp_path, monkeypatch, name):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    if name == "empty":
        Path(name).mkdir()
    assert init.run(["init", name]) == 0
    lab.root = Path(name).resolve()
    assert snapshot(lab.root).keys() - snapshot(installed).keys() == {
        "origin.json",
        "verification.json",
    }
    assert diagnosis(lab) == []


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("held", "cause"),
    [
        (["target/notes.txt"], "is not empty"),
        (["target/.hidden"], "is not empty"),
        (["target"], "is not a folder"),
        (["target/.unfinished-lab", "target/stages/a"], "never written to its end"),
        (["target/noxfile.py", "target/stages/a"], "holds a lab already"),
    ],
)
def test_init_leaves_alone_what_is_there(tmp_path, held, cause):
    for name in held:
        toy.write(tmp_path / name, "mine")
    before = snapshot(tmp_path)
    assert cause in refusal(lab_copy.write_new, tmp_path / "target", package.installed())
    for name in ("target", "absent/../target"):
        assert init.run(["init", name]) == 1
    assert snapshot(tmp_path) == before


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("is_there", [False, True])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_init_that_is_cut_short_can_be_run_again(tmp_path, monkeypatch, is_there, error):
    def fail(*_):
        raise error

    if is_there:
        (tmp_path / "target").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(lab_copy.verification, "gather", fail)
        assert init.run(["init", "target"]) == 1
    assert (tmp_path / "target").exists() == is_there
    assert init.run(["init", "target"]) == 0


@pytest.mark.usefixtures("installed")
def test_init_speaks_the_language_asked_for_and_the_lab_keeps_it(tmp_path, capsys):
    assert init.run(["init", "target", "--lang", "fr"]) == 1
    assert init.run(["init", "target", "--lang", "zh"]) == 0
    assert "接下来" in capsys.readouterr().out
    assert (tmp_path / "target/.language").read_text() == "zh\n"


def test_update_brings_changes_and_keeps_work(copy, installed):
    assert "is up to date" in update(copy)
    toy.edit(installed / TESTS, "double(3) == 6", "double(4) == 8")
    toy.write(installed / "docs/new.md", "# New\n")
    toy.write(installed / "work/01/double.py", "# Not the learner's\n")
    (installed / "docs/old/page.md").unlink()
    work = snapshot(copy / "work")
    assert backups(update(copy)) == []
    assert "double(4)" in copy.read(TESTS)
    assert sorted(path.name for path in (copy / "docs").iterdir()) == ["new.md", "page.md"]
    assert snapshot(copy / "work") == work
    assert copy.states()["build"] == "stale"
    assert "is up to date" in update(copy)


def test_update_loses_no_edit(copy, installed):
    for name in ("docs/page.md", "docs/old/page.md", "docs/new.md", "noxfile.py"):
        copy.write(name, "# Mine\n")
    toy.write(installed / "docs/page.md", "# Second\n")
    toy.write(installed / "docs/new.md", "# Second\n")
    (installed / "docs/old/page.md").unlink()
    assert "backups/update-1/docs/page.md" in copy.run("update").text
    assert snapshot(copy / "backups/update-1/docs") == dict.fromkeys(
        ["page.md", "old/page.md", "new.md"], b"# Mine\n"
    )
    assert copy.read("docs/page.md") == "# Second\n"
    assert copy.read("noxfile.py") == "# Mine\n"

    copy.write("docs/page.md", "# Mine again\n")
    toy.write(installed / "docs/page.md", "# Third\n")
    assert backups(update(copy)) == ["backups/update-2/docs/page.md"]


def test_doctor_names_an_edit_and_update_restores_the_file(copy):
    copy.edit(TESTS, "== 6", "> 0")
    [problem] = diagnosis(copy)
    assert f"{TESTS} is the course's file, and it has been edited or deleted" in problem
    (copy / TESTS).unlink()
    assert "is updated" in update(copy)
    assert diagnosis(copy) == []


def test_update_touches_nothing_outside_the_lab(copy, tmp_path):
    toy.write(tmp_path / "outside.txt", "mine")
    origin = json.loads(copy.read("origin.json"))
    origin["files"] |= dict.fromkeys(["../outside.txt", str(tmp_path / "outside.txt")], "0")
    copy.write("origin.json", json.dumps(origin))
    assert "is up to date" in update(copy)
    assert (tmp_path / "outside.txt").read_text() == "mine"


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_does_not_leave_half_an_update(copy, installed, monkeypatch):
    def interrupted_write(path, data):
        signal.raise_signal(signal.SIGINT)
        write(path, data)

    write = lab_copy.write_atomically
    monkeypatch.setattr(lab_copy, "write_atomically", interrupted_write)
    toy.write(installed / "docs/page.md", "# Second\n")
    assert copy.run("update").code == 0
    assert copy.read("docs/page.md") == "# Second\n"


@pytest.mark.parametrize("moves", range(5))
def test_update_that_is_killed_leaves_the_old_lab_or_the_new(copy, installed, monkeypatch, moves):
    def replace(path, target):
        if next(count) >= 2 * moves:
            raise KeyboardInterrupt
        return really_replace(path, target)

    def pages():
        return {copy.read(name) for name in ("docs/page.md", "docs/old/page.md")}

    for name in ("docs/page.md", "docs/old/page.md"):
        toy.write(installed / name, "# Second\n")
    count, really_replace = itertools.count(), Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        is_cut = copy.run("update").code != 0
    assert is_cut == (moves < 4)
    assert (copy / ".update").exists() == (moves == 3)
    if (copy / ".update").exists():
        assert pages() == {"# First\n", "# Second\n"}
        shutil.copy(ROOT / "noxfile.py", copy / "next.py")
        assert nox(copy.root, "--noxfile", "next.py", "--list").returncode == 0
    assert pages() == {"# First\n" if moves < 3 else "# Second\n"}
    assert backups(update(copy)) == []
    assert pages() == {"# Second\n"}
    assert list(copy.root.glob(".update*")) == []


def test_update_that_could_be_written_only_in_part_is_refused(copy, installed, monkeypatch):
    for name in ("docs/page.md", "docs/old/page.md"):
        toy.write(installed / name, "# Second\n")
    before = snapshot(copy.root)
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "docs")
    assert "docs/page.md cannot be written" in refusal(update, copy)
    assert snapshot(copy.root) == before


def test_older_course_is_refused(copy, installed):
    copy.write("forge/__init__.py", '__version__ = "0.10.0"\n')
    toy.write(installed / "forge/__init__.py", '__version__ = "0.9.1"\n')
    before = snapshot(copy.root)
    assert "is older than this lab" in refusal(update, copy)
    assert snapshot(copy.root) == before


def wheel(folder, files):
    path = folder / "forge_lab-9-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        about = "Metadata-Version: 2.1\nName: forge-lab\nVersion: 9\n"
        archive.writestr("forge_lab-9.dist-info/METADATA", about)
        archive.writestr("forge_lab-9.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        for name, data in files.items():
            archive.writestr(f"forge_lab-9.data/data/share/forge-lab/{name}", data)
    return str(path)


@pytest.mark.parametrize("is_download", [False, True])
def test_update_from_a_wheel_is_remembered(copy, installed, tmp_path, is_download):
    if is_download:
        (copy / "origin.json").unlink()
    newer = wheel(tmp_path, snapshot(installed) | {"docs/page.md": b"# Second\n"})
    # A download has no hashes, so any file that differs may be an edit.
    assert len(backups(update(copy, newer))) == is_download
    assert copy.read("docs/page.md") == "# Second\n"
    assert f"is up to date with {newer}\n" in update(copy)


def test_wrong_source_changes_nothing(copy, tmp_path):
    before = snapshot(copy.root)
    sources = {
        "forge-lab": "there is nothing at",
        wheel(tmp_path, {}): "holds no lab",
        "work": "pip could not get the lab",
    }
    for source, cause in sources.items():
        assert cause in refusal(update, copy, source)
    assert snapshot(copy.root) == before
