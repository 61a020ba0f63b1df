"""Checks a component's manifest, and gives its versioned id and its pin."""

import hashlib
import json

from hornbook_kernel.schema_check import check_schema
from hornbook_kernel.values import Map


def manifest_faults(manifest: Map) -> list[str]:
    """List the ways in which a manifest breaks the schema. A name may be repeated (SET-22)."""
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
    """Give the id and hash that name this exact manifest, however it is laid out (COMP-5)."""
    # The schema admits no numbers and only ASCII keys, so this is RFC 8785's form.
    text = json.dumps(manifest, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    digest = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
    return f"{manifest['id']}@sha256:{digest}"
