"""Show a plan with the hosts side by side, or as JSON."""

import textwrap
from collections import defaultdict
from pathlib import Path

from forge.cli.output import count, say, visible
from forge.deploy.plan import HostPlan, PlannedFile, SkillPlan

_WIDTH = 100
_LABEL = 38
_CELL = 20
_MOST_PLAIN_COPIES = 6

Rows = dict[str, dict[str, str]]  # label -> host -> cell


def show_plan(plan: SkillPlan, root: Path, root_shown: str = "") -> None:
    """Folders under `root` are shown relative to it, after `root_shown`."""
    say(f"{plan.name} ({plan.path})")
    if plan.contract:
        needs = ", ".join(
            need.name if need.required or plan.inferred else f"{need.name} (optional)"
            for need in plan.contract.capabilities
        )
        say(f"Needs{' (inferred, so optional)' if plan.inferred else ''}: {needs or 'nothing'}")
    say()
    hosts = plan.hosts
    _row("", list(hosts))
    _row("Result", ["ready" if host.compatible else "BLOCKED" for host in hosts.values()])
    _row("Goes into", [_parent(host.folder, root, root_shown) for host in hosts.values()])
    for title, rows in (
        ("Files", _file_rows(hosts)),
        ("Grants (what would act unasked)", _grant_rows(hosts)),
        ("Promises (who enforces them)", _promise_rows(hosts)),
    ):
        if rows:
            say(title)
        for label, cells in rows.items():
            _row(f"  {label}", [cells.get(name, "-") for name in hosts])
    say()
    _show_notes(plan)
    say()


def plan_as_json(plan: SkillPlan) -> dict[str, object]:
    needs = plan.contract.capabilities if plan.contract else ()
    return {
        "path": plan.path,
        "name": plan.name,
        "needs": [
            {"name": need.name, "required": need.required, "inferred": plan.inferred}
            for need in needs
        ],
        "issues": [vars(issue) for issue in plan.issues],
        "excluded": plan.excluded,
        "hosts": {name: _host_as_json(host) for name, host in plan.hosts.items()},
    }


def _host_as_json(host: HostPlan) -> dict[str, object]:
    files = [*host.files, host.record] if host.record else host.files
    return {
        "compatible": host.compatible,
        "blockers": host.blockers,
        "degradations": host.degradations,
        "grants": [
            grant._asdict() | {"outcome": outcome} for grant, outcome in host.grants.items()
        ],
        "folder": host.folder.as_posix() if host.folder else None,
        "files": [{"path": file.path.as_posix(), "action": file.action} for file in files],
        "warnings": host.warnings,
        "translated": host.translated,
        "ignored": host.ignored,
        "promises": [{"what": p.what, "enforcedBy": p.enforced_by} for p in host.promises],
    }


def _row(label: str, cells: list[str]) -> None:
    """A label that is too long gets lines of its own. It is never cut: consent covers it."""
    label = visible(label)
    if len(label) >= _LABEL or not label.isascii():
        _wrapped(label)
        label = ""
    say((label.ljust(_LABEL) + "".join(f"{cell} ".ljust(_CELL) for cell in cells)).rstrip())


def _wrapped(text: str) -> None:
    for line in textwrap.wrap(text, _WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False):
        say(line)


def _parent(folder: Path | None, root: Path, root_shown: str) -> str:
    if folder is None:
        return "-"
    if folder.is_relative_to(root):
        return root_shown + folder.parent.relative_to(root).as_posix()
    return folder.parent.as_posix()


def _file_rows(hosts: dict[str, HostPlan]) -> Rows:
    rows: Rows = defaultdict(dict)
    for name, host in hosts.items():
        for file in host.files:
            rows[_inside(file, host)][name] = file.action
        if host.record:
            rows[f"../../{host.record.path.name}"][name] = host.record.action
    copies = [
        label
        for label, cells in rows.items()
        if label != "SKILL.md" and set(cells.values()) == {"copy"}
    ]
    if len(copies) > _MOST_PLAIN_COPIES:
        cells = [rows.pop(label) for label in copies]
        rows[f"{count(len(copies), 'other file')} (see --json)"] = cells[0]
    return rows


def _inside(file: PlannedFile, host: HostPlan) -> str:
    return file.path.relative_to(host.folder or "").as_posix()


def _grant_rows(hosts: dict[str, HostPlan]) -> Rows:
    rows: Rows = defaultdict(dict)
    for name, host in hosts.items():
        for grant, outcome in host.grants.items():
            place = (
                f"line {grant.line}" if grant.file == "SKILL.md" else f"{grant.file}:{grant.line}"
            )
            rows[f"{grant.kind}, {place}: {grant.detail}"][name] = outcome
    return rows


def _promise_rows(hosts: dict[str, HostPlan]) -> Rows:
    rows: Rows = defaultdict(dict)
    for name, host in hosts.items():
        for promise in host.promises:
            rows[promise.what][name] = promise.enforced_by
    return rows


def _show_notes(plan: SkillPlan) -> None:
    """Say each thing once, with the hosts that it is true of."""
    notes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, host in plan.hosts.items():
        for title, texts in _notes(host).items():
            section = notes[title]
            for text in texts:
                section[text].append(name)
    for title, section in notes.items():
        for text, names in section.items():
            where = "" if len(names) == len(plan.hosts) else f" on {', '.join(names)}"
            _wrapped(visible(f"{title}{where}: {text}"))
    if plan.excluded:
        _wrapped(visible(f"Not copied: {', '.join(plan.excluded)}"))
    for issue in plan.issues:
        if issue.severity == "warning":
            _wrapped(visible(f"Warning, line {issue.line}: {issue.message} {issue.fix}"))


def _notes(host: HostPlan) -> dict[str, tuple[str, ...]]:
    withheld = "`allowed-tools` is left out, so the host asks as usual. --allow tools keeps it."
    return {
        "Blocker": host.blockers,
        "Degradation": host.degradations,
        "Withheld": (withheld,) if host.grants_with("withheld") else (),
        "Translated": host.translated,
        "Ignored": (", ".join(host.ignored),) if host.ignored else (),
        "Warning": host.warnings,
    }
