"""Make `import forge.adapters.claude` load a variant's source, without touching any file."""

import ast
import contextlib
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

_NOTE = "__ran__"
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")  # Where statements can stand.


@dataclass(frozen=True)
class SourceFile:
    """A file as it was when read. Tracebacks show `path`."""

    path: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class SwapLoader(Loader):
    """An import hook that compiles from text, as cached bytecode would miss a quick edit.

    `trail` has the last statement that ran in any of the `subjects`, to which a failed assertion's
    traceback does not lead. A trace function would also slow each library that the tests call.
    """

    def __init__(self, modules: Mapping[str, SourceFile], subjects: Sequence[str] = ()) -> None:
        self.modules, self.subjects = modules, subjects
        self.trail: deque[tuple[str, int]] = deque(maxlen=1)

    def install(self) -> None:
        """Come before every other way to import."""
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        return ModuleSpec(name, self, origin=self.modules[name].path)

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.modules[module.__name__].path
        vars(module)[_NOTE] = self.trail.append
        exec(self._compiled(module.__name__), vars(module))

    def get_source(self, name: str) -> str:
        """Lets a traceback show the lines of a patched module, which is in no file."""
        return self.modules[name].text

    def _compiled(self, name: str) -> CodeType:
        source = self.modules[name]
        if name in self.subjects:
            with contextlib.suppress(RecursionError):  # Very deep code compiles from text alone.
                _add_notes(tree := ast.parse(source.text, source.path), source.path)
                return compile(tree, source.path, "exec", dont_inherit=True)
        return compile(source.text, source.path, "exec", dont_inherit=True)


def _add_notes(node: ast.AST, path: str) -> None:
    """Put before each statement a call that notes its file and line."""
    for name in _BLOCKS:
        block = getattr(node, name, [])
        for inner in block:
            _add_notes(inner, path)
        if not isinstance(node, ast.Module | ast.ClassDef):
            block[:] = [each for inner in block for each in _noted(inner, path)]


def _noted(statement: ast.AST, path: str) -> list[ast.AST]:
    if not isinstance(statement, ast.stmt):
        return [statement]  # An `except` or a `case`.
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return [statement]  # A docstring must stay first.
    place = ast.Constant((path, statement.lineno))  # type: ignore[arg-type]
    note = ast.Expr(ast.Call(ast.Name(_NOTE, ast.Load()), [place], []))
    return [ast.fix_missing_locations(ast.copy_location(note, statement)), statement]
