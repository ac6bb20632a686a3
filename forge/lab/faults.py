"""A fault is its stage's solution with one recorded mistake."""

import difflib


def mistake(solution: str, faulty: str) -> list[str]:
    """The lines taken from the solution (`-`) and put in their place (`+`)."""
    diff = list(difflib.unified_diff(solution.splitlines(), faulty.splitlines(), n=0, lineterm=""))
    return [line for line in diff[2:] if not line.startswith("@@")]
