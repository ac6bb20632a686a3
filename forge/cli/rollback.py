"""`forge rollback`"""

import click

from forge.cli import options
from forge.cli.results import report
from forge.deploy.manage import rollback


@click.command("rollback")
@click.argument("name")
@options.scope
@options.workbuddy_folder
@options.allow
@options.force
@options.as_json
def command(
    name: str, scope: str, workbuddy_folder: str, allow: tuple[str, ...], force: bool, as_json: bool
) -> None:
    """Take back a skill's latest install or removal.

    Each further rollback goes one step further back.
    """
    site = options.find_site(scope, workbuddy_folder)
    report(lambda: rollback(site, name, allow=allow, force=force), as_json)
