"""The one verdict, for the learner, the course check and the grader alike."""

from collections.abc import Collection, Mapping

from forge.lab.formats import Verdict

# Raise this when a change to the engine could change a verdict: all evidence then turns stale.
RULE_REVISION = 1


def judge(listed: Collection[str], outcomes: Mapping[str, str], problem: str | None) -> Verdict:
    """Pass or fail only a run in which exactly the listed tests ran to an end."""
    if problem == "blocked":
        return "blocked"
    if problem or not listed or set(outcomes) != set(listed):
        return "error"
    seen = set(outcomes.values())
    if seen == {"passed"}:
        return "pass"
    return "fail" if seen <= {"passed", "failed"} else "error"
