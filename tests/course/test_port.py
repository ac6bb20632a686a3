"""The port, as a learner meets it. The course check holds a sample of the proof that it is fair."""

import json
import re
import shutil
from dataclasses import replace
from typing import get_args

import pytest

from forge.lab import cli
from forge.lab.check import run_check
from forge.lab.files import digest
from forge.lab.i18n import use_language
from forge.lab.loading import Lab, keep_core, load_course
from forge.lab.progress import Progress
from forge.lab.status import status_json
from forge.lab.teach.course_check import find_problems
from stages.port import transcript
from stages.port.host import judge, skills
from stages.port.host.description import Format, describe
from stages.port.host.manual import starting_files
from stages.port.scenes import Breach, BreachKind, Event, EventKind, Scene
from stages.port.solution.fairness import EVERY_GROUP, sample, written_for
from tests.checkout import ROOT
from tests.lab.refusals import refusal

ADAPTER = "work/port/adapter.py"
REFERENCE = (ROOT / "stages/port/solution/adapter.py").read_text(encoding="utf-8")
BY_QUIRK = {host.quirk: host for host in sample(30)}
BY_FORMAT = {describe(learner).format: learner for learner in map(str, range(30))}


@pytest.fixture
def lab(checkout, pool, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.chdir(checkout)
    yield Lab(checkout, pool)
    shutil.rmtree(checkout / "work", ignore_errors=True)
    (checkout / "evidence/platform-adapters/port/work.json").unlink(missing_ok=True)


def port_of(lab):
    return lab.course.part("port").step("build")


def check(lab):
    """Check the adapter and record that. Give the run."""
    found = run_check(port_of(lab).part, lab.pool)
    found.record()
    return found.attempts[port_of(lab)].first


def failing_scene(lab):
    return port_of(lab).scene(check(lab))


def experiment(lab, name):
    return port_of(lab).experiment(lab.root / "work/port/experiments" / name, lab.pool)


def begin(lab, adapter=None, learner="example"):
    port_of(lab).begin_for(learner)
    if adapter:
        (lab.root / ADAPTER).write_text(adapter, encoding="utf-8")


def believing(mistake):
    """The reference, with one thing wrong in its idea of the host."""
    wrong = f'dataclasses.replace(describe("example"), {mistake})'
    return "import dataclasses\n" + REFERENCE.replace('describe("example")', wrong)


def status(lab):
    return json.loads(status_json(Progress(lab.course)))


def test_an_id_gives_the_same_host_everywhere():
    hosts = "\n".join(ascii(describe(learner)) for learner in ("example", "2027001", "李伟"))
    assert digest(hosts) == "09c544b0e969799b308672eeadeebf886dc1e095952d9e5db6efae2a88af946f"


@pytest.mark.parametrize("typed", ["Li Wei", " li  wei\n", "Ｌｉ　Ｗｅｉ"])
def test_spellings_of_an_id_are_one_id(lab, typed):
    assert cli.run("port", ["--id", typed], lab.pool) == 0
    assert lab.course.read("work/port/id.txt") == "li wei\n"


@pytest.mark.parametrize("typed", ["", " ", "YOUR-ID", "a\x1bb"])
def test_unusable_id_is_refused(lab, capsys, typed):
    assert cli.run("port", ["--id", typed], lab.pool) == 1
    assert "Give an id of your own" in capsys.readouterr().err


def test_check_needs_an_id(lab):
    assert "made from your id" in refusal(check, lab)


def test_another_id_is_refused(lab):
    begin(lab)
    assert "begun for the id 'example'" in refusal(begin, lab, learner="other")


def test_beginning_again_makes_only_what_is_missing(lab):
    begin(lab, "# mine\n")
    (lab.root / "work/port/MANUAL.md").unlink()
    assert port_of(lab).begin_for("example") == ["work/port/MANUAL.md"]
    assert lab.course.read(ADAPTER) == "# mine\n"


def test_chinese_starter_is_no_work_of_the_learners(lab):
    with use_language("zh", lab.root):
        begin(lab)
    assert lab.course.read(ADAPTER).startswith('"""把技能移植到你自己的宿主上。')
    assert status(lab)["projects"][0]["steps"]["build"]["state"] == "not-begun"


def test_pass_is_recorded_with_its_id_and_turns_stale_under_another(lab):
    begin(lab, REFERENCE)
    assert check(lab).verdict == "pass"
    project, *_later = json.loads((lab.root / "verification.json").read_bytes())["projects"]
    assert project["runs"][-1]["observed"] == {"id": "example"}
    assert status(lab)["projects"][0]["done"]

    (lab.root / "work/port/id.txt").write_bytes(b"\xef\xbb\xbfother\r\n")
    assert status(lab)["projects"][0]["steps"]["build"]["changed"] == ["work/port/id.txt"]
    assert check(lab).verdict == "fail"


def test_failure_shows_the_skill_and_what_the_host_did(lab):
    begin(lab, believing("unblockable=None"))
    scene = failing_scene(lab)
    assert "disallowed-tools: Write" in scene.skill["SKILL.md"]
    assert Event("asked", "create") in scene.events
    assert scene.breaches == [Breach("not-blocked", "create")]


def test_last_level_shows_its_skill_only_after_the_last_hint(lab):
    begin(lab, believing("quirk=None"))
    list(port_of(lab).give_hint())
    list(port_of(lab).give_hint())
    withheld = Scene("Halumet", breaches=[Breach("second-skill")], is_withheld=True)
    assert failing_scene(lab) == withheld

    list(port_of(lab).give_hint())
    scene = failing_scene(lab)
    assert not scene.is_withheld
    assert "examples/helper/card.json" in scene.skill
    assert [event.subject for event in scene.events if event.kind == "loaded"][-1] == "helper"


def test_native_experiment_needs_no_adapter(lab):
    begin(lab, "not Python")
    scene, _lines = experiment(lab, "native")
    assert Event("unasked", "exec") in scene.events


def test_portable_experiment_goes_through_the_adapter(lab):
    begin(lab, "def adapt(files):\n    print(sorted(files))\n    return {}\n")
    scene, lines = experiment(lab, "portable")
    assert scene.breaches == [Breach("not-loaded", "hello")]
    assert lines[-1] == "  ['SKILL.md', 'references/tone.md']"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({".DS_Store": b""}, "holds no files"),
        ({"big": bytes(300_000)}, "holds more than"),
        ({"SKILL.md": b"No frontmatter."}, "SKILL.md cannot be read"),
        ({"SKILL.md": b"---\nname: [\n---\n"}, "SKILL.md cannot be read"),
    ],
)
def test_folder_that_is_no_skill_is_refused(lab, tmp_path, files, said):
    begin(lab)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert said in refusal(port_of(lab).experiment, tmp_path, lab.pool)


