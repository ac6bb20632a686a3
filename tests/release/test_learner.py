"""A learner's work and records on a stored course, and that course's manifests, open whole."""

import json
import shutil
import zipfile

import pytest

from tests.checkout import snapshot
from tests.release.conftest import (
    FIRST,
    SECOND,
    each_release,
    fill_in_root,
    key_paths,
    lost_keys,
    printed,
    read_json,
    states,
    unpack,
    verdicts,
)


@each_release
def test_status_gives_the_states_that_the_release_gave(run, release, toy):
    then = read_json(release / "toy-status.json")
    now = printed(run(toy, "status", "--json"))
    if states(then).get(("01", "incident")) == "passed":  # It has one more run to pass now.
        assert states(now).items() >= (states(then) | {("01", "incident"): "stale"}).items()
        run(toy, "incident", "01")
        now = printed(run(toy, "status", "--json"))
    assert states(now).items() >= states(then).items()
    assert [stage["done"] for stage in now["stages"]] == [True, False]
    assert now["next"] == then["next"]
    assert key_paths(now) >= key_paths(then)


@each_release
def test_a_stored_pass_turns_stale_when_its_module_changes(run, toy):
    (toy / "work/01/double.py").write_bytes(b"def double(number):\n    return 0\n")
    build = printed(run(toy, "status", "--json"))["stages"][0]["steps"]["build"]
    assert build["state"] == "stale"
    assert build["changed"] == ["work/01/double.py"]


def test_each_stored_pass_depends_on_its_own_file(run, toy):
    files = {
        "repair": "work/01/drill/double.py",
        "transfer": "work/01/test_mine.py",
        "field": "work/01/field/words.py",
        "incident": "work/01/incident/words.py",
    }
    for name in files.values():
        (toy / name).write_bytes((toy / name).read_bytes() + b"EDITED = True\n")
    steps = printed(run(toy, "status", "--json"))["stages"][0]["steps"]
    stale = {step: each["changed"] for step, each in steps.items() if each["state"] == "stale"}
    assert stale == {step: [name] for step, name in files.items()}


@each_release
def test_a_check_derives_every_run_from_the_stored_evidence(run, toy):
    then = read_json(toy / "verification.json")
    (toy / "verification.json").unlink()
    run(toy, "stage-01")
    now = read_json(toy / "verification.json")
    assert verdicts(now) >= verdicts(then)
    assert key_paths(now) >= key_paths(then)


@each_release
def test_the_stored_manifests_still_make_a_sound_course(run, toy):
    then = read_json(toy / "verification.json")
    run(toy, "course")
    assert verdicts(read_json(toy / "verification.json")) >= verdicts(then)


@each_release
def test_checking_again_gives_the_same_verdicts_and_leaves_the_work_alone(run, toy):
    work, then = snapshot(toy / "work"), read_json(toy / "verification.json")
    evidence = toy / "evidence/toy/01-double/work.json"
    keys = key_paths(read_json(evidence))
    run(toy, "stage-01")
    run(toy, "stage-02", exits=1)
    assert verdicts(read_json(toy / "verification.json")) >= verdicts(then)
    assert key_paths(read_json(evidence)) >= keys
    assert snapshot(toy / "work").items() >= work.items()


@each_release
def test_stored_work_is_delivered_as_partial(run, toy):
    run(toy, "deliver", "--partial")
    with zipfile.ZipFile(toy / "submission.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    submission = json.loads(packed["submission.json"])
    assert submission["partial"] is True
    assert not lost_keys("submission.json", submission)
    assert "verification.json" in packed
    for name, data in snapshot(toy / "work/01").items():
        assert packed[f"work/01/{name}"] == data


@pytest.mark.parametrize(
    ("release", "stage"), [(FIRST, "01"), (SECOND, "02")], ids=["9d4a999", "6e4c235"]
)
def test_the_next_hint_follows_the_one_already_taken(run, toy, stage):
    assert "Multiply." in run(toy, "hint", stage, "--step", "build").stdout  # The second hint.


def test_findings_keep_their_text_and_an_open_one_can_be_closed(run, toy):
    closed = run(toy, "review", "01").stdout
    assert "Name the factor." in closed
    assert "It is two." in closed
    assert "请复用 double。" in run(toy, "review", "02").stdout
    before = read_json(toy / "work/02/review.json")
    run(toy, "review", "02", "--resolve", "1", "--why", "It is shorter so.")
    assert key_paths(read_json(toy / "work/02/review.json")) > key_paths(before)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_stored_course_gives_a_learner_the_files_that_it_gave(run, toy, tmp_path, language):
    """Its faults are whole modules, and its Chinese starters are copies."""
    then = snapshot(unpack(SECOND / "toy-given.zip", tmp_path / "given") / language / "work/01")
    shutil.rmtree(toy / "work")
    run(toy, "stage-01", "--lang", language, exits=1)
    run(toy, "inject", "01", "--lang", language)
    run(toy, "field", "01", "--lang", language, exits=1)
    run(toy, "incident", "01", "--fault", "capped", "--lang", language)
    now = snapshot(toy / "work/01")
    assert now.keys() >= then.keys()
    for name in ("double.py", "test_mine.py", "field/words.py", "incident/REPORT.md"):
        assert now[name] == then[name]
    for name in ("drill/double.py", "incident/words.py"):
        assert tag_and_module(now[name]) == tag_and_module(then[name])
    notes = "drill/failure.json"
    assert json.loads(now[notes]).items() >= json.loads(then[notes]).items()


def tag_and_module(issued):
    first_line, _, module = issued.partition(b"\n")
    return first_line.split()[1], module


def test_a_recording_plays_both_halves(run, toy):
    shown = run(toy, "demo", "01").stdout
    recording = read_json(toy / "stages/01-double/demo/recording.json")
    assert recording["before"]["caption"] in shown
    assert recording["after"]["caption"] in shown
    assert "Write(rewritten.md)" in shown
    assert "HARM" in shown


def test_an_update_finds_the_source_and_tells_an_edit_by_the_stored_origin(run, toy, tmp_path):
    old = unpack(SECOND / "origin.zip", tmp_path) / "lab"
    fill_in_root(old / "origin.json", tmp_path)
    (old / "conftest.py").write_bytes(b"# Mine.\n")
    newer = tmp_path / "env/share/forge-lab"  # Where pip had put the release.
    shutil.copytree(toy, newer, ignore=shutil.ignore_patterns("work", "work.json"))
    for name in ("noxfile.py", "conftest.py", ".gitattributes"):
        (newer / name).write_bytes(b"# Newer.\n")
    run(old, "update")
    assert (old / ".gitattributes").read_bytes() == b"# Newer.\n"
    assert snapshot(old / "backups") == {"update-1/conftest.py": b"# Mine.\n"}
