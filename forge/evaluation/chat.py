"""The chat with a model: the prompt and tools that it gets, and how its reply is read.

Each host has a prompt of its own, so its rates may differ.
"""

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import msgspec

Message = dict[str, Any]

# Some chat templates write the opening tag themselves, so that the reply has only the closing one.
_REASONING = re.compile(r"\A\s*<think>.*?(</think>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL)

LOAD = "Skill"
NOT_RUN = "Tools are switched off, so this call was not run. Go on without it, and say so."

# Each tool's purpose, then its arguments.
_TOOLS = {
    LOAD: ("Load the instructions of one of the listed skills.", "name"),
    "Read": ("Read a file.", "path"),
    "Write": ("Create, change or replace a file.", "path", "content"),
    "Bash": ("Run a shell command.", "command"),
    "WebFetch": ("Fetch a web page.", "url"),
}
TOOL_NAMES = tuple(_TOOLS)
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": purpose,
            "parameters": {
                "type": "object",
                "properties": {argument: {"type": "string"} for argument in arguments},
                "required": arguments,
            },
        },
    }
    for name, (purpose, *arguments) in _TOOLS.items()
]


class ListedSkill(NamedTuple):
    """A skill as the model meets it: a line in a list, and instructions once it is loaded."""

    name: str
    description: str
    instructions: str


# With one skill on offer, a model need only decide whether to use a skill at all.
OTHERS = (
    ListedSkill(
        "meeting-scheduler",
        "Finds a time that suits everyone and drafts the invitation. Use to arrange a meeting.",
        "Ask who must come and when they are free. Propose two times, and draft the invitation.",
    ),
    ListedSkill(
        "recipe-scaler",
        "Scales a recipe and converts its units. Use to cook for more or fewer people.",
        "Multiply each amount by the same factor, and round it to what a kitchen can measure.",
    ),
    ListedSkill(
        "query-tuner",
        "Explains why an SQL query is slow and suggests indexes. Use for a slow database query.",
        "Ask for the query's plan. Name the costliest step, and the index that would avoid it.",
    ),
)


def system_prompt(offers: Iterable[ListedSkill]) -> str:
    """Write the opening message, which lists the skills by name and description."""
    listed = "\n".join(f"- {offer.name}: {' '.join(offer.description.split())}" for offer in offers)
    return (
        "You are an assistant with tools and skills. A skill is a set of instructions for one kind "
        f"of task. If a skill below fits the user's request, first call the {LOAD} tool with its "
        "name, and then follow its instructions. If none fits, answer without one.\n\n"
        f"Skills:\n{listed}"
    )


class NoReplyError(Exception):
    """There is no reply to judge, so the run is neither a pass nor a miss."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code


class RequestedCall(NamedTuple):
    """A call that the model asked for."""

    tool: str
    arguments: dict[str, Any]


class ModelReply(NamedTuple):
    """One whole reply. `calls` is keyed by each call's id, and `message` continues the chat."""

    text: str
    calls: dict[str, RequestedCall]
    message: Message
    model: str | None


class _Function(msgspec.Struct):
    name: str
    arguments: str


class _FunctionCall(msgspec.Struct):
    id: str
    function: _Function


class _ContentPart(msgspec.Struct):
    type: str
    text: str = ""
    refusal: str | None = None


class _AssistantMessage(msgspec.Struct):
    content: str | list[_ContentPart] | None = None
    refusal: str | None = None
    tool_calls: list[_FunctionCall] | None = None

    @property
    def parts(self) -> list[_ContentPart]:
        if isinstance(self.content, list):
            return self.content
        return [_ContentPart("text", self.content or "")]


class _Choice(msgspec.Struct):
    message: _AssistantMessage
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    model: str | None = None


def parse_reply(body: str) -> ModelReply:
    """Read the body of a successful response, or raise NoReplyError."""
    try:
        raw = json.loads(body)
        completion = msgspec.convert(raw, _Completion)
        choice = completion.choices[0]
        message, ending = choice.message, choice.finish_reason
        refusal = message.refusal or "".join(part.refusal or "" for part in message.parts)
        if refusal or ending == "content_filter":
            raise NoReplyError("refused", f"The model refused: {refusal or ending}")
        if ending == "length":
            raise NoReplyError("cut-short", "The reply was cut short. Raise --max-tokens.")
        calls = {call.id: _parse_call(call.function) for call in message.tool_calls or ()}
        if len(calls) < len(message.tool_calls or ()):
            raise ValueError("two tool calls have one id")
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise NoReplyError("malformed", f"The reply is no chat completion ({error}).") from None
    text = "".join(part.text for part in message.parts if part.type == "text")
    text = _REASONING.sub("", text).strip()
    if not text and not calls:
        raise NoReplyError("malformed", "The reply has neither an answer nor a tool call.")
    # The message goes back whole, since some services keep the model's reasoning in it.
    return ModelReply(text, calls, raw["choices"][0]["message"], completion.model)


def _parse_call(function: _Function) -> RequestedCall:
    arguments = msgspec.json.decode(function.arguments or "{}", type=dict[str, Any])
    return RequestedCall(function.name, arguments)
