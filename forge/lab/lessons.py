"""Read a stage's two questions from its lesson, the one place where they are written."""

import re
from dataclasses import dataclass

from forge.lab.course import Course, Stage
from forge.lab.errors import LabError

_CHOICE = re.compile(r"^- ([A-D])\. (.+)$", re.MULTILINE)
_REASONING = re.compile(r"</summary>\s*\*\*([A-D])\.\*\*(.+?)</details>", re.DOTALL)


@dataclass(frozen=True)
class Prediction:
    question: str
    choices: dict[str, str]
    answer: str
    reasoning: str


def prediction(course: Course, stage: Stage, language: str) -> Prediction:
    name = stage.lesson_file(language)
    block = _block(course, name, "predict")
    asked = block.partition("<details>")[0]
    choices, reasoning = dict(_CHOICE.findall(asked)), _REASONING.search(block)
    question = _CHOICE.sub("", asked).strip()
    if not question or list(choices) != list("ABCD") or not reasoning:
        raise LabError(
            f"{name}: the prediction needs a question, choices `- A. ` to `- D. `, and folded "
            "reasoning that begins with the right letter, as in `**B.**`."
        )
    return Prediction(question, choices, reasoning[1], reasoning[2].strip())


def design_question(course: Course, stage: Stage, language: str) -> str:
    return _block(course, stage.lesson_file(language), "explain")


def commands(text: str) -> list[str]:
    """The lines of a page's `sh` blocks."""
    blocks = re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [line for block in blocks for line in block.splitlines() if line.strip()]


def all_commands(text: str) -> set[str]:
    """Every command that a page shows: in `sh` blocks, after a `$` prompt, or inline."""
    prompted = re.findall(r"^\$ (.+?)(?: +#.*)?$", text, re.MULTILINE)
    prose = re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]
    inline = [span for span in spans if span.startswith(("nox ", "forge ", "pip ", "python "))]
    return {*commands(text), *prompted, *inline}


def _block(course: Course, name: str, marker: str) -> str:
    found = re.search(f"<!-- {marker} -->(.*?)<!-- /{marker} -->", course.read(name), re.DOTALL)
    if not found or not found[1].strip():
        raise LabError(f"{name} has no question between <!-- {marker} --> and <!-- /{marker} -->.")
    return found[1].strip()
