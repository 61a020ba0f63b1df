"""Speech, images and transcription, through `run_agent` and a scripted endpoint."""

import re
import tempfile
from base64 import b64encode
from email import message_from_bytes
from pathlib import Path

import pytest

import hornbook
from hornbook.services import OpenAIImages, OpenAISpeech, OpenAITranscription
from hornbook.services.web import Downloaded
from hornbook_kernel.errors import HornbookError
from tests.endpoint import Endpoint, Response, error
from tests.graphs import graph, step

KEY = "secret-key-123"
RECORDING = {"type": "file", "file": {"file_data": "data:audio/webm;base64,T3B1cw=="}}
PICTURE = {"data": [{"b64_json": b64encode(b"PNG").decode()}]}
CODES = {
    "speech": "provider_error",
    "image": "image_provider_error",
    "transcribe": "transcribe_provider_error",
}


def audio(content):
    return Response([content], headers={"Content-Type": "audio/mpeg"})


@pytest.fixture
def speech_errors(monkeypatch):
    """What the speech service raised. The run goes on without it."""
    errors, speak = [], OpenAISpeech.__call__

    async def noting(self, request):
        try:
            return await speak(self, request)
        except HornbookError as error:
            errors.append(error)
            raise

    monkeypatch.setattr(OpenAISpeech, "__call__", noting)
    return errors


@pytest.fixture
def run(tmp_path):
    """Run one media step, whose output becomes the result's `data`."""

    def run_step(
        endpoint, kind, message="Hello", folder=tmp_path / "media", options=None, **config
    ):
        services = {
            "speech": OpenAISpeech(endpoint.url, KEY, media_dir=folder),
            "image": OpenAIImages(endpoint.url, KEY, media_dir=folder),
            "transcribe": OpenAITranscription(endpoint.url, KEY),
        }
        agent = graph(
            step("make", kind, "reply", **{"model": "m"} | config),
            step("reply", "output", data="{{make}}"),
        )
        content = [{"type": "text", "text": message}, RECORDING]
        return hornbook.run_agent(agent, content, services=services, **options or {})

    return run_step


@pytest.fixture
def failure(run, speech_errors):
    def run_failing(endpoint, kind, *arguments, **config):
        if kind == "speech":
            (warning,) = run(endpoint, kind, *arguments, **config).warnings
            (raised,) = speech_errors
            assert warning.code == "speech_failed"
            assert raised.message in warning.message
            return raised
        with pytest.raises(hornbook.RunError) as raised:
            run(endpoint, kind, *arguments, **config)
        return raised.value

    return run_failing


@pytest.fixture
def web(monkeypatch):
    """What each public address holds. Nothing reaches a network."""
    files = {}

    async def download(url, *, most_bytes, timeout_ms):
        if url not in files:
            raise HornbookError("http_fetch_failed", "It answered with status 404.", 400)
        return files[url]

    monkeypatch.setattr("hornbook.services.openai.images.download", download)
    monkeypatch.setattr("hornbook.services.openai.transcription.download", download)
    return files


def form_of(request):
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    parts = message_from_bytes(head + request.content).get_payload()
    return {part.get_param("name", header="content-disposition"): part for part in parts}


