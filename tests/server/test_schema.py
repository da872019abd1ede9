import json
import re
from typing import get_args

from jsonschema import Draft202012Validator
from server.serving import FLEE, NOTE, SECRET, WALK, fetch, hear

from footfall.adapters.server import HOST, Server
from footfall.adapters.server.schema import answer_name, json_schema
from footfall.core.questions.requests import AnyQuestion

DEFINITIONS = json_schema()["$defs"]
EXAMPLES = {"who": "ilsa", "target": "orc", "to": [0, 0], "command": FLEE}


def fits(message, name):
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": DEFINITIONS}).validate(message) is None


def test_every_question_and_its_real_answer_fit_the_schema(table):
    table.client(HOST).play(WALK, NOTE)
    for question in get_args(AnyQuestion):
        tag, schema = question.__struct_config__.tag, DEFINITIONS[question.__name__]
        request = {"ask": tag} | {key: EXAMPLES[key] for key in schema["required"] if key != "ask"}
        assert fits(request, "Request")
        for who in (HOST, "ann"):
            answer = table.client(who).play(request)
            assert fits(answer, answer_name(tag))
            assert answer.keys() == DEFINITIONS[answer_name(tag)]["properties"].keys()


def test_commands_refusals_and_pushes_fit_the_schema(table):
    ann = table.client("ann")
    with ann.stream() as stream:
        assert (
            fits(WALK, "Request") and fits(ann.play(WALK), "CommandAnswer") and fits(hear(stream), "Report")
        )
    refusal = ann.post({"do": "move", "who": "ilsa", "path": [[1, 2], *[[x, 3] for x in range(2, 11)]]})[1]
    assert fits(refusal, "Refusal") and {"square", "rule"} <= refusal.keys()
    assert refusal.keys() <= DEFINITIONS["Refusal"]["properties"].keys()
    with ann.stream("patches=1") as stream:
        assert fits(hear(stream), "Update") and ann.play(FLEE) and fits(hear(stream), "Update")
    assert fits(ann.get("seat")[1], "Access") and fits(table.client(HOST).get("tokens")[1], "Invitations")


def test_the_schema_is_valid_and_rejects_what_the_server_does(table):
    schema = fetch(f"{table.url}/schema.json")[1]
    Draft202012Validator.check_schema(schema)
    for wrong in (
        {"do": "dance"},
        {"do": "stop"},
        WALK | {"speed": 9},
        {"ok": False},
        {"ok": False, "code": "tired", "message": ""},
    ):
        assert not Draft202012Validator(schema).is_valid(wrong)


def test_openapi_covers_every_route_and_its_references_resolve(table):
    document = fetch(f"{table.url}/openapi.json")[1]
    routes = {route.path_format for route in Server(secret=SECRET)._app.routes}
    assert document["paths"].keys() == routes - {"/schema.json", "/openapi.json"}
    named = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(document)))
    assert {"Request", "Answer", "Move", "Moved"} <= named <= document["components"]["schemas"].keys()
