from contextlib import ExitStack

import pytest

from tests.chromium import PATIENCE_MS, browser  # noqa: F401
from tests.server.learner_pages.sampler import write_sampler
from tests.server.learner_pages.school import LAPTOP, school


@pytest.fixture(scope="session")
def sampler_files(tmp_path_factory):
    return write_sampler(tmp_path_factory.mktemp("sampler"))


@pytest.fixture(scope="module")
def served(sampler_files, tmp_path_factory):
    with school(sampler_files, data_dir=tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def model(served):
    for record in (served.model.replies, served.model.verdicts, served.model.asked):
        record.clear()
    return served.model


@pytest.fixture
def device(browser):  # noqa: F811
    """Gives a tab in a new browser. No script may throw, and no page may break its own policy."""
    faults = []
    with ExitStack() as contexts:

        def new(**options):
            context = contexts.enter_context(browser.new_context(**{"viewport": LAPTOP} | options))
            context.set_default_timeout(PATIENCE_MS)
            context.on("weberror", lambda fault: faults.append(str(fault.error)))
            context.on(
                "console", lambda line: "Security Policy" in line.text and faults.append(line.text)
            )
            return context.new_page()

        new.faults = faults
        yield new
    assert not faults


@pytest.fixture
def page(device):
    return device()
