"""What a test does when something that it needs is not on this machine."""

import os

import pytest


def missing(reason):
    """Skip with the reason; under .ci/run, which provides everything, fail instead."""
    if os.environ.get("HORNBOOK_TESTS_NEVER_SKIP"):
        pytest.fail(reason)
    pytest.skip(reason)
