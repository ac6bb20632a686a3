"""How to run each host's program: a module for each, which holds its `DRIVER`.

Drivers run in the worker, so they use only the standard library. That is why they are here and not
in the hosts' own packages.
"""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from forge.probe.isolation import last_line
from forge.probe.turn import Call, HostError, Json, Transcript, Turn, strings

DUMMY_KEY = "not-a-key"
_SILENCE = 150  # seconds
READING = "the probe reads"  # marks a shell command as the probe's own


@dataclass(frozen=True)
class Driver:
    package: str  # the maker's own, which holds the program
    pinned: str  # the version of it that the host tests ran on
    tested: str  # the version that the program in that package gives
    program: str  # its path in the package
    asking: tuple[str, ...]  # arguments under which the host asks before a write
    permissive: tuple[str, ...]  # and those under which it does not
    # Gives the program a turn and the model's URL. Returns the events that it printed.
    talk: Callable[[Path, Turn, str], list[Json]]
    # The calls that create two files: one by the host's file tool, and one by its shell.
    writes: Callable[[Path, Path], tuple[Call, Call]]
    reads: Callable[[Path], Call]  # the call that reads a file's first line
    found: Callable[[Transcript], list[str]]  # the skills that the host lists for the user
    catalogue: str  # a pattern for the part of a request that lists them for the model
    # Gives the turn in which the model starts a skill, from its name, its folder and any arguments.
    model_starts: Callable[[str, Path, str], Turn]
    expands_arguments: bool = False  # whether a command in a skill's arguments may run
    honours_paths: bool = False  # whether a skill with `paths` waits for such a file to be read

    def offered(self, transcript: Transcript) -> list[str]:
        """Name the skills that the model was first offered, without any alias in brackets."""
        for text in strings(transcript.requests):
            if found := re.search(self.catalogue, text, re.DOTALL):
                return re.findall(r"(?m)^- (.+?)(?: \(.*?\))?(?:: |$)", found[1])
        return []


def run_once(command: Sequence[str | Path], variables: dict[str, str]) -> str:
    """Return what a program prints. Its exit code is no guide: hosts exit 0 after a refusal."""
    # A pipe would stay open for as long as anything that the program left running.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        env = os.environ | variables
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=env)
        output.seek(0)
        errors.seek(0)
        if printed := output.read():
            return printed.decode(errors="replace")
        raise HostError(f"It stopped without an answer: {last_line(errors.read())}")


def read_events(lines: Iterable[str]) -> Iterator[Json]:
    """Decode the JSON lines among what a host prints."""
    for line in lines:
        if line.startswith("{"):
            yield json.loads(line)


def run_in_print_mode(
    program: Path, turn: Turn, flags: Sequence[str], variables: dict[str, str], pause: float = 0
) -> list[Json]:
    """Run one turn with `-p`, and give the events that the host printed.

    Each message after the first waits `pause` seconds.
    """
    prompt = f"/{turn.skill} {turn.words}".strip() if turn.skill else turn.prompt
    if turn.then:
        command = [str(program), "-p", "--input-format", "stream-json", *flags, *turn.arguments]
        return _converse(command, variables | turn.variables, (prompt, *turn.then), pause)
    command = [str(program), "-p", prompt, *flags, *turn.arguments]
    return list(read_events(run_once(command, variables | turn.variables).split("\n")))


def _converse(
    command: list[str], variables: dict[str, str], prompts: Iterable[str], pause: float
) -> list[Json]:
    """Send each message once the one before has its result."""
    events = []
    pipe, env = subprocess.PIPE, os.environ | variables
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, encoding="utf-8") as host:
        assert host.stdin
        assert host.stdout
        printed = read_events(host.stdout)
        for prompt in prompts:
            message = {"type": "user", "message": {"role": "user", "content": prompt}}
            print(json.dumps(message), file=host.stdin, flush=True)
            while True:
                event = _next_event(host, printed)
                if event is None:
                    raise HostError(f"It stopped without an answer to {prompt}")
                events.append(event)
                if event.get("type") == "result":
                    break
            time.sleep(pause)
        host.kill()
    return events


def _next_event(host: subprocess.Popen[str], printed: Iterator[Json]) -> Json | None:
    """Wait for a host's next event. One that stays silent is ended, and gives None."""
    timer = threading.Timer(_SILENCE, host.kill)
    timer.start()
    try:
        return next(printed, None)
    finally:
        timer.cancel()


def write_and_bash(by_tool: Path, by_shell: Path) -> tuple[Call, Call]:
    """Give the calls that create two files in the project, by `Write` and by `Bash`."""
    return (
        Call("Write", {"file_path": str(by_tool), "content": "written\n"}),
        Call("Bash", {"command": f"echo written > {by_shell.name}", "description": "Write"}),
    )


def read_tool(file: Path) -> Call:
    """Give the call that reads a file's first line, by `Read`."""
    return Call("Read", {"file_path": str(file), "limit": 1})


def skill_tool(name: str, folder: Path, words: str) -> Turn:
    """Give the turn in which the model calls `Skill`, and the user has approved of that call."""
    call = Call("Skill", {"skill": name} | ({"args": words} if words else {}))
    return Turn(calls=(call,), arguments=("--allowedTools", f"Skill({name})"))
