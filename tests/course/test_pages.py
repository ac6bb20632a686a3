"""What the lessons and docs show is run, so that it cannot rot."""

import doctest
import re
import shlex

import pytest

from forge.lab.teach.course_check import commands
from tests.checkout import ROOT, nox, python, snapshot
from tests.deploy.conftest import scratch_home
from tests.sessions import run_session

LESSONS = sorted(ROOT.glob("stages/**/README*.md"))
STARTS = sorted(ROOT.glob("stages/start*.md"))
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md"), *LESSONS, *STARTS])


def text_of(page):
    return page.read_text(encoding="utf-8")


def each(pages):
    names = [page.relative_to(ROOT).as_posix() for page in pages]
    return pytest.mark.parametrize("page", pages, ids=names)


@each([page for page in PAGES if "```pycon" in text_of(page)])
def test_worked_examples_give_what_they_show(page, monkeypatch):
    monkeypatch.syspath_prepend(page.parent / "solution")
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```pycon\n(.*?)```", text_of(page), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0


# The course check holds every other edition to the commands of the English one.
@each([page for page in PAGES if commands(text_of(page)) and ".zh" not in page.name])
def test_commands_run_as_written(page, download, tmp_path, pool, sessions):
    home = scratch_home(tmp_path / "home")
    # Every stage's pages use the same sessions, so one stage's are enough to try nox itself.
    needs_nox = not re.match(r"stages/(?!03)\d", page.relative_to(ROOT).as_posix())
    for command in commands(text_of(page)):
        program, *arguments = shlex.split(command)
        if program != "nox":
            done = python(download, "-m", program, *arguments, **home)
        elif needs_nox or arguments[1] == "forge":
            done = nox(download, *arguments, keys="A\n", **home)
        else:
            session, words = arguments[1], arguments[3:]
            assert session in sessions
            assert arguments == ["-s", session, *(["--", *words] if words else [])]
            done = run_session(pool, download, session, *words, keys="A\n")
        # A stage fails until it is written, and then says what to do next.
        is_unwritten = bool(re.search(r"not written yet.*Next: edit", done.stdout, re.DOTALL))
        assert done.returncode == is_unwritten, f"{command}\n{done.stdout}{done.stderr}"


def blocks_of(page):
    return re.findall(r"```(\w+)\n(.*?)```", text_of(page), re.DOTALL)


def test_start_here_goes_as_it_shows_and_leaves_the_lab_alone(download, tmp_path):
    english, chinese = map(blocks_of, STARTS)
    assert english == chinese
    home, before = scratch_home(tmp_path / "home"), snapshot(download)
    skill = download / "work/start/standup/SKILL.md"
    skill.parent.mkdir(parents=True)
    for syntax, block in english:
        if syntax == "markdown":
            skill.write_text(block, encoding="utf-8")
        for command, shown in re.findall(r"(?m)^\$ nox (.*)\n((?:[^$].*\n)*)", block):
            done = nox(download, *shlex.split(command), **home)
            assert done.returncode == 0, done.stderr
            printed = " ".join(done.stdout.split())
            assert [
                part for part in shown.split("...") if " ".join(part.split()) not in printed
            ] == []
            copies = download.glob("work/start/.*/skills/standup/SKILL.md")
            assert [copy for copy in copies if "allowed-tools" in text_of(copy)] == []
    new = snapshot(download).keys() - before.keys()
    assert new == {"work/start/standup/SKILL.md"}


@each(PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@each(PAGES)
def test_links_to_a_section_find_its_heading(page):
    for target, section in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", text_of(page)):
        headings = re.findall(r"(?m)^#+ (.*)", text_of(page.parent / (target or page.name)))
        assert section in [re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings]
