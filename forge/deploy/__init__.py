"""Plan what putting a skill on each host would do, and do it on all of them or on none."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forge.deploy.task import TaskSpec, parse_task_spec

__all__ = ["TaskSpec", "parse_task_spec"]


def __getattr__(name: str) -> object:
    """Load task contracts on first use, since they bring in pydantic."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from forge.deploy import task

    return getattr(task, name)
