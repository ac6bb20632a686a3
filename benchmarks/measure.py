"""Time two things in turns, so that a busy moment slows both alike."""

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Figure:
    """A measurement beside its baseline. `target` is the highest ratio that meets the goal."""

    name: str
    ours: float
    baseline: float
    target: float | None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline


def compare(
    name: str,
    ours: Callable[[], object],
    baseline: Callable[[], object],
    *,
    target: float | None,
    rounds: int,
    rest: float = 0,
) -> Figure:
    """Take the median of each side, after one round that only warms the caches.

    `rest` is a pause after our side, for work that goes on behind it and would slow the baseline.
    """
    times = []
    for _ in range(rounds + 1):
        our_time = seconds(ours)
        time.sleep(rest)
        times.append((our_time, seconds(baseline)))
    our_times, baseline_times = zip(*times[1:], strict=True)
    return Figure(name, statistics.median(our_times), statistics.median(baseline_times), target)


def run(
    *command: str | Path,
    cwd: Path,
    env: Mapping[str, str] | None = None,
    exit_code: int | tuple[int, ...] = 0,
) -> str:
    """Run a command and insist on its exit code: a quick failure must not count as speed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode not in (exit_code if isinstance(exit_code, tuple) else [exit_code]):
        raise RuntimeError(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def seconds(action: Callable[[], object]) -> float:
    """How long an action takes."""
    start = time.perf_counter()
    action()
    return time.perf_counter() - start
