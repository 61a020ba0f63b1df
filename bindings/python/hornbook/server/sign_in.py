"""Whether a request is the teacher's: by the token, or by the session that it opened."""

import hashlib
import hmac
import secrets
from typing import Final

from itsdangerous import BadSignature, TimestampSigner
from starlette.requests import Request
from starlette.responses import Response

from hornbook._http.access import bearer, is_local, is_token
from hornbook._store import Store, ended_sessions

COOKIE: Final = "viable_teacher"
SESSION_SECONDS: Final = 8 * 60 * 60


class SignIn:
    """A session is a signed id and time, so replicas share it. The store lists those that ended."""

    def __init__(self, token: str | None, store: Store, local_is_enough: bool = False) -> None:
        self._store = store
        self.secret = secrets.token_urlsafe(18) if token is None else token
        """The server's token or, where it has none, one for this process."""
        self.local_is_enough = local_is_enough
        self._signer = TimestampSigner(self.secret, COOKIE, digest_method=hashlib.sha256)

    async def holds(self, request: Request) -> bool:
        if self.local_is_enough and is_local(request):
            return True
        if not self.secret:
            return False
        if self.has_bearer(request):
            return True
        session = self._session_of(request)
        return session is not None and not await self._store.run(ended_sessions.includes, session)

    def has_bearer(self, request: Request) -> bool:
        return is_token(bearer(request), self.secret)

    def accepts(self, typed: str) -> bool:
        given = typed.strip().encode("utf-8", "replace")
        return bool(self.secret) and hmac.compare_digest(given, self.secret.encode())

    def begin(self, request: Request, response: Response) -> None:
        """The cookie has no date, so it also ends with the browser."""
        # Behind a proxy that ends TLS, only the browser's own word shows that the page is https.
        is_https = request.headers.get("origin", str(request.url)).startswith("https:")
        session = self._signer.sign(secrets.token_hex(8)).decode()
        response.set_cookie(
            COOKIE, session, path=_root(request), secure=is_https, httponly=True, samesite="strict"
        )

    async def end(self, request: Request, response: Response) -> None:
        """A copy of the cookie stops working too. The teacher's other sessions go on."""
        if session := self._session_of(request):
            await self._store.run(ended_sessions.add, session, (SESSION_SECONDS + 1) * 1000)
        response.delete_cookie(COOKIE, _root(request), httponly=True, samesite="strict")

    def _session_of(self, request: Request) -> str | None:
        cookie = request.cookies.get(COOKIE, "").encode("ascii", "replace")
        try:
            return self._signer.unsign(cookie, SESSION_SECONDS).decode()
        except BadSignature:
            return None


def _root(request: Request) -> str:
    return request.scope.get("root_path") or "/"
