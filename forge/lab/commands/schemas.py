"""`nox -s schemas`: generate docs/schemas/ from the pydantic models."""

import json
from pathlib import Path

import click

from forge.lab.commands.common import say
from forge.lab.files import write_atomically
from forge.lab.formats import FORMATS


def schema_files() -> dict[str, str]:
    return {
        f"docs/schemas/{name}.json": json.dumps(model.model_json_schema(), indent=2) + "\n"
        for name, model in FORMATS.items()
    }


@click.command()
def command() -> None:
    """Write a JSON Schema for each of the lab's file formats."""
    for name, text in schema_files().items():
        write_atomically(Path(name), text)
        say(name)
