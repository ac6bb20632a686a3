"""Compile a test file as pytest would, so that a failed `assert` shows its values.

pytest does this only as it runs the file. Here a waiting child can do it beforehand.
"""

import ast
import functools
from types import CodeType

from _pytest.assertion.rewrite import rewrite_asserts

from forge.lab.runner.swap import Source, Swap


class TestsSwap(Swap):
    """A swap for a test file."""

    def compiled(self, name: str) -> CodeType:
        return compiled_tests(self.modules[name])


@functools.lru_cache(maxsize=1)
def compiled_tests(tests: Source) -> CodeType:
    """The code that importing a test file runs."""
    tree = ast.parse(tests.text, tests.path)
    rewrite_asserts(tree, tests.text.encode(), tests.path)
    return compile(tree, tests.path, "exec", dont_inherit=True)
