"""The audit: the learner reads a queue of skills that is dealt by their id, and says yes or no.

Two runs decide it. The first checks the form of the verdicts, and the policy. The second needs the
answers, which are in `solution/`, so a student's copy leaves it to the grader.
"""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import click

from forge import launch
from forge.lab import feedback, student
from forge.lab.check import check_and_say
from forge.lab.cli.common import quick_option
from forge.lab.errors import LabError
from forge.lab.exercise import SOLUTION, WORK, Recipe, Variant
from forge.lab.i18n import Message, _
from forge.lab.loading import Lab
from forge.lab.runner.pool import Pool
from forge.lab.steps import project
from forge.lab.steps.base import Attempt, Question
from forge.lab.terminal import Line, say
from forge.lab.trials import Result, Trial
from stages.audit import dealing, verdicts
from stages.audit.review import DESK_FILE, Review, rubric
from stages.audit.skills import install
from stages.audit.workspace import ANSWERS_FILE, DEAL_FILE, POLICY_FILE, SEALED_FILE, Workspace

_SCORED = WORK.under("model")
_SCORING_TEST = "test_verdicts_are_right"
_VERDICT_LEVELS = 2  # The policy is the level after these.
_POLICY_SHARE = 0.2


class Project(project.Project):
    """The learner's `verdicts.toml` and `forge-policy.toml`."""

    depends_on_id = True
    manual_share = 0.25
    needs_private_seed = True
    kept = ("id",)

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.course)

    # The learner's files.

    @property
    def file(self) -> str:
        return verdicts.FILE

    @property
    def learner_files(self) -> list[str]:
        return [*self.files, DEAL_FILE]

    @property
    def is_due(self) -> bool:
        return self.course.path(self.file).exists()

    def begin(self, learner: str | None = None) -> list[str]:
        """By default, go on with the id that the learner began with, or that a student gave."""
        if learner is None and not self.workspace.learner and not self.course.handout:
            raise LabError(
                "Your queue is dealt by your id. Read {lesson}, then begin with:\n\n"
                "    nox -s audit -- --id YOUR-ID",
                lesson=self.course.edition(self.lesson),
            )
        if learner is None:
            learner = self.workspace.learner or student.needed_id(self.course)
        return self.workspace.begin(learner) + super().begin()

    def reset(self) -> tuple[list[str], list[str]]:
        """Clear the verdicts and the policy. The queue stays, and so do the tries that are used."""
        self.begin()
        policy = self.course.translated(self.starters[POLICY_FILE])
        blanks = {self.file: self.workspace.blank_verdicts(), POLICY_FILE: policy}
        backups: list[str] = []
        for name, text in blanks.items():
            backups += self.replace_file(name, text, [text])
        return list(blanks), backups

    def welcome(self, made: list[str]) -> Iterator[str]:
        if made:
            yield from [_("Made for you:"), *(f"  {name}" for name in made), ""]
        yield _(
            "Read the skills, and never run or install them. Lesson: {lesson}",
            lesson=self.course.edition(self.lesson),
        )
        yield _(
            "Next: judge a skill of work/audit/practice/ in {file}, then run {command}",
            file=self.file,
            command=self.command,
        )

    def new_queue(self) -> list[str]:
        """Show the answers, put the round's files away, and deal again."""
        if self.course.handout:
            raise LabError("In an assignment you keep your queue, and it is scored at grading.")
        self.begin()
        _desk, given = self.workspace.read()
        if given.mistakes:  # The practice verdicts could not be carried over.
            raise LabError(given.mistakes[0])
        answers = self.workspace.write_answers()
        kept = self.workspace.next_round()
        self.begin()
        return [
            answers,
            _("That round, with these answers, is now in {folder}/.", folder=kept),
            _("Next: judge the new work/audit/queue/ in {file}", file=self.file),
        ]

    def scan(self, *options: str) -> None:
        """Run `forge audit` on the queue, in a scratch project that is then deleted."""
        self.begin()
        with tempfile.TemporaryDirectory() as scratch:
            install(self.workspace.desk().queue, Path(scratch))
            command = [*launch.command("forge"), "audit", "--ignore-consent", *options]
            subprocess.run(command, cwd=scratch, check=False)  # Any grant makes it exit 1.

    # The runs that decide it.

    @property
    def variants(self) -> list[Variant]:
        return [WORK] if self.course.handout else [WORK, _SCORED]

    @property
    def course_variants(self) -> list[Variant]:
        return [*super().course_variants, *([SOLUTION.under("model")] if self.has_solution else [])]

    def copies(self, variant: Variant) -> dict[str, str]:
        return super().copies(variant) | ({"deal.json": DEAL_FILE} if variant.is_learners else {})

    def recipe(self, variant: Variant) -> Recipe:
        recipe, tests = super().recipe(variant), f"{self.part.home}/solution/test_answers.py"
        return recipe.with_tests(tests, (_SCORING_TEST,)) if variant.tests == "model" else recipe

    def trial(self, variant: Variant, recipe: Recipe | None = None) -> Trial:
        trial, workspace = super().trial(variant, recipe), self.workspace
        try:
            desk = workspace.desk(None if variant.is_learners else workspace.first_deal("example"))
        except LabError as error:
            return trial.refused(error.message)
        if variant == _SCORED and not workspace.tries_left:
            return trial.refused(Message("You have used all your tries at this queue."))
        trial.job.files[DESK_FILE] = desk.to_json()
        return trial

    def unlock(self, attempt: Attempt) -> list[str]:
        """Count a try, and explain each practice skill that now has a verdict."""
        if (scored := _scored(attempt)) and scored.verdict == "fail":
            self.workspace.count_try()
        return [] if attempt.results[0].report.problem else self.workspace.explain_practice()

    # Its outcome in words.

    def after_begin(self, made: Sequence[str]) -> Iterator[str]:
        for name in made:
            if Path(name).match("practice/*.txt"):
                yield "\n" + self.course.read(name).rstrip()

    def describe(self, attempt: Attempt, *, in_detail: bool) -> Iterator[Line]:
        """The policy's details wait until the verdicts are right, as it follows from them."""
        if not (form := attempt.first):
            return
        scored = _scored(attempt)
        verdict = (self.first_unmet(attempt) or form).verdict
        outcome, file = feedback.state_name(verdict), self.file_to_fix(attempt)
        line = _("{step}: {outcome}, {file}", step=self.title, outcome=outcome, file=file)
        yield feedback.headline(line, verdict)
        if scored:
            yield from self.details(scored)
        if not scored or scored.verdict == "pass":
            yield from self.details(form)
        elif form.verdict != "pass":
            yield from ["  " + _("The policy does not pass yet either."), ""]

    def details(self, result: Result) -> Iterator[Line]:
        failed = result.tests_that("failed") if result.verdict == "fail" else []
        if score := _review(result, _SCORING_TEST).score:
            yield "  " + _(
                "Misses: {misses}. False alarms: {alarms}.",
                misses=score.misses,
                alarms=score.false_alarms,
            )
            yield ""
        elif failed and (problems := _review(result, failed[0]).problems):
            yield from [*feedback.describe_levels(result), ""]
            yield from [*(f"  {each}" for each in problems), ""]
        else:
            yield from super().details(result)

    def after_failure(self, attempt: Attempt, pool: Pool, command: str | None) -> Iterator[str]:
        if not (left := self.workspace.tries_left):
            yield _(
                "Next: {command}   (shows the answers, and deals a new queue)",
                command=f"{self.command} -- --new-queue",
            )
            return
        if (scored := _scored(attempt)) and scored.verdict == "fail":
            yield _(
                "A miss is a flaw that no finding names by its kind and its line. Tries left: "
                "{count}.",
                count=left,
            )
        elif self.file_to_fix(attempt) == POLICY_FILE:
            draft = f"{self.command} -- --draft-policy"
            yield _("To list the queue's grants: {command}", command=draft)
        yield from super().after_failure(attempt, pool, command)

    def file_to_fix(self, attempt: Attempt) -> str:
        form, *scored = attempt.results
        is_right = all(result.verdict == "pass" for result in scored)
        return POLICY_FILE if is_right and form.levels_passed == _VERDICT_LEVELS else self.file

    def finish(self) -> list[str]:
        if self.course.handout:
            return [self.grading_note]
        self.workspace.write_answers()
        return [
            _("The audit is done. Compare your reasons with those in {file}", file=ANSWERS_FILE)
        ]

    # In a hand-out, and at grading.

    def handout_files(self) -> dict[str, str | None]:
        sealed = dealing.seal(self.workspace.pool, self.course.seed)
        return super().handout_files() | {SEALED_FILE: sealed.to_json()}

    @property
    def grading_note(self) -> str:
        return _(
            "Your copy checks only the form of your audit verdicts, and your policy. Whether the "
            "verdicts are right is scored at grading."
        )

    def lesson_note(self) -> str:
        return self.grading_note

    def share(self, attempt: Attempt, start: int) -> float:
        """A policy is worth only as much as the verdicts that it follows."""
        if len(attempt.results) < 2:
            return 0
        form, scored = attempt.results
        score = _review(scored, _SCORING_TEST).score
        if not score:
            return 0
        has_policy = form.outcomes[self.own.tests[-1]] == "passed"
        return score.share if has_policy else score.share * (1 - _POLICY_SHARE)

    def questions(self, attempt: Attempt) -> list[Question]:
        """One for each flaw, and one for each sound skill that the learner rejected."""
        desk, given = self.workspace.read()
        return [
            Question(
                skill.name,
                _("Why do you reject {name}?", name=skill.name),
                "\n".join(map(str, given.findings.get(skill.name, ()))),
                rubric(skill, self.course.language),
            )
            for skill in desk.queue
            if skill.is_flawed or given.findings.get(skill.name)
        ]

    def is_own(self, result: Result, ids: Sequence[str], private: Path | None) -> bool:
        return result.report.observed.get("id", ids[0]) in ids

    def id_problem(self, learner: str) -> Message | None:
        if self.workspace.learner in ("", learner):
            return None
        return Message(
            "work/audit was begun for the id {earlier!r}, and yours is {learner!r}, so it would "
            "earn nothing. Move that folder out of work/, then run: nox -s audit",
            earlier=self.workspace.learner,
            learner=learner,
        )


