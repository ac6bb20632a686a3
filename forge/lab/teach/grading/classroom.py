"""Grade a whole class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forge.lab.course import Course
from forge.lab.errors import LabError
from forge.lab.i18n import Message
from forge.lab.loading import load_readable
from forge.lab.runner.probe import prove_sandbox
from forge.lab.teach import pinning
from forge.lab.teach.assignment import load_assignment, read_assignment
from forge.lab.teach.grading import history, intake, review
from forge.lab.teach.grading.cache import Cache
from forge.lab.teach.grading.flags import raise_flags
from forge.lab.teach.grading.gradebook import Gradebook
from forge.lab.teach.grading.marks import Grade, grade_learner
from forge.lab.teach.grading.people import Learner, gather
from forge.lab.teach.grading.rerun import Rerun, RetryingPool, rerun
from forge.lab.teach.grading.roster import Roster, read_roster
from forge.lab.teach.grading.rulings import add_rulings
from forge.lab.teach.grading.scheme import Scheme
from forge.lab.teach.grading.sheets import SheetReader
from forge.lab.teach.grading.submissions import HandIn, find_submissions
from forge.lab.terminal import track

_SHEETS = ("grades.csv", "decisions.csv", "gradebook.csv")
_OUTPUTS = (*_SHEETS, "report.html", "feedback/*.txt", "gradescope/*/results.json")


@dataclass(frozen=True)
class GradeOptions:
    """The files and folders that an instructor gives the grader."""

    submissions: Path
    out: Path
    assignment: Path | None = None
    roster: Path | None = None
    hidden: Path | None = None
    waivers: Path | None = None
    overrides: Path | None = None
    encoding: str | None = None
    no_sandbox: bool = False
    course: Path | None = None


@dataclass(frozen=True)
class ClassGrades:
    """Everyone's marks, and what they were made by."""

    scheme: Scheme
    grades: list[Grade]
    gradebook: Gradebook | None  # It is filled in as the feedback is written.
    passed_over: Sequence[str]
    changes: Sequence[Message]  # Since the last grading.

    @property
    def pending(self) -> int:
        return sum(len(mark.unmarked) for grade in self.grades for mark in grade.marks)


def grade_class(root: Path, options: GradeOptions) -> ClassGrades:
    """Run each submission that is new or has changed, in a sandbox, and mark them all."""
    # All that the instructor may have to fix is read before the long part.
    options = replace(options, **history.recall(options.out, vars(options)))
    out, sheets, scheme = options.out, SheetReader(options.encoding), _scheme(root, options)
    _require_writable(out)
    history.require_same_inputs(out, vars(options), scheme)
    roster = read_roster(options.roster, sheets) if options.roster else None
    hand_ins, passed_over = _hand_ins(scheme.course, options)
    learners = _learners(scheme, hand_ins, roster, options)

    cache = Cache(out / ".runs", scheme.course, [*scheme.inputs, options.no_sandbox])
    reruns = _run(scheme, hand_ins, options, cache)
    scheme.reviews = review.read_reviews(out, sheets)  # Last, as marking may go on during the runs.
    grades = [grade_learner(scheme, each, reruns) for each in learners]
    raise_flags(scheme.course.steps, grades, cache)
    cache.prune()
    review.write_new_sheet(out, [each for g in grades for m in g.marks for each in m.reviews])
    gradebook = Gradebook(roster, scheme.title, scheme.course.points) if roster else None
    changes = history.remember(out, vars(options), scheme, grades)
    return ClassGrades(scheme, grades, gradebook, passed_over, changes)


def _scheme(root: Path, options: GradeOptions) -> Scheme:
    """Mark by the course that the hand-ins name, unless the instructor has chosen another."""
    name, named = None, []
    if options.assignment:
        name = read_assignment(options.assignment).name
        hand_ins = _hand_ins(load_readable(root)[0], options)[0]
        named = [each.course for each in hand_ins if each.course and each.assignment == name]
    pin = pinning.pin_for_grading(root, options.out, name, named, options.course)
    assignment = load_assignment(pin.load(), options.assignment) if options.assignment else None
    scheme = Scheme(pin, assignment, options.hidden)
    needs_seed = named and any(step.needs_private_seed for step in scheme.course.steps)
    if needs_seed and not pin.has_handout_seed:
        raise pinning.lost_course()
    return scheme


def _hand_ins(course: Course, options: GradeOptions) -> tuple[list[HandIn], list[str]]:
    own_files = [e for e in vars(options).values() if isinstance(e, Path) and e != options.course]
    keys, wanted = [part.key for part in course.all_parts], intake.wanted_files(course)
    found, passed_over = find_submissions(options.submissions, own_files, keys)
    return [intake.inspect(each, wanted) for each in found], passed_over


def _learners(
    scheme: Scheme, hand_ins: list[HandIn], roster: Roster | None, options: GradeOptions
) -> list[Learner]:
    """Everyone to be graded, with their hand-ins and rulings."""
    ruled = (SheetReader(options.encoding), options.waivers, options.overrides)
    add_rulings(scheme.course, learners := gather(hand_ins, roster), *ruled)
    # An id that is accepted may settle whose a hand-in is.
    if accepted := {e.name: e.rulings["id"].value for e in learners if "id" in e.rulings}:
        add_rulings(scheme.course, learners := gather(hand_ins, roster, accepted), *ruled)
    if roster and not any(each.person and each.hand_ins for each in learners):
        raise LabError(
            "No hand-in belongs to anyone in {name}, so nothing was graded. Is it the roster of "
            "this class? If so, move each hand-in, such as {example}, into a folder named by its "
            "owner's id.",
            name=options.roster,
            example=hand_ins[0].place,
        )
    return learners


def _run(
    scheme: Scheme, hand_ins: list[HandIn], options: GradeOptions, cache: Cache
) -> dict[HandIn, Rerun]:
    """Try the machine on the course's own code, and then run what the cache does not hold."""

    def run(each: HandIn) -> Rerun:
        return cache.get_or_compute(
            each.digest, Rerun, lambda: rerun(scheme, each, pool), Rerun.is_worth_keeping
        )

    with RetryingPool(sandboxed=not options.no_sandbox) as pool:
        if not options.no_sandbox:
            private = [scheme.course.path("stages"), options.submissions, *scheme.homes.values()]
            prove_sandbox(pool, private)
        if not options.out.exists() or any(e.digest and e.digest not in cache for e in hand_ins):
            scheme.rehearse(pool)
        pinning.remember(scheme.pin, options.out, is_chosen=bool(options.course))
        scheme.head_start = cache.get_or_compute(
            "starters", dict[str, int], lambda: scheme.run_starters(pool)
        )
        return dict(zip(hand_ins, track(pool.map(run, hand_ins), len(hand_ins)), strict=True))


def _require_writable(out: Path) -> None:
    """Excel on Windows locks the sheet that it shows, and Word a learner's feedback."""
    for path in (path for pattern in _OUTPUTS for path in out.glob(pattern)):
        try:
            path.open("ab").close()
        except OSError as error:
            raise LabError(
                "{name} cannot be replaced ({cause}). If it is open in Excel, close it. Nothing "
                "was graded.",
                name=path,
                cause=error.strerror,
            ) from error
