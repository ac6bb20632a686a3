"""Ask each host what it would do unasked with what it loads, and see who has accepted that."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, product
from pathlib import Path

from msgspec.structs import replace

from forge.audit import policy
from forge.audit.notes import notes_on
from forge.audit.results import Audit, AuditedGrant, AuditedSkill, Scope, Unreadable
from forge.deploy.editions import is_folder_name
from forge.deploy.planning.plan import Grants
from forge.deploy.site import Site, is_skill_id
from forge.deploy.store.drift import folder_drift
from forge.deploy.store.journal import open_journal
from forge.deploy.store.lock import granted, read_lock
from forge.hosts import HOSTS
from forge.hosts.base import Host, Search
from forge.hosts.discovery import find_commands, find_skills, project_files
from forge.skills import git
from forge.skills.checkout import main_checkout, project_top
from forge.skills.files import in_any_case, realpath
from forge.skills.folder import Folder
from forge.skills.grants import Grant
from forge.skills.report import SkillError

_LOCAL = r"(?i)(^|/)(settings|claude|codebuddy)\.local\.\w+$"


def audit(
    project: Site,
    home: Site,
    scopes: Collection[Scope],
    hosts: Collection[str],
    policy_file: Path | None = None,
    *,
    consent: bool = True,
) -> Audit:
    """Audit all that is in these scopes. Raises DeployError or SourceError if it cannot be done."""
    top = project_top(project.root)
    accepted, files = {}, []
    if "project" in scopes:
        if policy_file or os.path.lexists(top / policy.FILE):
            accepted = policy.read_policy(policy_file or top / policy.FILE)
        files = project_files(top, project.root)
    skills: list[AuditedSkill] = []
    for name in hosts:
        auditor = _HostAuditor(HOSTS[name], project, home, consent)
        skills += auditor.read(files, scopes)
    result = Audit(top, sorted(skills, key=lambda skill: (skill.scope, skill.path)), [])
    # A policy comes with a clone, so it has no say over what is at home.
    used = _apply_policy([skill for skill in skills if skill.scope == "project"], accepted)
    if project.root == top and len(hosts) == len(HOSTS):  # Only then has all of it been seen.
        result.unused = sorted(accepted.keys() - used)
    return result


def _apply_policy(skills: list[AuditedSkill], accepted: dict[policy.Key, str]) -> set[policy.Key]:
    """Mark each grant that the policy accepts, and give the entries that were used."""
    used = set()
    for skill in skills:
        for grant in skill.grants:
            if key := _accepting_key(skill, grant, accepted):
                grant.accepted_by, grant.why = "policy", accepted[key]
                used.add(key)
    return used


def _accepting_key(
    skill: AuditedSkill, grant: AuditedGrant, accepted: Collection[policy.Key]
) -> policy.Key | None:
    if skill.source != "lock":
        return grant.key if grant.key in accepted else None
    # A lock file does not say which of a skill's files holds a grant.
    folder = grant.key.file.removesuffix("SKILL.md")
    keys = (key for key in accepted if key.grant == grant.key.grant and key.file.startswith(folder))
    return next(keys, None)


def _spellings(root: Path) -> list[Path]:
    """List a skills folder in each case that the project has it, since a clone may ignore case."""
    return in_any_case(root.parents[1], f"{root.parent.name}/{root.name}")


def _instruction_files(top: Path, own: Path) -> Iterator[str]:
    """List the files in a host's own folder and in its `rules`, also those behind links."""
    if own.is_relative_to(top):
        paths = [path for path in own.glob("*") if path.is_file()]
        for rules in filter(Path.is_dir, in_any_case(own, "rules")):
            paths += map(rules.joinpath, Folder.from_disk(rules).paths)
        yield from (path.relative_to(top).as_posix() for path in paths)


def _is_personal(base: Path, file: str) -> bool:
    """Tell whether a file is the user's own: git ignores it, or it is local and not committed."""
    if not re.search(_LOCAL, file):
        return bool(git.ask(base, "check-ignore", "--", file))
    # git lists nothing behind a link or in a submodule, so it is asked in the file's real folder.
    path = base / file
    listed = git.ask(realpath(path.parent), "--literal-pathspecs", "ls-files", "--", path.name)
    return listed == b""  # With no answer from git, as in a download, the file may be anyone's.


