"""`forge log`"""

import click

from forge.cli import options
from forge.cli.output import say, say_json
from forge.cli.results import change_lines, changes_json, refusals
from forge.deploy.journal import Entry
from forge.deploy.manage import history
from forge.deploy.site import Site
from forge.deploy.transaction import kept_backups


@click.command("log")
@options.scope
@options.as_json
def command(scope: str, as_json: bool) -> None:
    """Show your installs, removals and rollbacks, the latest first."""
    site = options.find_site(scope)
    with refusals({"operations": []} if as_json else None):
        entries = history(site)
    if as_json:
        say_json({"operations": [_as_json(site, entry) for entry in entries], "errors": []})
        return
    if not entries:
        say(f"You have done nothing with Forge in {site.root}.")
    for state, operation in entries:
        note = "" if state == "done" else " (did not finish, and was undone)"
        say(f"{operation.time}  {operation.command}{note}")
        for line in change_lines(operation.changes):
            say(f"  {line}")
        if backup := kept_backups(site, operation):
            say(f"  backup: {backup}")


def _as_json(site: Site, entry: Entry) -> dict[str, object]:
    backup = kept_backups(site, entry.operation)
    return {
        "time": entry.operation.time,
        "command": entry.operation.command,
        "result": entry.state,
        "changes": changes_json(entry.operation.changes),
        "backup": backup and backup.as_posix(),
    }