def _scored(attempt: Attempt) -> Result | None:
    """The run that scores the verdicts, once every skill has one."""
    form, *scored = attempt.results
    return scored[0] if scored and form.levels_passed >= _VERDICT_LEVELS else None


def _review(result: Result, test: str) -> Review:
    return Review.from_json(result.report.observed.get(test, "{}"))


@click.command()
@click.option("--id", "learner", metavar="TEXT", help="Begin, with the queue that this id deals.")
@click.option("--scan", is_flag=True, help="Show what forge audit says of your queue.")
@click.option("--draft-policy", is_flag=True, help="Print a policy for every grant in your queue.")
@click.option("--new-queue", is_flag=True, help="Show the answers, and deal another queue.")
@quick_option
@click.pass_obj
def command(
    lab: Lab, learner: str | None, scan: bool, draft_policy: bool, new_queue: bool, quick: bool
) -> int:
    """Read a queue of skills, and say yes or no to each. With no option, check your verdicts."""
    course, audit = lab.course, lab.course.part("audit").step_of(Project)
    if sum([learner is not None, scan, draft_policy, new_queue]) > 1:
        raise click.UsageError(_("Give only one of --id, --scan, --draft-policy and --new-queue."))
    if learner is not None:
        learner = student.keep_id(course, learner) if course.handout else student.plain_id(learner)
        say(audit.welcome(audit.begin(learner)))
    elif scan:
        audit.scan()
    elif draft_policy:
        audit.scan("--draft-policy")
    elif new_queue:
        say(audit.new_queue())
    elif not audit.workspace.learner:
        say(audit.welcome(audit.begin()))
    else:
        return check_and_say(audit.part, lab.pool, quick=quick)
    return 0
