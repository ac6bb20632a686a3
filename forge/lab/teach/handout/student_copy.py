"""Make a student's copy of the lab. A file goes in only if a step, or a rule here, asks for it."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

import tomlkit

from forge.lab.course import EQUIVALENTS_FILE, HANDOUT_FILE, PAGE_SCRIPT, Course, Part
from forge.lab.exercise import COURSE_FILE, SOLUTION
from forge.lab.files import content_digest
from forge.lab.formats import Handout
from forge.lab.i18n import _, in_language, use_language
from forge.lab.lessons import unfolded_passages
from forge.lab.loading import make_students
from forge.lab.teach.assignment import earlier_steps, load_assignment
from forge.lab.teach.handout.commands import without_refused
from forge.lab.teach.pinning import Pin
from forge.lab.teach.rendering import render
from forge.lab.teach.translations import catalogs_for

TEMPLATES = Path(__file__).with_name("templates")
WORKFLOW_FILE = ".github/workflows/checks.yml"
LINK = re.compile(r"!?\[([^\[\]]*)\]\(([^()\s#]+)(?:#[^()\s]*)?\)")

_PROJECT_FILES = ("noxfile.py", "pyproject.toml", "conftest.py", "LICENSE")
_GIT_FILES = (".gitignore", ".gitattributes")
_OPENING = "stages/README.md"
_COURSE_FILES = (COURSE_FILE, EQUIVALENTS_FILE, _OPENING, "stages/start.md", "stages/demos.py")
_STUDENT_DOCS = ("docs/learning/", "docs/using/")
_PREDICTION = re.compile(r"(<!-- predict -->.*?<!-- /predict -->)", re.DOTALL)


def student_copy(pin: Pin, file: Path) -> dict[str, bytes]:
    """Every file of an assignment's copy by its name, less those that the course check writes."""
    course = pin.load()
    assignment, earlier = load_assignment(course, file), earlier_steps(course, file)
    handout = Handout(assignment=assignment, files={}, course=pin.digest, earlier=earlier)
    make_students(course, handout)
    chosen: dict[str, str | None] = dict.fromkeys(_shared_files(course))
    for step in course.steps:
        chosen |= step.handout_files()
    prose = _with_manuals(course, filter(is_lesson, chosen))
    chosen = dict.fromkeys(_examples(course, prose)) | chosen
    texts = {name: text for name, text in chosen.items() if text is not None}
    texts |= dict(_manifests(course)) | dict(catalogs_for(course))
    for language in course.rules.languages:
        with use_language(language, course.root):
            prose |= _pages(course, prose)
    names = {*chosen, *prose}
    for name, text in prose.items():
        language = next((e for e in course.rules.languages if name.endswith(f".{e}.md")), "en")
        with use_language(language, course.root):
            texts[name] = without_refused(course, _without_dead_links(course, name, text, names))

    files = {name: course.path(name).read_bytes() for name in chosen if name not in texts}
    files |= {name: text.encode() for name, text in texts.items()}
    files[WORKFLOW_FILE] = (TEMPLATES / "checks.yml").read_bytes()
    guarded = ("stages/", course.rules.package.replace(".", "/") + "/")
    handout.files = {
        name: content_digest(data)
        for name, data in sorted(files.items())
        if name.startswith(guarded) and name.endswith((".py", ".toml"))
    }
    return files | {HANDOUT_FILE: handout.to_json().encode()}


def program_files(course: Course) -> set[str]:
    """The lab and the installer, less the one script that is generated from the whole course."""
    names = course.files_matching(*_PROJECT_FILES, *_GIT_FILES)
    names.update(course.files_in("forge", course.rules.package.partition(".")[0]))
    return names - {PAGE_SCRIPT}


def is_lesson(name: str) -> bool:
    """Tell a page of the course from any other Markdown, such as a skill's."""
    return bool(re.fullmatch(r"stages/(start|([^/]+/(field/)?)?README)(\.\w+)?\.md", name))


