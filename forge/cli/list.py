"""`forge list`"""

import click

from forge.cli import options
from forge.cli.output import say, say_json
from forge.cli.results import refusals
from forge.deploy.drift import Installed
from forge.deploy.manage import list_installed

_ADVICE = {
    "line-endings": "only line endings differ",
    "mode": "only a file's permission to run differs",
    "missing": "missing: install it again, or clear the record with `forge remove`",
    "elsewhere": "not checked: give the --workbuddy-folder or CLAUDE_CONFIG_DIR of the install",
}


@click.command("list")
@options.hosts
@options.scope
@options.workbuddy_folder
@options.as_json
def command(hosts: list[str], scope: str, workbuddy_folder: str, as_json: bool) -> None:
    """Show what is installed, and whether it has drifted.

    Exit 1 if a copy is edited or missing, or could not be checked.
    """
    site = options.find_site(scope, workbuddy_folder)
    with refusals({"skills": []} if as_json else None):
        copies = list_installed(site, hosts)
    if as_json:
        skills: dict[str, dict[str, object]] = {}
        for found in copies:
            skills.setdefault(found.skill, {})[found.host] = _as_json(found)
        say_json({"skills": [{"name": n, "hosts": on} for n, on in skills.items()], "errors": []})
    elif not copies:
        say(f"Forge has installed nothing in {site.root}.")
    else:
        _show(copies)
    if any(found.status in ("edited", "missing", "elsewhere") for found in copies):
        raise SystemExit(1)


def _show(copies: list[Installed]) -> None:
    skill = None
    for found in copies:
        if found.skill != skill:
            say(skill := found.skill)
        say(f"  {found.host:<13}{found.copy.folder}  {_ADVICE.get(found.status, found.status)}")
        for grant in found.copy.grants:
            say(f"      grant, {grant.kind}: {grant.detail}")
        for path, kind in found.drift.items():
            say(f"      {kind}: {path}")


def _as_json(found: Installed) -> dict[str, object]:
    return {
        "folder": found.copy.folder,
        "status": found.status,
        "drift": [{"path": path, "change": kind} for path, kind in found.drift.items()],
        "grants": [vars(grant) for grant in found.copy.grants],
    }
