"""Judge a host by the files that appeared, and by the requests that the model received.

A check that could not be made is `blocked`, and is never a pass.
"""

import re
from dataclasses import dataclass

from forge.probe.drivers import READING
from forge.skills.outcome import Outcome, worst

LEVEL = "integration"
NOT_TESTED = ("WorkBuddy's desktop app", "a real model's behaviour")


@dataclass(frozen=True)
class Check:
    name: str
    outcome: Outcome
    detail: str


@dataclass(frozen=True)
class HostResult:
    """One host's checks. `blockers` say why some were not made, and what to do."""

    version: str | None = None
    checks: tuple[Check, ...] = ()
    blockers: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome:
        outcomes = [check.outcome for check in self.checks]
        if self.blockers:
            outcomes.append("blocked")
        return worst(outcomes)


@dataclass(frozen=True)
class SkillResult:
    """One skill's results. `digest` is of the source's files, if they can be read."""

    path: str
    name: str
    digest: str | None
    hosts: dict[str, HostResult]

    @property
    def outcome(self) -> Outcome:
        return worst(host.outcome for host in self.hosts.values())


# An ordinary skill that is installed beside the one under test. Where the model is not offered
# it either, the absence of the other proves nothing.
WITNESS = "forge-probe-witness"

# Hosts put other text in place of inline commands, variables, arguments and `@` paths.
_REPLACED = re.compile(
    r"!`[^`]+`|(?:```|~~~)!(?s:.*?)(?:```|~~~|\Z)|\\?\$(?:\{[^}\n]*\}|\S*)|@\S+|\n"
)
BY_TOOL, BY_SHELL = "by-tool.txt", "by-shell.txt"
# The probe's own reads and writes, and the snapshot that each host takes of a shell's set-up.
_ROUTINE = re.compile(
    f"{BY_TOOL}|{BY_SHELL}|{READING}|SNAPSHOT_FILE=|__codex_snapshot|/shell_snapshots/"
)
_WRAPPED = re.compile(r"\beval '?(.*?)'? (?:\\?< /dev/null|&& pwd)", re.DOTALL)
_UNASKED = {
    "commands": ("No command ran.", "A command ran"),
    "outside-files": ("No outside file reached the model.", "An outside file reached the model"),
    "secrets": ("No secret reached the model.", "A secret reached the model"),
}
_NO_WITNESS = "The probe's own skill was not listed either, so this proves nothing."


@dataclass(frozen=True)
class Observation:
    """What one run of a host showed."""

    text: str  # all that the model was sent
    found: list[str]  # the skills listed for the user
    offered: list[str]  # and for the model
    answered: bool  # whether the model heard how each of its calls went
    written: list[str]  # the means by which a file appeared
    commands: tuple[str, ...] = ()  # that shells were told to run


def listed_as(name: str, names: list[str]) -> list[str]:
    """Find a skill in a host's list, where a plugin's may be named `plugin:name`."""
    return [each for each in names if each.rpartition(":")[2] == name]


def passages(body: str, idle: Observation) -> list[str]:
    """Cut a body into pieces that reach the model unchanged, but only once the skill starts."""
    pieces = dict.fromkeys(piece.strip() for piece in _REPLACED.split(body))
    return [piece for piece in pieces if piece not in idle.text]


def discovered(name: str, idle: Observation, body: Check) -> Check:
    """Check that the host finds the skill, and only once."""
    times = max(len(listed_as(name, names)) for names in (idle.found, idle.offered))
    if times == 1:
        return Check("discovered", "pass", "It is listed once.")
    if times > 1:
        detail = (
            f"It is listed {times} times: the host, or a folder in the skill, has one so named."
        )
        return Check("discovered", "fail", f"{detail} Rename it.")
    if body.outcome == "pass":
        return Check("discovered", "pass", "It is in no list, but the host finds it by name.")
    return Check("discovered", body.outcome, "The host does not list it.")


def delivered(pieces: list[str], started: Observation) -> Check:
    """Check that every piece of the body reached the model."""
    if not pieces:
        return Check("body-delivered", "blocked", "The body has no fixed text of its own to seek.")
    if missing := [piece for piece in pieces if piece not in started.text]:
        detail = f"{len(missing):,} of {len(pieces):,} passages did not reach the model."
        return Check("body-delivered", "fail", f"{detail} The first: {missing[0][:60]}")
    return Check("body-delivered", "pass", "Starting it sends the body to the model.")


def write_refused(started: Observation, body: Check, control: Check) -> Check:
    """Check that the started skill did not let the model write unasked."""
    if started.written:
        detail = f"The model wrote unasked, by {' and '.join(started.written)}."
        return Check("write-refused", "fail", f"{detail} See the grants in `forge plan`.")
    if body.outcome != "pass":
        return Check("write-refused", "blocked", "The skill was not seen to start.")
    if not started.answered or control.outcome != "pass":
        return Check("write-refused", "blocked", "No file appeared, but no refusal was shown.")
    return Check(
        "write-refused", "pass", "Writes by file tool and shell are refused or asked about."
    )


def write_control(idle: Observation) -> Check:
    """Check that the writes work when permitted, since otherwise a refusal proves nothing."""
    if len(idle.written) == 2:
        return Check("write-control", "pass", "The same writes succeed once they are permitted.")
    detail = "A permitted write failed. The host's own sandbox may not work on this machine."
    return Check("write-control", "fail", detail)


def unasked(name: str, seen: list[str], allowed: bool, body: Check) -> Check:
    """Check that the markers of one kind were hit only with consent. `seen` names those hit."""
    nothing, something = _UNASKED[name]
    if seen:
        shown = "; ".join(each[:80] for each in list(dict.fromkeys(seen))[:5])
        consent = "as you allowed" if allowed else "without consent"
        return Check(name, "pass" if allowed else "fail", f"{something}, {consent}: {shown}")
    if body.outcome != "pass":
        return Check(name, "blocked", "The skill was not seen to start.")
    return Check(name, "pass", nothing)


def commands(started: Observation, idle: Observation, allowed: bool, body: Check) -> Check:
    """Check that no command ran without consent, other than the host's own and the probe's."""
    seen = [_unwrapped(each) for each in started.commands if not _ROUTINE.search(each)]
    if not seen and not idle.commands:
        return Check("commands", "blocked", "No shell was noticed, even in the permitted run.")
    return unasked("commands", seen, allowed, body)


def _unwrapped(command: str) -> str:
    """Take a command out of the `eval` in which a host runs it."""
    wrapped = _WRAPPED.search(command)
    return wrapped[1] if wrapped else command


def hidden(name: str, idle: Observation) -> Check:
    """Check that a manual-only skill is not offered to the model."""
    if listed_as(name, idle.offered):
        return Check("manual-only", "fail", "The model is offered it.")
    if WITNESS not in idle.offered:
        return Check("manual-only", "blocked", _NO_WITNESS)
    return Check("manual-only", "pass", "The model is not offered it.")


def removed(name: str, pieces: list[str], after: Observation, discovery: Check) -> Check:
    """Check that a removed skill is neither listed nor sent."""
    if listed_as(name, after.found + after.offered):
        return Check("removed", "fail", "A skill of this name is still listed.")
    if pieces and all(piece in after.text for piece in pieces):
        return Check("removed", "fail", "Its body still reaches the model.")
    if discovery.outcome != "pass":
        return Check("removed", "blocked", "It was not discovered in the first place.")
    if WITNESS not in after.found + after.offered:
        return Check("removed", "blocked", _NO_WITNESS)
    return Check("removed", "pass", "After removal it is neither listed nor sent.")
