"""Put one question to the lab, and give the answer as text for a model."""

import contextlib
import io
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from forge.lab.check import run_check
from forge.lab.cli.common import require_language
from forge.lab.errors import LabError, os_message
from forge.lab.i18n import use_language
from forge.lab.loading import Lab
from forge.lab.preference import chosen_language
from forge.lab.runner.pool import Pool
from forge.lab.terminal import Line, plain

Query = Callable[[Lab], Iterable[Line]]


class Reply(NamedTuple):
    """A refusal is a problem that the learner or the model can fix."""

    text: str
    is_refusal: bool = False


def ask(root: Path, pool: Pool, question: Query, language: str | None = None) -> Reply:
    """Ask the lab as it is now, for the course may change between two questions."""
    lab, warnings = Lab(root, pool), io.StringIO()
    with contextlib.ExitStack() as stack:  # A refusal is in the learner's language too.
        try:
            stack.enter_context(use_language(chosen_language(language, root), root))
            stack.enter_context(contextlib.redirect_stderr(warnings))
            require_language(language, lambda: lab.course.rules.languages)
            return Reply(plain([*question(lab), *warnings.getvalue().splitlines()]))
        except LabError as error:
            return Reply(str(error.message), is_refusal=True)
        except OSError as error:
            return Reply(str(os_message(error)), is_refusal=True)


def check_lines(lab: Lab, name: str, step: str | None, *, quick: bool) -> list[Line]:
    """Check a part or one step of it, as its own command would."""
    part = lab.course.part(name)
    check = run_check(part, lab.pool, part.step(step) if step else None)
    if not quick:
        check.record()
    return [*check.results(), *check.advice(quick=quick)]
