"""A run that is read back says what it cost."""

import pytest

from tests.endpoint import completion


@pytest.mark.parametrize(("text", "finish", "cost"), [("Hi.", "stop", 0.25), ("", "length", 0.5)])
def test_a_completed_or_failed_run_keeps_its_known_cost(serve, text, finish, cost):
    client = serve(chat=lambda _: completion(text, finish) | {"usage": {"cost": 0.25}})

    answer = client.run("tutor", input="Hello").json()
    kept = client.get(f"/v1/agents/tutor/runs/{answer.get('error', answer)['run_id']}").json()

    assert (kept["status"], kept["cost"]) == ("completed" if text else "failed", cost)
