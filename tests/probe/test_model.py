import json
from http.client import HTTPConnection

import pytest

from forge.probe.model import REPLIES, serve
from forge.probe.turn import Call

CALL = Call("Write", {"content": "文"})


def post(model, path, request):
    connection = HTTPConnection(*model.server_address)
    try:
        connection.request("POST", path, json.dumps(request))
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


@pytest.mark.parametrize("path", REPLIES)
def test_the_script_is_spent_once_and_only_on_requests_with_tools(path):
    requests = [{"title": "?"}, {"tools": [1]}, {"tools": [2]}]
    with serve([CALL]) as model:
        replies = [post(model, f"{path}?beta=true", request)[1] for request in requests]
    assert [json.dumps(json.dumps(CALL.arguments)) in reply for reply in replies] == [0, 1, 0]
    assert ["Done." in reply for reply in replies] == [1, 0, 1]
    assert model.requests == requests


def test_calls_with_one_cue_wait_for_it_and_go_together():
    script = [Call("First", {}, cue="go"), Call("Second", {}), Call("Third", {}, cue="go")]
    requests = [{"tools": [1], "input": text} for text in ("wait", "wait", "go", "go")]
    with serve(script) as model:
        replies = [post(model, "/v1/responses", request)[1] for request in requests]
    made = [[call.tool for call in script if call.tool in reply] for reply in replies]
    assert made == [["Second"], [], ["First", "Third"], []]


@pytest.mark.parametrize(
    "result",
    [
        {"call_id": "call_1", "output": "Denied."},
        {"content": [{"tool_use_id": "call_1", "content": "Denied."}]},
        {"tool_call_id": "call_1", "content": "Denied."},
    ],
)
def test_only_a_call_that_was_answered_has_a_result(result):
    with serve([CALL, CALL]) as model:
        post(model, "/v1/responses", {"input": [{"call_id": "call_0", "name": "Write"}, result]})
    assert model.results() == ["Denied."]


def test_it_listens_on_loopback_and_serves_only_a_model():
    with serve([]) as model:
        assert model.server_address[0] == "127.0.0.1"
        assert post(model, "/telemetry", {})[0] == 404
    assert model.requests == []
