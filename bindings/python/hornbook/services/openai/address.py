"""Where an endpoint is, the credentials for it, and what of both a message may show."""

import re
from base64 import b64encode
from contextlib import suppress
from functools import cached_property
from typing import Final
from urllib.parse import SplitResult, quote, unquote, unquote_plus, urlsplit

from hornbook_kernel.chat.failures import provider_error
from hornbook_kernel.values import Value, trim

_OPENAI: Final = "https://api.openai.com/v1"
_EXAMPLE: Final = "http://localhost:11434/v1"
_LOOPBACK: Final = ("localhost", "127.0.0.1", "::1")
_CHAT_PATH: Final = "/chat/completions"
_SHORTEST_KEY: Final = 8


class Address:
    """A base URL and a key, checked. Raises `provider_error`, with the fix, for a bad one."""

    def __init__(self, base_url: str, api_key: str) -> None:
        base_url, api_key = trim(base_url), trim(api_key)
        _check_settings(base_url, api_key)
        base = _split(base_url or _OPENAI)
        self._root = _root(base)
        self._query = base.query
        self.is_loopback = base.hostname in _LOOPBACK
        self.has_path = bool(base.path.strip("/"))

        user, password = unquote(base.username or ""), unquote(base.password or "")
        login = b64encode(f"{user}:{password}".encode()).decode() if user or password else ""
        self.headers: dict[str, str] = {}
        if login or api_key:
            self.headers["Authorization"] = f"Basic {login}" if login else f"Bearer {api_key}"
        self._secrets = _pattern([api_key, user, password, login, *_query_secrets(base.query)])

        if self._root.endswith(_CHAT_PATH):
            raise provider_error(
                f"The base URL {self.shown()} names one endpoint. "
                f"Set OPENAI_BASE_URL to {self.shown().removesuffix(_CHAT_PATH)} instead."
            )

    @cached_property
    def proxy(self) -> str | None:
        """The proxy that the environment names for this address."""
        from urllib.request import getproxies, proxy_bypass  # It is slow to import.

        base, proxies = urlsplit(self._root), getproxies()
        proxy = proxies.get(base.scheme) or proxies.get("all")
        if not proxy or proxy_bypass(base.netloc) or proxy_bypass(base.hostname or ""):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def url(self, path: str) -> str:
        return f"{self._root}{path}?{self._query}" if self._query else self._root + path

    def shown(self, path: str = "") -> str:
        """The URL for a message: no user, password or query."""
        return self._root + path

    def mask(self, text: str) -> str:
        return self._secrets.sub("***", text)

    def masked(self, value: Value) -> Value:
        """An endpoint's error without the credentials, which some endpoints quote back."""
        if isinstance(value, dict):
            return {key: self.masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.masked(item) for item in value]
        return self.mask(value) if isinstance(value, str) else value


def _check_settings(base_url: str, api_key: str) -> None:
    if not base_url and not api_key:
        raise provider_error(
            "No model endpoint is set. Set OPENAI_API_KEY to use OpenAI, or OPENAI_BASE_URL to "
            f"use another server, such as {_EXAMPLE} for Ollama."
        )
    if not (api_key.isascii() and api_key.isprintable()):
        raise provider_error(
            "The API key holds a line break or a character outside ASCII, so it cannot be sent. "
            "Copy it into OPENAI_API_KEY again."
        )


def _split(base_url: str) -> SplitResult:
    """Text that is not clearly an address is never quoted: it may be a misplaced key."""
    if (base := _parsed(base_url)) and base.scheme in ("http", "https"):
        return base
    if "://" not in base_url and (base := _parsed(f"//{base_url}")):
        scheme = "http" if base.port or base.hostname in _LOOPBACK else "https"
        if scheme == "http" or base.path:
            meant = _root(base._replace(scheme=scheme, path=base.path.rstrip("/") or "/v1"))
            raise provider_error(f"The base URL has no scheme. Set OPENAI_BASE_URL to {meant}.")
    raise provider_error(
        f"The base URL is not an http:// or https:// address. Set OPENAI_BASE_URL to one such as "
        f"{_EXAMPLE}, with any special characters in a password percent-encoded."
    )


def _parsed(url: str) -> SplitResult | None:
    with suppress(ValueError):
        base = urlsplit(url)
        # An @ after the host means that a / ? or # in a password has split the URL wrongly.
        is_whole = url.count("@") == base.netloc.count("@")
        if base.hostname and base.port != 0 and is_whole and url.isprintable() and " " not in url:
            return base
    return None


def _root(base: SplitResult) -> str:
    return f"{base.scheme}://{base.netloc.rpartition('@')[2]}{base.path.rstrip('/')}"


def _query_secrets(query: str) -> list[str]:
    pairs = [pair.partition("=") for pair in query.split("&")]
    values = [value or name for name, _, value in pairs if name != "api-version"]
    return [*values, *map(unquote, values), *map(unquote_plus, values)]


def _pattern(secrets: list[str]) -> re.Pattern[str]:
    """A short secret, such as the placeholder key `x`, is matched only as a whole word."""
    forms = {form for secret in secrets if secret for form in (secret, quote(secret, safe=""))}
    choices = [
        re.escape(form) if len(form) >= _SHORTEST_KEY else rf"(?<!\w){re.escape(form)}(?!\w)"
        for form in sorted(forms, key=len, reverse=True)
    ]
    return re.compile("|".join(choices) or "(?!)")
