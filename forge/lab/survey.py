"""Try a learner's field module on every skill in a folder. Nothing is written, and no skill is run.

The exercise's `cases.py` defines `try_on(module, files)`. It returns what the module `found` in
a skill, and the files that it `changed`.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from forge.lab import generated
from forge.lab.cases import Refusal
from forge.lab.course import FOLDER_LIMIT, MOST_FILES
from forge.lab.errors import LabError
from forge.lab.exercise import SOLUTION, WORK, Variant
from forge.lab.feedback import clipped
from forge.lab.files import KIB, files_under
from forge.lab.i18n import _
from forge.lab.runner.jobs import Call, Failure
from forge.lab.runner.pool import Pool
from forge.lab.source.patches import diff_lines
from forge.lab.steps.implement import WriteModule
from forge.lab.terminal import track
from forge.litter import is_litter

_SKILLS_A_RUN = 50
_EXAMPLES = 3
_LIMITS = {"files": MOST_FILES, "size": FOLDER_LIMIT // KIB}

Files = dict[str, bytes]


def survey(step: WriteModule, folder: Path, pool: Pool) -> Iterator[str]:
    """Count the skills, and show a few of each thing that is worth a look."""
    course, cases = step.course, step.trial(step.variants[0]).job.cases
    if not cases or not hasattr(generated.load_cases(cases), "try_on"):
        raise LabError(
            "The module of this exercise does not take a skill, so --on has nothing to try."
        )
    found = [file.parent for file in folder.rglob("SKILL.md")]
    skills = sorted(each for each in found if not is_litter(each.relative_to(folder).as_posix()))
    if not skills:
        raise LabError(
            "{folder} holds no SKILL.md. Name a skill's folder, or one that holds skills.",
            folder=folder,
        )
    headings = {
        "crashed": _("Crashed"),
        "refused": _("Refused"),
        "found": _("Found something in"),
        "changed": _("Changed"),
        "differs": _("The reference differs on"),
        "large": _("Left out, as over {files} files or {size} KiB", **_LIMITS),
    }
    if not (has_reference := course.path(step.model_file).exists()):
        del headings["differs"]
    counts, examples = Counter[str](), {kind: list[str]() for kind in headings}
    batches = [skills[at : at + _SKILLS_A_RUN] for at in range(0, len(skills), _SKILLS_A_RUN)]
    remarks = pool.map(lambda batch: list(_try_batch(step, batch, has_reference, pool)), batches)
    for skill, kind, detail in itertools.chain.from_iterable(track(remarks, len(batches))):
        counts[kind] += 1
        if counts[kind] <= _EXAMPLES:
            examples[kind] += [f"  {line}" for line in (skill.as_posix(), *clipped(detail, 6))]
    yield _(
        "Tried {file} on the skills in {folder}: {count}",
        file=step.file,
        folder=folder,
        count=len(skills),
    )
    for kind, heading in headings.items():
        if counts[kind] or kind in ("crashed", "refused", "differs"):
            yield "\n" + _("{label}: {text}", label=heading, text=counts[kind])
            yield from examples[kind]
    if counts["differs"]:
        yield "\n" + _("A difference need not be a mistake. Read both, and decide which is right.")


def _try_batch(
    step: WriteModule, skills: list[Path], has_reference: bool, pool: Pool
) -> Iterator[tuple[Path, str, str]]:
    read = {skill: files for skill in skills if (files := _read_skill(skill))}
    yield from ((skill, "large", "") for skill in skills if skill not in read)
    own = _returned(step, WORK, list(read.values()), pool)
    theirs = _returned(step, SOLUTION, list(read.values()), pool) if has_reference else own
    for (skill, files), got, reference in zip(read.items(), own, theirs, strict=True):
        if isinstance(got, Failure):
            yield skill, "crashed", f"{got.error}\n{got.module_place}"
            continue
        if isinstance(got, Refusal):
            yield skill, "refused", got.reason
        elif isinstance(got, dict):
            if got["found"]:
                yield skill, "found", generated.shown(got["found"])
            if got["changed"]:
                yield skill, "changed", _diff(files, got["changed"])
        if got != reference and not (isinstance(got, Refusal) and isinstance(reference, Refusal)):
            yield skill, "differs", _difference(files, got, reference)


def _returned(step: WriteModule, code: Variant, skills: list[Files], pool: Pool) -> list[object]:
    """What the module gives for each skill. One that ends the run counts as a crash."""
    trial, values = step.trial(step.variant(code)), list[object]()
    while len(values) < len(skills):
        calls = tuple(Call("try_on", repr((files,))) for files in skills[len(values) :])
        report = pool.run(replace(trial.job.without_tests(), calls=calls))
        if report.problem in ("import", "blocked") or trial.result.report.problem:
            raise LabError(trial.result.report.cause or report.cause or "")
        values += map(generated.value_of, report.returned[: len(calls)])
        if len(values) < len(skills):
            values.append(Failure("Error", str(report.cause)))
    return values


def _difference(files: Files, got: object, reference: object) -> str:
    if isinstance(got, dict) and isinstance(reference, dict):
        if got["found"] == reference["found"]:
            lines = _diff(files | reference["changed"], files | got["changed"])
            return _("The reference's copy is -, and yours is +:") + f"\n{lines}"
        got, reference = got["found"], reference["found"]
    return _("Yours: {own}\nThe reference's: {theirs}", own=repr(got), theirs=repr(reference))


def _diff(before: Files, after: Files) -> str:
    pairs = ((before.get(name, b""), data) for name, data in after.items())
    texts = ([each.decode(errors="replace") for each in pair] for pair in pairs)
    return "\n".join(line for old, new in texts for line in diff_lines(old, new))


def _read_skill(folder: Path) -> Files | None:
    """A skill's files, or None if it is too large. No link is followed."""
    paths = {name: path for name, path in files_under(folder).items() if not path.is_symlink()}
    size = sum(path.stat().st_size for path in paths.values())
    if len(paths) > MOST_FILES or size > FOLDER_LIMIT or "SKILL.md" not in paths:
        return None
    return {name: path.read_bytes() for name, path in paths.items()}
