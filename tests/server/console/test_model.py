import pytest

from tests.endpoint import Endpoint, error
from tests.server.console.teachers import PRACTICE, Learner, Teacher

KEY = "sk-a-secret-key-0123456789"


@pytest.fixture
def endpoint():
    with Endpoint(otherwise="PASS") as running:
        yield running


@pytest.fixture
def teacher(start):
    return Teacher(start(services={}))


def connect(teacher, endpoint, **more):
    fields = {"address": endpoint.url, "key": KEY, "reply": "writer", "reviewer": "checker"}
    return teacher.at("/console/model").submit("save", fields | more)


def keys_sent(endpoint):
    return {request.headers["Authorization"] for request in endpoint.requests}


def test_a_saved_model_answers_learners_at_once_and_after_a_restart(start, store, endpoint):
    teacher = Teacher(start(services={}, **store))
    assert "The AI cannot reply yet" in teacher.add().text
    assert Learner(teacher.client).post(f"{PRACTICE}/messages", message="Hi").status_code == 503
    page = connect(teacher, endpoint)
    assert KEY not in page.response.text
    for client in (teacher.client, start(services={}, **store)):
        Learner(client).say("Hi")
    assert [body["model"] for body in endpoint.bodies] == ["writer", "checker"] * 2
    assert keys_sent(endpoint) == {f"Bearer {KEY}"}


def test_the_test_says_what_each_model_did_and_never_the_key(teacher, endpoint):
    refusal = error(401, f"The key {KEY} is wrong")
    endpoint.otherwise = lambda request: "Hello!" if request.body["model"] == "writer" else refusal
    page = connect(teacher, endpoint).submit("test")
    works, fails = page.texts(".told")
    assert "It works writer" in works
    assert "Hello!" in works
    assert "It failed checker" in fails
    assert "Check the key" in fails
    assert KEY not in page.response.text


def test_the_key_is_kept_until_the_address_changes(teacher, endpoint):
    connect(teacher, endpoint).submit("save", reply="another").submit("test")
    assert keys_sent(endpoint) == {f"Bearer {KEY}"}
    with Endpoint(otherwise="Hi") as elsewhere:
        page = teacher.at("/console/model").submit("save", address=elsewhere.url)
        assert "the old key was dropped" in page.told
        page.submit("test")
        assert keys_sent(elsewhere) == {None}


@pytest.mark.parametrize("address", ["", "ftp://a", "https://me:pw@a.example", "https://a.b?key=k"])
def test_an_address_that_is_unusable_or_holds_a_secret_is_refused(teacher, endpoint, address):
    page = connect(teacher, endpoint, address=address)
    assert page.status == 400
    assert KEY not in page.response.text
    assert "OPENAI_" not in page.told


def test_no_file_of_the_store_holds_the_key_and_another_token_cannot_read_it(
    teacher, start, endpoint, tmp_path
):
    connect(teacher, endpoint)
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir())
    assert endpoint.url.encode() in stored
    assert KEY.encode() not in stored
    rekeyed = Teacher(
        start(services={}, token="another-token-altogether"), "another-token-altogether"
    )
    assert "Enter the key again" in rekeyed.at("/console/model").text


def test_the_operators_endpoint_and_models_win(teacher, start, endpoint, monkeypatch):
    connect(teacher, endpoint)
    with Endpoint(otherwise="Hi") as operators:
        monkeypatch.setenv("OPENAI_BASE_URL", operators.url)
        page = Teacher(start(services={}, models={"reply": "theirs"})).at("/console/model")
        offered = {field["name"] for field in page.html.select("form input:not([type=hidden])")}
        assert offered == {"reviewer", "speech", "transcribe", "image"}
        page.submit("test")
        assert [body["model"] for body in operators.bodies] == ["theirs"]
        assert keys_sent(operators) == {None}
    assert not endpoint.requests


def test_disconnecting_erases_what_was_saved(teacher, endpoint):
    page = connect(teacher, endpoint).submit("clear")
    assert page.fields("save")["address"] == ""
    assert "Connect a model" in teacher.at("/console").text
