"""Stage 06: every gap is reported once, and only a required one turns a host away."""

from dataclasses import FrozenInstanceError, fields

import pytest

from forge.adapters.capabilities import CapabilityRequirement, SkillContract
from forge.adapters.compatibility import evaluate

MANY = ["write_files", "git", "shell", "audio", "read_files", "network", "mail", "browser", "ocr"]


def skill(*required, optional=()):
    needs = [CapabilityRequirement(name) for name in required]
    needs += [CapabilityRequirement(name, required=False) for name in optional]
    return SkillContract("code-review", needs)


def test_host_that_offers_every_need_loses_nothing():
    report = evaluate(skill("read_files", optional=["git"]), {"read_files", "git"})
    assert report.compatible is True
    assert report.blockers == ()
    assert report.degradations == ()


def test_required_gap_blocks_compatibility():
    report = evaluate(skill("read_files", "write_files"), {"read_files"})
    assert report.compatible is False
    assert report.blockers == ("write_files",)
    assert report.degradations == ()


def test_optional_gap_is_reported_as_degradation():
    report = evaluate(skill("read_files", optional=["network"]), {"read_files"})
    assert report.degradations == ("network",)
    assert report.blockers == ()


def test_degradation_leaves_the_host_compatible():
    report = evaluate(skill("read_files", optional=["network"]), {"read_files"})
    assert report.compatible is True


def test_blocked_host_still_reports_its_degradations():
    report = evaluate(skill("shell", optional=["network"]), set())
    assert report.compatible is False
    assert report.blockers == ("shell",)
    assert report.degradations == ("network",)


@pytest.mark.parametrize("needs", [("read_files",), ()])
def test_capability_that_only_the_host_has_is_no_loss(needs):
    report = evaluate(skill(*needs), {"read_files", "shell"})
    assert report.compatible is True
    assert report.blockers == ()
    assert report.degradations == ()


def test_blockers_are_sorted_and_listed_once():
    assert evaluate(skill(*MANY, "git"), set()).blockers == tuple(sorted(MANY))


def test_degradations_are_sorted_and_listed_once():
    assert evaluate(skill(optional=[*MANY, "git"]), set()).degradations == tuple(sorted(MANY))


@pytest.mark.parametrize("flags", [(True, False), (False, True)])
def test_name_listed_both_ways_is_only_a_blocker(flags):
    needs = [CapabilityRequirement("git", required=flag) for flag in flags]
    report = evaluate(SkillContract("code-review", needs), set())
    assert report.blockers == ("git",)
    assert report.degradations == ()


@pytest.mark.parametrize("kind", [list, iter])
def test_host_offer_may_be_any_iterable(kind):
    report = evaluate(skill("shell", "read_files", optional=["git"]), kind(["git", "read_files"]))
    assert report.blockers == ("shell",)
    assert report.degradations == ()


def test_report_is_frozen():
    report = evaluate(skill("shell"), set())
    with pytest.raises(FrozenInstanceError):
        report.compatible = True


def test_report_fields_keep_their_order():
    report = evaluate(skill("shell"), set())
    assert [field.name for field in fields(report)] == ["compatible", "blockers", "degradations"]
