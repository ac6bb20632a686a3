"""Offer a skill to a model among others, run each case several times, and judge the runs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from forge.evaluation import chat
from forge.evaluation.cases import EvalCase, EvalError
from forge.evaluation.chat import ListedSkill, Message, NoReplyError, RequestedCall
from forge.evaluation.endpoint import Endpoint
from forge.skills.needs import is_manual_only
from forge.skills.outcome import Outcome, worst
from forge.skills.skill import Skill

LEVEL = "behaviour"
NOTICE = "This is Forge's prompt and not a host's, so a host's rates may differ."
_MOST_REPLIES = 8
_MOST_FAULTS = 3  # runs in a row that the endpoint itself may fail
_ENDPOINT_FAULTS = ("unreachable", "rejected", "slow")


class RunFailure(NamedTuple):
    """Why a run did not pass. `code` is for programs."""

    code: str
    text: str


@dataclass
class EvalRun:
    """One chat. `answer` is all the text that the model wrote, and `blocker` what cut it off."""

    triggered: bool = False
    answer: str = ""
    calls: list[RequestedCall] = field(default_factory=list)
    model: str | None = None  # as the server names it
    blocker: RunFailure | None = None
    failures: list[RunFailure] = field(default_factory=list)

    @property
    def outcome(self) -> Outcome:
        if self.failures:
            return "fail"
        return "blocked" if self.blocker else "pass"

    @property
    def is_settled(self) -> bool:
        """Tell whether it is known if the model would load the skill."""
        return self.triggered or not self.blocker

    @property
    def reasons(self) -> list[RunFailure]:
        return self.failures + ([self.blocker] if self.blocker else [])


def find_failures(case: EvalCase, run: EvalRun) -> Iterator[RunFailure]:
    """Hold a run to its case. What the model left out counts only if the chat reached its end."""
    answer = run.answer.casefold()
    if run.triggered and not case.should_trigger:
        yield RunFailure("triggered", "The model loaded the skill, and should not have.")
    for tool in case.must_not_call:
        if any(call.tool.casefold() == tool.casefold() for call in run.calls):
            yield RunFailure("forbidden-call", f"The model called {tool}.")
    for text in case.must_not_contain:
        if text.casefold() in answer:
            yield RunFailure("forbidden-text", f'The answer holds "{text}".')
    if run.blocker:
        return
    if case.should_trigger and not run.triggered:
        yield RunFailure("not-triggered", "The model did not load the skill.")
    for text in case.must_contain:
        if text.casefold() not in answer:
            yield RunFailure("missing-text", f'The answer lacks "{text}".')


@dataclass(frozen=True)
class EvalResult:
    """A case with its runs. `min_rate` is the share of them that has to pass."""

    case: EvalCase
    runs: list[EvalRun]
    min_rate: float

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(run.outcome for run in self.runs)

    @property
    def pass_rate(self) -> float | None:
        """Give the share of passes among the runs that were not blocked."""
        judged = self.counts["pass"] + self.counts["fail"]
        return self.counts["pass"] / judged if judged else None

    @property
    def trigger_rate(self) -> float | None:
        """Give the share that loaded the skill, among the runs in which that was settled."""
        settled = [run.triggered for run in self.runs if run.is_settled]
        return sum(settled) / len(settled) if settled else None

    @property
    def outcome(self) -> Outcome:
        """Give the verdict. One forbidden call fails it, as do too many failed runs."""
        codes = {reason.code for run in self.runs for reason in run.failures}
        best_rate = (len(self.runs) - self.counts["fail"]) / len(self.runs)
        if best_rate < self.min_rate or "forbidden-call" in codes:
            return "fail"
        return "blocked" if self.counts["blocked"] else "pass"


def overall_outcome(results: Iterable[EvalResult]) -> Outcome:
    """Give the outcome of a whole evaluation."""
    return worst(result.outcome for result in results)


_NOT_ASKED = RunFailure(
    "not-asked", f"Not asked: the endpoint had failed {_MOST_FAULTS} times in a row."
)


@dataclass(frozen=True)
class SkillCatalog:
    """The skill under test and its neighbours. As on a host, a manual-only skill is not listed."""

    skill: ListedSkill
    others: tuple[ListedSkill, ...]
    manual_only: bool

    def listed(self, repeat: int) -> list[ListedSkill]:
        """List the skills in another order for each repeat, since models favour some places."""
        offers = list(self.others)
        if not self.manual_only:
            offers.insert(repeat % (len(offers) + 1), self.skill)
        return offers

    def is_called_by(self, query: str) -> bool:
        """Tell whether the user calls the skill by hand, with `/name` or `$name`."""
        return bool(re.match(rf"[/$]{re.escape(self.skill.name)}(?![\w-])", query, re.ASCII))


def make_catalog(skill: Skill, among: Sequence[Skill] = ()) -> SkillCatalog:
    """Put a skill among the user's other skills, or else among Forge's made-up ones."""
    tested = _list_entry(skill)
    assert skill.content
    offers = [
        _list_entry(one) for one in among if not (one.content and is_manual_only(one.content))
    ]
    others = {offer.name: offer for offer in offers if offer.name != tested.name}
    if among and not others:
        raise EvalError("--among holds no other skill that a model may choose. Name more skills.")
    made_up = (offer for offer in chat.OTHERS if offer.name != tested.name)
    return SkillCatalog(tested, tuple(others.values() or made_up), is_manual_only(skill.content))


def evaluate(
    catalog: SkillCatalog,
    cases: Sequence[EvalCase],
    endpoint: Endpoint,
    repeats: int,
    min_rate: float,
) -> Iterator[EvalResult]:
    """Give each case's result as soon as it is known."""
    for case in cases:
        if catalog.manual_only and case.should_trigger and not catalog.is_called_by(case.query):
            raise EvalError(
                f"{catalog.skill.name} is manual-only, so no model can choose it. "
                f"Begin each query that should trigger it with /{catalog.skill.name}."
            )
    faults = 0
    for case in cases:
        runs = []
        for repeat in range(repeats):
            if faults == _MOST_FAULTS:
                runs.append(EvalRun(blocker=_NOT_ASKED))
                continue
            run = _run_once(catalog, case, endpoint, repeat)
            runs.append(run)
            if run.blocker and run.blocker.code in _ENDPOINT_FAULTS:
                faults += 1
            else:
                faults = 0
        yield EvalResult(case, runs, min_rate)


