"""Print the figures of every `bench_*.py` module, or of those named: `nox -s bench -- lab`.

A folder in place of a name times `forge check` on the skills in it.
"""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.bench_check import run_on
from benchmarks.measure import Figure


def row(figure: Figure) -> str:
    goal = "no target"
    if figure.target is not None:
        goal = f"at most {figure.target:g}: {'met' if figure.ratio <= figure.target else 'MISSED'}"
    return (
        f"{figure.name:<62}{figure.ours:>9.3f} /{figure.baseline:>9.3f} {figure.unit:<3}"
        f"= {figure.ratio:>6.3f}  ({goal})"
    )


def main(chosen: list[str]) -> None:
    files = sorted(Path(__file__).parent.glob("bench_*.py"))
    known = [file.stem.removeprefix("bench_") for file in files]
    for name in chosen:
        if name not in known and not Path(name).is_dir():
            sys.exit(f"No benchmark or folder {name}. Choose from: {', '.join(known)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Neither side would ever be warm.
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}")
    for name in chosen or known:
        with tempfile.TemporaryDirectory() as scratch:
            if name in known:
                figures = importlib.import_module(f"benchmarks.bench_{name}").run(Path(scratch))
            else:
                figures = run_on(Path(name), Path(scratch))
            for figure in figures:
                print(row(figure), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
