"""The course as a site, and the two commands that open it. tests/browser/ shows it in Chromium."""

import functools
import html
import json
import os
import posixpath
import re
import shutil
import sys
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest

from forge.lab.loading import load_course
from forge.lab.site import pages
from tests.checkout import ROOT, nox, snapshot
from tests.lab import toy

LESSON, PAGE = "stages/01-double/README.md", "site/en/stages/01-double/index.html"
SELF_CHECK = "site/en/self-check.html"


class Page(HTMLParser):
    """A page's links and anchors, and its text outside code."""

    def __init__(self, text):
        super().__init__()
        self.links, self.anchors, self.prose, self.in_code = [], set(), "", False
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("href", "src")]
        self.anchors |= {value for name, value in attrs if name == "id"}
        self.in_code |= tag == "code"

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_data(self, data):
        self.prose += "" if self.in_code else data


@functools.cache
def read_page(data):
    return Page(data.decode())


def parsed(files):
    return {name: read_page(data) for name, data in files.items() if name.endswith(".html")}


def broken_links(files):
    """Each link within the site to a file or an anchor that is not there."""
    known, broken = parsed(files), []
    for name, page in known.items():
        for url in (url for url in map(urlsplit, page.links) if not url.scheme):
            path = posixpath.join(posixpath.dirname(name), unquote(url.path)) if url.path else name
            path = posixpath.normpath(path)
            is_there = path in files or path.endswith(("/standing.js", "/course.js"))
            if not is_there or (url.fragment and unquote(url.fragment) not in known[path].anchors):
                broken.append((name, url.geturl()))
    return broken


def opened(lab, command, *arguments):
    """Build the site by one of its commands, and name the page that it would open."""
    ran = lab.run(command, *arguments, "--no-open")
    assert ran.code == 0, ran.text
    return unquote(ran.text.split()[-1].removeprefix(f"{lab.root.as_uri()}/"))


@pytest.fixture(scope="module")
def real_site():
    return pages.make_site(load_course(ROOT))


def test_real_course_has_no_broken_link(real_site):
    assert broken_links(real_site) == []


def test_real_course_shows_no_markdown_that_failed_to_take(real_site):
    prose = {name: page.prose for name, page in parsed(real_site).items()}
    assert [name for name, text in prose.items() if re.search(r"\*\*|\]\(", text)] == []


def test_each_lesson_of_a_stage_has_its_demo_once(real_site):
    course = load_course(ROOT)
    for language in course.rules.languages:
        for home in (each.home for stage in course.stages for each in stage.exercises):
            page = real_site[f"{language}/{home}/index.html"]
            assert page.count(b'<figure class="transcript">') == 1, home


def contents_of(page):
    """The headings and entries of a page's sidebar, after the link to the self-check page."""
    sidebar = page.partition('<nav id="contents"')[2].partition("</nav>")[0]
    return re.findall(r"<(?:h2|span)>(.+?)<", sidebar)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_real_course_lists_its_reference_pages_under_four_readers(real_site, language):
    page = real_site[f"{language}/stages/index.html"].decode()
    readers = re.findall(r"<h2>((?:If you|写给).+?)</h2>", page)
    assert len(readers) == 4
    listed = re.findall(r'<li class="">\s*<a href="\.\./(docs/.+?)\.html"', page)
    pages = [path for path in ROOT.glob("docs/**/*.md") if ".zh" not in path.name]
    assert sorted(listed) == sorted(path.relative_to(ROOT).as_posix()[:-3] for path in pages)


def test_each_lesson_has_the_same_sections_in_both_languages(real_site):
    """The language switch keeps a reader's place by counting them."""
    for name in (name for name in real_site if name.startswith("en/stages/") and ".html" in name):
        editions = real_site[name], real_site[name.replace("en/", "zh/", 1)]
        english, chinese = (re.findall(rb"<h[23] id", each) for each in editions)
        assert english == chinese, name