def _shared_grants(base: Path, grants: Iterable[Grant]) -> Iterator[Grant]:
    """Leave out the grants in the user's own files."""
    for file, in_file in groupby(grants, lambda grant: grant.file):
        if not _is_personal(base, file):
            yield from in_file


def _repository(folder: Path) -> Path:
    """Name a folder's repository by its main checkout, which all its worktrees share."""
    return main_checkout(folder) or project_top(folder)


class _HostAuditor:
    """Reads all that one host loads, and keeps an entry for each skill or file with a finding."""

    def __init__(self, host: Host, project: Site, home: Site, consent: bool) -> None:
        self.host, self.project, self.home, self.consent = host, project, home, consent
        self.top = project_top(project.root)
        self.entries: dict[Path, AuditedSkill] = {}
        self.consents: dict[Path, Grants] = {}
        self.seen: set[object] = set()

    def read(self, files: list[str], scopes: Collection[Scope]) -> Iterable[AuditedSkill]:
        """Audit the skills in these scopes, and the project's `files`."""
        # A host loads a subfolder's own skills when it starts there, or reads a file there.
        hidden = {(self.top / file).parent for file in files if file.endswith("/")}
        folders = sorted(each for each in hidden if each.is_relative_to(self.project.root))
        roots = self._roots([self.project.root, *folders], scopes)
        for root, (scope, search) in roots.items():
            self._read_skills(root, scope, search)
        if "project" in scopes:
            own_folders = [root.parent for root, (scope, _) in roots.items() if scope == "project"]
            self._read_project([file for file in files if not file.endswith("/")], own_folders)
            for path in map(Path, files):
                if path.name == "forge.lock":
                    self._read_lock(self._site_at(self.top / path.parent))
        return self.entries.values()

    def _roots(
        self, folders: list[Path], scopes: Collection[Scope]
    ) -> dict[Path, tuple[Scope, Search]]:
        """List the skills folders. One that is both the project's and the user's is the user's."""
        roots: dict[Path, tuple[Scope, Search]] = {}
        for folder in folders:
            for search in self.host.searches(folder, self.home.places):
                if "project" in scopes:
                    found = [path for root in search.project for path in _spellings(root)]
                    roots = dict.fromkeys(found, ("project", search)) | roots
                if "user" in scopes:
                    roots |= dict.fromkeys(search.user, ("user", search))
        return roots

    def _read_skills(self, root: Path, scope: Scope, search: Search) -> None:
        paths = {*find_skills(search, root), *find_commands(search, root)}
        for path in sorted(paths):
            self.entries[path] = AuditedSkill(self._shown(path, scope), scope, self.host.name)
        # A skill inside another is read with it, as it was when it was installed.
        below_root = paths - {root}
        outer = [path for path in paths if below_root.isdisjoint(path.parents)]
        for path in sorted(outer, key=lambda path: (path == root, path)):
            with self._noting_failure(path):
                if path.is_dir():
                    folder, grants = Folder.from_disk(path), self.host.grants_in(path)
                else:
                    folder = Folder(path.parent, [path.name])
                    grants = list(self.host.command_grants(path))
                self._add_grants(folder.root, grants)
                for note in notes_on(folder, grants):
                    shown = note._replace(file=self._shown(folder.root / note.file, scope))
                    if self._is_new(shown):
                        self._holder(folder.root / note.file).notes.append(shown)

    def _read_project(self, files: list[str], own_folders: list[Path]) -> None:
        """Read the instruction files, settings and agents that come with the project.

        `own_folders` are the host's, such as `.claude`.
        """
        with self._noting_failure(self.top):
            linked = (path for own in own_folders for path in _instruction_files(self.top, own))
            project = Folder(self.top, [*files, *linked])
            grants = [found.grant for found in self.host.instruction_grants(project)]
            self._add_grants(self.top, _shared_grants(self.top, grants))
        for own in own_folders:
            with self._noting_failure(own):
                shared = _shared_grants(own.parent, self.host.config_grants(own))
                self._add_grants(own.parent, shared)

    def _read_lock(self, site: Site) -> None:
        """Add the grants that `forge sync` would bring. It refuses a lock file that hides one."""
        for (name, host), copy in read_lock(site).items():
            if host != self.host.name:
                continue
            # As for a sync, the lock file may choose WorkBuddy's edition and no other folder.
            edition = copy.folder.partition("/")[0]
            places = replace(
                site.places, workbuddy_folder=edition if is_folder_name(edition) else ""
            )
            folder = self.host.skills_folder(places) / name
            if not folder_drift(folder, copy):  # It has been read where it is.
                continue
            if folder not in self.entries:
                shown = self._shown(folder, "project")
                self.entries[folder] = AuditedSkill(shown, "project", host, "lock")
            inner = (each for path, each in self.entries.items() if path.is_relative_to(folder))
            there = {(grant.kind, grant.detail) for each in inner for grant in each.grants}
            if absent := [Grant(*grant, 1) for grant in sorted(granted(copy) - there)]:
                entry = self.entries[folder]
                if entry.source != "lock":  # An older copy is there, and keeps its own entry.
                    entry = AuditedSkill(entry.path, "project", host, "lock")
                    self.entries[site.lock_file / name] = entry
                entry.grants += [self._judged(folder, grant, "project") for grant in absent]

    def _add_grants(self, base: Path, grants: Iterable[Grant]) -> None:
        for grant in grants:
            if self._is_new((base / grant.file, grant.kind, grant.detail)):
                holder = self._holder(base / grant.file)
                holder.grants.append(self._judged(base, grant, holder.scope))

    def _judged(self, base: Path, grant: Grant, scope: Scope) -> AuditedGrant:
        file = base / grant.file
        judged = AuditedGrant(grant.kind, grant.detail, self._shown(file, scope), grant.line)
        checkout, main = project_top(file.parent), main_checkout(file.parent)
        if checkout != self.top and _repository(checkout) == _repository(self.top):
            judged.checkout = f"{self._shown(checkout, scope)}/"
        # Consent in the main checkout holds for the very same grant in a worktree of it.
        files = [file, main / file.relative_to(checkout)] if main else [file]
        if self.consent and any(grant.key in self._consent(f) for f in files):
            judged.accepted_by = "consent"
        return judged

    def _consent(self, file: Path) -> Grants:
        """Give the user's consent to each installed copy that holds this file."""
        if file not in self.consents:
            given = self.consents[file] = set()
            for folder in (each for each in file.parents if is_skill_id(each.name)):
                sites = (self.home, self._site_at(folder.parent.parent.parent))
                for site, host in product(sites, HOSTS):
                    if site.folder(host, folder.name) == folder:
                        with open_journal(site, write=False) as journal:
                            given |= journal.consent(folder.name, host)
        return self.consents[file]

    def _site_at(self, root: Path) -> Site:
        return replace(self.project, places=replace(self.project.places, root=root))

    @contextmanager
    def _noting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
            return
        except SkillError as error:
            text = f"{error.message} {error.fix}"
        except OSError as error:
            text = f"{error.filename} cannot be read: {error.strerror}."
        entry = self._holder(path)
        is_folder = entry.source == "skill" and path.is_dir()
        entry.problems.append(
            Unreadable(f"{entry.path}/SKILL.md" if is_folder else entry.path, 1, text)
        )

    def _holder(self, file: Path) -> AuditedSkill:
        """Give the entry of the skill that holds a file. Any other file gets one of its own."""
        for path in (file, *file.parents):
            if path in self.entries and (path == file or self.entries[path].source == "skill"):
                return self.entries[path]
        entry = AuditedSkill(self._shown(file, "project"), "project", self.host.name, "project")
        return self.entries.setdefault(file, entry)

    def _is_new(self, finding: object) -> bool:
        is_new = finding not in self.seen
        self.seen.add(finding)
        return is_new

    def _shown(self, path: Path, scope: Scope) -> str:
        in_project = scope == "project" and path.is_relative_to(self.top)
        return (path.relative_to(self.top) if in_project else path).as_posix()
