"""The course as data: its rules, its stages, and the files under it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from forge.lab.errors import LabError
from forge.lab.files import read_text
from forge.lab.formats import CapstoneRules, CourseRules, Model, StageRules, Step, StepRules, load
from forge.lab.layout import CAPSTONE, COURSE_FILE, Layout


@dataclass(frozen=True)
class Stage(Layout):
    """A numbered stage, or the capstone: a stage of one step that tests all the modules."""

    tests: tuple[str, ...]
    steps: dict[Step, StepRules]
    time_limit: float
    hints: dict[str, list[str]] = field(default_factory=dict)
    data_files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Course:
    """`work` is the learner's folder. A grader points it at each submission in turn."""

    root: Path
    work: Path
    rules: CourseRules
    stages: tuple[Stage, ...]
    capstone: Stage | None

    @property
    def parts(self) -> tuple[Stage, ...]:
        return (*self.stages, self.capstone) if self.capstone else self.stages

    @property
    def steps(self) -> list[Step]:
        return [step for step in get_args(Step) if step in self.rules.steps]

    def module_files(self, stage: Stage, variant: str) -> dict[str, str]:
        """The files that a variant puts under test, by module name."""
        tested = [stage] if stage.module else self.stages
        return {self.module_name(each): each.module_file(variant) for each in tested}

    def path(self, name: str) -> Path:
        if name.startswith("work/"):
            return self.work / name.removeprefix("work/")
        return self.root / name

    def read(self, name: str) -> str:
        return read_text(self.path(name), name)

    def load(self, model: type[Model], name: str) -> Model:
        return load(model, self.path(name), name)

    def module_name(self, stage: Stage) -> str:
        return f"{self.rules.package}.{stage.module}"

    def reference_file(self, stage: Stage) -> str:
        """The module that the product itself uses."""
        return self.module_name(stage).replace(".", "/") + ".py"

    def stage(self, name: str) -> Stage:
        """Find a stage by what a user might type: `3`, `03`, `stage-03` or its folder's name."""
        for stage in self.stages:
            if name.removeprefix("stage-").zfill(2) in (stage.key, stage.folder):
                return stage
        keys = ", ".join(stage.key for stage in self.stages)
        raise LabError(f"There is no stage {name!r}. Choose from: {keys}")


def load_course(root: Path) -> Course:
    course, problems = load_readable_stages(root)
    if problems:
        raise LabError("\n".join([*problems, "The course files are damaged. See: nox -s doctor"]))
    return course


def load_readable_stages(root: Path) -> tuple[Course, list[str]]:
    """Return the course less the stages that cannot be read, and what is wrong with those."""
    rules = load(CourseRules, root / COURSE_FILE, COURSE_FILE)
    folders = [*rules.stages, *([CAPSTONE] if rules.capstone else [])]
    parts, problems = {}, []
    for folder in folders:
        try:
            parts[folder] = _load_stage(root, rules, folder)
        except LabError as error:
            problems.append(f"{COURSE_FILE} lists {folder}, but {error}")
    capstone = parts.pop(CAPSTONE, None)
    return Course(root, root / "work", rules, tuple(parts.values()), capstone), problems


def _load_stage(root: Path, rules: CourseRules, folder: str) -> Stage:
    name = f"stages/{folder}/stage.toml"
    if folder == CAPSTONE and rules.capstone:
        last = load(CapstoneRules, root / name, name)
        paths = [path for pattern in last.inputs for path in root.glob(pattern) if path.is_file()]
        return Stage(
            folder,
            module=None,
            faults=(),
            tests=tuple(last.tests),
            steps={"build": rules.capstone},
            time_limit=last.time_limit,
            data_files=tuple(path.relative_to(root).as_posix() for path in paths),
        )
    own = load(StageRules, root / name, name)
    return Stage(
        folder,
        module=own.module,
        faults=tuple(own.faults),
        tests=tuple(own.tests),
        steps={step: rules.steps[step] for step in get_args(Step) if step in rules.steps},
        time_limit=rules.time_limit,
        hints=own.hints,
    )