def linked_file(page: str, link: str) -> str:
    """The name within the lab of what a page links to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link)))


def _shared_files(course: Course) -> set[str]:
    """The files that belong to no one step."""
    names = program_files(course) | course.editions(*_COURSE_FILES)
    # Without every manifest, the lab could not tell a step that is not set from a typing mistake.
    names |= {step.manifest for part in course.all_parts for step in part.all_steps.values()}
    names |= {stage.core.module_file(SOLUTION) for stage in course.all_stages}
    for stage in course.stages:
        names |= {*stage.all_steps["build"].handout_files(), *course.files_in(f"{stage.home}/demo")}
    return names


def _examples(course: Course, prose: dict[str, str]) -> Iterator[str]:
    """The pictures that some pages show, and the fixtures that they name."""
    for page, text in prose.items():
        linked = (linked_file(page, link) for _text, link in LINK.findall(text))
        yield from course.editions(*(name for name in linked if name.endswith((".svg", ".png"))))
        yield from course.files_matching(*re.findall(r"fixtures/[\w-]+/[\w./-]*\w", text))


def _manifests(course: Course) -> Iterator[tuple[str, str]]:
    """Each manifest that a step takes something out of."""
    steps = [step for part in course.all_parts for step in part.all_steps.values()]
    for name in dict.fromkeys(step.manifest for step in steps):
        whole, rules = (tomlkit.parse(course.read(name)).unwrap() for _ in range(2))
        for step in steps:
            if step.manifest == name:
                step.redact(rules)
        if rules != whole:
            yield name, tomlkit.dumps(rules)


def _pages(course: Course, prose: dict[str, str]) -> dict[str, str]:
    """Say in the current language what is set. A field lesson keeps its folds."""
    opening = in_language(_OPENING, course.language)
    whole_course = re.sub(r"\A# ", "## ", prose.get(opening, ""))
    brief, readme = (render("brief.md.jinja", course=course, folder=e) for e in ("stages/", ""))
    found = {opening: f"{brief}\n{whole_course}", in_language("README.md", course.language): readme}
    for part in course.parts:
        for lesson in {part.lesson, *(step.lesson for step in part.steps.values())}:
            if (name := in_language(lesson, course.language)) in prose:
                text = _without_answers(prose[name], part) if lesson == part.lesson else prose[name]
                title, _newline, body = text.partition("\n")
                found[name] = render("lesson.md.jinja", part=part, title=title, body=body)
    return found


def _without_answers(lesson: str, part: Part) -> str:
    """Take out the folded answers. `quiz` reads its own from the lesson, so that may stay."""
    note = "*" + _("(The answer is left out of this copy.)") + "*"
    has_quiz = any(step.keeps_fold for step in part.steps.values())
    pieces = _PREDICTION.split(lesson) if has_quiz else [lesson]
    pieces[::2] = (note.join(unfolded_passages(piece)) for piece in pieces[::2])
    return "".join(pieces)


def _with_manuals(course: Course, lessons: Iterable[str]) -> dict[str, str]:
    """The text of some lessons, and of the pages for users that they lead to."""
    pages, pending = dict[str, str](), set(lessons)
    while pending:
        page = pending.pop()
        pages[page] = course.read(page)
        linked = (linked_file(page, link) for _text, link in LINK.findall(pages[page]))
        manuals = (
            name for name in linked if name.startswith(_STUDENT_DOCS) and name.endswith(".md")
        )
        pending |= course.editions(*manuals) - pages.keys()
    return pages


def _without_dead_links(course: Course, page: str, text: str, names: Collection[str]) -> str:
    """Leave the bare words of each link to something that the copy does not hold."""

    def kept(link: re.Match[str]) -> str:
        name = linked_file(page, link[2])
        is_here = name in names or any(each.startswith(f"{name}/") for each in names)
        return link[0] if is_here or not course.path(name).exists() else link[1]

    body, _gap, last = text.rstrip("\n").rpartition("\n\n")
    is_way_on = is_lesson(page) and re.fullmatch(rf"\w+[:：] ?{LINK.pattern}[.。]", last)
    if is_way_on and LINK.sub(kept, last) != last:  # "Next: …" would lead nowhere.
        text = f"{body}\n"
    return LINK.sub(kept, text)
