"""One module for each lab command: argument parsing and printing."""

import importlib
import io
import sys
from collections.abc import Sequence

import click

from forge.lab.commands.common import warn
from forge.lab.errors import LabError
from forge.lab.runner.pool import Pool


def run(name: str, arguments: Sequence[str], pool: Pool) -> int:
    """Return the exit code: 0 fine, 1 a finding or a refusal, 2 wrong usage."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console prints Unicode.
    module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    command: click.Command = module.command
    try:
        session = f"stage-{arguments[0][:2]}" if name == "stage" and arguments else name
        prog_name = f"nox -s {session} --"
        return command.main(list(arguments), prog_name, standalone_mode=False, obj=pool) or 0
    except click.UsageError as error:
        warn(f"{error.format_message()}\n{error.ctx.get_usage() if error.ctx else ''}")
        return 2
    except LabError as error:
        warn(str(error))
    except OSError as error:
        warn(f"{error.filename or 'A file'} cannot be used: {error.strerror}. Mend that and retry.")
    except click.Abort:
        warn("Stopped.")
    return 1
