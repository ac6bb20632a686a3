"""Every file of the site: the lessons, all that they link to, and the self-check page."""

import re
from collections.abc import Mapping
from pathlib import Path

import jinja2

from forge.lab import demo, recordings
from forge.lab.course import Course
from forge.lab.errors import LabError
from forge.lab.files import write_atomically
from forge.lab.i18n import _
from forge.lab.runner.pool import Pool
from forge.lab.site import page_data
from forge.lab.site.code import listings
from forge.lab.site.contents import Entry, course_entries, reference_entries
from forge.lab.site.links import Links, Target, between, lessons, opening
from forge.lab.site.prose import Article, article

SITE_FOLDER = "site"
SELF_CHECK = Target("self-check", "file")
SEARCH = Target("search", "file")

_HOME = Path(__file__).parent
_PAGE_HOME = _HOME.parent / "selfcheck"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HOME / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"_": _, "demo": demo, "self_check": SELF_CHECK, "search": SEARCH}
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False}


def build(course: Course, pool: Pool) -> Path:
    """Write the site, and give its folder. `pool` runs failing steps, so that it can say why."""
    files = make_site(course) | {
        "assets/course.js": page_data.script(course).encode(),
        "assets/standing.js": page_data.standing_script(course, pool).encode(),
    }
    _write(course.path(SITE_FOLDER), files)
    return course.path(SITE_FOLDER)


def make_site(course: Course) -> dict[str, bytes]:
    """Set the whole course in each of its languages, and give each file by its address."""
    assets = [*_HOME.glob("assets/*.*"), *_PAGE_HOME.glob("*.js"), *_PAGE_HOME.glob("*.css")]
    files = {f"assets/{path.name}": path.read_bytes() for path in assets}
    for edition in page_data.by_language(course, lambda: _Edition(course).files()).values():
        files |= edition
    door = _render("door.html", course=course, opening=opening(course))
    return files | {"index.html": door, ".gitignore": b"*\n"}


class _Edition:
    """The site in one language. Its attributes are the templates' variables."""

    def __init__(self, course: Course) -> None:
        self.course, self.language, self.opening = course, course.language, opening(course)
        self.articles: dict[Target, Article] = {}
        indexed = list(reference_entries(course))
        self.targets = self._follow_links([*lessons(course), *(each.target for each in indexed)])
        self.order = list(course_entries(course, self.articles))
        listed = {each.target for each in self.order + indexed}
        rest = [page for page in self.articles if page not in listed]
        rest.sort(key=lambda page: -len(course.editions(page.name)))  # A learner's are translated.
        others = [Entry(_("Reference"), page, self.articles[page].title) for page in rest]
        self.contents = self.order + others + indexed

    def files(self) -> dict[str, bytes]:
        pages = {target.address(self.language): self._page(target) for target in self.targets}
        return pages | {f"{self.language}/sections.js": _render("sections.js", **vars(self))}

    def _follow_links(self, starts: list[Target]) -> list[Target]:
        targets = list(dict.fromkeys([self.opening, *starts]))
        for target in targets:  # It grows as links are found.
            if target.kind == "prose":
                links = Links(self.course, target, self.language)
                self.articles[target] = self._article(links)
                targets += [each for each in dict.fromkeys(links.found) if each not in targets]
        return [*targets, SELF_CHECK, SEARCH]

    def _article(self, links: Links) -> Article:
        part, transcripts = lessons(self.course).get(links.page), {}
        if part and recordings.has_demo(part):
            transcript = _render("demo.html", played=demo.play_recording(part))
            transcripts[f"nox -s demo -- {part.key}"] = transcript.decode()
        text = self.course.read(self.course.edition(links.page.name, self.language))
        return article(text, links, lambda command: transcripts.pop(command, ""))

    def _page(self, target: Target) -> bytes:
        here, path = target.address(self.language), self.course.path(target.name)
        values = vars(self) | {"target": target, "assets": between(here, "assets")}
        values["to"] = lambda other, code=self.language: between(here, other.address(code))
        if target == SELF_CHECK:
            return _render("self_check.html", **values, **_self_check_parts())
        if target == SEARCH:
            return _render("search.html", **values)
        if target.kind == "prose":
            return _render("lesson.html", **values, article=self.articles[target])
        if target.kind == "image":
            return path.read_bytes()
        return _render("files.html", **values, files=listings(path))


def _render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode()


def _self_check_parts() -> dict[str, object]:
    """The page's own markup and scripts, so that it is written once for both its addresses."""
    page = (_PAGE_HOME / "index.html").read_text(encoding="utf-8")
    body = page.partition("<!-- page -->")[2].partition("<!-- /page -->")[0]
    return {"body": body, "scripts": re.findall(r'<script defer src="([\w.]+)"', page)}


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put the site on disk. The lab replaces and removes only the files that it wrote there."""
    listed = folder / "built-files.txt"
    if folder.exists() and not listed.is_file() and (folder.is_file() or any(folder.iterdir())):
        raise LabError(
            "{name} is there already, and the lab did not make it. Move it away, then run this "
            "again.",
            name=SITE_FOLDER,
        )
    earlier = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
    outdated = {folder / name for name in earlier if name not in files}
    for path in outdated.intersection(folder.rglob("*")):
        path.unlink()
    write_atomically(listed, "".join(f"{name}\n" for name in files))
    for name, data in files.items():
        write_atomically(folder / name, data)
