"""Share work on thousands of skills out between the machine's cores."""

import os
import signal
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

MANY = 500  # Fewer are read sooner than processes start.
_MOST_WORKERS = 8
_SHARE = 50  # How many a worker takes at a time.


def map_on_cores(read: Callable[[str], T], places: Iterator[str]) -> Iterator[T]:
    """Do as `map` does, and begin while places still come. `read` and its results are pickled."""
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    first = list(islice(places, MANY))
    places = chain(first, places)
    if len(first) < MANY or workers == 1:
        yield from map(read, places)
        return
    from concurrent.futures import ProcessPoolExecutor  # It would slow the check of one skill.

    try:
        pool = ProcessPoolExecutor(workers, initializer=_leave_interrupts_to_the_parent)
    except (OSError, NotImplementedError):  # An agent's sandbox may forbid its semaphores.
        yield from map(read, places)
        return
    try:
        yield from pool.map(read, places, chunksize=_SHARE)
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, nobody waits for the rest.


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
