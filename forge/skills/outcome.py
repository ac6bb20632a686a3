"""How a trial of a skill ends, whether on a host or with a model."""

from collections.abc import Iterable
from typing import Literal

Outcome = Literal["pass", "fail", "blocked"]


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    """Give the outcome of several trials together. Having none is no pass."""
    found = set(outcomes)
    if "fail" in found:
        return "fail"
    return "pass" if found == {"pass"} else "blocked"
