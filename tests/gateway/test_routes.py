"""Access, bad input, and the routes beside chat completions."""

import json

import pytest

from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.endpoint import error

CHAT = "/v1/chat/completions"
BODY = {"model": "tutor", "messages": [{"role": "user", "content": "Hi"}]}
JSON = {"Content-Type": "application/json"}


def fault(response):
    return response.status_code, response.json()["error"]["code"]


def test_bad_input_gets_its_4xx_and_reaches_no_model(gateway):
    served = gateway(most_body_bytes=10_000)
    post, get = served.http.post, served.http.get
    for response, expected in [
        (post(CHAT, content=b"{", headers=JSON), (400, "invalid_json")),
        (post(CHAT, content=b"[" * 5000, headers=JSON), (400, "invalid_json")),
        (post(CHAT, json=[]), (400, "invalid_json")),
        (post(CHAT, content=b"{}"), (415, "unsupported_media_type")),
        (post(CHAT, json={"a": "a" * 10_000}), (413, "request_too_large")),
        (post(CHAT + "/", json={}), (400, "invalid_messages")),
        (post(CHAT, json=BODY | {"n": 2}), (400, "unsupported_n")),
        (post(CHAT, json=BODY, headers={"X-Viable-Learner": "a b"}), (400, "invalid_learner")),
        (post(CHAT, json=BODY, headers={"X-Viable-Activity": "_"}), (400, "invalid_activity")),
        (post("/v1/check", json={}), (400, "invalid_check")),
        (post("/v1/check", json={"reply": "Hi", "rewrite": 10}), (400, "invalid_check")),
        (post("/v1/check", json={"reply": "Hi", "guideline": []}), (400, "invalid_check")),
        (post("/v1/teaching/instructions", json={"teaching": 1}), (400, "invalid_teaching")),
        (get("/v1/responses/resp_1"), (404, "unsupported_endpoint")),
        (post("/v1/completions", json=BODY), (404, "not_found")),
        (get("/a%0Ab"), (404, "not_found")),
    ]:
        assert fault(response) == expected
    assert served.endpoint.requests == []


def test_no_kind_of_value_in_any_field_gives_a_500(gateway, store):
    served = gateway(otherwise="PASS", store=store, policy=Policy("reviewer", keep_text=True))
    fields = {
        CHAT: "model messages n stream tools tool_choice response_format modalities user",
        "/v1/check": "reply message history teaching section rewrite model reviewer answer_key "
        "key_concepts question instructions",
        "/v1/teaching/instructions": "teaching section",
    }
    odd = [1e308, "\ud83d", [{"role": ["user"], "content": {}}], {"type": [], "sections": [1]}]
    for path, names in fields.items():
        for body in ({name: value} for name in names.split() for value in odd):
            content = json.dumps(BODY | {"reply": "Hi", "user": "ada"} | body)
            assert served.http.post(path, content=content, headers=JSON).status_code < 500, body


def test_with_no_token_only_this_machine_is_served(gateway):
    http = gateway(cors="http://localhost:3000", otherwise="PASS").http
    assert http.get("/health").json() == {"status": "ok", "checks": True, "records": False}
    assert fault(http.get("/health", headers={"X-Real-IP": "x"})) == (403, "local_only")
    stranger = http.post(CHAT, json=BODY, headers={"Origin": "http://localhost:4000"})
    assert fault(stranger) == (403, "local_only")
    allowed = http.post(CHAT, json=BODY, headers={"Origin": "http://localhost:3000"})
    assert allowed.headers["access-control-allow-origin"] == "http://localhost:3000"
    assert allowed.status_code == 200


@pytest.mark.parametrize(
    ("key", "headers", "sent_on"),
    [
        ("own", {"Authorization": "Bearer token"}, ["Bearer own"]),
        ("own", {"X-Viable-Token": "token", "Authorization": "Bearer k"}, ["Bearer own"]),
        ("own", {"X-Viable-Token": "wrong", "Authorization": "Bearer token"}, []),
        (None, {"X-Viable-Token": "token", "Authorization": "Bearer k"}, ["Bearer k"]),
        (None, {"X-Viable-Token": "token", "Authorization": "Bearer token"}, [None]),
        (None, {"Authorization": "Bearer token"}, []),
        ("own", {"Authorization": "Basic !"}, []),
    ],
)
def test_the_token_admits_a_caller_and_never_goes_upstream(gateway, key, headers, sent_on):
    served = gateway("Hi", key=key, token="token", policy=Policy())
    response = served.http.post(CHAT, json=BODY, headers=headers)
    assert response.status_code == (200 if sent_on else 401)
    assert [each.headers["Authorization"] for each in served.endpoint.requests] == sent_on
    assert served.http.get("/health").status_code == 200


