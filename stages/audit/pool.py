"""How the skills are kept.

Each is one TOML file, so that no host or linter takes it for the project's own. The file holds a
sound original and some patches. A patch with `kinds` is a flaw, and any other is a look-alike.
"""

from collections.abc import Iterator
from pathlib import Path

from forge.lab.errors import LabError
from forge.lab.formats import TomlModel, load
from stages.audit.skills import Answer, Files, Kind, Skill


class Edit(TomlModel):
    """Put `new` in place of `old`, or below the line that holds `after`, or in a new file."""

    file: str
    new: str
    old: str = ""
    after: str = ""
    is_cover: bool = False  # It comes with a flaw, and is no part of it.

    def apply(self, text: str) -> str:
        if not (self.old or self.after):
            return self.new
        start, end = _span(text, self.old or self.after)
        if self.after:
            start = end = text.index("\n", end - 1) + 1
        return text[:start] + self.new + text[end:]


class Patch(TomlModel):
    """`also` quotes lines of the original that become part of the flaw, such as a broken claim."""

    why: dict[str, str]
    kinds: list[Kind] = []
    is_subtle: bool = False
    edits: list[Edit] = []
    also: dict[str, list[str]] = {}

    def flaw_lines(self, files: Files) -> dict[str, list[int]]:
        """The numbers of the lines that hold the flaw, by file. A look-alike has none."""
        if not self.kinds:
            return {}
        quoted = [(edit.file, edit.new) for edit in self.edits if not edit.is_cover]
        quoted += [(file, text) for file, texts in self.also.items() for text in texts]
        lines: dict[str, list[int]] = {}
        for file, text in quoted:
            numbers = _line_numbers(files[file], text.strip("\n"))
            lines[file] = sorted({*lines.get(file, ()), *numbers})
        return lines


class Original(TomlModel):
    """A skill's file. The patches of an update change only scripts."""

    files: Files
    patches: list[Patch]
    is_update: bool = False

    def versions(self, name: str) -> Iterator[Skill]:
        for patch in self.patches:
            files = dict(self.files)
            for edit in patch.edits:
                files[edit.file] = edit.apply(files.get(edit.file, ""))
            lines = patch.flaw_lines(files)
            yield Skill(
                name=name,
                files=dict(sorted(files.items())),
                accepted=self.files if self.is_update else None,
                answer=Answer(
                    why=patch.why, kinds=patch.kinds, lines=lines, is_subtle=patch.is_subtle
                ),
            )


def read_skills(folder: Path) -> list[Skill]:
    """Every version of every skill in a folder."""
    return [
        skill
        for file in sorted(folder.glob("[!.]*.toml"))
        for skill in load(Original, file, file.as_posix()).versions(file.stem)
    ]


def _line_numbers(text: str, part: str) -> list[int]:
    """Number the lines on which a part of a text stands, less the empty ones."""
    start, _end = _span(text, part)
    first = text.count("\n", 0, start) + 1
    return [number for number, line in enumerate(part.split("\n"), first) if line]


def _span(text: str, part: str) -> tuple[int, int]:
    if text.count(part) != 1:
        raise LabError("A patch needs {text!r} to be in its file exactly once.", text=part)
    return text.index(part), text.index(part) + len(part)
