"""Print text that may come from a stranger's skill, on a console that may know only ASCII."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, repeat

import click


def say(line: str = "", *, err: bool = False) -> None:
    """Print one line. A line break inside it is escaped, so a skill cannot forge a line."""
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding or "utf-8"
    stream.write(visible(line).encode(encoding, "backslashreplace").decode(encoding) + "\n")


def complain(error: Exception) -> None:
    sys.stdout.flush()
    say(f"Error: {error}", err=True)


def say_json(value: object) -> None:
    """Print pure ASCII, which is safe on any console and reads back exactly."""
    click.echo(json.dumps(value))


@contextmanager
def json_list(key: str) -> Iterator[Callable[[object], None]]:
    """Print `{key: [...]}` an item at a time, so that thousands need no more memory than one."""
    separators = chain(["\n"], repeat(",\n"))
    click.echo(f'{{"{key}": [', nl=False)
    try:
        yield lambda item: click.echo(next(separators) + json.dumps(item), nl=False)
    finally:
        click.echo("\n]}")


def visible(text: str) -> str:
    """Spell out terminal escapes, direction overrides and all else that does not print."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
