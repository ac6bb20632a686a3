"""Read and validate Agent Skills. Nothing in a skill is ever run."""

from typing import TYPE_CHECKING

from forge.skills.frontmatter import parse_frontmatter
from forge.skills.report import FrontmatterSyntaxError, SkillReport, ValidationIssue
from forge.skills.sources import Source
from forge.skills.validate import validate_skill_text

if TYPE_CHECKING:
    from forge.skills.advice import TaskShape, select_primitives

__all__ = [
    "FrontmatterSyntaxError",
    "SkillReport",
    "Source",
    "TaskShape",
    "ValidationIssue",
    "parse_frontmatter",
    "select_primitives",
    "validate_skill_text",
]


def __getattr__(name: str) -> object:
    """Load the advice only when it is asked for, since every command imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from forge.skills import advice

    return getattr(advice, name)
