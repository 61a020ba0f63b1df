"""No learner's words go to a log, however a turn ends."""

import json

from hypothesis import given
from hypothesis import strategies as st

from hornbook import HornbookError
from tests.graphs import CONTEXT

WORDS = "my-own-secret"
ENDINGS = [None, RuntimeError, KeyError, lambda text: HornbookError("provider_error", text, 502)]


def test_nothing_that_a_learner_wrote_is_logged(serve, store, capfd, caplog):
    endings = []

    def chat(request):
        if endings[-1]:
            raise endings[-1](repr(request.messages))
        return f"You said {WORDS}."

    client = serve(chat=chat, **store)

    @given(
        st.sampled_from(["tutor", "checked", "quiz", "diary", WORDS]),
        st.sampled_from(["user", "conversation_id", "messages", "section", "stream", WORDS]),
        st.sampled_from([WORDS, [WORDS], {WORDS: WORDS}, True, f"{WORDS}\0\ud800"]),
        st.sampled_from(ENDINGS),
    )
    def any_turn(slug, field, value, ending):
        endings.append(ending)
        body = json.dumps({"input": WORDS, "context": CONTEXT, field: value})
        headers = {"Content-Type": "application/json"}
        client.post(f"/v1/agents/{slug}/runs", content=body, headers=headers)

    any_turn()

    out, err = capfd.readouterr()
    assert {200, 400, 502} <= {json.loads(line)["status"] for line in out.splitlines()}
    assert WORDS not in out + err + caplog.text
