"""Plan what putting a skill on each host would do, and do it on all of them or on none."""

from forge.deploy.task import TaskSpec, parse_task_spec

__all__ = ["TaskSpec", "parse_task_spec"]
