"""Checking a running server from outside, as a caller would meet it."""

import html
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Final, Literal
from urllib.parse import quote

import httpx

from hornbook._deployment.probes import ProbeResponse, ask, shorten
from hornbook_kernel.addresses import Url, UrlError, read_url
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map, as_list, as_map, as_text, export

_LOCAL_HOSTS: Final = ("localhost", "127.0.0.1", "[::1]")
_POLICY: Final = ("script-src", "connect-src", "frame-src", "img-src")
_SET_TOKEN: Final = "Set VIABLE_ENGINE_TOKEN on the server to a long random text, and restart it."

Status = Literal["pass", "warn", "fail", "skip"]


@dataclass(frozen=True, slots=True)
class _Check:
    id: str
    status: Status
    detail: str
    fix: str | None = None


async def verify(
    address: str, token: str | None, agent: str | None, turn: str | None
) -> dict[str, Any]:
    """`turn` is the message to send, if one is to be sent. A failed check is a result."""
    url = _base_url(address)
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise bad_request(
            "The token has a space in it, or a character that cannot be sent in a header."
        )
    # A proxy named in the environment cannot reach this machine's loopback.
    async with httpx.AsyncClient(timeout=None, trust_env=url.host not in _LOCAL_HOSTS) as client:
        visit = _Verification(client, url, token)
        await visit.run(agent, turn)
    return {
        "object": "harness.verification",
        "url": visit.base,
        "ok": all(check.status != "fail" for check in visit.checks),
        "checks": [asdict(check) for check in visit.checks],
        "server": export(visit.server),
        "features": export(as_list(as_map(visit.server).get("features"))),
        "agents": visit.slugs or [],
        "embed": visit.embed,
    }


def _base_url(address: str) -> Url:
    with suppress(UrlError):
        url = read_url(address)
        if url.host and not (url.has_credentials or url.query):
            return url
    raise bad_request(
        "Give the server's address, such as https://tutor.example.org, with no password or query."
    )


