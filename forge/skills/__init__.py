"""Read and validate Agent Skills. Nothing in a skill is ever run."""

from forge.skills.advice import TaskShape, select_primitives
from forge.skills.frontmatter import parse_frontmatter
from forge.skills.report import FrontmatterSyntaxError, SkillReport, ValidationIssue
from forge.skills.sources import Source
from forge.skills.validate import validate_skill_text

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
