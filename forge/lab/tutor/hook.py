"""The hook: tell the model how the learner's latest edit fares. The three hosts share its format.

It runs after the agent's own edits, and before each message, since a learner edits in an editor of
their own. It only informs: it never blocks or approves anything.
"""

import contextlib
import hashlib
import json
from pathlib import Path

from forge.lab.course import Course
from forge.lab.files import write_atomically
from forge.lab.i18n import _
from forge.lab.loading import Lab
from forge.lab.runner.pool import Pool
from forge.lab.runner.probe import NoSandboxError, prove_sandbox
from forge.lab.steps.base import Step
from forge.lab.terminal import Line
from forge.lab.tutor.questions import ask, check_lines

# A line for each file, as it was when the hook last ran. Deleting it costs one more check.
SEEN_FILE = ".tutor-seen"


def respond(root: Path, message: bytes) -> str:
    """Answer a host's event with a quick check, or with nothing if no file has changed."""
    event = json.loads(message)

    def check_latest_edit(lab: Lab) -> list[Line]:
        step = take_latest_edit(lab.course, event.get("session_id", ""))
        return check_in_sandbox(lab, step) if step else []

    with Pool(sandboxed=True) as pool:
        text = ask(root, pool, check_latest_edit).text
    if not text:
        return ""
    output = {"hookEventName": event["hook_event_name"], "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output})


def check_in_sandbox(lab: Lab, step: Step) -> list[Line]:
    """The agent may have written the code, and no one is asked. So it never runs unconfined."""
    try:
        prove_sandbox(lab.pool, [])
    except NoSandboxError:
        return [_("{file} has changed. To test it, call Forge Lab's check tool.", file=step.file)]
    opening = _(
        "Forge Lab ran a quick check of the latest edit. Any fixing is the learner's to do."
    )
    return [opening, *check_lines(lab, step.part.key, step.name, quick=True)]


def take_latest_edit(course: Course, conversation: str) -> Step | None:
    """The step saved last among those that have changed. A new conversation has seen none."""
    begun = (step for step in course.steps if step.has_runs and step.is_begun)
    steps = {course.path(n): e for e in begun for n in (*e.files, *course.files_in(*e.folders))}
    marks = {
        path: hashlib.sha256(ascii((conversation, path)).encode() + path.read_bytes()).hexdigest()
        for path in steps
        if path.is_file()
    }
    seen = b""
    with contextlib.suppress(FileNotFoundError):
        seen = course.path(SEEN_FILE).read_bytes()
    changed = [path for path, mark in marks.items() if mark.encode() not in seen]
    if not changed:
        return None
    write_atomically(course.path(SEEN_FILE), "\n".join(marks.values()))
    return steps[max(changed, key=lambda path: path.stat().st_mtime_ns)]
