"""The permission rule: no grant is added, and one is carried over only with consent."""

from collections.abc import Collection

from forge.deploy.plan import Outcome
from forge.hosts.host import Draft, Host, Promise
from forge.skills.grants import Grant
from forge.skills.inner import InnerSkill
from forge.skills.needs import tool_capabilities

# What a kind of grant does, on a host that acts on it.
_EFFECTS = {
    "hooks": "Its hooks run commands",
    "inline-commands": "Whatever stands between !` and the next ` runs as a command",
    "outside-files": "An @path sends a file from outside the skill to the model",
    "secrets": "A ${VARIABLE} sends a secret to the model",
    "mcp": "Its MCP servers may be added to your settings",
    "agent": "It takes on another agent's permissions",
}
# What the skill does without, on a host that does not.
_LOSSES = {
    "hooks": "Its hooks do not run.",
    "inline-commands": "Inline commands stay as text, so the model lacks their output.",
    "mcp": "The MCP tools that it depends on are not set up.",
    "agent": "It does not run as the agent that it names.",
}


def apply_consent(
    draft: Draft, host: Host, own: list[Grant], inner: list[InnerSkill], allow: Collection[str]
) -> dict[Grant, Outcome]:
    """Decide each grant's outcome, and take what is withheld out of the draft."""
    outcomes = {grant: _outcome(grant, grant.kind in host.acts_on, allow) for grant in own}
    for kind, outcome in {grant.kind: outcome for grant, outcome in outcomes.items()}.items():
        if outcome == "withheld":
            del draft.fields["allowed-tools"]
        elif outcome == "ignored" and kind in _LOSSES:
            draft.degradations.append(_LOSSES[kind])

    loaded = []
    for skill in inner:
        if loads := host.loads_inner(skill.path, draft.content):
            loaded.append(skill.path)
        for grant in skill.grants:
            outcomes[grant] = _outcome(grant, loads and grant.kind in host.acts_on, allow)
        if skill.without_tools and "tools" not in allow:
            draft.files[skill.path] = skill.without_tools
    if loaded:
        others = f" and {len(loaded) - 1} more" if loaded[1:] else ""
        draft.warnings.append(f"The host may also load {loaded[0]}{others}.")

    blocked = {grant.kind for grant, outcome in outcomes.items() if outcome == "blocked"}
    draft.blockers += [
        f"{effect}, unasked. Remove that, or consent with --allow {kind}."
        for kind, effect in _EFFECTS.items()
        if kind in blocked
    ]
    return outcomes


def honest_promises(promises: list[Promise], carried: list[Grant]) -> list[Promise]:
    """No host setting asks about a write that a carried grant has already approved."""
    runs_commands = any(grant.kind in ("hooks", "inline-commands", "agent") for grant in carried)
    if not runs_commands and not tool_capabilities(carried) & {"write_files", "shell", "git"}:
        return promises
    return [
        Promise(promise.what, "nobody") if promise.what == "ask-before-writes" else promise
        for promise in promises
    ]


def _outcome(grant: Grant, acted_on: bool, allow: Collection[str]) -> Outcome:
    if grant.kind == "tools" and "tools" not in allow:
        return "withheld"
    if not acted_on:
        return "ignored"
    return "carried" if grant.kind in allow else "blocked"