@pytest.mark.parametrize(
    "length", [{"duration": 1.5}, {"usage": {"type": "duration", "seconds": 1.5}}]
)
def test_the_spoken_english_example_hears_answers_and_saves_its_audio(
    shared, tmp_path, monkeypatch, length
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    heard = {"text": "I want coffee", "language": "en", **length}
    with Endpoint(heard, "A **coffee**? Sure!", audio(b"MP3")) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        example = shared / "upstream/examples/english-conversation.json"
        result = hornbook.run_agent(example, [RECORDING])

    hearing, chat, speech = endpoint.requests
    assert (hearing.path, speech.path) == ("/v1/audio/transcriptions", "/v1/audio/speech")
    assert "I want coffee" in chat.body["messages"][-1]["content"]
    spoken = {"model": "kokoro", "input": "A coffee? Sure!", "voice": "af_heart", "speed": 0.9}
    assert speech.body == spoken
    [attachment] = result.attachments
    saved = Path(attachment["url"])
    assert (attachment["type"], saved.read_bytes()) == ("audio", b"MP3")
    assert saved.parent.parent == tmp_path
    assert result.to_json()["transcript"]["duration_seconds"] == 1.5


@pytest.mark.parametrize(
    ("model", "asked", "sent"),
    [
        ("Kokoro", None, "af_heart"),
        ("tts-1", None, "alloy"),
        ("tts-1", "ef_dora", "nova"),
        ("tts-1", "am_adam", "onyx"),
        ("tts-1", "coral", "coral"),
    ],
)
def test_the_voice_suits_the_model(run, model, asked, sent):
    with Endpoint(audio(b"MP3")) as endpoint:
        result = run(endpoint, "speech", model=model, voice=asked)

    assert endpoint.bodies[0]["voice"] == result.data["voice"] == sent


def test_passages_are_joined_in_order_without_their_tags(run):
    tagged = b"ID3\4\0\0\0\0\1\2" + b"t" * 130
    with_footer = b"ID3\4\0\x10\0\0\0\1" + b"t" * 11

    def read(request):
        if request.body["voice"] == "af_heart":
            return Response([0.05, tagged + b"english"])
        return audio(with_footer + b"chinese")

    with Endpoint(otherwise=read) as endpoint:
        result = run(endpoint, "speech", "Say 你好", model="kokoro", voice="af_heart", format="wav")

    assert [body["response_format"] for body in endpoint.bodies] == ["mp3", "mp3"]
    assert Path(result.data["url"]).read_bytes() == b"englishchinese"


def test_one_failed_passage_fails_the_recording_and_saves_nothing(failure, tmp_path):
    with Endpoint(audio(b"MP3"), error(404, "No such voice")) as endpoint:
        raised = failure(endpoint, "speech", "Say 你好", model="kokoro", voice="af_heart")

    assert (raised.code, raised.status) == ("provider_error", 404)
    assert not (tmp_path / "media").exists()


@pytest.mark.parametrize(
    ("reply", "code"),
    [(error(200, "No voice"), "provider_error"), (audio(b""), "speech_provider_error")],
)
def test_a_success_that_holds_no_audio_is_a_failure(failure, reply, code):
    with Endpoint(reply) as endpoint:
        raised = failure(endpoint, "speech")

    assert (raised.code, raised.status) == (code, 502)


@pytest.mark.parametrize(("asked", "ending"), [("../../x.wav", "xwav"), ("/", "bin")])
def test_a_format_cannot_move_the_file(run, tmp_path, asked, ending):
    with Endpoint(audio(b"WAV")) as endpoint:
        result = run(endpoint, "speech", format=asked)

    [saved] = (tmp_path / "media").iterdir()
    assert result.data["url"] == str(saved)
    assert re.fullmatch(rf"speech-[0-9a-f]{{8}}\.{ending}", saved.name)


def test_a_folder_that_cannot_be_made_is_named(failure, tmp_path):
    (tmp_path / "taken").touch()
    with Endpoint(audio(b"MP3")) as endpoint:
        raised = failure(endpoint, "speech", folder=tmp_path / "taken")

    assert raised.code == "speech_storage_failed"
    assert "taken" in raised.message


def test_pictures_are_saved_from_base64_and_from_addresses(run, web):
    web["https://cdn.example/1"] = Downloaded(b"JPEG", "image/jpeg")
    web["https://cdn.example/2"] = Downloaded(b"?", "text/html")
    answer = {"output_format": "webp", "data": [*PICTURE["data"], *({"url": url} for url in web)]}
    with Endpoint(answer) as endpoint:
        result = run(endpoint, "image", "A fox", n=3, size="256x256")

    assert endpoint.requests[0].path == "/v1/images/generations"
    assert endpoint.bodies == [{"model": "m", "prompt": "A fox", "size": "256x256", "n": 3}]
    saved = [(path.suffix, path.read_bytes()) for path in map(Path, result.data["urls"])]
    assert saved == [(".webp", b"PNG"), (".jpeg", b"JPEG"), (".png", b"?")]


def test_an_edit_is_sent_as_json(run):
    with Endpoint(PICTURE) as endpoint:
        run(endpoint, "image", operation="edit", source="https://cdn.example/1")

    assert endpoint.requests[0].path == "/v1/images/edits"
    assert endpoint.bodies[0]["images"] == [{"image_url": "https://cdn.example/1"}]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (error(400, code="moderation_blocked"), "safety"),
        (error(500, "Rejected by our Safety System."), "safety"),
        (error(500), "busy"),
        (error(429, code="insufficient_quota"), "error"),
        (error(400, "Bad size"), "error"),
        (error(504), "time"),
        ({"data": []}, "error"),
        ({"data": [{"b64_json": "not*base64"}]}, "error"),
        ({"data": [{"url": "https://cdn.example/gone"}]}, "error"),
    ],
)
def test_an_image_failure_has_its_reason(run, web, reply, reason):
    with Endpoint(reply) as endpoint:
        result = run(endpoint, "image", on_error="continue")

    assert result.data["error"]["code"] == "image_provider_error"
    assert result.data["error"]["reason"] == reason
    assert len(endpoint.requests) == 1