def test_a_header_chooses_among_activities(gateway):
    served = gateway("Hi", policy=Policy(), activities={"a": Activity(teaching={"goal": "Add."})})

    def ask(name):
        return served.http.post(CHAT, json=BODY, headers={"X-Viable-Activity": name})

    assert fault(ask("")) == (400, "activity_required")
    assert fault(ask("b")) == (404, "activity_not_found")
    assert ask("a").headers["x-viable-activity"] == "a"
    assert "Add." in served.endpoint.bodies[0]["messages"][0]["content"]


@pytest.mark.parametrize("name", ["meta/llama-3:8b", "@cf/a b/c?d", "/models/x.gguf", "plain"])
def test_any_model_that_upstream_lists_can_be_retrieved(gateway, name):
    listing = {"data": [{"id": name}]}
    served = gateway(otherwise=lambda asked: listing if asked.path == "/v1/models" else error(404))

    assert served.client.models.retrieve(name).id == name


@pytest.mark.parametrize("name", ["%2E%2E", "a/%2E%2E/%2E%2E/files"])
def test_a_models_id_cannot_lead_to_another_of_upstreams_routes(gateway, name):
    served = gateway({"data": []})

    assert served.http.get(f"/v1/models/{name}").json()["error"]["code"] == "not_found"
    assert [each.path for each in served.endpoint.requests] == ["/v1/models"]


def test_models_and_embeddings_are_relayed(gateway):
    model = {"id": "tutor:1b", "object": "model"}
    served = gateway({"data": [model]}, model, {"data": [{"embedding": [0.5]}]})
    assert [each.id for each in served.client.models.list()] == ["tutor:1b"]
    assert served.client.models.retrieve("tutor:1b").id == "tutor:1b"
    made = served.client.embeddings.create(model="e", input="Hi", user="ada")
    assert made.data[0].embedding == [0.5]
    paths = [each.path for each in served.endpoint.requests]
    assert paths == ["/v1/models", "/v1/models/tutor:1b", "/v1/embeddings"]
    assert "user" not in served.endpoint.requests[2].body


def test_a_check_alone_uses_the_activity_and_substitutes_nothing(gateway):
    result = gateway().http.post("/v1/check", json={"reply": "It is 56."}).json()
    assert (result["outcome"], result["reply"]) == ("unverified", "It is 56.")
    assert (result["reviewer"], len(result["rounds"])) == ("reviewer", 1)


def test_instructions_keep_what_is_for_the_teacher_apart(gateway):
    def ask(**body):
        return http.post("/v1/teaching/instructions", json=body).json()

    http = gateway().http
    own = ask()
    assert "Learn the sevens." in own["instructions"]
    assert "fingers" not in own["instructions"] + str(own["settings"])
    assert (own["watch_for"], own["errors"]) == ("Counting on fingers.", [])
    misfit = ask(teaching={"goal": "Add.", "help": "lots"})
    assert (misfit["settings"]["goal"], misfit["settings"]["help"]) == ("Add.", None)
    assert len(misfit["errors"]) == 1


def test_a_rewrite_that_upstream_refuses_is_no_fault_of_the_request(gateway):
    served = gateway(error(404, "No such model."))
    checked = served.http.post("/v1/check", json={"reply": "It is 56.", "rewrite": 1})
    assert (checked.status_code, checked.json()["outcome"]) == (200, "unverified")


def test_no_spelling_of_the_teachers_address_goes_without_the_password(gateway, store):
    http = gateway(store=store).http
    for path in ("/teacher", "/teacher//", "/teacher%0A", "/teacher%0A/"):
        assert http.get(path).status_code in (401, 404)
