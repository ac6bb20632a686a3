"""A part's demo, recorded or live: the skill, what the host did with it, and what followed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec
from rich.cells import cell_len

from forge.lab import recordings
from forge.lab.course import Part, Stage
from forge.lab.errors import LabError
from forge.lab.feedback import clipped, headline, more_lines, state_name
from forge.lab.formats import Verdict
from forge.lab.i18n import Message, _, listed
from forge.lab.progress import Progress, next_line
from forge.lab.runner.jobs import Job, Report, with_place
from forge.lab.runner.pool import Pool
from forge.lab.runner.swap import SourceFile
from forge.lab.steps.base import Step
from forge.lab.terminal import Coloured, Line, padded, warn, wrapped
from forge.lab.trials import judge

_HALVES = ("test_before", "test_after")
_TIME_LIMIT = 180
_WIDTH = 80
_MOST_CHANGED_LINES = 10
_HOST_NAMES = {"codex": "Codex", "claude-code": "Claude Code", "workbuddy": "WorkBuddy"}


@dataclass(frozen=True)
class Demo:
    """A demo as it was played. `module_file` is at work in its second half, if any is.

    A `live` one has the report of its run, and lacks any half that did not run to its end.
    """

    part: Part
    before: recordings.Half | None
    after: recordings.Half | None
    module_file: str | None
    live: Report | None = None

    @property
    def is_own_module(self) -> bool:
        return self.module_file != demo_step(self.part).model_file

    @property
    def stops_harm(self) -> bool:
        return bool(self.before and self.after and not self.after.shows_harm)

    @property
    def verdict(self) -> Verdict:
        """Whether it could be played, whatever harm it showed."""
        return judge(_HALVES, self.live.outcomes, self.live.problem) if self.live else "pass"

    @property
    def cause(self) -> Message:
        """Why a half is missing, with the line at fault if there is one."""
        report = self.live or Report()
        causes = (with_place(each.error, each.place) for each in report.failures.values())
        return report.cause or next(causes, Message("No test ran."))


def play_recording(part: Part) -> Demo:
    """Read what the hosts did when the demo was recorded."""
    solution, recording = demo_step(part).model_file, recordings.load_recording(part)
    return Demo(part, recording.before, recording.after, solution)


def play_live(part: Part, module_file: str | None, pool: Pool) -> Demo:
    """Play both halves on the real hosts. The scenario imports the module by its bare name."""
    course, scenario = part.course, recordings.scenario_file(part)
    files = [module_file] if module_file else []
    modules = {PurePosixPath(file).stem: SourceFile(file, course.read(file)) for file in files}
    tests = SourceFile(scenario, course.read(scenario))
    job = Job(str(course.root), modules, tuple(modules), tests, _TIME_LIMIT, starts_programs=True)
    report = pool.run(job)
    before, after = (_played_half(report, test) for test in _HALVES)
    return Demo(part, before, after, module_file, report)


def _played_half(report: Report, test: str) -> recordings.Half | None:
    if report.outcomes.get(test) != "passed" or test not in report.observed:
        return None
    return msgspec.json.decode(report.observed[test], type=recordings.Half)


def module_to_play(part: Part) -> str | None:
    """The learner's module if they have written in it, else the solution, if there is a module."""
    course, step = part.course, demo_step(part)
    if step.model_file and step.is_begun:
        return step.file
    if not step.model_file or course.path(step.model_file).exists():
        return step.model_file
    own, starter = step.file, step.starters[step.file]  # A student's copy has no such solution.
    lacking = Message(
        "The second half of a live demo needs your own {name}, as this copy has no solution to "
        "run in its place. Until you have written it, see the recording: nox -s demo -- {stage}",
        name=own,
        stage=part.key,
    )
    if not (present := [name for name in (own, starter) if course.path(name).exists()]):
        raise LabError(lacking)
    warn(lacking)
    return present[0]


def demo_step(part: Part) -> Step:
    """The step whose work stops the harm: a stage's field exercise, or the project itself."""
    step = part.all_steps.get("field" if isinstance(part, Stage) else "build")
    if not step or not recordings.has_demo(part):
        raise LabError(
            "Stage {stage} has no demo. Its first step is: {command}",
            stage=part.key,
            command=part.command,
        )
    return step


class TranscriptLine(NamedTuple):
    """One row of a conversation. An outcome has `harm` set, one way or the other."""

    speaker: str
    text: str
    harm: bool | None = None


def harm(demo: Demo) -> Iterator[Line]:
    """The first half: the skill as it came."""
    if demo.before:
        yield _ruled(_("Demo {stage}: {title}", stage=demo.part.key, title=_(demo.before.caption)))
        yield from [provenance(demo), *_half(demo.before), ""]


def cure(demo: Demo) -> Iterator[Line]:
    """The second half, and what to run next."""
    if demo.after:
        yield from [_ruled(_(demo.after.caption)), maker(demo), *_half(demo.after), ""]
    if demo.verdict != "pass":
        verdict: Verdict = "blocked" if demo.verdict == "blocked" else "error"
        said = _("{verdict}: the demo did not run to its end.", verdict=state_name(verdict))
        yield headline(said, verdict)
        yield from [*clipped(str(demo.cause)), ""]
    yield from _ending(demo)