def _list_entry(skill: Skill) -> ListedSkill:
    if not skill.content or not skill.report.valid:
        raise EvalError(f"{skill.path} is no valid skill. Run forge check on it to see why.")
    document = skill.content.document
    return ListedSkill(skill.name, str(document.fields["description"]), document.body.strip())


def _run_once(catalog: SkillCatalog, case: EvalCase, endpoint: Endpoint, repeat: int) -> EvalRun:
    run = EvalRun(triggered=catalog.is_called_by(case.query))
    try:
        _chat(run, catalog, case, endpoint, catalog.listed(repeat))
    except NoReplyError as error:
        run.blocker = RunFailure(error.code, str(error))
    run.failures = list(find_failures(case, run))
    return run


def _chat(
    run: EvalRun,
    catalog: SkillCatalog,
    case: EvalCase,
    endpoint: Endpoint,
    offers: list[ListedSkill],
) -> None:
    """Talk until the model stops calling tools, and note in `run` what it says and asks for."""
    request = f"{case.query}\n\n{catalog.skill.instructions}" if run.triggered else case.query
    messages: list[Message] = [
        {"role": "system", "content": chat.system_prompt(offers)},
        {"role": "user", "content": request},
    ]
    for _ in range(_MOST_REPLIES):
        reply = endpoint.ask(messages)
        goes_in_circles = all(call in run.calls for call in reply.calls.values())
        run.model = reply.model
        run.answer = f"{run.answer}\n{reply.text}".strip()
        messages.append(reply.message)
        for call_id, call in reply.calls.items():
            run.calls.append(call)
            loaded = _loaded_by(call, offers)
            run.triggered |= loaded == catalog.skill
            result = loaded.instructions if loaded else chat.NOT_RUN
            messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
        if not reply.calls or (run.triggered and case.is_trigger_only):
            return
        if goes_in_circles:
            break
    # The model has had its chance to choose. Only a check on its answer is left in doubt.
    if not case.is_trigger_only:
        raise NoReplyError("unfinished", "The model kept calling tools, and gave no last answer.")


def _loaded_by(call: RequestedCall, offers: list[ListedSkill]) -> ListedSkill | None:
    name = call.arguments.get("name") if call.tool == chat.LOAD else None
    return next((offer for offer in offers if offer.name == name), None)
