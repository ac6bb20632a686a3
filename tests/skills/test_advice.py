import pytest

from forge.skills import TaskShape, select_primitives


@pytest.mark.parametrize(
    ("trait", "primitive"),
    [
        ("reusable_judgement", "skill"),
        ("every_event", "hook"),
        ("outside_capability", "mcp-tool"),
        ("isolated_context", "subagent"),
        ("one_repository", "repository-instructions"),
        ("fixed_transformation", "code"),
        ("one_off", "prompt"),
    ],
)
def test_each_trait_calls_for_its_primitive(trait, primitive):
    (advice,) = select_primitives(TaskShape(**{trait: True}))
    assert advice.primitive == primitive


def test_a_task_with_no_trait_needs_only_a_prompt():
    assert [advice.primitive for advice in select_primitives(TaskShape())] == ["prompt"]