def test_copied_examples_run_at_the_labs_python_prompt(real_site):
    block = r'(?s)data-syntax="pycon">(.*?)data-copy="(.*?)"'
    pages = [
        page.decode() for name, page in real_site.items() if re.match("en/stages/.*html", name)
    ]
    shown, copied = zip(*re.findall(block, "".join(pages)), strict=True)
    done = nox(ROOT, "-s", "python", keys=html.unescape("\n\n".join(copied)) + "\n\n")
    error = r"\b(\w+Error)(?:</span>)?: "
    assert re.findall(error, done.stderr) == re.findall(error, "".join(shown)), done.stderr
    assert "['one', 'one']" in done.stdout


def test_read_gives_the_first_page_or_a_stages(lab):
    assert opened(lab, "read") == PAGE
    lab.write("stages/README.md", "# Sums\n")
    assert opened(lab, "read") == "site/en/stages/index.html"
    assert opened(lab, "read", "2") == "site/en/stages/02-quadruple/index.html"
    assert "There is no stage '9'" in lab.run("read", "9").text
    assert broken_links(snapshot(lab / "site")) == []


def test_linked_files_are_shown_as_text_with_what_cannot_be_seen(lab):
    lab.write("fixtures/技能 #1/SKILL.md", "\ufeff---\r\nname: <b>x</b>\r\n---\r\n# Raw\r\n")
    lab.write("fixtures/技能 #1/refs/a b.txt", "<script>")
    lab.write(LESSON, "# T\n[a](<../../fixtures/技能 %231/refs/a b.txt>) [b](../../sums/double.py)")
    opened(lab, "read")
    shown = lab.read("site/en/fixtures/技能 #1/files.html")
    assert "<b>" not in shown
    assert "&lt;script&gt;" in shown
    assert "byte order mark" in shown
    assert "CRLF" in shown
    assert lab.read("site/en/sums/double.py.html").count('class="line"') == 2
    assert broken_links(snapshot(lab / "site")) == []


def test_hand_out_has_no_link_to_what_it_leaves_out(field_lab):
    lab = field_lab
    lab.write(LESSON, "# T\n[next](../02-quadruple/README.md) [out](../../../x) ![gone](x.svg)")
    lab.edit("stages/course.toml", '"02-quadruple", ', "")
    for folder in ("stages/02-quadruple", f"{toy.FIELD}/solution", f"{toy.FIELD}/faults"):
        shutil.rmtree(lab / folder)
    opened(lab, "self-check")
    assert "next out gone" in Page(lab.read(PAGE)).prose
    assert broken_links(snapshot(lab / "site")) == []


def test_each_language_keeps_to_its_own_pages(lab):
    lab.edit("stages/course.toml", '["en"]', '["en", "zh"]')
    lab.write("stages/01-double/README.zh.md", "# 翻倍\n\n[下一课](../02-quadruple/README.md)\n")
    assert opened(lab, "read", "01", "--lang", "zh") == "site/zh/stages/01-double/index.html"
    assert '<a href="../02-quadruple/index.html">下一课' in lab.read(PAGE.replace("/en/", "/zh/"))
    assert 'class="untranslated"' in lab.read("site/zh/stages/02-quadruple/index.html")


def test_contents_list_the_translated_pages_before_the_rest(lab):
    lab.edit("stages/course.toml", '["en"]', '["en", "zh"]')
    lab.write(LESSON, "# T\n[a](../../docs/design.md) [b](../../docs/help.md)")
    for name, title in {"design": "Design", "help": "Help", "help.zh": "帮助"}.items():
        lab.write(f"docs/{name}.md", f"# {title}\n")
    opened(lab, "read")
    assert re.findall("Design|Help", lab.read(PAGE)) == ["Help", "Design"]
    assert re.findall("Design|帮助", lab.read(PAGE.replace("/en/", "/zh/"))) == ["帮助", "Design"]


def test_contents_follow_the_readmes_index_wherever_the_pages_are(lab):
    lab.write(LESSON, "# T\n[a](../../docs/words.md)")
    index = "| {} | Holds |\n|---|---|\n| [{}](docs/{}.md) | x |\n| [Gone](docs/gone.md) | x |\n\n"
    tables = index.format("Learning", "Aid", "learn/help"), index.format("Teaching", "Marks", "b")
    lab.write("README.md", "".join(tables))
    for name in ("words", "learn/help", "b"):
        lab.write(f"docs/{name}.md", "# Words\n")
    opened(lab, "read")
    expected = ["Reference", "Words", "Learning", "Aid", "Teaching", "Marks"]
    assert contents_of(lab.read(PAGE))[-6:] == expected
    assert broken_links(snapshot(lab / "site")) == []


