"""A scratch copy of the lab, and the two ways to test in it."""

import os
import shutil
import sys
from pathlib import Path

from benchmarks.measure import ROOT, run
from forge.lab.course import Course, Stage, load_course


def copy_of_lab(scratch: Path) -> Course:
    root = scratch / "lab"
    shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*", "work", "work.json"))
    (root / ".nox").symlink_to(ROOT / ".nox", target_is_directory=True)
    return load_course(root)


def nox(course: Course, session: str, *arguments: str | Path) -> None:
    run(sys.executable, "-m", "nox", "-s", session, "--", *arguments, cwd=course.root)


def bare_pytest(
    course: Course, stage: Stage, variant: str, tests: str = "tests/test_stage.py"
) -> None:
    """No installed plugin is loaded: that would slow the baseline and flatter the lab."""
    may_fail = variant == "starter" or variant.startswith("fault:")
    run(
        *(sys.executable, "-m", "pytest", "-q", tests, f"--variant={variant}"),
        cwd=course.path(stage.home),
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        exit_code=(0, 1) if may_fail else 0,
    )
