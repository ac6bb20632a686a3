"""Install a skill in a scratch folder, and try it on each host."""

import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from forge.deploy.errors import DeployError
from forge.deploy.manage import remove
from forge.deploy.pipeline import Request, apply, propose_and_ask
from forge.deploy.site import Site
from forge.deploy.store.edits import DeployResult
from forge.hosts import HOSTS
from forge.probe.checks import WITNESS, Check, HostResult, SkillResult
from forge.probe.drivers import Driver, claude_code, codex, workbuddy
from forge.probe.markers import Markers
from forge.probe.programs import Program, find_program, install_command
from forge.probe.trial import Experiment
from forge.probe.turn import HostError, Scratch
from forge.skills.files import read_text
from forge.skills.folder import digest_files
from forge.skills.frontmatter import read_document
from forge.skills.skill import Skill

DRIVERS: dict[str, Driver] = {
    "codex": codex.DRIVER,
    "claude-code": claude_code.DRIVER,
    "workbuddy": workbuddy.DRIVER,
}


def probe_skill(
    skill: Skill,
    isolation: Sequence[str],
    hosts: Collection[str] = tuple(HOSTS),
    allow: Collection[str] = (),
    scope: str = "project",
    *,
    defuse: bool = False,
) -> SkillResult:
    """Probe a skill whose source is open. `isolation` is what `find_isolation` gave.

    Planning, installing and removing happen in this process. Only the hosts run apart.
    """
    results = {}
    for host in hosts:
        with tempfile.TemporaryDirectory(prefix="forge-", ignore_cleanup_errors=True) as folder:
            scratch = Scratch(Path(folder).resolve())
            scratch.create()
            root = scratch.home if scope == "user" else scratch.project
            site = Site.at(root, scratch.root / "state")
            request = Request(skill, [host], allow, defuse)
            results[host] = _probe_host(host, request, site, scratch, tuple(isolation))
    digest = digest_files(skill.folder, skill.content.listing) if skill.content else None
    return SkillResult(skill.path, skill.name, digest, results)


def install(site: Site, request: Request) -> DeployResult:
    """Install a skill as its source gave it. Read again from its folder, it might differ."""
    return apply(site, propose_and_ask(site, [request], None), force=False, dry_run=False)


def _probe_host(
    host: str, request: Request, site: Site, scratch: Scratch, isolation: tuple[str, ...]
) -> HostResult:
    try:
        # The installer refuses a grant that was not allowed, so no host ever meets one.
        result = install(site, request)
    except DeployError as error:
        return HostResult(blockers=error.reasons)
    if host not in DRIVERS:
        return HostResult(blockers=("It has no driver in forge/probe/drivers, so it cannot run.",))
    name, driver = result.changes[0].skill, DRIVERS[host]
    path = find_program(driver)
    if path is None:
        return HostResult(blockers=(f"It is not installed. Run: {install_command(driver)}",))
    _add_witness(site.folder(host, WITNESS))
    content = request.skill.content
    assert content  # It could not have been installed otherwise.
    folder, program = site.folder(host, name), Program(driver, path, isolation)
    body = read_document(read_text(folder, "SKILL.md")[0]).body
    trial = Experiment(
        host, program, scratch, name, content, body, Markers(scratch, folder), request.allow
    )
    version = None
    checks: list[Check] = []
    blockers: tuple[str, ...] = ()
    try:
        version = program.version(scratch)
        for check in trial.run(uninstall=lambda: remove(site, name, force=True)):
            checks.append(check)
    except HostError as error:
        blockers = (str(error),)
    except DeployError as error:
        blockers = error.reasons
    untested = (
        f"Forge's rules were tested on {driver.tested}, so this version may act on more than "
        f"they know of. To get that one, run: {install_command(driver)}"
    )
    warnings = () if version in (None, driver.tested) else (untested,)
    return HostResult(version, tuple(checks), blockers, warnings)


def _add_witness(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    text = f"---\nname: {WITNESS}\ndescription: Shows that skills are listed.\n---\nStand by.\n"
    (folder / "SKILL.md").write_bytes(text.encode())
