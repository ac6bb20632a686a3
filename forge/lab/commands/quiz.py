"""`nox -s quiz -- 03`."""

import click

from forge.lab import answers, evidence, lessons, workspace
from forge.lab.commands.common import (
    language,
    language_option,
    open_stage,
    progress_of,
    say,
    say_next,
    warn,
)
from forge.lab.errors import LabError
from forge.lab.progress import advice_for_stage

_LETTER = click.Choice("ABCD", case_sensitive=False)


@click.command()
@click.argument("name", metavar="STAGE", required=False)
@click.option("--answer", "letter", type=_LETTER, help="Answer without being asked.")
@language_option
def command(name: str | None, letter: str | None, lang: str | None) -> None:
    """Ask a stage's prediction, keep your choice, and explain the answer."""
    course, stage = open_stage(name, "quiz")
    edition = language(course, lang)
    prediction = lessons.prediction(course, stage, edition)
    say([prediction.question, ""])
    say(f"  {key}. {choice}" for key, choice in prediction.choices.items())
    try:
        letter = letter or click.prompt("\nYour choice (A to D)", type=_LETTER, show_choices=False)
    except click.Abort as error:
        raise LabError(
            f"\nNo choice was made. Without a keyboard: nox -s quiz -- {stage.key} --answer A"
        ) from error

    workspace.begin(course, stage, edition)
    answers.keep_choice(course, stage, str(letter))
    evidence.save(
        course, "work", {stage.folder: answers.records(course, stage)}, warn, keep_others=True
    )
    right = letter == prediction.answer
    say(f"\n{letter} is right." if right else f"\nYou chose {letter}. It is {prediction.answer}.")
    say([prediction.reasoning, "", f"Your choice is kept in {stage.answers_file}."])
    if advice := advice_for_stage(progress_of(course, stage)):
        say_next(advice)
