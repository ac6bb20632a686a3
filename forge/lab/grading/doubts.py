"""Signs that an instructor may want to look into. They earn and cost no points."""

import ast
import contextlib

from forge.lab import audit, evidence
from forge.lab.attempt import Attempt
from forge.lab.course import Course, Stage
from forge.lab.errors import LabError
from forge.lab.formats import Step, Verification
from forge.lab.layout import VERIFICATION_FILE
from forge.lab.progress import deciding_runs

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def overclaimed_steps(as_submitted: Course, attempt: Attempt) -> list[Step]:
    """The steps that the submission's own evidence passes, and the rerun does not."""
    stage = attempt.stage
    claimed = _claimed_verdicts(as_submitted, stage)
    return [
        step
        for step in stage.steps
        if deciding_runs(stage, step).items() <= claimed and not attempt.has_passed(step)
    ]


def _claimed_verdicts(as_submitted: Course, stage: Stage) -> set[tuple[str, str]]:
    """Each variant with the verdict that the submission gives it, in any file that can be read."""
    runs = []
    with contextlib.suppress(LabError):
        runs += evidence.read_runs(as_submitted, stage.folder, "work")
    with contextlib.suppress(LabError):
        whole = as_submitted.load(Verification, VERIFICATION_FILE)
        for part in (*whole.stages, whole.capstone):
            if part and part.id == evidence.stage_id(as_submitted, stage.folder):
                runs += part.runs
    return {(run.variant, run.verdict) for run in runs}


def is_copy(course: Course, stage: Stage) -> bool:
    own, solution = (_code(course.read(stage.module_file(name))) for name in ("work", "solution"))
    return own == solution


def _code(text: str) -> str:
    """A module's code without its comments, docstrings and layout."""
    tree = audit.parse(text) or ast.Module([], [])
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree)
