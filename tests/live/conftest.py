"""Tests against a real model server. They are collected only when one is named."""

import os

if not (os.environ.get("HORNBOOK_LIVE_BASE_URL") and os.environ.get("HORNBOOK_LIVE_MODEL")):
    collect_ignore_glob = ["test_*.py"]
