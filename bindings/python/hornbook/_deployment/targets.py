"""The places that `deploy` writes a folder for, and what a server needs in any of them."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import bad_request


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    label: str
    extra: str
    store: str
    """Where the store is, to finish a sentence."""
    mcp_limit: str
    tested: str
    files: dict[str, str]
    """Its own files, each with its template. `{name}` is the deployment's."""


TARGETS: Final = {
    target.name: target
    for target in (
        Target(
            "python",
            "A plain host with Python",
            extra="serve",
            store="in SQLite under ./data, or under /var/lib when systemd runs the server",
            mcp_limit="An MCP component's program must be installed on the host.",
            tested="Hornbook's tests install a folder like this one, start it with start.sh on "
            "loopback and verify a turn against a scripted model. The systemd unit, a proxy "
            "in front and a real model were not tried.",
            files={"{name}.service": "python/unit.service"},
        ),
        Target(
            "docker",
            "A container, with Docker Compose or on Cloud Run",
            extra="postgres",
            store="in SQLite on the volume at /data, or in PostgreSQL if you give it one",
            mcp_limit="An MCP component's program must be added to the image.",
            tested="Hornbook's tests run the wheel and start.sh outside a container. The image "
            "was never built, and neither the compose files nor the Cloud Run commands were tried.",
            files={
                "Dockerfile": "docker/Dockerfile",
                ".dockerignore": "docker/dockerignore",
                "compose.yaml": "docker/compose.yaml",
            },
        ),
    )
}

SETTINGS: Final = (
    ("OPENAI_BASE_URL", False, "The OpenAI-compatible endpoint that model calls go to."),
    ("OPENAI_API_KEY", True, "That endpoint's key, if it needs one."),
    ("VIABLE_ENGINE_TOKEN", True, "The bearer token for callers. The API is off until it is set."),
)
"""Each variable's name, whether it is a secret, and what it is for."""


def find_target(name: str) -> Target:
    if name not in TARGETS:
        raise bad_request(f"Hornbook has no target `{name}`. Use {' or '.join(TARGETS)}.")
    return TARGETS[name]
