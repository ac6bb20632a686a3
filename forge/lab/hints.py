"""Give a stage's hints one at a time. Those given so far are kept in the learner's folder."""

import re

from forge.lab.course import Course, Stage
from forge.lab.files import write_atomically


def next_hint(course: Course, stage: Stage, language: str) -> str:
    hints, name = stage.hints.get(language, []), f"work/{stage.key}/hints.md"
    kept = course.read(name) if course.path(name).exists() else ""
    given = len(re.findall(r"^## Hint \d", kept, re.MULTILINE))
    if given >= len(hints):
        again = [f"Hint {number}: {hint.strip()}" for number, hint in enumerate(hints, 1)]
        return "\n\n".join([f"You have had every hint for stage {stage.key}.", *again])
    hint = hints[given].strip()
    write_atomically(course.path(name), f"{kept}\n## Hint {given + 1}\n\n{hint}\n".lstrip())
    return f"Hint {given + 1} of {len(hints)} for stage {stage.key} (kept in {name}):\n\n{hint}"
