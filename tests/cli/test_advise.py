import json


def test_several_answers_come_each_with_its_reason(forge):
    flags = ("--every-event", "--reusable-judgement")
    answers = json.loads(forge("advise", *flags, "--json").stdout)["primitives"]
    assert [answer["primitive"] for answer in answers] == ["skill", "hook"]
    lines = [f"{answer['primitive']}: {answer['reason']}" for answer in answers]
    assert forge("advise", *flags).stdout.splitlines() == lines
