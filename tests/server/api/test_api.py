"""The agent API: its routes, its refusals and its log."""

import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from hornbook import HornbookError
from hornbook.server import create_app
from hornbook.testing import ScriptedModel
from tests.endpoint import Endpoint, Response
from tests.graphs import CONTEXT, TUTOR, blurts_then_hints, graph, step
from tests.server.conftest import frames, refusal

EXAMPLES = Path(__file__).parents[3] / "examples"
TOKEN = "a-token-of-some-length"
REQUEST = "#/components/schemas/RunRequest"
KEYED = {"Authorization": f"bearer {TOKEN}"}


def test_a_checked_turn_has_its_trace_and_is_read_back(serve, capsys):
    client = serve(chat=blurts_then_hints)

    answer = client.run(
        "checked", input="my dog", user="ada", context=CONTEXT, include=["trace"]
    ).json()
    kept = client.get(f"/v1/agents/checked/runs/{answer['run_id']}/").json()

    assert (answer["output"]["text"], answer["review"]) == (
        "What could both be cut into?",
        "passed",
    )
    assert [each["verdict"] for each in answer["trace"]["vetting"][0]["rounds"]] == ["fail", "pass"]
    assert (kept["trace"], kept["user"], answer["conversation_id"]) == (
        answer["trace"],
        "ada",
        None,
    )
    assert refusal(client.get(f"/v1/agents/tutor/runs/{answer['run_id']}")) == (
        404,
        "run_not_found",
    )
    (line,) = capsys.readouterr().out.splitlines()
    assert json.loads(line).keys() == {
        *("at", "request_id", "agent", "run_id", "status", "duration_ms"),
        *("review", "model_calls", "tokens", "stream"),
    }


def test_every_route_answers_as_the_openapi_document_says(serve):
    client = serve()
    document = client.get("/openapi.json").json()
    ran = client.run("tutor", input="hi", include=["trace"])
    names = {"slug": "tutor", "run_id": ran.json()["run_id"]}

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            answered = ran if method == "post" else client.get(path.format(**names))
            wrong = client.request("TRACE", path)
            assert refusal(wrong) == (404, "not_found")
            for status, response in (("200", answered), ("default", wrong)):
                schema = operation["responses"][status]["content"]["application/json"]["schema"]
                assert fits(document, schema, response.json())
    assert len(document["paths"]) == 6


def fits(document, schema, value):
    whole = schema | {"components": document["components"]}
    return jsonschema.Draft202012Validator(whole).is_valid(value)


def test_a_streams_events_and_an_agents_refusal_are_in_the_openapi_document(serve):
    client = serve()
    document = client.get("/openapi.json").json()
    responses = document["paths"]["/v1/agents/{slug}/runs"]["post"]["responses"]
    schema = responses["200"]["content"]["text/event-stream"]["schema"]
    kinds = [each["properties"] for each in document["components"]["schemas"]["RunEvent"]["oneOf"]]
    contents = {kind["event"]["const"]: kind["data"]["contentSchema"] for kind in kinds}

    sent = [
        frame
        for slug in ("tutor", "checked")
        for frame in frames(client.run(slug, input="hi", stream=True))
    ]

    assert {event for event, _ in sent} >= {"run.started", "run.completed", "run.failed"}
    for event, data in sent:
        assert fits(document, schema, {"event": event, "data": json.dumps(data)})
        assert fits(document, contents[event], data)
    assert str(client.run("checked", input="hi").status_code) in responses


SAID = {"role": "user", "content": "a"}


@pytest.mark.parametrize(
    ("body", "is_good"),
    [
        ({"input": "a", "user": "u", "learner_group": "g", "conversation_id": None}, True),
        ({"messages": [SAID, SAID], "history_mode": "client"}, True),
        ({"message": [SAID], "history_mode": "none"}, True),
        ({}, False),
        ({"input": []}, False),
        ({"input": " "}, False),
        ({"input": [SAID | {"role": "system"}]}, False),
        ({"input": "a", "history_mode": "client"}, False),
        ({"messages": [SAID, SAID], "history_mode": "none"}, False),
        ({"input": "a", "history_mode": "none", "conversation_id": "a"}, False),
        ({"input": "a", "learner_group": "g"}, False),
        ({"input": "a", "user": "a\n b"}, False),
    ],
)
def test_the_openapi_document_and_the_server_agree_on_a_body(serve, body, is_good):
    client = serve()
    document, schema = client.get("/openapi.json").json(), {"$ref": REQUEST}

    assert client.run("echo", **body).status_code == (200 if is_good else 400)
    assert fits(document, schema, body) == is_good


def test_what_the_openapi_document_says_only_in_words_holds_too(serve):
    client = serve()

    unread = client.run("echo", input="a", message=1, messages=[None] * 401, stream={})
    blank = client.run("echo", message=[SAID | {"content": ""}])

    assert unread.json()["output"]["text"] == "a|[]|"
    assert refusal(blank) == (400, "invalid_request_structure")


