"""The site and the self-check page in headless browsers, opened from disk as by a learner."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from forge.lab.course import PAGE_FILE
from tests.checkout import copy_checkout
from tests.lab import page_cases

expect.set_options(timeout=30_000)  # A wait ends as soon as it can. Only a failure takes this long.

in_firefox_too = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


class SelfCheck:
    """One tab. It notes every script error, and every request for anything but a file."""

    def __init__(self, page, root, name=PAGE_FILE):
        self.page, self.errors, self.requests = page, [], []
        self.address = (root / name).as_uri()
        self.tracker, self.alert = page.get_by_role("status"), page.get_by_role("alert")
        self.details = page.get_by_role("dialog")
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(self.address)

    def give(self, content, name="verification.json"):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.pick("#results-input", {"name": name, "mimeType": "application/json", "buffer": data})

    def drop(self, *paths):
        self.page.evaluate("document.body.ariaBusy = null")
        mouse = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            mouse.send("Input.dispatchDragEvent", {"type": kind, "x": 500, "y": 300, "data": data})
        self.wait_until_read()

    def pick(self, selector, files):
        self.page.evaluate("document.body.ariaBusy = null")
        self.page.set_input_files(selector, files)
        self.wait_until_read()

    def wait_until_read(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def cell(self, key, name):
        return self.page.locator(f'[data-stage="{key}"] [data-cell="{name}"]')

    def unpassed(self, side):
        """The states of the cells that have not passed, on the grid's `own` or `course` side."""
        cells = self.page.locator(f".{side} [data-cell]").evaluate_all(
            """(cells) => cells.map((cell) => [
                 `${cell.closest("[data-stage]").dataset.stage} ${cell.dataset.cell}`,
                 cell.dataset.state])"""
        )
        assert cells
        return {name: state for name, state in cells if state != "passed"}

    def assert_equals_status(self, root, pool):
        status = json.loads(page_cases.run(root, pool, "status", "--json"))
        parts = [*status["stages"], status.get("capstone"), *status.get("projects", ())]
        assert self.unpassed("own") == page_cases.unpassed(filter(None, parts))
        assert self.next_command == status["next"]

    @property
    def step(self):
        return int(self.tracker.get_attribute("data-step"))

    @property
    def next_command(self):
        return self.page.locator("#next code").inner_text()


@pytest.fixture(scope="session")
def finished(tmp_path_factory, pool):
    return page_cases.make_finished_course(tmp_path_factory.mktemp("finished"), pool)


@pytest.fixture(scope="session")
def real_lab(tmp_path_factory, pool):
    """A fresh copy of the real course, with its site."""
    root = copy_checkout(tmp_path_factory.mktemp("real") / "实验 #1")
    page_cases.run(root, pool, "read", "--no-open")
    return root


@pytest.fixture
def learner(finished, tmp_path, pool):
    return page_cases.Learner(finished, tmp_path / "玩具 #1 course", pool)


def find_browser(variable, *names):
    names = [os.environ[variable]] if os.environ.get(variable) else names
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        advice = f"Install it, or set {variable} to its path."
        pytest.fail(f"No browser was found as {', '.join(names)}. {advice}", pytrace=False)
    return program


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright):
    program = find_browser("FORGE_LAB_CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return playwright.chromium.launch(executable_path=program, args=[*quiet, "--disable-gpu"])


@pytest.fixture(scope="session")
def firefox(playwright):
    """Mozilla's own build, not Playwright's, driven over WebDriver BiDi."""
    program = find_browser("FORGE_LAB_FIREFOX", "firefox-esr", "firefox")
    as_installed = {"security.fileuri.strict_origin_policy": True}  # Playwright turns this off.
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program, firefox_user_prefs=as_installed
    )


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def open_page(browser, finished):
    """Open the page in a new profile. Whatever a test does, it may not raise or use the network."""
    tabs = []

    def open_page(root=finished, name=PAGE_FILE, before="", **options):
        context = browser.new_context(**{"locale": "en-GB"} | options)
        context.add_init_script(before)
        tabs.append(SelfCheck(context.new_page(), root, name))
        return tabs[-1]

    yield open_page
    for tab in tabs:
        tab.page.context.close()
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith("file:")] == []


@pytest.fixture(scope="session")
def shared_tab(chromium, finished):
    return SelfCheck(chromium.new_page(locale="en-GB"), finished)


@pytest.fixture
def tab(shared_tab):
    """A tab that is reset, which is quicker, for tests that need no profile of their own."""
    shared_tab.errors.clear()
    shared_tab.requests.clear()
    shared_tab.page.evaluate(
        """document.querySelector("dialog").close();
           document.querySelector("[data-language=en]").click();
           document.querySelector("#forget").click();"""
    )
    yield shared_tab
    assert shared_tab.errors == []
    assert [url for url in shared_tab.requests if not url.startswith("file:")] == []
