import os
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from tests.needs import missing

settings.register_profile("hornbook", derandomize=True, database=None, deadline=None)
settings.load_profile("hornbook")

# Without this, importing LiteLLM downloads a price list.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout: VIABLE's fixtures and public data sets."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        missing("the reference material is not in ../shared")
    return folder


@pytest.fixture(autouse=True)
def nothing_inherited(monkeypatch, tmp_path_factory):
    """No test inherits a developer's endpoint, key or fetched resources."""
    unmade = tmp_path_factory.getbasetemp() / f"resources-{uuid4()}"
    monkeypatch.setenv("HORNBOOK_RESOURCES", str(unmade))
    monkeypatch.setenv("XDG_STATE_HOME", str(unmade.with_name(f"state-{uuid4()}")))
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
