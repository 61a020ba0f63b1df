"""`POST /v1/misconceptions`."""

import hornbook
from tests.api.misconceptions.sources import get_eedi
from tests.gateway.test_routes import fault

ROUTE = "/v1/misconceptions"


def test_it_searches_the_starter_set_and_then_a_copy_fetched_meanwhile(gateway, tmp_path):
    served = gateway()
    first = served.http.post(ROUTE, json={"text": "fractions " * 1000}).json()
    assert first == hornbook.find_misconceptions("fractions")

    get_eedi(tmp_path)
    second = served.http.post(ROUTE, json={"text": "kites"}).json()
    assert (second["source"]["author"], len(second["data"])) == ("Eedi Ltd.", 2)
    assert served.endpoint.requests == []


def test_it_needs_a_word_to_search_for(gateway):
    post = gateway().http.post
    for body in ({}, {"text": "a b"}, {"text": ["fractions"]}, {"text": " " * 4000 + "fractions"}):
        assert fault(post(ROUTE, json=body)) == (400, "invalid_misconception_search")
