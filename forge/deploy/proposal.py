"""Plan a skill for a real site, where a copy of it, and consent to its grants, may exist."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from forge.deploy.journal import Grants, Journal
from forge.deploy.lock import Copies, Copy, granted
from forge.deploy.plan import HostPlan, SkillPlan
from forge.deploy.planner import HOSTS, plan_skill
from forge.deploy.site import Site, real
from forge.skills.skill import Skill


def outermost(skills: Iterable[Skill]) -> Iterator[Skill]:
    """A skill inside another travels with it. Installed twice, Codex could call neither."""
    outer = None
    for skill in skills:
        if outer is None or not skill.folder.is_relative_to(outer):
            outer = skill.folder
            yield skill


def propose(
    site: Site,
    journal: Journal,
    copies: Copies,
    skill: Skill,
    hosts: Collection[str],
    allow: Collection[str],
) -> SkillPlan:
    """Make the plan that `forge plan` shows and `forge install` applies."""
    plan = plan_skill(skill, site.places, hosts, allow)
    plans = dict(plan.hosts)
    for host, planned in plan.hosts.items():
        if planned.folder is None:
            continue
        if os.path.lexists(planned.folder) and real(planned.folder) == real(skill.folder):
            note = "This copy is the source, and is left as it is."
            plans[host] = HostPlan((), folder=planned.folder, warnings=(note,))
        elif copy := copies.get((plan.name, host)):
            if given := journal.consent(plan.name, host):
                planned = _with_earlier_consent(site, skill, host, allow, given)
            plans[host] = _against_installed(planned, copy)
    return plan._replace(hosts=plans)


def consented(host: str, plan: HostPlan) -> Grants:
    """Name what the copy holds only by consent. Tools count even on a host that ignores them."""
    inert_tools = "tools" not in HOSTS[host].acts_on
    return {
        (grant.kind, grant.detail)
        for grant, outcome in plan.grants.items()
        if outcome == "carried" or (outcome == "ignored" and grant.kind == "tools" and inert_tools)
    }


def difference(before: Grants, after: Grants) -> str:
    signed = [("-", before - after), ("+", after - before)]
    return "; ".join(
        f"{sign} {kind}: {detail}" for sign, grants in signed for kind, detail in sorted(grants)
    )


def how_to_consent(kinds: Collection[str]) -> str:
    flags = " ".join(f"--allow {kind}" for kind in sorted(kinds))
    return f"Consent with {flags}."


def _with_earlier_consent(
    site: Site, skill: Skill, host: str, allow: Collection[str], given: Grants
) -> HostPlan:
    """Earlier consent covers a kind for as long as the skill asks for nothing new of that kind."""
    kinds = {kind for kind, _ in given}
    plan = plan_skill(skill, site.places, [host], {*allow, *kinds}).hosts[host]
    if widened := {kind for kind, _ in consented(host, plan) - given} - set(allow):
        return plan_skill(skill, site.places, [host], {*allow, *kinds} - widened).hosts[host]
    return plan


def _against_installed(plan: HostPlan, copy: Copy) -> HostPlan:
    """Show how an update widens grants, and stop it unless the user has consented."""
    before = granted(copy)
    asked = {g: outcome for g, outcome in plan.grants.items() if outcome != "ignored"}
    new = {g: outcome for g, outcome in asked.items() if (g.kind, g.detail) not in before}
    if any(kind == "tools" for kind, _ in before):
        # Withholding would take away the old tools too, and hide that the skill wants more.
        new |= {grant: "blocked" for grant, outcome in new.items() if outcome == "withheld"}
    if set(new.values()) <= {"withheld"}:
        return plan
    kept = before & {(grant.kind, grant.detail) for grant in asked}
    after = kept | {(g.kind, g.detail) for g, outcome in new.items() if outcome != "withheld"}
    note = f"The update widens its grants: {difference(before, after)}."
    stopped = {grant.kind for grant, outcome in new.items() if outcome == "blocked"}
    if not stopped:
        return replace(plan, warnings=(*plan.warnings, note))
    blockers = (f"{note} {how_to_consent(stopped)}", *plan.blockers)
    return replace(plan, grants=plan.grants | new, blockers=blockers)
