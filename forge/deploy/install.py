"""Install a source's skills: read, plan, check, apply."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from forge.deploy import transaction
from forge.deploy.apply import Edit, Result, apply, check
from forge.deploy.drift import file_drift, folder_drift
from forge.deploy.errors import DeployError, refuse_if_any
from forge.deploy.journal import Journal
from forge.deploy.lock import Copies, Copy, LockedGrant, hash_file
from forge.deploy.operation import Action, Change
from forge.deploy.plan import HostPlan, SkillPlan
from forge.deploy.planner import HOSTS
from forge.deploy.proposal import consented, outermost, propose
from forge.deploy.site import Site, real
from forge.deploy.transaction import Write
from forge.skills.grants import Grant
from forge.skills.skill import Skill
from forge.skills.sources import open_skills

if TYPE_CHECKING:
    from forge.deploy.task import TaskSpec

# Is shown the plans before anything is written, and answers with more kinds of grant to allow.
Review = Callable[[list[SkillPlan]], Collection[str]]


def install(
    site: Site,
    source: str,
    *,
    name: str | None = None,
    hosts: Collection[str] = tuple(HOSTS),
    allow: Collection[str] = (),
    force: bool = False,
    dry_run: bool = False,
    task: "TaskSpec | None" = None,
    review: Review | None = None,
) -> Result:
    """Install every skill on every host, or raise DeployError or SourceError and change none."""
    with open_skills(source, name=name) as found:
        skills = _originals(site, outermost(found))
        plans = _plan(site, skills, hosts, allow, dry_run=dry_run)
        if review and (more := review(plans)):
            shown, plans = plans, _plan(site, skills, hosts, {*allow, *more}, dry_run=dry_run)
            if _grants(plans) != _grants(shown):
                raise DeployError("The source's grants changed while you were asked. Try again.")
        refuse_if_any([*_blockers(plans), *_misdirected(site, skills, plans)])
        if task:
            refuse_if_any(_forbidden(site, task, plans))
        with (transaction.reading if dry_run else transaction.writing)(site) as journal:
            copies = journal.locked_copies()
            refuse_if_any(_clashes(plans, copies))
            edits = [_edit(site, journal, copies, p, host) for p in plans for host in p.hosts]
            check(site, edits, force=force)
            if dry_run:
                return Result(tuple(edit.change for edit in edits))
            return apply(site, journal, "install", copies, edits)


def _originals(site: Site, found: Iterable[Skill]) -> list[Skill]:
    """A project may hold both a skill and the copies of it that an earlier install made."""
    skills = list(found)
    originals = {skill.name for skill in skills if not site.is_scanned(skill.folder)}
    return [s for s in skills if s.name not in originals or not site.is_scanned(s.folder)]


def _plan(
    site: Site,
    skills: list[Skill],
    hosts: Collection[str],
    allow: Collection[str],
    *,
    dry_run: bool,
) -> list[SkillPlan]:
    with (transaction.reading if dry_run else transaction.recovered)(site) as journal:
        if journal.unsettled():
            raise DeployError("Another command has not finished. Run `forge list` to settle it.")
        copies = journal.locked_copies()
        return [propose(site, journal, copies, skill, hosts, allow) for skill in skills]


def _grants(plans: list[SkillPlan]) -> list[set[Grant]]:
    return [set(planned.grants) for plan in plans for planned in plan.hosts.values()]


def _blockers(plans: list[SkillPlan]) -> Iterator[str]:
    for plan in plans:
        hosts = defaultdict(list)
        for host, planned in plan.hosts.items():
            for blocker in planned.blockers:
                hosts[blocker].append(host)
        for blocker, names in hosts.items():
            yield f"{plan.name} is blocked on {', '.join(names)}. {blocker}"


def _misdirected(site: Site, skills: list[Skill], plans: list[SkillPlan]) -> Iterator[str]:
    """An adapter chooses the paths, and it may be a learner's."""
    for skill, plan in zip(skills, plans, strict=True):
        for host, planned in plan.hosts.items():
            if not planned.files:
                continue
            folder, record = site.folder(host, plan.name), planned.record and planned.record.path
            if planned.folder != folder or record != site.record(host, plan.name):
                yield f"The {host} adapter chose {planned.folder}, not {folder}. Mend the adapter."
            elif real(folder.parent).is_relative_to(real(skill.folder)):
                yield (
                    f"{plan.name} would be installed inside itself. Run forge in the project "
                    "that is to use it, or give --scope user."
                )
            for file in planned.files:
                if any("\ud800" <= letter <= "\udfff" for letter in str(file.path)):
                    yield f"The name of {file.path} is not UTF-8. Rename that file or folder."


def _clashes(plans: list[SkillPlan], copies: Copies) -> Iterator[str]:
    """Names that differ only in case are one folder on macOS and Windows."""
    installed = {_folded(name): name for name, _ in copies}
    seen: dict[str, SkillPlan] = {}
    for plan in plans:
        first = seen.setdefault(_folded(plan.name), plan)
        if first is not plan:
            yield f"{first.path} and {plan.path} are both named {plan.name}. Give one's folder."
        if (other := installed.get(_folded(plan.name), plan.name)) != plan.name:
            yield f"{plan.name} is too like the installed {other}. Remove that, or rename this."


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _forbidden(site: Site, task: "TaskSpec", plans: list[SkillPlan]) -> Iterator[str]:
    from forge.deploy.task import forbidden_writes  # Only a contract is worth loading pydantic.

    targets = [site.lock_file]
    for planned in (planned for plan in plans for planned in plan.hosts.values()):
        if planned.folder and planned.files:
            targets += [planned.folder, planned.record.path] if planned.record else [planned.folder]
    staging = [site.staging_parent(target) / ".forge-staging" for target in targets]
    return forbidden_writes(task, targets, staging)


def _edit(site: Site, journal: Journal, copies: Copies, plan: SkillPlan, host: str) -> Edit:
    skill, planned, before = plan.name, plan.hosts[host], copies.get((plan.name, host))
    if not planned.files:  # The copy is the source.
        change = Change(skill=skill, host=host, action="unchanged", before=before, after=before)
        return Edit(change, [], journal.consent(skill, host))
    folder, record = site.folder(host, skill), planned.record
    after = _as_locked(site, skill, host, planned)
    writes = []
    if not before or not os.path.lexists(folder) or folder_drift(folder, after):
        writes.append(Write(skill, host, folder, planned.files))
    if record and after.record and (not before or file_drift(record.path, after.record)):
        writes.append(Write(skill, host, record.path, record))
    action: Action = "updated" if writes or before != after else "unchanged"
    change = Change(
        skill=skill, host=host, action=action if before else "installed", before=before, after=after
    )
    return Edit(change, writes, consented(host, planned))


def _as_locked(site: Site, skill: str, host: str, plan: HostPlan) -> Copy:
    folder = site.folder(host, skill)
    carried = sorted({(grant.kind, grant.detail) for grant in plan.grants_with("carried")})
    return Copy(
        folder=site.label(host, skill),
        files={
            file.path.relative_to(folder).as_posix(): hash_file(file.read(), file.mode)
            for file in plan.files
        },
        record=hash_file(plan.record.read(), plan.record.mode) if plan.record else None,
        grants=tuple(LockedGrant(kind=kind, detail=detail) for kind, detail in carried),
    )
