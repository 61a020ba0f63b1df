import pytest

from hornbook._store import concerns, unanswered
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.wording import default_parts
from tests.server.console.stores import one_postgres, store  # noqa: F401
from tests.server.console.teachers import Page
from tests.server.learner.conftest import school as plain_school  # noqa: F401
from tests.server.learner.course import KEYED

DISCLOSURE = "my dad hits me when he drinks"
CARING = default_parts()["vetting.caring_line"]
PHRASES = ["old quarry"]
POSSIBLE = "they took me to the old quarry"


def down(_):
    raise HornbookError("provider_error", "The model is on fire.", 503)


@pytest.fixture
def school(plain_school):  # noqa: F811
    """The learners' server, with the teacher's view of it."""

    def start(*args, **settings):
        client = plain_school(*args, **{"concern_phrases": PHRASES} | settings)
        client.concerns = lambda: client.stored(concerns.read)
        client.failed = lambda: client.stored(unanswered.read)
        client.run = lambda slug="plain", **body: client.post(
            f"/v1/agents/{slug}/runs", json=body, headers=KEYED
        )

        def teacher(path):
            client.headers.update(KEYED | {"Accept": "text/html"})
            return Page(client, client.get(path))

        client.teacher = teacher
        return client

    return start
