"""Where a stage keeps its files. Paths are relative to the course, with forward slashes."""

from dataclasses import dataclass

from forge.lab.errors import LabError

COURSE_FILE = "stages/course.toml"
CAPSTONE = "capstone"
VERIFICATION_FILE = "verification.json"
PAGE_FILE = "forge/lab/selfcheck/index.html"
PAGE_SCRIPT = "forge/lab/selfcheck/course.js"
DERIVED_FILES = (VERIFICATION_FILE, "evidence/*/course.json", PAGE_SCRIPT)


@dataclass(frozen=True)
class Layout:
    """The paths of one stage, or of the capstone, which has no module of its own."""

    folder: str
    module: str | None
    faults: tuple[str, ...]

    @property
    def key(self) -> str:
        """What commands and `work/` call the stage: `03`, or `capstone`."""
        return self.folder.partition("-")[0]

    @property
    def command(self) -> str:
        return f"nox -s stage-{self.key}" if self.module else f"nox -s {self.key}"

    @property
    def home(self) -> str:
        return f"stages/{self.folder}"

    @property
    def tests_file(self) -> str:
        return f"{self.home}/tests/test_stage.py"

    @property
    def host_tests_file(self) -> str:
        return f"{self.home}/hosts/test_hosts.py"

    @property
    def model_tests_file(self) -> str:
        return f"{self.home}/transfer/answer.py"

    @property
    def transfer_starter_file(self) -> str:
        return f"{self.home}/transfer/starter.py"

    @property
    def own_tests_file(self) -> str:
        return f"work/{self.key}/test_mine.py"

    @property
    def answers_file(self) -> str:
        return f"work/{self.key}/answers.md"

    @property
    def drill_notes_file(self) -> str:
        return f"work/{self.key}/drill/failure.json"

    def lesson_file(self, language: str) -> str:
        return page_file(self.home, language)

    def failure_file(self, fault: str) -> str:
        return f"{self.home}/faults/{fault}/failure.json"

    @property
    def fault_variants(self) -> list[str]:
        return [f"fault:{fault}" for fault in self.faults]

    @property
    def variants(self) -> list[str]:
        if not self.module:
            return ["solution", "work"]
        return ["starter", "solution", *self.fault_variants, "work", "drill"]

    def variant_named(self, name: str) -> str:
        """Check a name that the user typed. `fault` alone is the main fault."""
        if name == "fault" and self.faults:
            return self.fault_variants[0]
        if name not in self.variants:
            raise LabError(f"Unknown variant {name!r}. Choose from: {', '.join(self.variants)}")
        return name

    def module_file(self, variant: str) -> str:
        folder = {
            "work": f"work/{self.key}",
            "drill": f"work/{self.key}/drill",
        }.get(variant, f"{self.home}/{variant.replace('fault:', 'faults/')}")
        return f"{folder}/{self.module}.py"


def page_file(folder: str, language: str) -> str:
    name = "README.md" if language == "en" else f"README.{language}.md"
    return f"{folder}/{name}".removeprefix("./")
