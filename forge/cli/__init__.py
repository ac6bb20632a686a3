"""The `forge` command: argument parsing and printing, with one module for each subcommand."""

import importlib

import click

from forge import __version__

_COMMANDS = (
    *("check", "plan", "install", "list", "remove", "rollback", "log"),
    *("doctor", "probe", "advise"),
)


class _LazyGroup(click.Group):
    """Import a command's module only when it is called, so that none slows another's start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"forge.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="forge")
def main() -> None:
    """Put one Agent Skill on Codex, Claude Code and WorkBuddy without widening what it may do.

    Exit 0: fine. 1: a finding or a refusal. 2: wrong usage.
    """