def test_a_busy_endpoint_is_waited_for_and_the_run_replays(run):
    with Endpoint(error(429, headers={"Retry-After": "0.6"}), PICTURE) as endpoint:
        result = run(endpoint, "image", max_attempts=2, options={"record": True})

    requests = [exchange["request"] for exchange in result.journal["exchanges"]]
    assert [request.get("ms") for request in requests] == [None, 600, None]
    assert hornbook.replay(result.journal).to_json() == result.to_json()


def test_a_recording_is_sent_as_a_form(run):
    with Endpoint({"text": "Hola"}) as endpoint:
        result = run(endpoint, "transcribe", language="es", prompt="café \ud83d")

    form = form_of(endpoint.requests[0])
    sent = {name: part.get_payload(decode=True).decode() for name, part in form.items()}
    assert sent == {"model": "m", "language": "es", "prompt": "café \ufffd", "file": "Opus"}
    assert form["file"].get_filename() == "audio.webm"
    assert result.data["text"] == "Hola"


def test_a_recording_at_an_address_is_downloaded_and_named_by_its_type(run, web):
    web["https://cdn.example/7"] = Downloaded(b"MP3", "audio/mpeg")
    with Endpoint({"text": "Hi"}) as endpoint:
        run(endpoint, "transcribe", audio="https://cdn.example/7")

    file = form_of(endpoint.requests[0])["file"]
    assert (file.get_filename(), file.get_payload(decode=True)) == ("audio.mp3", b"MP3")


@pytest.mark.parametrize("kind", CODES)
@pytest.mark.parametrize(("status", "reported"), [(401, 401), (200, 502)])
def test_a_refusal_keeps_its_status_and_hides_the_key(failure, kind, status, reported):
    with Endpoint(error(status, f"Bad key {KEY}")) as endpoint:
        raised = failure(endpoint, kind)

    assert endpoint.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert (raised.code, raised.status) == (CODES[kind], reported)
    assert "Bad key ***" in raised.message


def test_with_no_endpoint_set_the_text_comes_and_the_warning_says_what_to_set():
    agent = graph(step("make", "speech", "reply", model="m"), step("reply", "output", text="Hi"))
    result = hornbook.run_agent(agent, "Hi")

    assert result.text == "Hi"
    assert "OPENAI_BASE_URL" in result.warnings[-1].message


@pytest.mark.parametrize("kind", ["image", "transcribe"])
def test_with_no_endpoint_set_the_error_says_what_to_set(kind):
    agent = graph(step("make", kind, "reply", model="m"), step("reply", "output"))
    with pytest.raises(hornbook.RunError, match="OPENAI_BASE_URL") as raised:
        hornbook.run_agent(agent, [{"type": "text", "text": "Hi"}, RECORDING])

    assert raised.value.code == f"{kind}_provider_error"


@pytest.mark.parametrize("kind", ["speech", "image"])
def test_an_endless_answer_is_cut_off(failure, kind):
    with Endpoint(Response(iter(lambda: b"x" * 2**20, None))) as endpoint:
        raised = failure(endpoint, kind)

    assert raised.code == f"{kind}_provider_error"
    assert "48 MiB" in raised.message


def test_a_hung_voice_leaves_the_run_time_for_its_text(run):
    with Endpoint(Response(delay=30)) as endpoint:
        result = run(endpoint, "speech", options={"timeout_seconds": 4})

    assert (result.data["url"], result.warnings[-1].code) == (None, "speech_failed")


def test_a_hung_endpoint_ends_with_the_run(failure):
    with Endpoint(Response(delay=30)) as endpoint:
        raised = failure(endpoint, "image", options={"timeout_seconds": 1})

    assert raised.code == "provider_timeout"
