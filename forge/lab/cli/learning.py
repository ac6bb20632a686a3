"""The commands that help a learner through a stage."""

import sys
from pathlib import Path
from typing import cast

import click

from forge.lab import demo as demos
from forge.lab import findings, student, verification
from forge.lab.check import attempt_all, check_and_say, practise, records_of
from forge.lab.cli.common import FOLDER, ask, confirm, part_argument, stage_argument, typed
from forge.lab.course import Part, Stage
from forge.lab.errors import LabError
from forge.lab.feedback import kept_as
from forge.lab.i18n import _
from forge.lab.loading import Lab
from forge.lab.progress import Progress, hint_for, next_line
from forge.lab.steps.answer import Predict
from forge.lab.steps.repair import Drill, Incident, Repair, private_faults
from forge.lab.terminal import say, warn

_fault_option = click.option(
    "--fault",
    metavar="ID",
    help="Take this fault, not the main one. In an assignment, that is for practice.",
)
_seed_option = click.option("--seed", metavar="TEXT", help="Pick a fault repeatably, by any text.")


@click.command()
@part_argument
@click.option("--hosts", is_flag=True, help="Run it live, with your own field module if any.")
@click.pass_obj
def demo(lab: Lab, part: Part, hosts: bool) -> int:
    """Show the harm that a stage is about, and then how its field module stops it."""
    if hosts:
        module_file = demos.module_to_play(part)
        warn("Starting the real hosts, offline and in a scratch folder. This takes a few seconds.")
        played = demos.play_live(part, module_file, lab.pool)
    else:
        played = demos.play_recording(part)
    if played.before:
        say(demos.harm(played))
    if played.before and played.after and sys.stdout.isatty():  # Each half fits on a screen.
        click.pause(_("Press any key to see the second half.") + "\n")
    say(demos.cure(played))
    return 0 if played.stops_harm else 1


@click.command()
@stage_argument
@click.option("--answer", metavar="[A|B|C|D]", help="Answer without being asked.")
@click.pass_obj
def quiz(lab: Lab, stage: Stage, answer: str | None) -> None:
    """Ask a stage's prediction, keep your choice, and explain the answer."""
    step = stage.step_of(Predict)
    prediction = step.prediction()
    letters = list(prediction.choices)
    if answer is not None and typed(answer) not in letters:
        raise click.UsageError(_("Choose from: {choices}", choices=letters))
    say([prediction.question, "", *(f"  {k}. {text}" for k, text in prediction.choices.items())])
    try:
        choice = typed(answer or ask("\n" + _("Your choice (A to D)"), letters))
    except click.Abort as error:
        raise LabError(
            "\nNo choice was made. Without a keyboard: nox -s quiz -- {stage} --answer A",
            stage=stage.key,
        ) from error
    stage.begin()
    step.keep_choice(choice)
    answers = [each for each in stage.steps.values() if each.file == step.file]
    verification.record(lab.course, "work", {stage: records_of(attempt_all(answers, lab.pool))})
    said = _("You chose {choice}. It is {answer}.", choice=choice, answer=prediction.answer)
    say(["", _("{choice} is right.", choice=choice) if choice == prediction.answer else said])
    say([prediction.reasoning, "", _("Your choice is kept in {file}.", file=step.file)])
    say(next_line(Progress(lab.course).next(stage)))


@click.command()
@part_argument
@click.option(
    "--step",
    type=click.Choice(["build", "repair", "transfer", "field", "incident"]),
    help="The default is the step that you are working on.",
)
def hint(part: Part, step: str | None) -> None:
    """Show the next hint for a step."""
    say(hint_for(part, step))