def test_next_passes_over_a_lesson_that_the_copy_lacks(field_lab):
    (field_lab / f"{toy.FIELD}/README.md").unlink()
    opened(field_lab, "read")
    assert '<a rel="next" href="../02-quadruple/index.html">' in field_lab.read(PAGE)
    assert 'rel="next"' not in field_lab.read(PAGE.replace("01-double", "02-quadruple"))


def test_search_is_given_no_folded_answer(lab):
    fold = "<details><summary>Answer</summary>\n\nsecret\n\n</details>"
    lab.write(LESSON, f"# T\n\n## Ask\n\nTwo\n`lines`\n\n{fold}\n\n```sh\nafter\n```\n")
    opened(lab, "read")
    section = ["stages/01-double/index.html#ask", "T", "Ask", "Two lines after\n ", False]
    assert json.dumps(section) in lab.read("site/en/sections.js")


def test_building_again_removes_only_the_labs_outdated_pages(lab):
    lab.write(LESSON, "# T\n[code](../../sums/double.py)")
    opened(lab, "read")
    lab.write("site/mine.txt", "Keep me.")
    lab.write(LESSON, "# T\n")
    opened(lab, "read")
    assert not (lab / "site/en/sums/double.py.html").exists()
    assert lab.read("site/mine.txt") == "Keep me."


def test_users_own_site_folder_is_left_alone(lab):
    lab.write("site/index.html", "Mine.")
    assert "site is there already" in lab.run("read", "--no-open").text
    assert snapshot(lab / "site") == {"index.html": b"Mine."}


@pytest.mark.parametrize("command", ["self-check", "read"])
def test_self_check_has_the_state_and_the_failure_and_records_nothing(lab, command):
    lab.write("work/01/double.py", "def double(number):\n    return abs(number) * 2\n")
    lab.check()
    evidence = snapshot(lab / "evidence")
    assert opened(lab, command) == (PAGE if command == "read" else SELF_CHECK)
    standing = json.loads(lab.read("site/assets/standing.js").partition(" = ")[2][:-2])
    assert standing["results"]["standing"]["parts"] == lab.status()["stages"]
    assert standing["results"]["standing"]["next"]["command"] == lab.status()["next"]
    assert lab.states()["build"] == "failing"
    said = standing["feedback"]["en"]["01 build"]
    assert "assert double(-1) == -2" in said
    assert "stages/01-double/tests/test_stage.py:13" in said
    assert snapshot(lab / "evidence") == evidence


@pytest.mark.parametrize(("display", "options"), [("", []), (":99", ["--no-open"])])
def test_command_only_prints_the_address(lab, monkeypatch, display, options):
    for name, value in {"DISPLAY": display, "WAYLAND_DISPLAY": "", "SSH_CONNECTION": "1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("started a browser"))
    ran = lab.run("self-check", *options)
    assert ran.code == 0
    assert (lab / SELF_CHECK).as_uri() in ran.text


@pytest.mark.skipif(sys.platform != "linux", reason="The stand-in browser is a shell script.")
def test_command_opens_a_browser_and_does_not_wait_for_it(lab, tmp_path, eventually):
    browser, opened, closed = tmp_path / "browser", tmp_path / "opened", tmp_path / "closed"
    browser.write_text(
        f'#!/bin/sh\necho "$1 $TERM" > "{opened}"\nuntil [ -e "{closed}" ]; do sleep 0.1; done\n',
        encoding="utf-8",
    )
    browser.chmod(0o755)
    variables = {"DISPLAY": ":99", "TERM": "xterm", "BROWSER": os.fspath(browser)}
    try:
        process = lab.start("self-check", **variables)
        process.communicate(timeout=60)
        assert process.returncode == 0
        eventually(lambda: opened.exists() and opened.stat().st_size)
    finally:
        closed.touch()
    assert opened.read_text(encoding="utf-8").split() == [(lab / SELF_CHECK).as_uri()]
