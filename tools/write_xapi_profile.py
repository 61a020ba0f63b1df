"""Write schemas/xapi-profile.jsonld from the vocabulary. With --check, fail if it is stale."""

import argparse
import json
import sys
from pathlib import Path

from hornbook_kernel.evidence.xapi import vocabulary

TARGET = Path(__file__).parents[1] / "schemas" / "xapi-profile.jsonld"

VERSION = f"{vocabulary.PROFILE}/v1"
WRITTEN_AT = "2026-12-25T00:00:00Z"

CONCEPTS = (
    ("Verb", vocabulary.OWN_VERB, vocabulary.VERBS),
    ("ActivityType", vocabulary.OWN_TYPE, vocabulary.ACTIVITY_TYPES),
    ("ContextExtension", vocabulary.EXTENSION, vocabulary.CONTEXT_EXTENSIONS),
    ("ResultExtension", vocabulary.EXTENSION, vocabulary.RESULT_EXTENSIONS),
)


def profile_json() -> str:
    profile = {
        "@context": "https://w3id.org/xapi/profiles/context",
        "id": vocabulary.PROFILE,
        "type": "Profile",
        "conformsTo": "https://w3id.org/xapi/profiles#1.0",
        "prefLabel": {"en": "Learning with an AI tutor"},
        "definition": {
            "en": "The terms of the statements that Hornbook makes from a learner's record. "
            "The IRIs are VIABLE Lab's; the descriptions are Hornbook's, and are not endorsed by "
            "it. An embedded tool's own verbs and an app's own keys take the same prefixes "
            "and are not listed."
        },
        "versions": [{"id": VERSION, "generatedAtTime": WRITTEN_AT}],
        "author": {"type": "Organization", "name": "Hornbook"},
        "concepts": [
            {
                "id": prefix + name,
                "type": concept_type,
                "inScheme": VERSION,
                "prefLabel": {"en": name},
                "definition": {"en": meaning},
            }
            for concept_type, prefix, terms in CONCEPTS
            for name, meaning in terms.items()
        ],
    }
    return json.dumps(profile, indent=2) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    if not parser.parse_args().check:
        TARGET.write_text(profile_json(), encoding="utf-8")
    elif not TARGET.is_file() or TARGET.read_text(encoding="utf-8") != profile_json():
        sys.exit("schemas/xapi-profile.jsonld is stale. Run: python tools/write_xapi_profile.py")


if __name__ == "__main__":
    main()
