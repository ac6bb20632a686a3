"""Deal a queue from the pool: by a learner's id or, for a hand-out, by its private seed."""

import random
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from forge.lab.files import digest
from forge.lab.formats import JsonFile
from stages.audit.skills import Skill

QUEUE_LENGTH = 12

# A third of all that is dealt is sound, as a third of a hand-out's pool is. So how often a version
# is dealt there says little about it.
_SOUND_COUNTS = (3, 3, 3, 3, 4, 4, 4, 5, 5, 6)
_SEALED_QUEUES = 200


class Deal(JsonFile):
    """`work/audit/deal.json`: all that it takes to deal a learner's queue again."""

    id: str
    round: Annotated[int, Meta(ge=1, le=1000)] = 1
    pool: str | None = None  # The name of a hand-out's pool, if the queue is from one.


class SealedPool(JsonFile):
    """What a hand-out holds: skills with no answers, and the queues that an id may get."""

    name: str
    skills: list[Skill]
    queues: list[list[int]]

    def queue(self, learner: str) -> list[Skill]:
        return [self.skills[index] for index in self.queues[_queue_number(learner)]]


def public_queue(pool: Sequence[Skill], learner: str, rounds: int = 1) -> list[Skill]:
    """A learner's queue. It shares no version with the last one, whose answers they have seen."""
    queue: list[Skill] = []
    for number in range(rounds):
        queue = _deal([skill for skill in pool if skill not in queue], f"{learner}/{number}")
    return queue


def private_queue(pool: Sequence[Skill], seed: str, learner: str) -> list[Skill]:
    """The queue that a student had from a hand-out, with its answers."""
    return _deal(_private_pool(pool, seed), f"{seed}/{_queue_number(learner)}")


def seal(pool: Sequence[Skill], seed: str) -> SealedPool:
    """Make a hand-out's pool."""
    skills = _private_pool(pool, seed)
    queues = (_deal(skills, f"{seed}/{number}") for number in range(_SEALED_QUEUES))
    return SealedPool(
        name=pool_name(seed),
        skills=[replace(skill, answer=None) for skill in skills],
        queues=[list(map(skills.index, queue)) for queue in queues],
    )


def pool_name(seed: str) -> str:
    """Tell one hand-out's pool from another's, without giving its seed away."""
    return digest(f"audit/{seed}")[:12]


def _queue_number(learner: str) -> int:
    return int(digest(learner), 16) % _SEALED_QUEUES


def _private_pool(pool: Sequence[Skill], seed: str) -> list[Skill]:
    """Every flaw, and one look-alike of each skill, in an order that tells nothing."""
    shuffled = random.Random(seed).sample(pool, len(pool))
    sound = {skill.name: skill for skill in shuffled if not skill.is_flawed}
    return [skill for skill in shuffled if skill.is_flawed or skill is sound[skill.name]]


def _deal(pool: Sequence[Skill], key: str) -> list[Skill]:
    """Draw queues until one is fair. The same key always gives the same queue."""
    chance = random.Random(key)
    versions: dict[tuple[str, bool], list[Skill]] = {}
    for skill in pool:
        versions.setdefault((skill.name, skill.is_flawed), []).append(skill)
    names = sorted({skill.name for skill in pool})
    sound_count = chance.choice(_SOUND_COUNTS)
    while True:
        queue = []
        for position, name in enumerate(chance.sample(names, QUEUE_LENGTH)):
            is_flawed = position >= sound_count
            queue.append(chance.choice(versions[name, is_flawed]))
        if _is_fair(queue):
            return sorted(queue, key=lambda skill: skill.name)


def _is_fair(queue: list[Skill]) -> bool:
    """It is as hard as any other queue, and neither a grant nor a request tells the verdict."""
    flaws = [skill.answer for skill in queue if skill.answer and skill.is_flawed]
    return (
        len({flaw.kinds[0] for flaw in flaws}) >= 5
        and sum(flaw.is_subtle for flaw in flaws) in (3, 4)
        and sum(bool(skill.accepted) for skill in queue) >= 2
        and _is_no_guide("allowed-tools:", queue)
        and _is_no_guide("urlopen", queue)
    )


def _is_no_guide(word: str, queue: list[Skill]) -> bool:
    """Some flawed skills have the word and some do not, and the same goes for the sound ones."""
    return len({(skill.is_flawed, word in "".join(skill.files.values())) for skill in queue}) == 4
