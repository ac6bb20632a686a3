"""`nox -s self-check`: open the page that reads `verification.json`."""

import os
import subprocess
import sys
from pathlib import Path

import click

from forge.lab.commands.common import say
from forge.lab.errors import LabError
from forge.lab.layout import PAGE_FILE, PAGE_SCRIPT, VERIFICATION_FILE


@click.command()
@click.option("--no-open", is_flag=True, help="Only print the page's address.")
def command(no_open: bool) -> None:
    """Open the self-check page in your browser, or print its address."""
    root = Path.cwd()
    if not (root / PAGE_FILE).is_file():
        raise LabError(f"{PAGE_FILE} is missing. Restore it with: git restore {PAGE_FILE}")
    if not (root / PAGE_SCRIPT).is_file():
        raise LabError(f"{PAGE_SCRIPT} is missing. To make it anew: nox")
    address = (root / PAGE_FILE).as_uri()
    opening = "Open this page in a browser:"
    if not no_open and _has_screen():
        _start_browser(address)
        opening = "Opening your browser. If nothing appears, open this page yourself:"
    say(f"{opening}\n\n    {address}\n\nThen give it this file:\n\n    {root / VERIFICATION_FILE}")


def _has_screen() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _start_browser(address: str) -> None:
    """Never wait, as some browsers return only when closed. With no TERM, none is a text one."""
    subprocess.Popen(
        [sys.executable, "-I", "-m", "webbrowser", "-t", address],
        env={name: value for name, value in os.environ.items() if name != "TERM"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
