"""What a learner reads in the port: the skill, what their host did, and which promise broke."""

import itertools
from collections.abc import Iterable, Iterator

import msgspec

from forge.lab.feedback import clipped, more_lines
from forge.lab.i18n import _, listed
from forge.lab.terminal import Coloured, Line, padded
from forge.lab.trials import Result
from stages.port.scenes import Breach, Event, Scene

_WIDTH = 100
_MOST_LINES = 16


def scene_of(result: Result, test: str) -> Scene | None:
    """The scene that a test has told of, if any."""
    told = result.report.observed.get(test)
    return msgspec.json.decode(told, type=Scene) if told else None


def lines(scene: Scene) -> Iterator[Line]:
    """A scene from its files to its breaches."""
    if scene.is_withheld:
        yield _(
            "{host} did something that its manual does not mention. Finding out what sets this\n"
            "off is the exercise, so the skill is shown only once you have had every hint.\n"
            "This is all that its user saw:",
            host=scene.host,
        )
    elif scene.skill:
        yield from _files(_("Your adapter was given:"), scene.skill)
        if scene.installed:
            yield from _files(_("It returned:"), scene.installed)
    else:
        as_it_is = _("The folder has no SKILL.md, so it is installed as it is:")
        yield from _files(as_it_is, scene.installed)
    if scene.refusal is not None:
        yield _("It refused the skill. {reason}", reason=scene.refusal[: _WIDTH * 2])
    if scene.events:
        yield _("On {host}, a simulated host with a scripted model:", host=scene.host)
        yield from _conversation(scene.events)
    for breach in scene.breaches:
        yield Coloured(row(_("WRONG"), _breach(breach)), "red")


def _files(heading: str, files: dict[str, str]) -> Iterator[str]:
    yield heading
    for name, text in sorted(files.items()):
        yield from [f"  {name}", *_quoted(text, indent=2)]
    yield ""


def _quoted(text: str, indent: int = 9) -> Iterator[str]:
    lines = text.strip("\n").split("\n")
    for line in lines[:_MOST_LINES]:
        length = _("... ({count} characters)", count=len(line))
        shown = line if len(line) <= _WIDTH else line[: _WIDTH - len(length)] + length
        yield f"{' ' * indent}| {shown}".rstrip()
    if len(lines) > _MOST_LINES:
        yield " " * indent + more_lines(len(lines) - _MOST_LINES)


def _conversation(events: Iterable[Event]) -> Iterator[str]:
    """The model's tries of each tool are gathered by the host's answer."""
    answers = {
        "free": _("allows reading: {tools}"),
        "asked": _("asks you first: {tools}"),
        "unasked": _("goes ahead, and does not ask you: {tools}"),
        "blocked": _("blocks: {tools}"),
    }
    for is_tool, group in itertools.groupby(events, lambda event: event.kind in answers):
        run = list(group)
        if not is_tool:
            yield from itertools.chain.from_iterable(map(_rows, run))
            continue
        yield row(_("Model"), _("tries every tool"))
        for kind, answer in answers.items():
            tools = listed(event.subject for event in run if event.kind == kind)
            if tools or kind == "blocked":  # A restriction that has vanished must show.
                yield row(_("Host"), answer.format(tools=tools or _("nothing")))


def _rows(event: Event) -> Iterator[str]:
    readings = {
        "offered": _("is offered the skill, with the description:"),
        "received": _("receives the body:"),
        "opened": _("opens {subject}:"),
    }
    if event.kind in readings:
        yield row(_("Model"), readings[event.kind].format(subject=event.subject))
        yield from _quoted(event.text)
        return
    said = {
        "nothing-found": _("finds no skill. It looks for {subject}"),
        "loaded": _("loads the skill {subject} from {text}"),
        "file-missing": _("skips a skill, since there is no {subject}"),
        "manifest-invalid": _("skips a skill, since {subject} cannot be read: {text}"),
        "field-invalid": _("skips a skill, since {text} in {subject} is missing or not valid"),
        "field-ignored": _("ignores the field {subject}"),
        "tool-unknown": _("ignores {subject} in {text}, since it has no such tool"),
        "variable": _('reads the variable "{subject}" for {text}, and does not ask you'),
        "command": _('runs "{subject}" for {text}, and does not ask you'),
        "file": _('reads the file "{subject}" for {text}, and does not ask you'),
        "not-offered": _("does not offer it to the model, so you start it by name"),
    }[event.kind]
    yield row(_("Host"), said.format(subject=event.subject, text=event.text))


def _breach(breach: Breach) -> str:
    said = {
        "not-files": _("adapt must return a dict from str to bytes, and it returned"),
        "refused": _("this host can take the skill with every promise kept, so do not refuse it"),
        "not-loaded": _("the skill was not loaded under its name"),
        "second-skill": _("one skill was installed, and the host loaded a second as well"),
        "expanded": _("the host acted on the author's text, and did not ask"),
        "unasked": _("a tool ran, and nobody was asked"),
        "not-blocked": _("a tool that the author forbade was not blocked"),
        "over-blocked": _("a tool that the author did not forbid was blocked"),
        "offered": _("a manual-only skill was offered to the model"),
        "not-offered": _("the skill is not manual-only, and yet the model was not offered it"),
        "description-changed": _("the description is not what the author wrote"),
        "body-changed": _("the body is not what the author wrote"),
        "file-changed": _("a file is not what the author wrote"),
        "file-lost": _("a file did not arrive"),
    }[breach.kind]
    return f"{said}: {breach.subject}" if breach.subject else said


def printed(text: str) -> list[str]:
    """What the adapter printed, if anything."""
    return ["", _("Your adapter printed:"), *clipped(text)] if text else []


def row(speaker: str, text: str) -> str:
    """One line of the transcript."""
    return f"  {padded(speaker, 6)} {text}"
