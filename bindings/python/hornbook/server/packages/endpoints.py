"""The model endpoint in force: the operator's, or one saved with its key encrypted."""

import base64
import json
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, Literal
from urllib.parse import urlsplit

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from hornbook._io.files import read_bytes, write_atomically
from hornbook.server.settings import Settings
from hornbook.services.openai.address import Address
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, Value, as_map, as_text

ROLES: Final = ("reply", "reviewer", "speech", "transcribe", "image")

_SECRET_FILE: Final = "hornbook.secret"


@dataclass(frozen=True)
class Endpoint:
    source: Literal["none", "operator", "saved"]
    base_url: str | None = None
    """With None, this and the key are the environment's."""
    api_key: str | None = field(default=None, repr=False)
    models: Mapping[str, str] = field(default_factory=dict)
    """The names that were saved, by role."""
    has_lost_key: bool = False
    """A key was saved under another secret."""


def endpoint_in_force(saved: Mapping[str, Value] | None, settings: Settings) -> Endpoint:
    """Models' names are saved for one endpoint, and are never tried on another."""
    models = _texts_of(saved["models"]) if saved else {}
    base_url = as_text(saved["base_url"]) if saved else None
    if "chat" in settings.services or any(map(os.getenv, ("OPENAI_BASE_URL", "OPENAI_API_KEY"))):
        return Endpoint("operator", models={} if base_url else models)
    if not (saved and base_url):
        return Endpoint("none")
    key = _unsealed(_texts_of(saved["key"]), base_url, settings) if saved["key"] else ""
    return Endpoint("saved", base_url, key or "", models, has_lost_key=key is None)


def _texts_of(saved: Value) -> dict[str, str]:
    return {key: as_text(text) for key, text in as_map(saved).items()}


def make_saved_endpoint(
    before: Endpoint, base_url: str, key: str | None, models: Mapping[str, str], settings: Settings
) -> Map:
    """With None for the key, the saved one stays, provided that the address does."""
    saved: Map = {"base_url": None, "key": None}
    if before.source != "operator":
        base_url = base_url.strip().rstrip("/")
        if key is None:
            key = before.api_key if base_url == before.base_url else None
        _check_address(base_url, key or "")
        saved = {"base_url": base_url, "key": {**_sealed(key, base_url, settings)} if key else None}
    return saved | {"models": {role: models[role] for role in ROLES if models.get(role)}}


def reword_for_form(message: str) -> str:
    """A model service's message, for someone who filled in a form and set no variable."""
    return message.replace("OPENAI_BASE_URL", "the address").replace("OPENAI_API_KEY", "the key")


def _check_address(base_url: str, key: str) -> None:
    if not base_url:
        raise bad_request("Give the endpoint's address, such as https://api.openai.com/v1.")
    try:
        Address(base_url, key)
    except HornbookError as error:
        raise bad_request(reword_for_form(error.message)) from None
    # The address is shown, and is not encrypted.
    if "@" in (parts := urlsplit(base_url)).netloc or parts.query or parts.fragment:
        raise bad_request(
            "The address cannot hold a password, `?` or `#`. Put the key in its own field."
        )


def _sealed(key: str, base_url: str, settings: Settings) -> dict[str, str]:
    if not (secret := _secret(settings, make=True)):
        raise bad_request(
            "A key can be saved only if the server has a token to encrypt it with. Start the "
            "server with --token-env."
        )
    salt = secrets.token_hex(16)
    sealed = _cipher(secret, salt).encrypt(json.dumps([base_url, key]).encode())
    return {"salt": salt, "fernet": sealed.decode()}


def _unsealed(sealed: Mapping[str, str], base_url: str, settings: Settings) -> str | None:
    """The address is sealed with the key, so an edit to the database cannot send it elsewhere."""
    if secret := _secret(settings, make=False):
        with suppress(InvalidToken):
            address, key = json.loads(_cipher(secret, sealed["salt"]).decrypt(sealed["fernet"]))
            return str(key) if address == base_url else None
    return None


def _cipher(secret: bytes, salt: str) -> Fernet:
    derived = Scrypt(bytes.fromhex(salt), length=32, n=2**14, r=8, p=1).derive(secret)
    return Fernet(base64.urlsafe_b64encode(derived))


def _secret(settings: Settings, make: bool) -> bytes | None:
    """The token or, for a server with none, a file beside its database."""
    if settings.token or settings.data_dir is None:
        return (settings.token or "").encode()
    file = Path(settings.data_dir, _SECRET_FILE)
    content = read_bytes(file) if file.exists() else b""
    if make and not content:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        write_atomically(file, content := secrets.token_hex(32).encode())
    return content
