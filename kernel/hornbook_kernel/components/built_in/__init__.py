"""The manifests of the methods that Hornbook itself holds. Adding one is adding a file here."""

from importlib.resources import files

from hornbook_kernel.values import Map, as_map, as_text, parse_json


def built_in_manifests() -> list[Map]:
    """List the manifests of the built-in methods, in order of id."""
    manifests = [
        as_map(parse_json(file.read_bytes()))
        for file in files(__name__).iterdir()
        if file.name.endswith(".json")
    ]
    return sorted(manifests, key=lambda manifest: as_text(manifest["id"]))
