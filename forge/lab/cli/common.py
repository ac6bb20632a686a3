"""What the commands share: their options, their language, and how they report an error."""

import copy
import inspect
import io
import sys
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from forge.lab.course import Part
from forge.lab.errors import LabError, os_message
from forge.lab.i18n import _, lab_languages, translate_output
from forge.lab.preference import language_code
from forge.lab.terminal import say, warn

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUT_FOLDER = click.Path(file_okay=False, path_type=Path)

quick_option = click.option("--quick", is_flag=True, help="Give feedback, and write no evidence.")
hosts_option = click.option("--hosts", is_flag=True, help="Try it on the real host programs too.")


def _find_part(context: click.Context, option: click.Parameter, name: str | None) -> Part:
    course = context.obj.course
    if name is not None:
        part: Part = course.stage(name) if option.name == "stage" else course.part(name)
        return part
    if course.handout and not course.stages and option.name == "stage":
        raise LabError(
            "{assignment} sets no stage, only projects. To see them: nox -s status",
            assignment=course.handout.assignment.name,
        )
    example = f"{context.info_name} {course.parts[0].key}"
    raise click.UsageError(_("Name a stage, as in: {example}", example=example))


stage_argument = click.argument("stage", metavar="STAGE", required=False, callback=_find_part)
part_argument = click.argument("part", metavar="STAGE", required=False, callback=_find_part)


def typed(text: str) -> str:
    """A choice as it is meant: a Chinese keyboard gives full-width letters."""
    return unicodedata.normalize("NFKC", text).strip().upper()


def ask(question: str, choices: Sequence[str], default: str | None = None) -> str:
    """Ask until the user types one of some upper-case choices."""
    while (answer := typed(click.prompt(question, default, show_default=False))) not in choices:
        say(_("Choose from: {choices}", choices=choices))
    return answer


def confirm(question: str, *, default: bool = False) -> bool:
    """Ask for a yes or a no, if there is someone to ask. If there is not, go ahead."""
    if not sys.stdin.isatty():
        return True
    shown, usual = ("[Y/n]", "Y") if default else ("[y/N]", "N")
    return ask(f"{question} {shown}", ("Y", "YES", "N", "NO"), usual).startswith("Y")


def asked_language(arguments: Sequence[str]) -> str | None:
    """Find `--lang` before a command reads its arguments, so that its complaints use it too."""
    finder = click.Command(None, params=[click.Option(["--lang"])], add_help_option=False)
    found = finder.make_context(
        None, list(arguments), ignore_unknown_options=True, resilient_parsing=True
    )
    return found.params.get("lang")


def require_language(asked: str | None, editions: Callable[[], Sequence[str]] = list) -> None:
    """Refuse a language that neither the lab nor the course has."""
    if asked and (code := language_code(asked)) not in lab_languages() and code not in editions():
        known = list(dict.fromkeys([*lab_languages(), *editions()]))
        raise LabError(
            "There is no {name!r} edition. Choose from: {known}", name=asked, known=known
        )


def translated(command: click.Command) -> click.Command:
    """A copy of a command that takes `--lang`, and whose help is in the current language."""
    command = copy.copy(command)
    command.help, command.add_help_option = _(inspect.cleandoc(command.help or "")), False
    command.params = [*map(copy.copy, command.params)]
    _lang_option(command)
    _help_option(command)
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = _(option.help)
    return command


def _show_help(context: click.Context, _option: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        say(translate_output(context.get_help()))
        context.exit()


_lang_option = click.option(
    "--lang", expose_value=False, help="The language of this run: en or zh."
)
_help_option = click.help_option(
    "-h", "--help", callback=_show_help, help="Show this message and exit."
)


def run_command(command: click.Command, arguments: Sequence[str], name: str, given: object) -> int:
    """Run a command, and return its exit code."""
    code = translated(command).main(list(arguments), name, standalone_mode=False, obj=given)
    return int(code or 0)


def report_errors(start: Callable[[], int]) -> int:
    """Run something, and turn what the user can fix into a message and an exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console prints Unicode.
    try:
        return start()
    except click.UsageError as error:
        usage = error.ctx.get_usage() if error.ctx else ""
        warn("{text}", text=translate_output(f"{error.format_message()}\n{usage}"))
        return 2
    except LabError as error:
        warn(error.message)
    except OSError as error:
        warn(os_message(error))
    except click.Abort:
        warn("Stopped.")
    return 1
