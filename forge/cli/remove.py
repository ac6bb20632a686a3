"""`forge remove`"""

import click

from forge.cli import options
from forge.cli.results import report
from forge.deploy.manage import remove


@click.command("remove")
@click.argument("name")
@options.hosts
@options.scope
@options.workbuddy_folder
@options.force
@options.as_json
def command(
    name: str, hosts: list[str], scope: str, workbuddy_folder: str, force: bool, as_json: bool
) -> None:
    """Remove an installed skill, and keep a backup."""
    site = options.find_site(scope, workbuddy_folder)
    report(lambda: remove(site, name, hosts=hosts, force=force), as_json)
