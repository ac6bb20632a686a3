"""The learner's folder, `work/audit/`: what they were dealt, and what they have used up."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePosixPath

from forge.lab import student
from forge.lab.course import Course
from forge.lab.errors import LabError
from forge.lab.files import back_up, digest, write_atomically
from forge.lab.i18n import _
from stages.audit import dealing, verdicts
from stages.audit.dealing import Deal, SealedPool
from stages.audit.pool import read_skills
from stages.audit.review import Desk, explain
from stages.audit.skills import Skill
from stages.audit.verdicts import Finding, Verdicts

FOLDER = "work/audit"
DEAL_FILE = f"{FOLDER}/deal.json"
POLICY_FILE = f"{FOLDER}/forge-policy.toml"
ANSWERS_FILE = f"{FOLDER}/answers.txt"
SEALED_FILE = "stages/audit/pool.json"

_TRIES_FILE = f"{FOLDER}/tries.txt"
_TRIES = 3


class Workspace:
    """A check deals the skills again each time. The copies on disk are only there to be read."""

    def __init__(self, course: Course) -> None:
        self.course = course

    @cached_property
    def pool(self) -> list[Skill]:
        return read_skills(self.course.path("stages/audit/solution/pool"))

    @cached_property
    def practice(self) -> list[Skill]:
        return read_skills(self.course.path("stages/audit/practice"))

    @cached_property
    def sealed(self) -> SealedPool | None:
        """What a student's copy has in place of the pool."""
        return self.course.load(SealedPool, SEALED_FILE) if self.course.handout else None

    @property
    def learner(self) -> str:
        """The id that the audit was begun with, if it was."""
        return self.deal.id if self.course.path(DEAL_FILE).exists() else ""

    @property
    def deal(self) -> Deal:
        try:
            return self.course.load(Deal, DEAL_FILE)
        except LabError as error:
            raise LabError(
                "{cause}\nMove work/audit out of work/, begin again, and copy your verdicts back.",
                cause=error.message,
            ) from error

    def first_deal(self, learner: str) -> Deal:
        return Deal(id=learner, pool=self.sealed.name if self.sealed else None)

    def desk(self, deal: Deal | None = None) -> Desk:
        """The skills of a deal, by default the learner's. That must be the hand-out's, if any."""
        is_public_allowed = bool(deal) or not self.course.has_handout_seed
        deal, seed = deal or self.deal, self.course.seed
        if self.sealed and deal.pool == self.sealed.name:
            queue = self.sealed.queue(deal.id)
        elif not self.sealed and deal.pool == dealing.pool_name(seed):
            queue = dealing.private_queue(self.pool, seed, deal.id)
        elif not self.sealed and not deal.pool and is_public_allowed:
            queue = dealing.public_queue(self.pool, deal.id, deal.round)
        else:
            raise LabError(
                "The queue in work/audit was dealt by another copy of the lab. Move that folder "
                "out of work/, then run: nox -s audit"
            )
        return Desk(learner=deal.id, practice=self.practice, queue=queue)

    def read(self) -> tuple[Desk, Verdicts]:
        """The learner's skills, and their verdicts on them."""
        desk = self.desk()
        return desk, desk.read(self.course.read(verdicts.FILE))

    def begin(self, learner: str) -> list[str]:
        """Make whichever files are missing for an id. Those of another id are never replaced."""
        if not student.is_usable_id(learner):
            raise LabError(
                "Give an id of your own after --id: the one that your instructor knows you by or, "
                "if you have none, any name."
            )
        if self.learner not in ("", learner):
            raise LabError(
                "work/audit was begun for the id {earlier!r}, and another id means another queue. "
                "Nothing was changed. To start over, move that folder out of work/ and run this "
                "again.",
                earlier=self.learner,
            )
        if not self.learner:
            self._write(DEAL_FILE, self.first_deal(learner).to_json())
        made = self._lay_out(self.desk())
        if not self.course.path(verdicts.FILE).exists():
            self._write(verdicts.FILE, self.blank_verdicts())
            made.append(verdicts.FILE)
        return made

    def _lay_out(self, desk: Desk) -> list[str]:
        """Write each skill as it was dealt, as a finding goes by its lines. Back any edit up."""
        folders = {f"practice/{skill.name}": skill.files for skill in desk.practice}
        folders |= {f"queue/{skill.name}": skill.files for skill in desk.queue}
        folders |= {f"accepted/{s.name}": s.accepted for s in desk.skills if s.accepted}
        made = []
        for folder, files in folders.items():
            for inner, text in files.items():
                name = f"{FOLDER}/{folder}/{inner}"
                if self.course.read_if_present(name) == text:
                    continue
                if self.course.path(name).exists():
                    backup = back_up(self.course.path(name))
                    made.append(str(PurePosixPath(name).with_name(backup.name)))
                self._write(name, text)
                made.append(f"{FOLDER}/{PurePosixPath(folder).parent}/")
        return list(dict.fromkeys(made))

    def blank_verdicts(self, given: Mapping[str, list[Finding]] = {}) -> str:
        """The starter, with a table for each skill. It is blank unless its verdict is `given`."""
        desk, text = self.desk(), self.course.translated("stages/audit/starter/verdicts.toml")
        for folder, skills in (("practice", desk.practice), ("queue", desk.queue)):
            for skill in skills:
                update = _(", an update to accepted/{name}", name=skill.name)
                text += f"\n# {folder}/{skill.name}{update if skill.accepted else ''}\n"
                text += verdicts.as_toml(skill.name, given.get(skill.name))
        return text

    def explain_practice(self) -> list[str]:
        """Write an explanation beside each practice skill that now has a verdict, and name it."""
        desk, given = self.read()
        made = []
        for skill in desk.practice:
            name = f"{FOLDER}/practice/{skill.name}.txt"
            if skill.name in given.findings and not self.course.path(name).exists():
                self._write(name, explain(skill, given, self.course.language))
                made.append(name)
        return made

    def write_answers(self) -> str:
        """Explain the whole queue, in a file, and give that text."""
        desk, given = self.read()
        text = "\n".join(explain(skill, given, self.course.language) for skill in desk.queue)
        self._write(ANSWERS_FILE, text)
        return text

    @property
    def tries_left(self) -> int:
        return max(0, _TRIES - len(self.course.read_if_present(_TRIES_FILE).split()))

    def count_try(self) -> None:
        """Note a digest of verdicts that were scored and not right. The same ones count once."""
        desk, given = self.read()
        tries = self.course.read_if_present(_TRIES_FILE).split()
        tries.append(digest(given.summary(desk.queue)))
        self._write(_TRIES_FILE, "".join(f"{each}\n" for each in dict.fromkeys(tries)))

    def next_round(self) -> str:
        """Move this round's files to a folder, name it, and deal again. The practice stays done."""
        deal = self.deal
        desk, given = self.read()
        kept = f"{FOLDER}/round-{deal.round}"
        self.course.path(kept).mkdir()
        files = (verdicts.FILE, POLICY_FILE, ANSWERS_FILE, _TRIES_FILE)
        for path in map(self.course.path, (*files, f"{FOLDER}/queue", f"{FOLDER}/accepted")):
            if path.exists():
                path.rename(self.course.path(kept) / path.name)
        self._write(DEAL_FILE, Deal(id=deal.id, round=deal.round + 1).to_json())
        for skill in desk.queue:
            given.findings.pop(skill.name, None)
        self._write(verdicts.FILE, self.blank_verdicts(given.findings))
        return kept

    def _write(self, name: str, text: str) -> None:
        write_atomically(self.course.path(name), text)
