"""Every file that the lab reads or writes."""

import json
import sys
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, ClassVar, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from forge.lab.errors import LabError, unreadable
from forge.lab.files import MIB, lines_digest, read_text
from forge.lab.runner.jobs import Outcome, Problem

Verdict = Literal["pass", "fail", "error", "blocked"]
Level = Literal["static", "offline", "integration", "behaviour", "review"]
StepName = Literal["predict", "build", "repair", "transfer", "explain", "field", "incident", "oral"]
Milestone = Literal["core", "full"]
State = Literal["not-begun", "failing", "passed", "stale"]

FORMAT_LIMIT = 16 * MIB
SLUG = r"^[a-z0-9]+(-[a-z0-9]+)*$"
Slug = Annotated[str, Meta(pattern=SLUG)]
Module = Annotated[str, Meta(pattern=r"^[a-z_][a-z0-9_]*$")]
Worth = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Seconds = Annotated[float, Meta(gt=0)]
StageFolder = Annotated[str, Meta(pattern=r"^[0-9]{2}(-[a-z0-9]+)+$")]
Item = TypeVar("Item")
Some = Annotated[list[Item], Meta(min_length=1)]


class TomlModel(Struct, forbid_unknown_fields=True):
    """People write these, so an unknown key is a typing mistake."""


class JsonModel(Struct, rename="camel", omit_defaults=True):
    """A later release may add keys to these without a new version."""

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"


class JsonFile(JsonModel, tag_field="schemaVersion", tag=1):
    """A format that changes for good overrides this version with its own."""


class StepRules(TomlModel):
    """Core needs the `required` steps. Full also needs the `full` ones, which earn no points."""

    points: Worth = 0
    required: bool = False
    full: bool = False
    waivable: bool = True

    def counts_towards(self, milestone: Milestone) -> bool:
        return self.required or (self.full and milestone == "full")


class ProjectLine(StepRules):
    """A project's line in `course.toml`. `summary` is what `nox -l` says of it."""

    summary: str = ""


class CourseRules(TomlModel):
    """`stages/course.toml`."""

    lab: Slug
    package: str
    languages: Some[Slug]
    time_limit: Seconds
    stages: Some[StageFolder]
    steps: dict[StepName, StepRules]
    capstone: ProjectLine | None = None
    projects: dict[Slug, ProjectLine] = {}

    def __post_init__(self) -> None:
        if "build" not in self.steps:
            raise ValueError("every course has the step build")

    @property
    def folders(self) -> list[str]:
        """The folder of each part, in the course's order."""
        return [*self.stages, *(["capstone"] if self.capstone else []), *self.projects]


class Equivalents(TomlModel):
    """`stages/equivalent.toml`: the earlier hashes of files, each with the one that replaced it.

    A file is listed when an edit to it could change no verdict, so that earlier passes stand.
    """

    hashes: dict[str, str]


class StageRules(TomlModel):
    """A stage's `stage.toml`. The first fault is the main one."""

    module: Module
    faults: Some[Slug]
    tests: Some[str]
    hints: dict[str, list[str]]


class LevelRules(TomlModel):
    name: str
    tests: Some[str]


class FieldRules(TomlModel):
    """A field exercise's `stage.toml`. `inputs` are the folders that its tests read."""

    module: Module
    faults: Some[Slug]
    inputs: list[str]
    levels: Some[LevelRules]
    hints: dict[str, list[str]]
    incident_hints: dict[str, list[str]]


class CapstoneRules(TomlModel):
    """`stages/capstone/stage.toml`. `inputs` and `files` are as in any project's."""

    tests: Some[str]
    inputs: list[str]
    time_limit: Seconds
    files: list[str] = []

    levels: ClassVar[list[LevelRules]] = []
    hints: ClassVar[dict[str, list[str]]] = {}
    faults: ClassVar[list[str]] = []


class ProjectRules(TomlModel):
    """A project's `stage.toml`. `inputs` are the files, as globs, on which a verdict depends.

    `files` are any other files and folders that its tests or its `step.py` need.
    """

    inputs: list[str]
    time_limit: Seconds
    levels: Some[LevelRules]
    hints: dict[str, list[str]]
    files: list[str] = []
    faults: list[Slug] = []

    @property
    def tests(self) -> list[str]:
        return [test for level in self.levels for test in level.tests]


class Assignment(TomlModel):
    """An assignment's file. `steps` gives the points in each of `stages`."""

    schema_version: Literal[1] = field(name="schemaVersion")
    name: Slug
    stages: list[str] = []
    due: Annotated[datetime, Meta(tz=True)] | None = None
    late_percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    attempt: Literal["last", "best"] = "last"
    steps: dict[StepName, Worth] = {}
    projects: dict[Slug, Worth] = {}


class Handout(JsonFile):
    """A student's `stages/handout.json`. `files` holds the hash of each one not to be edited.

    `course` is the digest of the course that marks it. `earlier` has the steps of earlier
    assignments, by stage or project: they can still be checked, and earn nothing.
    """

    assignment: Assignment
    files: dict[str, str]
    course: str | None = None
    earlier: dict[str, list[StepName]] = {}


class Origin(JsonFile):
    """`origin.json`: where `update` looks, and the hash of each course file as it was written."""

    source: str
    files: dict[str, str]


class DrillNotes(JsonFile):
    """A drill's `failure.json`: what a learner is told about a fault, and its tag."""

    file: str
    target_test: str
    symptom: str
    diagnosis: list[str]
    tag: str | None = None


