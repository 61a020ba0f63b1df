import json
import re
import sys

import pytest

from hornbook import to_statements
from tests.xapi_record import HOME, full_record
from tools import write_xapi_profile


def test_the_committed_file_is_current():
    assert write_xapi_profile.TARGET.read_text("utf-8") == write_xapi_profile.profile_json()


def test_check_fails_until_a_stale_file_is_written_again(tmp_path, monkeypatch):
    def run(*flags):
        monkeypatch.setattr(sys, "argv", ["write_xapi_profile.py", *flags])
        write_xapi_profile.main()

    monkeypatch.setattr(write_xapi_profile, "TARGET", tmp_path / "profile.jsonld")
    write_xapi_profile.TARGET.write_text("{}")
    with pytest.raises(SystemExit, match="stale"):
        run("--check")
    run()
    run("--check")


def test_the_profile_has_each_iri_of_ours_that_is_sent_under_its_own_type_and_no_other():
    profile = json.loads(write_xapi_profile.TARGET.read_bytes())
    sent = set()
    for statement in to_statements(full_record(), home_page=HOME, include_text=True):
        context = statement["context"]
        for concept_type, piece in (
            ("Verb", statement["verb"]),
            ("ActivityType", [statement["object"], context.pop("contextActivities")]),
            ("ContextExtension", context),
            ("ResultExtension", statement.get("result")),
        ):
            iris = re.findall(f'{re.escape(profile["id"])}[^"]*', json.dumps(piece))
            sent |= {(concept_type, iri) for iri in iris}

    assert sent == {(concept["type"], concept["id"]) for concept in profile["concepts"]}
