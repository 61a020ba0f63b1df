"""A component's manifest: its faults, and the two names that it goes by."""

import hashlib
import json

from hornbook_kernel.schema_check import check_schema
from hornbook_kernel.values import Map


def manifest_faults(manifest: Map) -> list[str]:
    """How it breaks the schema. A name listed twice does no harm, and is let by (SET-22)."""
    shortened: Map = {}
    for key in ("receives", "sends_to"):
        names = manifest.get(key)
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            shortened[key] = list(dict.fromkeys(names))
    faults = check_schema("component", manifest | shortened)
    return [f"`manifest` at {fault.path}: {fault.message}" for fault in faults]


def versioned_id(manifest: Map) -> str:
    return f"{manifest['id']}@{manifest['version']}"


def pin(manifest: Map) -> str:
    """The name of this very manifest, however its file is laid out (COMP-5)."""
    # The schema admits no numbers and only ASCII keys, so this is RFC 8785's form.
    text = json.dumps(manifest, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    digest = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
    return f"{manifest['id']}@sha256:{digest}"
