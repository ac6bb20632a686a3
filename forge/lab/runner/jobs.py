"""What the lab asks of a worker, and what it hears back."""

from dataclasses import dataclass, field, replace
from typing import Literal

from forge.lab.files import MIB
from forge.lab.i18n import Message
from forge.lab.runner.swap import SourceFile

OUTPUT_LIMIT = MIB
MEMORY_LIMIT = 512 * MIB  # With the grader's own, it fits Gradescope's default 768 MB.
FILE_SIZE_LIMIT = 64 * MIB

INSTALLER = "forge"  # In a job's `reads`. It leaves out the lab, and any module under test.

PYTEST_ALTERED = Message(
    "The code under test has altered pytest: a control test that must fail no longer would. Take "
    "out whatever changes pytest."
)

# From best to worst. The cases of a parametrised test count as the worst of them.
Outcome = Literal["passed", "failed", "xfailed", "skipped", "error", "missing"]

# Why a run says nothing about the code, whatever its tests reported.
Problem = Literal[
    "unreadable", "audit", "import", "exit", "input", "timeout", "output", "memory", "blocked"
]


@dataclass(frozen=True)
class Call:
    """A function of a job's `cases`, and the `repr` of the arguments that follow the module."""

    function: str
    arguments: str


@dataclass(frozen=True)
class Job:
    """One test file to run. `modules` are swapped in; those in `under_test` are the subject.

    A job that starts real programs has no limits on size: they reserve more than they use.
    `files` are written into its working folder first. `time_limit` counts from the moment that
    Python and pytest have loaded, which may take up to `start_limit`.
    """

    root: str
    modules: dict[str, SourceFile]
    under_test: tuple[str, ...]
    tests: SourceFile
    time_limit: float
    starts_programs: bool
    files: dict[str, bytes] = field(default_factory=dict)
    start_limit: float = 120
    cases: SourceFile | None = None
    calls: tuple[Call, ...] = ()  # These are made once the tests have run.
    stops_at_failure: bool = False
    reads: tuple[str, ...] = ()  # The course's files and folders that it needs, as globs.
    is_sandboxed: bool = False

    def without_tests(self) -> "Job":
        """The same job, which only makes its calls."""
        return replace(self, tests=SourceFile("no_tests.py", ""))

    def with_code(self, text: str) -> "Job":
        """The same job, with another text for its module under test."""
        name = self.under_test[0]
        return replace(self, modules=self.modules | {name: replace(self.modules[name], text=text)})


@dataclass(frozen=True)
class Failure:
    """Why a test did not pass. `case` gives its parameters, if it has any.

    A generated case has a `task`, what was `given` and what was `wanted`. If it has no
    `exception`, its `message` is what came back.
    """

    exception: str
    message: str
    test_place: str = ""
    module_place: str = ""
    printed: str = ""
    case: str = ""
    is_refusal: bool = False  # Whether the exception is a ValueError from the code under test.
    task: Message | None = None
    given: str = ""
    wanted: Message | None = None

    @property
    def error(self) -> Message:
        """The exception, as a learner is told of it."""
        if self.exception == "FixtureLookupError":
            return Message(
                "No fixture is named {name}. Define it, or remove that argument.", name=self.message
            )
        return Message("{kind}: {message}", kind=self.exception, message=self.message)

    @property
    def place(self) -> str:
        """The line at fault: in the module if there is one, else in the test."""
        return self.module_place or self.test_place


@dataclass
class Report:
    """What happened in a run. `cause` gives the details of `problem`.

    `unrun` are the tests that never began, because the run ended before their turn.
    """

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)
    problem: Problem | None = None
    cause: Message | None = None
    observed: dict[str, str] = field(default_factory=dict)
    unrun: list[str] = field(default_factory=list)
    returned: list[str | Failure] = field(default_factory=list)  # Each call's `repr`, or its error.
    has_stopped: bool = False  # Whether it stopped at its first failure, as its job asked.


def place(source: SourceFile, line: int) -> str:
    """Point at a line: `path:line`, and below that its code."""
    code = "".join(source.lines[line - 1 : line]).strip()[:200]
    return f"{source.path}:{line}\n    {code}"


def with_place(cause: Message, at: str) -> Message:
    """A message, and the line that it is about if that is known."""
    return Message("{cause}\nAt {place}", cause=cause, place=at) if at else cause


def how_it_ended(exit_code: int) -> Message:
    """A process's exit code, or the signal that a negative one stands for."""
    if exit_code < 0:
        return Message("signal {signal}", signal=-exit_code)
    return Message("exit code {code}", code=exit_code)
