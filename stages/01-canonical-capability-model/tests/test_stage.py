"""Stage 01: a contract says what a skill needs, and which needs it can do without."""

from dataclasses import FrozenInstanceError, fields

import pytest

from forge.adapters.capabilities import CapabilityRequirement, SkillContract, missing_capabilities

READ = CapabilityRequirement("read_files")
WRITE = CapabilityRequirement("write_files")
GIT = CapabilityRequirement("git")
OPTIONAL_GIT = CapabilityRequirement("git", required=False)


def test_required_capabilities_are_reported():
    contract = SkillContract("code-review", (READ, WRITE))
    assert contract.required_names() == {"read_files", "write_files"}


def test_required_capability_that_the_host_lacks_is_missing():
    contract = SkillContract("code-review", (READ, WRITE, GIT))
    assert missing_capabilities(contract, {"read_files"}) == {"write_files", "git"}


def test_nothing_is_missing_from_a_host_that_offers_more():
    contract = SkillContract("code-review", (READ,))
    assert missing_capabilities(contract, {"read_files", "shell"}) == set()


def test_optional_capability_is_not_a_blocker():
    contract = SkillContract("code-review", (READ, WRITE, OPTIONAL_GIT))
    assert contract.required_names() == {"read_files", "write_files"}
    assert missing_capabilities(contract, {"read_files", "write_files"}) == set()


def test_contract_without_needs_misses_nothing():
    assert missing_capabilities(SkillContract("greeter", ()), set()) == set()


@pytest.mark.parametrize("needs", [(GIT, OPTIONAL_GIT), (OPTIONAL_GIT, GIT)])
def test_name_listed_both_ways_is_required(needs):
    assert SkillContract("code-review", needs).required_names() == {"git"}


def test_names_come_back_as_frozensets():
    contract = SkillContract("code-review", (READ, WRITE))
    assert isinstance(contract.required_names(), frozenset)
    assert isinstance(missing_capabilities(contract, {"read_files"}), frozenset)


@pytest.mark.parametrize("kind", [list, iter])
def test_host_offer_may_be_any_iterable(kind):
    contract = SkillContract("code-review", (READ, WRITE, GIT))
    assert missing_capabilities(contract, kind(["write_files", "read_files"])) == {"git"}


@pytest.mark.parametrize("skill_id", ["doc_review", "文档审阅", "Release Notes", "v1.2", "a..b"])
def test_ordinary_id_is_kept_as_given(skill_id):
    assert SkillContract(skill_id, (READ,)).skill_id == skill_id


@pytest.mark.parametrize("skill_id", ["../x", "..\\x", "a/b", "/etc", "..", ".", ""])
def test_id_that_is_not_one_path_segment_is_rejected(skill_id):
    with pytest.raises(ValueError):  # noqa: PT011 (the wording is yours to choose)
        SkillContract(skill_id, (READ,))


@pytest.mark.parametrize("ending", [".", " ", *':*?"<>|', "\x00", "\t", "\n", "\x1f"])
def test_id_that_windows_cannot_store_is_rejected(ending):
    with pytest.raises(ValueError):  # noqa: PT011 (the wording is yours to choose)
        SkillContract(f"notes{ending}", (READ,))


def test_list_of_capabilities_is_copied_to_a_tuple():
    needs = [WRITE, OPTIONAL_GIT, READ]
    contract = SkillContract("code-review", needs)
    needs.append(CapabilityRequirement("shell"))
    assert contract.capabilities == (WRITE, OPTIONAL_GIT, READ)


def test_contract_and_its_needs_are_frozen():
    contract = SkillContract("code-review", (CapabilityRequirement("git"),))
    with pytest.raises(FrozenInstanceError):
        contract.skill_id = "../x"
    with pytest.raises(FrozenInstanceError):
        contract.capabilities[0].required = False


def test_fields_keep_their_order():
    contract = SkillContract(skill_id="code-review", capabilities=(READ,))
    assert [field.name for field in fields(contract)] == ["skill_id", "capabilities"]
    assert [field.name for field in fields(READ)] == ["name", "required"]