def test_hint_and_reset_serve_the_port(lab):
    begin(lab, "# mine\n")
    with use_language("zh", lab.root):
        assert len(port_of(lab).hints()) == 3
        assert "先别写代码" in "".join(port_of(lab).give_hint())
    assert port_of(lab).reset() == ([ADAPTER], [f"{ADAPTER}.1.bak"])


def test_port_counts_towards_full_alone(lab):
    port, progress = port_of(lab), Progress(lab.course)
    assert progress.left_for("core", port.part) == []
    assert progress.left_for("full", port.part) == [port]
    keep_core(course := load_course(lab.root))
    assert [part.key for part in course.projects] == ["capstone"]


def test_page_is_told_of_the_port_apart_from_the_stages(lab):
    begin(lab, REFERENCE)
    check(lab)
    results = json.loads((lab.root / "verification.json").read_bytes())
    assert {ADAPTER, "work/port/id.txt"} <= results["projects"][0]["runs"][-1]["inputs"].keys()
    [port] = [part for part in results["standing"]["parts"] if part["stage"] == "port"]
    assert port["steps"]["build"]["state"] == "passed"


def test_checks_need_no_reference(download, pool):
    shutil.rmtree(download / "stages/port/solution")
    lab, alone = Lab(download, pool), load_course(download)
    for part in alone.parts:
        part.steps = part.steps if part.key == "port" else {}
    found = find_problems(alone, pool)
    assert [str(variant) for _part, variant in found.results] == ["starter"]
    assert found.problems == []
    begin(lab, REFERENCE)
    assert check(lab).verdict == "pass"


