"""Check the import contracts in pyproject.toml. import-linter has no `python -m` entry."""

import sys

from importlinter.cli import lint_imports

sys.exit(lint_imports(no_cache=True, no_logo=True))
