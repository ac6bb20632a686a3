"""Do what a nox session of the lab's does, where starting nox itself would prove nothing more."""

import contextlib
import subprocess

from click.testing import CliRunner

from forge.lab import cli


def command_of(lab, session, *words):
    """The lab's command behind `nox -s SESSION -- WORDS`."""
    if session.startswith("stage-"):
        [folder] = lab.glob(f"stages/{session.removeprefix('stage-')}-*")
        return ["stage", folder.name, *map(str, words)]
    return [session, *map(str, words)]


def run_session(pool, lab, session, *words, keys=""):
    """Run the command in this process, and give what a process of its own would have."""
    command = command_of(lab, session, *words)
    with contextlib.chdir(lab), CliRunner().isolation(keys) as (stdout, stderr, _):
        code = cli.run(command[0], command[1:], pool)
        printed = stdout.getvalue().decode(), stderr.getvalue().decode()
    return subprocess.CompletedProcess(command, code, *printed)
