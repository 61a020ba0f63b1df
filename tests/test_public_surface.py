"""What is public keeps working in every release, so a change here must be meant."""

import importlib

import pytest

PARTS = ["services", "testing", "server", "resources"]


@pytest.mark.parametrize("name", ["hornbook", *(f"hornbook.{p}" for p in PARTS), "hornbook_kernel"])
def test_the_public_names_are_these_and_each_exists(name, snapshot):
    module = importlib.import_module(name)

    assert [public for public in module.__all__ if hasattr(module, public)] == module.__all__
    assert module.__all__ == snapshot