class _Verification:
    def __init__(self, client: httpx.AsyncClient, url: Url, token: str | None) -> None:
        self.base = str(url).rstrip("/")
        self.checks: list[_Check] = []
        self.server: Map | None = None
        self.slugs: list[str] | None = None
        self.embed: dict[str, object] | None = None
        self._client = client
        self._url = url
        self._is_local = url.host in _LOCAL_HOSTS
        self._bearer = {"Authorization": f"Bearer {token}"} if token else {}

    async def run(self, agent: str | None, turn: str | None) -> None:
        if self._url.scheme == "http" and not self._is_local:
            detail = "Over plain HTTP, anyone on the way can read the token and learners' words."
            self._add("https", "warn", detail, "Put the server behind a proxy that serves HTTPS.")
        if not await self._health():
            return
        tokenless = await self._ask("/v1/agents")
        if not (self._token(tokenless) and await self._agents(tokenless.status == 401)):
            return
        if self.slugs is not None:
            await self._package()
            if agent is not None and agent not in self.slugs:
                fix = f"Choose from: {', '.join(self.slugs) or 'none'}."
                self._add("agent", "fail", f'The server has no agent "{agent}".', fix)
                return
        slug = agent or next(iter(self.slugs or []), None)
        await self._chat_page(slug)
        await self._turn(slug, turn)

    async def _health(self) -> bool:
        answer = await self._ask("/health")
        if answer.status == 200 and answer.body.get("status") == "ok":
            return self._add("health", "pass", "The server is up.")
        fix = "Check the address, and that the server has started."
        return self._add("health", "fail", f"/health did not say ok. {answer.told}", fix)

    def _token(self, answer: ProbeResponse) -> bool:
        """Whether there is any use in going on."""
        if answer.status == 401:
            self._add("token", "pass", "The API refuses a caller with no token.")
        elif answer.status == 200:
            status: Status = "warn" if self._is_local else "fail"
            self._add("token", status, "The API answers a caller with no token.", _SET_TOKEN)
        elif as_map(answer.body.get("error")).get("code") == "token_not_set":
            return self._add("token", "fail", "The API is off until it has a token.", _SET_TOKEN)
        else:
            fix = "Check whether a proxy is answering in place of the server."
            self._add("token", "warn", f"A caller with no token should get 401. {answer.told}", fix)
        return True

    async def _agents(self, needs_token: bool) -> bool:
        fix = "Name the variable that holds the server's token with --token-env."
        if needs_token and not self._bearer:
            return self._add("agents", "skip", "Listing the agents needs the token.", fix)
        answer = await self._ask("/v1/agents", self._bearer)
        listed = answer.body.get("data")
        slugs = [as_text(as_map(agent).get("slug")) for agent in as_list(listed)]
        if answer.status != 200 or not isinstance(listed, list) or not all(slugs):
            return self._add(
                "agents",
                "fail",
                f"The server did not return its list of agents. {answer.told}",
                fix,
            )
        self.slugs = slugs
        return self._add("agents", "pass", f"It serves {', '.join(slugs) or 'no agent'}.")

    async def _package(self) -> None:
        answer = await self._ask("/v1/server", self._bearer)
        if answer.status == 200 and answer.body:
            self.server = answer.body
            files = [as_text(as_map(p).get("file")) for p in as_list(answer.body.get("packages"))]
            self._add("package", "pass", f"It has loaded {', '.join(files) or 'no package'}.")

    async def _chat_page(self, slug: str | None) -> None:
        if slug is None:
            self._add("chat_page", "skip", "There is no agent to look for.")
            return
        path = f"/chat/{_segment(slug)}"
        page = await self._ask(path)
        if page.status in (401, 404):
            self._add("chat_page", "skip", f"{slug} has no chat page here.")
            return
        answer = await self._ask("/embed.js") if page.status == 200 else page
        if answer.status != 200:
            fix = "Let /chat/ and /embed.js through any proxy, with no token."
            self._add("chat_page", "fail", f"The page or its script failed. {answer.told}", fix)
            return
        self._add("chat_page", "pass", f"The chat page is at {self.base}{path}.")
        source, name = html.escape(f"{self.base}/embed.js"), html.escape(slug)
        self.embed = {
            "script": f'<script src="{source}" data-agent="{name}" async></script>',
            "page": self.base + path,
            "content_security_policy": {directive: [self._url.origin] for directive in _POLICY},
        }

    async def _turn(self, slug: str | None, message: str | None) -> None:
        if message is None:
            self._add("turn", "skip", "No message was sent.", "Add --turn. It calls the model.")
            return
        if slug is None or self.slugs is None:
            fix = "Give the token with --token-env, to a server that has an agent."
            self._add("turn", "fail", "There is no agent that can be asked.", fix)
            return
        request: Map = {"input": message, "history_mode": "none", "include": ["trace"]}
        answer = await self._ask(f"/v1/agents/{_segment(slug)}/runs", self._bearer, request)
        if answer.status != 200:
            fix = "Check the server's OPENAI_BASE_URL, OPENAI_API_KEY and model names."
            self._add("turn", "fail", f"The turn failed. {answer.told}", fix)
            return
        reply = as_text(as_map(answer.body.get("output")).get("text")).strip()
        steps = as_list(as_map(answer.body.get("trace")).get("steps"))
        models = [model for step in steps if (model := as_text(as_map(step).get("model")))]
        if reply and models:
            used = ", ".join(dict.fromkeys(models))
            self._add("turn", "pass", f"{slug} replied, using {used}: {shorten(reply)}")
        else:
            detail = "The turn called no model." if reply else "The reply has no text."
            self._add("turn", "warn", detail, "Try another message with --input.")

    def _add(self, name: str, status: Status, detail: str, fix: str | None = None) -> bool:
        """Whether the check did not fail."""
        self.checks.append(_Check(name, status, detail, fix))
        return status != "fail"

    async def _ask(
        self, path: str, headers: dict[str, str] | None = None, posted: Map | None = None
    ) -> ProbeResponse:
        return await ask(self._client, self.base + path, headers, posted)


def _segment(slug: str) -> str:
    return quote(slug, safe="", errors="replace")