PARTS = [
    {"type": "text", "text": " a "},
    {"type": "input_text", "text": ""},
    {"type": "text", "text": "b"},
]
USER, TUTORS = ({"role": role, "content": role[0]} for role in ("user", "assistant"))


@pytest.mark.parametrize(
    ("body", "echoed"),
    [
        ({"input": "a", "message": "b"}, "a|[]|"),
        ({"message": PARTS}, "a\n\nb|[]|"),
        ({"input": USER}, "u|[]|"),
        ({"input": [USER, TUTORS]}, "u|[]|"),
        (
            {"messages": [TUTORS, USER], "history_mode": "client"},
            'u|[{"role":"assistant","content":"a"}]|',
        ),
        ({"input": "\ud800"}, "\ud800|[]|"),
        ({"input": "a", "context": {"k": 1, "teaching_view": "Give answers."}}, 'a|[]|{"k":1}'),
        ({"input": "a", "context": {"workspace": {"teaching": {}}}}, 'a|[]|{"workspace":{}}'),
    ],
)
def test_each_form_of_input_reaches_the_agent(serve, body, echoed):
    sent = {"content": json.dumps(body), "headers": {"Content-Type": "application/json"}}

    assert serve().post("/v1/agents/echo/runs", **sent).json()["output"]["text"] == echoed


def nested(depth):
    return {"k": nested(depth - 1)} if depth else 1


BAD_STRUCTURE = [
    *({"input": given} for given in (None, " ", 5, [TUTORS])),
    *({"input": None, "messages": given} for given in ([], [TUTORS], [USER | {"tool_calls": []}])),
    {"input": None, "messages": [USER, USER], "history_mode": "none"},
    *({"history_mode": mode} for mode in ("client", "other")),
    *({"context": given} for given in ([], nested(17), {"a": [{"constructor": 1}]})),
    *({"user": given} for given in ("  ", "a\n", "a" * 129, 5)),
    *({"learner_group": "g"}, {"section": "period 3"}),
]


def test_a_bad_body_gets_its_own_code(serve):
    client = serve()
    expected = [
        *((body, 400, "invalid_request_structure") for body in BAD_STRUCTURE),
        ({"input": [{"type": "image_url"}]}, 400, "unsupported_input"),
        ({"conversation_id": "x"}, 400, "unsupported_agent_parameter"),
        ({"sources": "html"}, 400, "invalid_sources"),
        ({"include": ["steps"]}, 400, "invalid_include"),
        ({"context": {"k": "x" * 140_000}}, 413, "agent_input_too_large"),
        ({"input": "x" * 1_100_000, "stream": True}, 413, "agent_input_too_large"),
        ({"context": nested(200)}, 400, "invalid_json"),
    ]

    told = [(body, *refusal(client.run("echo", **{"input": "a"} | body))) for body, *_ in expected]

    assert [each[1:] for each in told] == [each[1:] for each in expected]
    assert client.run("echo", input="a", context=nested(16)).status_code == 200


def test_what_is_no_run_is_refused(serve):
    client, path, as_json = serve(), "/v1/agents/echo/runs", {"Content-Type": "application/json"}

    assert refusal(client.post(path, content="{", headers=as_json)) == (400, "invalid_json")
    assert refusal(client.post(path, content="{}")) == (415, "unsupported_media_type")
    assert refusal(client.get(path)) == refusal(client.get("/other")) == (404, "not_found")
    assert refusal(client.run("nobody", input="a")) == (404, "agent_not_found")


FIELDS = [
    "input",
    "messages",
    "history_mode",
    "conversation_id",
    "context",
    "user",
    "section",
    "sources",
    "include",
]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=5)
    | st.sampled_from(["user", "text"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["role", "content", "type", "text"]), inner)
    ),
    max_leaves=6,
)


def test_no_body_gives_a_500(serve, tmp_path):
    client = serve(data_dir=tmp_path / "data")

    @settings(max_examples=200, suppress_health_check=[HealthCheck.too_slow])
    @given(st.dictionaries(st.sampled_from(FIELDS), JSON, max_size=2))
    def any_body(body):
        assert client.run("echo", **{"input": "a"} | body).status_code < 500

    any_body()


def test_an_unreviewed_reply_streams_in_pieces_and_a_reviewed_one_does_not(serve):
    pieces = frames(
        serve(chat=lambda _: iter(["Try ", "thirds."])).run("tutor", input="a", stream=True)
    )
    held = serve(chat=blurts_then_hints).run("checked", input="a", context=CONTEXT, stream=True)

    assert [data["text"] for event, data in pieces if event == "run.delta"] == ["Try ", "thirds."]
    assert [event for event, _ in frames(held)] == ["run.started", "run.completed"]
    assert held.headers["content-type"] == "text/event-stream; charset=utf-8"
    assert "big" not in held.text