class FaultNotes(DrillNotes, kw_only=True):
    """A fault's `failure.json`. `failingTests` are all that it must fail."""

    failing_tests: list[str]


class Run(JsonModel, kw_only=True):
    """One run of one variant. `inputs` holds a SHA-256 for all that the verdict depends on.

    `fault` is the one that a drill or an incident was issued with. `digest` is of the rest of the
    record, so that an edit by hand shows. The first release wrote none.
    """

    variant: str
    fault: str | None = None
    expected: Literal["pass", "fail"]
    verdict: Verdict
    problem: Problem | None = None
    level: Level
    tests: dict[str, Outcome]
    inputs: dict[str, str]
    observed: dict[str, str] | None = None
    digest: str | None = None

    def with_digest(self) -> "Run":
        """The same record, with the digest of what it holds now."""
        facts = ("variant", "fault", "expected", "verdict", "problem", "level")
        lines = [f"{key}={getattr(self, key) or ''}" for key in facts]
        for key in ("tests", "inputs", "observed"):
            lines += [f"{key}/{name}={value}" for name, value in (getattr(self, key) or {}).items()]
        return replace(self, digest=lines_digest(lines))

    @property
    def is_edited(self) -> bool:
        return self.digest is not None and self.digest != self.with_digest().digest


class Evidence(JsonFile):
    """A stage's `course.json` or `work.json`."""

    lab: str
    stage: str
    runs: list[Run]


class StageRuns(JsonModel, kw_only=True):
    id: str
    number: int | None = None
    runs: list[Run]


class StepState(JsonModel):
    """Where a learner stands in a step."""

    state: State
    changed: list[str]  # The inputs that have made it stale.
    edited: bool = False  # A record that was edited by hand makes it stale too.
    waiting: bool = False  # It was issued, and the learner has not yet done their part.


class StageStatus(JsonModel):
    """`done` is for the Core milestone, and `full` for the Full one. A final project has only
    that one, so there they agree.
    """

    stage: str
    done: bool
    full: bool
    steps: dict[StepName, StepState]


class Tally(JsonModel):
    """How many of the parts that a milestone needs are done."""

    done: int
    total: int


class Points(JsonModel):
    """`passed` are for steps that pass here, and `toMark` for answers that a person must read."""

    passed: float
    to_mark: float
    most: float


class NextStatus(JsonModel):
    """The command to run next, and the step that it is for, if any is left."""

    command: str
    stage: str | None = None
    step: StepName | None = None


class Standing(JsonModel, kw_only=True):
    """Where the learner stood when the file was written. Only an assignment has `points`."""

    parts: list[StageStatus]
    milestones: dict[Milestone, Tally]
    points: Points | None = None
    levels: list[Level]
    next: NextStatus


class Verification(JsonFile):
    """`verification.json`: all the evidence in one file.

    `changedWork` has the present hash of each file under `work/` that a record knows in another
    version. It tells a reader without those files which records are stale. The first two releases
    wrote no `standing`.
    """

    lab: str
    stages: list[StageRuns]
    capstone: StageRuns | None = None
    projects: list[StageRuns] | None = None
    changed_work: dict[str, str] | None = None
    standing: Standing | None = None

    @property
    def parts(self) -> list[StageRuns]:
        return [*self.stages, *filter(None, [self.capstone]), *(self.projects or ())]


class Closure(JsonModel):
    """How a finding was closed: by the files that `changed` and passed, or by a `reason`."""

    changed: list[str] | None = None
    reason: str | None = None


class Finding(JsonModel, kw_only=True):
    """`files` holds the hash of each of the learner's files when it was filed."""

    id: int
    text: str
    by: Literal["person", "model"]
    level: Literal["review"] | None = None
    files: dict[str, str]
    closed: Closure | None = None


class Review(JsonFile):
    """A stage's `review.json`, in the learner's folder."""

    findings: list[Finding]


class Status(JsonFile, kw_only=True):
    """What `nox -s status -- --json` prints."""

    lab: str
    stages: list[StageStatus]
    capstone: StageStatus | None = None
    projects: list[StageStatus] | None = None
    delivered: bool
    next: str


class Submission(JsonFile, kw_only=True):
    """`submission.json`, in a delivered zip. `missing` says why it is partial.

    `course` is the digest of the course that was handed out.
    """

    lab: str
    assignment: str | None = None
    course: str | None = None
    partial: bool
    missing: list[str]


class NewerFormatError(LabError):
    """A file is of a version that this lab does not know. It must be left as it is."""


Model = TypeVar("Model", bound=Struct)


def load(model: type[Model], path: Path, name: str) -> Model:
    """Read a whole file or none of it. `name` stands for the file in errors."""
    text = read_text(path, name, FORMAT_LIMIT)
    try:
        data = json.loads(text) if issubclass(model, JsonFile) else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise unreadable(name, error) from error
    if issubclass(model, JsonFile):
        _check_version(data, model.__struct_config__.tag, name)
    try:
        return msgspec.convert(data, model, strict=False)
    except msgspec.ValidationError as error:
        fault = str(error).replace("`$.", "`")
        raise LabError("{name} is not valid ({faults}).", name=name, faults=fault) from error


def _check_version(data: object, known: object, name: str) -> None:
    version = data.get("schemaVersion") if isinstance(data, dict) else None
    if version is None:
        raise LabError("{name} is not valid (it has no schemaVersion).", name=name)
    if version != known:
        raise NewerFormatError(
            "{name} has schemaVersion {found}, and this lab reads version {known}. Get the newer "
            "lab with: nox -s update",
            name=name,
            found=str(version)[:20],
            known=known,
        )