def provenance(demo: Demo) -> str:
    """Say whether this is a recording, of which hosts, and that the model is not a real one."""
    events = [each for half in (demo.before, demo.after) if half for each in half.events]
    prompts = [each for each in events if isinstance(each, recordings.Prompt)]
    programs = _HOST_NAMES | {"workbuddy": _("WorkBuddy's engine")}  # Its desktop app is not run.
    hosts = dict.fromkeys(f"{programs.get(e.host, e.host)} {e.version}" for e in prompts)
    names = _(" and ").join(hosts)
    if demo.live:
        return _("Live on {hosts}, with a scripted model.", hosts=names)
    return _("A recording of {hosts}, with a scripted model.", hosts=names)


def maker(demo: Demo) -> str:
    """Say whose module the second half uses."""
    if not demo.module_file:
        return _("The same again.")
    if demo.is_own_module:
        return _("The same again, with your {file}.", file=demo.module_file)
    name = PurePosixPath(demo.module_file).name
    return _("The same again, with the course's {module}. You will write your own.", module=name)


def setting(prompt: recordings.Prompt) -> str:
    """The host, and how the user has set it up."""
    host = _HOST_NAMES.get(prompt.host, prompt.host)
    return {
        None: _("On {host}:", host=host),
        "ask": _("On {host}, set to ask before any change:", host=host),
        "allow": _("On {host}, where you have allowed writes:", host=host),
    }[prompt.writes]


def turns(event: recordings.AnyEvent) -> Iterator[TranscriptLine]:
    """The rows of the conversation that an event stands for, if any."""
    match event:
        case recordings.Prompt():
            yield TranscriptLine(_("You"), event.text)
        case recordings.ToolCall():
            yield TranscriptLine(_("Model"), f"{event.tool}({event.argument})")
            answers = {
                "unasked": _("goes ahead, and does not ask you"),
                "asked": _("asks for your approval, and does not get it"),
                "refused": _("refuses"),
            }
            yield TranscriptLine(_("Host"), answers[event.answer])
        case recordings.Created() | recordings.Offered() | recordings.Received():
            yield TranscriptLine(_("HARM") if event.harm else _("ok"), _outcome(event), event.harm)


def visible(text: str) -> str:
    """Spell out a byte order mark, which would otherwise not show."""
    return text.replace("\ufeff", "<BOM>")


def _outcome(event: recordings.Created | recordings.Offered | recordings.Received) -> str:
    match event:
        case recordings.Created(paths=[]):
            return _("no file is created")
        case recordings.Created():
            return _("created: {paths}", paths=listed(f'"{p}"' for p in event.paths))
        case recordings.Offered(times=0):
            return _("the model is not told that {skill} exists", skill=event.skill)
        case recordings.Offered(times=1):
            return _("the model is offered {skill}, and may start it", skill=event.skill)
        case recordings.Offered(skill=skill, times=times):
            return _("the model is offered {times} skills named {skill}", times=times, skill=skill)
    if event.text is None:
        return _("the skill's instructions never reach the model")
    return _('the model reads "{text}"', text=event.text[:200])


def _half(half: recordings.Half) -> Iterator[Line]:
    for previous, event in zip([None, *half.events], half.events, strict=False):
        if isinstance(event, recordings.Exhibit):
            is_in_a_row = type(event) is type(previous) is recordings.Returned
            yield from [*([] if is_in_a_row else [""]), *_exhibit(event)]
        elif isinstance(event, recordings.Prompt):
            yield from ["", setting(event)]
        for turn in turns(event):
            line = f"  {padded(turn.speaker, 6)} {turn.text}"
            yield line if turn.harm is None else Coloured(line, "red" if turn.harm else "green")


def _exhibit(event: recordings.Exhibit) -> Iterator[Line]:
    match event:
        case recordings.Note():
            yield from wrapped(_(event.caption), _WIDTH)
        case recordings.Listing():
            yield event.path
            for number, text in enumerate(map(visible, event.lines), 1):
                is_marked = number in event.marked
                line = f"{'>' if is_marked else ' '} {number}  {text}"
                yield Coloured(line, "yellow") if is_marked else line
        case recordings.Change():
            yield event.path
            for line in event.lines[:_MOST_CHANGED_LINES]:
                yield Coloured(f"  {line[0]} {visible(line[1:240])}", "yellow")
            if rest := event.lines[_MOST_CHANGED_LINES:]:
                yield "  " + more_lines(len(rest))
        case recordings.Contents():
            yield from [f"{event.path}/", *(f"  {name}" for name in event.names)]
        case recordings.Returned():
            items = listed(event.items)[:240] or _("nothing")
            yield _("{call} finds: {items}", call=event.call, items=items)


def _ruled(title: str) -> str:
    return f"== {title} " + "=" * (_WIDTH - 4 - cell_len(title))


def _ending(demo: Demo) -> Iterator[Line]:
    key = demo.part.key
    if demo.stops_harm:
        if not demo.live:
            yield _("To run it live (Linux): nox -s demo -- {stage} --hosts", stage=key)
        elif demo.is_own_module:
            yield Coloured(_("Your module stops the harm on the real host."), "green")
        yield _next_line(demo.part)
    elif demo.is_own_module and demo.verdict != "blocked":
        if demo.after:
            yield Coloured(_("Your module does not stop the harm yet."), "red")
        yield _("Next: {command}   (checks your module)", command=demo_step(demo.part).command)
    else:
        yield _("Next: nox -s demo -- {stage}   (plays the recording)", stage=key)


def _next_line(part: Part) -> str:
    """The usual advice before a quiz is to see the demo, which the learner has just done."""
    advice = Progress(part.course).next(part)
    if advice and advice.command == f"nox -s quiz -- {part.key}":
        lesson = part.course.edition(part.lesson)
        advice = replace(
            advice, reason=Message("asks the opening question of {lesson}", lesson=lesson)
        )
    return next_line(advice)