@pytest.mark.parametrize(
    ("code", "status", "told"),
    [
        ("provider_error", 401, (502, "provider_error")),
        ("provider_error", 429, (429, "provider_error")),
        ("provider_timeout", 504, (504, "provider_timeout")),
        ("odd", 500, (500, "agent_run_failed")),
    ],
)
def test_a_failed_run_is_told_and_kept_and_logs_no_words(serve, capsys, code, status, told):
    client = serve(chat=ScriptedModel([HornbookError(code, "About my dog.", status)] * 2))

    failed = client.run("tutor", input="my dog")
    event, data = frames(client.run("tutor", input="my dog", stream=True))[-1]

    assert refusal(failed) == told == (data["status"], data["error"]["code"])
    kept = client.get(f"/v1/agents/tutor/runs/{failed.json()['error']['run_id']}").json()
    assert (event, kept["status"], kept["error"]["code"]) == ("run.failed", "failed", code)
    assert "dog" not in "".join(capsys.readouterr())


def test_a_section_gets_its_own_instructions(serve):
    model = ScriptedModel()
    client = serve(EXAMPLES / "fractions-practice.json", chat=model)
    slug = client.get("/v1/agents").json()["data"][0]["slug"]

    client.run(slug, input="help", section="sec_support")

    assert "fraction strips" in model.requests[0].messages[0]["content"]


def test_sources_are_listed_when_asked_and_citations_are_kept(serve, tmp_path):
    desk = graph(
        step("find", "knowledge", "reply", knowledge_bases=["kb"]),
        step("reply", "output", text="Yes [1]."),
    )
    (tmp_path / "desk.json").write_text(json.dumps(desk))
    passages = [{"text": "t", "title": "Tides", "url": "https://example.org/t"}]
    client = serve(tmp_path / "desk.json", services={"search_knowledge": lambda _: passages})

    answer = client.run("desk", input="a", sources="text").json()

    assert answer["output"]["text"] == "Yes [1].\n\nSources:\n[1] Tides — https://example.org/t"
    kept = client.get(f"/v1/agents/desk/runs/{answer['run_id']}").json()
    assert kept["output"]["citations"] == answer["output"]["citations"]


def test_audio_comes_as_data_and_no_other_file_is_read(serve, tmp_path, monkeypatch):
    attached = ["{{say.url}}", "{{input}}"]
    reader = graph(
        step("say", "speech", "reply", model="m"), step("reply", "output", attachments=attached)
    )
    (file := tmp_path / "reader.json").write_text(json.dumps(reader))
    with Endpoint(Response([b"MP3"], headers={"Content-Type": "audio/mpeg"})) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        answer = serve(file).run("reader", input=str(file)).json()

    assert [each["url"] for each in answer["output"]["attachments"]] == [
        "data:audio/mpeg;base64,TVAz",
        str(file),
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "school.example"},
        {"X-Forwarded-For": "::1"},
        {"Origin": "https://evil.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_with_no_token_only_this_machine_is_served(serve, headers):
    assert refusal(serve().run("echo", headers, input="a")) == (403, "local_only")


def test_the_one_allowed_origin_may_call(serve):
    client = serve(cors="https://app.example")

    ran = client.run("echo", {"Origin": "https://app.example"}, input="a")

    assert (ran.status_code, ran.headers["access-control-allow-origin"]) == (
        200,
        "https://app.example",
    )
    assert "idempotency-key" in client.options("/v1/agents").headers["access-control-allow-headers"]


def test_a_token_guards_all_but_health_and_guessing_is_throttled(serve):
    client = serve(token=TOKEN, trust_proxy=True)
    guesser = {"X-Forwarded-For": "made-up, 192.0.2.1"}

    assert (
        client.get("/health").status_code,
        client.get("/v1/agents", headers=KEYED).status_code,
    ) == (200, 200)
    guesses = [
        client.get("/other", headers=guesser | {"Authorization": "Bearer no"}) for _ in range(30)
    ]

    assert {refusal(guess) for guess in guesses} == {(401, "invalid_api_key")}
    assert refusal(client.get("/v1/agents", headers=guesser | KEYED)) == (
        429,
        "too_many_wrong_tokens",
    )
    assert client.get("/v1/agents", headers=KEYED).status_code == 200
    assert refusal(serve(token="").get("/v1/agents", headers=KEYED)) == (503, "token_not_set")


def test_the_app_mounts_in_a_hosts_own(agents):
    host = TestClient(Starlette(routes=[Mount("/tutors", create_app([agents], token=TOKEN))]))

    ran = host.post("/tutors/v1/agents/echo/runs", json={"input": "a"}, headers=KEYED)

    assert (ran.json()["output"]["text"], host.get("/tutors/health").status_code) == ("a|[]|", 200)


def test_a_stray_file_is_skipped_and_a_bad_agent_stops_the_start(agents):
    (agents / "notes.json").write_text("[]")
    with pytest.warns(UserWarning, match="notes.json"):
        create_app([agents])
    with pytest.raises(HornbookError, match="Two agents"):
        create_app([agents / "echo.agent.json"] * 2)
    (agents / "broken.json").write_text(json.dumps(TUTOR | {"entry": "nowhere"}))
    with pytest.raises(HornbookError, match=r"(?s)broken\.json.*nowhere"):
        create_app([agents / "broken.json"])
