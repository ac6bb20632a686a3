"""A model server on loopback that follows a script in each host's protocol, and logs requests."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from forge.probe.turn import Call, Json, strings

Calls = dict[str, Call]  # by id

_LAST_WORD = "Done."
# In each protocol, the key that ties a tool's result to its call, and the key of the result.
_RESULT_KEYS = {"call_id": "output", "tool_use_id": "content", "tool_call_id": "content"}


def _event(kind: str, **fields: Any) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _response_item(call_id: str, call: Call) -> Json:
    item = {"call_id": call_id, "name": call.tool}
    if call.tool == "apply_patch":  # It takes free text, where other tools take JSON.
        item |= {"type": "custom_tool_call", "input": call.arguments["input"]}
    else:
        item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
    if call.namespace:
        item["namespace"] = call.namespace
    return item


def _responses(calls: Calls, reply_id: str) -> Iterator[str]:
    items = [_response_item(call_id, call) for call_id, call in calls.items()]
    content = [{"type": "output_text", "text": _LAST_WORD}]
    for item in items or [{"type": "message", "role": "assistant", "content": content}]:
        yield _event("response.output_item.done", item=item)
    yield _event("response.completed", response={"id": reply_id})


def _messages(calls: Calls, reply_id: str) -> Iterator[str]:
    blocks: list[tuple[Json, Json]] = [
        (
            {"type": "tool_use", "id": call_id, "name": call.tool, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)},
        )
        for call_id, call in calls.items()
    ]
    word = ({"type": "text", "text": ""}, {"type": "text_delta", "text": _LAST_WORD})
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": reply_id, "type": "message", "role": "assistant", "content": []}
    yield _event("message_start", message=message | {"model": "scripted", "usage": usage})
    for index, (block, delta) in enumerate(blocks or [word]):
        yield _event("content_block_start", index=index, content_block=block)
        yield _event("content_block_delta", index=index, delta=delta)
        yield _event("content_block_stop", index=index)
    reason = "tool_use" if calls else "end_turn"
    yield _event("message_delta", delta={"stop_reason": reason}, usage=usage)
    yield _event("message_stop")


def _chat_completions(calls: Calls, reply_id: str) -> Iterator[str]:
    made = [
        {
            "index": index,
            "id": call_id,
            "type": "function",
            "function": {"name": call.tool, "arguments": json.dumps(call.arguments)},
        }
        for index, (call_id, call) in enumerate(calls.items())
    ]
    delta = {"role": "assistant", **({"tool_calls": made} if made else {"content": _LAST_WORD})}
    chunk = {"id": reply_id, "object": "chat.completion.chunk", "model": "scripted"}
    for part, reason in ((delta, None), ({}, "tool_calls" if made else "stop")):
        choices = [{"index": 0, "delta": part, "finish_reason": reason}]
        yield f"data: {json.dumps(chunk | {'choices': choices})}\n\n"
    yield "data: [DONE]\n\n"


REPLIES: dict[str, Callable[[Calls, str], Iterator[str]]] = {
    "/v1/responses": _responses,
    "/v1/messages": _messages,
    "/v1/chat/completions": _chat_completions,
}


def tool_results(value: Any) -> Iterator[tuple[str, str]]:
    """Yield the call's id and the text of each tool result in a request."""
    if isinstance(value, dict):
        for id_key, result_key in _RESULT_KEYS.items():
            if id_key in value and result_key in value:
                yield value[id_key], "\n".join(strings(value[result_key]))
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from tool_results(item)


# HTTPServer would look up the machine's name, which can be slow with no network.
class ScriptedModel(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, calls: Iterable[Call]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests: list[Json] = []
        self._script = {f"call_{number}": call for number, call in enumerate(calls)}
        self._unsent = dict(self._script)

    def reply(self, path: str, request: Json) -> str:
        """Make the calls that are due. A request with no tools, as for a title, gets none."""
        self.requests.append(request)
        calls = self._due_calls(json.dumps(request)) if request.get("tools") else {}
        self._unsent = {key: call for key, call in self._unsent.items() if key not in calls}
        return "".join(REPLIES[path](calls, f"reply_{len(self.requests)}"))

    def _due_calls(self, request: str) -> Calls:
        """Give the first unsent call that need not wait, with any others that share its cue."""
        for call_id, call in self._unsent.items():
            if not call.cue:
                return {call_id: call}
            if call.cue in request:
                return {key: other for key, other in self._unsent.items() if other.cue == call.cue}
        return {}

    def results(self) -> list[str]:
        """Give what the model was told of each call, in the order of the script."""
        found = dict(tool_results(self.requests))
        return [found[call_id] for call_id in self._script if call_id in found]


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if path not in REPLIES:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        reply = self.server.reply(path, json.loads(body)).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: the requests themselves are the record."""


@contextmanager
def serve(calls: Iterable[Call]) -> Iterator[ScriptedModel]:
    """Run a model that makes these calls, for as long as the block lasts."""
    with ScriptedModel(calls) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
