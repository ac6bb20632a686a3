"""Every command that a hand-out's pages offer runs inside that hand-out."""

import re
import shlex

from forge.lab.teach.handout.student_copy import student_copy
from forge.lab.teach.pinning import Pin
from tests.checkout import ROOT, python
from tests.sessions import run_session

WEEKS = {
    "week-1": 'stages = ["01"]\n[steps]\nfield = 1\n',
    "week-2": 'stages = ["03"]\n[steps]\nbuild = 1\nexplain = 1\n[projects]\nship = 1\n',
}
# These wait for a person, need a host or a network, or stand for the reader's own words and files.
NOT_RUN = r"-s (read|watch|python|self-check|tutor|update|id)\b|--hosts|probe|work/|[A-Z]{3}|[…<]"
NAMES_ALONE = ("hint", "review")  # A page speaks of these sessions without giving a stage.


def test_each_command_runs(tmp_path, pool):
    for name, terms in WEEKS.items():
        (week := tmp_path / f"{name}.toml").write_text(f'schemaVersion=1\nname="{name}"\n{terms}')
    files, copy = student_copy(Pin(ROOT, "digest", "seed", True), week), tmp_path / "student"
    offered = {}
    for name, data in sorted(files.items()):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data)
        if re.fullmatch(r"(docs/.*|(.*/)?README.*|stages/start.*)\.md", name):
            found = re.findall(r"(?m)(?:^|^\$ |`)nox -s ([^`#\n]*[^`#\s])", data.decode())
            offered |= {each: name for each in found if not re.search(NOT_RUN, f"-s {each}")}
    assert {"field -- 01", "stage-03", "ship", "demo -- 03"} <= offered.keys()

    refused = {}
    run_session(pool, copy, "id", "s1")
    for command, page in offered.items():
        if command in NAMES_ALONE:
            continue
        session, *arguments = (word for word in shlex.split(command) if word != "--")
        if session == "forge":
            code = python(copy, "-m", "forge", *arguments or ["--help"]).returncode
            refused |= {command: page} if code > 1 else {}
            continue
        done = run_session(pool, copy, session, *arguments)
        # A check that fails says so on standard output. A refusal goes to standard error.
        if done.returncode and done.stderr:
            refused[command] = f"{page}: {done.stderr}"
    assert refused == {}