@click.command()
@stage_argument
@_fault_option
@_seed_option
@click.option("--list", "only_list", is_flag=True, help="List the faults, which gives them away.")
@click.option(
    "--from", "folder", type=FOLDER, help="Take the fault from an instructor's private folder."
)
@click.pass_obj
def inject(
    lab: Lab,
    stage: Stage,
    fault: str | None,
    seed: str | None,
    only_list: bool,
    folder: Path | None,
) -> int:
    """Put a faulty module in the drill folder, for you to repair."""
    _refuse_both(fault, seed)
    if lab.course.handout and fault and not folder:
        return practise(cast("Repair", stage.all_steps[Drill.name]), fault, lab.pool)
    drill = stage.step_of(Drill)
    home = lab.course.private_homes(folder).get(stage.key) if folder else None
    if not (private := private_faults(stage.core, home)) and folder:
        raise LabError(
            "{folder} has no fault in {stage}/faults/.", folder=folder, stage=stage.folder
        )
    files = private or drill.faults()
    if only_list:
        say(f"{each}: {_(drill.notes_of(file).symptom)}" for each, file in files.items())
    elif _may_show_solution(drill):
        chosen = drill.choose(fault, seed, list(private))
        say(drill.issue(chosen, files[chosen]))
    return 0


@click.command()
@stage_argument
@_fault_option
@_seed_option
@click.pass_obj
def incident(lab: Lab, stage: Stage, fault: str | None, seed: str | None) -> int:
    """Get a user's bug report to answer. Run it again to check your test and your repair."""
    _refuse_both(fault, seed)
    stage.require_field()
    if lab.course.handout and fault:
        return practise(cast("Repair", stage.all_steps[Incident.name]), fault, lab.pool)
    step = stage.step_of(Incident)
    if step.is_begun and fault is None and seed is None:
        return check_and_say(stage, lab.pool, step)
    if _may_show_solution(step):
        say(step.issue(step.choose(fault, seed)))
    return 0


@click.command()
@part_argument
@click.option(
    "--step",
    type=click.Choice(["build", "transfer", "field", "incident"]),
    default="build",
    help="The default is build.",
)
def reset(part: Part, step: str) -> None:
    """Start a step again from what the lab first gave you, and keep a backup of yours."""
    files, backups = part.step(step).reset()
    say(_("{file} is as it began.", file=file) for file in files)
    say(kept_as(backups) or [_("No work of yours was in the way.")])


@click.command()
@stage_argument
@click.option("--add", "text", metavar="TEXT", help="File a finding of your own.")
@click.option("--resolve", "number", metavar="ID", type=int, help="Close this finding.")
@click.option("--why", metavar="TEXT", help="The reason why it needs no change.")
def review(stage: Stage, text: str | None, number: int | None, why: str | None) -> None:
    """List a stage's review findings, file one or close one."""
    if text is not None and number is not None:
        raise click.UsageError(_("Give --add or --resolve, not both."))
    if why is not None and number is None:
        raise click.UsageError(_("--why goes with --resolve ID."))
    if text is not None:
        findings.add(stage, text, by="person")
    elif number is not None:
        progress = Progress(stage.course)
        states = {step: progress.of(step).state for step in stage.steps.values()}
        findings.close(stage, states, number, why)
    say(findings.findings_list(stage))


@click.command()
@click.argument("words", metavar="YOUR-ID", nargs=-1)
@click.pass_obj
def id(lab: Lab, words: tuple[str, ...]) -> None:
    """Give your id, as your instructor's class list spells it. With none, show it."""
    course = lab.course
    learner = student.keep_id(course, " ".join(words)) if words else student.needed_id(course)
    say(_("Your id is {id}. It holds for later assignments too.", id=learner))
    say(next_line(Progress(course).next()))


def _refuse_both(fault: str | None, seed: str | None) -> None:
    if fault is not None and seed is not None:
        raise click.UsageError(_("Give --fault or --seed, not both."))


def _may_show_solution(repair: Repair) -> bool:
    """Warn before a faulty module shows a solution to someone who has not written their own."""
    own = repair.part.steps.get(repair.spoils)
    if not own or repair.course.handout or Progress(repair.course).of(own).state == "passed":
        return True
    warn(
        "You have not passed the {step} step of stage {stage}. What you are asking for is its "
        "solution with one mistake, so reading it gives the answer away.",
        stage=own.part.key,
        step=own.title,
    )
    return confirm("\n" + _("Go on all the same?"))
