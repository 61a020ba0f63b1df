import re

import pytest

import hornbook
from hornbook.services import Components
from tests.services.components.manifests import ID, agent, at, program


def run(manifest, allow=(), **config):
    services = {"component": Components(allow=allow)}
    return hornbook.run_agent(agent(manifest, **config), "hi", services=services)


def refusal(manifest, allow=()):
    with pytest.raises(hornbook.RunError) as raised:
        run(manifest, allow)
    assert raised.value.code == "component_refused"
    return raised.value.message


def pin_in(message):
    return re.search(r"--allow-component (\S+)", message)[1]


def test_by_default_a_document_starts_no_program(tmp_path):
    mark = tmp_path / "started"

    with pytest.raises(hornbook.RunError, match="start the program") as raised:
        hornbook.run_agent(agent(program("-c", f"open({str(mark)!r}, 'w')")))

    assert raised.value.code == "component_refused"
    assert not mark.exists()


@pytest.mark.parametrize("allow", [[ID], ID])
def test_an_allowed_id_may_be_private(server, allow):
    assert run(at(server.url), allow).text == "fine"


@pytest.mark.parametrize("allow", [["example/other"], "example/sentence-length-2", [f"{ID}@"]])
def test_allowing_something_else_allows_nothing(server, allow):
    refusal(at(server.url), allow)

    assert server.calls == []


def test_the_pin_that_a_refusal_prints_allows_that_manifest_in_any_key_order(server):
    manifest = at(server.url)
    pin = pin_in(refusal(manifest))

    assert run(dict(reversed(manifest.items())), [pin]).text == "fine"


def test_a_pin_does_not_allow_another_manifest_that_claims_the_id(server):
    pin = pin_in(refusal(at(server.url)))

    message = refusal(at(server.url + "other"), [pin])

    assert "not the manifest that was pinned" in message
    assert server.calls == []


def test_a_step_that_goes_on_keeps_the_pin_however_long_the_command():
    manifest = program("-c", "pass;" * 200)

    error = run(manifest, on_error="continue").steps[0]["output"]["error"]

    assert pin_in(error["message"]) == pin_in(refusal(manifest))