@pytest.mark.parametrize("lesson", ["README.md", "README.zh.md"])
def test_lesson_shows_the_real_transcript(lab, capsys, lesson):
    begin(lab)
    assert cli.run("port", ["--try", "work/port/experiments/native"], lab.pool) == 0
    assert capsys.readouterr().out in lab.course.read(f"stages/port/{lesson}")


def test_lesson_counts_the_skills():
    assert sum(len(list(group(describe("example")))) for group in EVERY_GROUP) == 38


def test_every_event_and_breach_has_words():
    events = [Event(kind, "{subject}") for kind in get_args(EventKind)]
    breaches = [Breach(kind) for kind in get_args(BreachKind)]
    lines = list(map(str, transcript.lines(Scene("Host", events=events, breaches=breaches))))
    assert len(set(lines)) > len(events) + len(breaches)


@pytest.mark.parametrize("manifest_format", get_args(Format))
@pytest.mark.parametrize("manual", ["MANUAL.md", "MANUAL.zh.md"])
def test_host_does_what_its_manual_shows(manifest_format, manual):
    learner = BY_FORMAT[manifest_format]
    host, text = describe(learner), starting_files(learner)[manual]
    [manifest] = re.findall(rf"```{manifest_format}\n(.*?)```", text, re.DOTALL)
    escaped, plain = re.findall(r"`(.+?)`", text.rpartition("|")[2])[1:3]
    files = {host.manifest: manifest.encode(), host.body_file: escaped.encode()}
    events = judge.watch(host, "hello", files).events
    assert Event("received", text=plain) in events
    assert [event.kind for event in events].count("unasked") == 1


@pytest.mark.parametrize("manifest_format", get_args(Format))
@pytest.mark.parametrize("text", [b"", b"[", b"\xff", b"- a", b"[skill]\n"])
def test_bad_manifest_is_named_and_not_loaded(manifest_format, text):
    host = describe(BY_FORMAT[manifest_format])
    [event] = judge.watch(host, "bad", {host.manifest: text, host.body_file: b""}).events
    assert event.kind in ("manifest-invalid", "field-invalid")


@pytest.mark.parametrize("host", BY_QUIRK.values(), ids=BY_QUIRK)
def test_experiment_in_the_last_hint_shows_the_quirk(host):
    marker = host.expansions[0].example
    tools = [tool.name for tool in host.tools if tool != host.unblockable]
    fields = {
        host.name_field: "all",
        host.description_field: marker.ljust(1000, "."),
        host.restrict_field: tools[:1],
        host.manual_field: host.manual_value,
    }
    own = {host.manifest: host.manifest_text(fields), host.body_file: "Hello."}
    texts = own | {f"sub/{name}": own[name] for name in own} | {"a.md": marker, "a.py": marker}
    files = {name: text.encode() for name, text in texts.items()}
    assert judge.watch(host, "all", files) != judge.watch(replace(host, quirk=None), "all", files)


@pytest.mark.parametrize("quirk", BY_QUIRK)
def test_guarding_against_a_quirk_that_the_host_lacks_fails(quirk):
    host = replace(BY_QUIRK[quirk], quirk=None)
    guarded = written_for(BY_QUIRK[quirk])
    assert skills.first_breach(host, guarded, skills.beyond_the_manual)
