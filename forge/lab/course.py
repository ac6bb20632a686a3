"""The course as data: its rules, its stages, and the files under it."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from forge.lab.errors import LabError
from forge.lab.files import read_text
from forge.lab.formats import CourseRules, Model, StageRules, Step, load
from forge.lab.layout import COURSE_FILE, Layout


@dataclass(frozen=True)
class Stage(Layout):
    tests: tuple[str, ...]
    hints: dict[str, list[str]]


@dataclass(frozen=True)
class Course:
    """`work` is the learner's folder. A grader points it at each submission in turn."""

    root: Path
    work: Path
    rules: CourseRules
    stages: tuple[Stage, ...]

    @property
    def steps(self) -> list[Step]:
        return [step for step in get_args(Step) if step in self.rules.steps]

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
    stages, problems = [], []
    for folder in rules.stages:
        name = f"stages/{folder}/stage.toml"
        try:
            own = load(StageRules, root / name, name)
        except LabError as error:
            problems.append(f"{COURSE_FILE} lists {folder}, but {error}")
        else:
            stages.append(Stage(folder, own.module, tuple(own.faults), tuple(own.tests), own.hints))
    return Course(root, root / "work", rules, tuple(stages)), problems
