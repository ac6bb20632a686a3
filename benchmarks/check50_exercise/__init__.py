"""Stage 03 as fourteen check50 checks. Each calls the module once, without pytest."""

import check50
import check50.py

from forge.adapters.capabilities import CapabilityRequirement, SkillContract

# Required needs, optional needs, the root, and the tools to expect (None: a refusal).
CASES: list[tuple[list[str], list[str], str, tuple[str, ...] | None]] = [
    ([], [], "/repo", ()),
    (["read_files"], [], "/repo", ("Read",)),
    (["write_files"], [], "/repo", ("Edit",)),
    (["shell"], [], "/repo", ("Bash",)),
    (["git", "git"], [], "/repo", ("Bash(git *)",)),
    (["network"], [], "/repo", ("WebFetch",)),
    (["read_files", "write_files"], [], "/repo", ("Edit", "Read")),
    (["database_admin"], [], "/repo", None),
    ([], ["shell"], "/repo", ()),
    ([], ["database_admin"], "/repo", ()),
    ([], [], "/srv/a..b/", ()),
    ([], [], "", None),
    ([], [], "/repo/../etc", None),
    ([], [], "C:\\repo\\..", None),
]


def add_check(number: int) -> None:
    required, optional, root, expected = CASES[number]

    def check() -> None:
        needs = [CapabilityRequirement(name, name in required) for name in required + optional]
        plan_claude = check50.py.import_("claude.py").plan_claude
        try:
            tools = plan_claude(SkillContract("triage", needs), root).allowed_tools
        except ValueError:
            tools = None
        if tools != expected:
            raise check50.Mismatch(str(expected), str(tools))

    check.__name__ = check.__doc__ = f"case_{number}"
    globals()[check.__name__] = check50.check()(check)  # check50 finds a check by its name.


for number in range(len(CASES)):
    add_check(number)
