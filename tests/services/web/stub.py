"""A web that exists only in memory."""

import asyncio
import socket

import httpx

PUBLIC = "93.184.215.14"
URL = "https://example.org/"


class StubWeb:
    def __init__(self):
        self.names = {"example.org": [PUBLIC], "www.example.org": [PUBLIC], "example.com": [PUBLIC]}
        self.unreachable = set()
        self.lookups = []
        self.requests = []
        self._answers = []

    def serve(self, body=b"", status=200, **headers):
        """Queue an answer. Its body is bytes, or an async iterator of them."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        content = _once(body) if isinstance(body, bytes) else body
        self._answers.append(httpx.Response(status, headers=headers, content=content))

    def redirect(self, *locations):
        for location in locations:
            self.serve(status=302, location=location)

    async def resolve(self, host):
        self.lookups.append(host)
        if host not in self.names:
            raise socket.gaierror("Name or service not known")
        return self.names[host]

    def answer(self, request):
        if request.url.host in self.unreachable:
            raise httpx.ConnectError("No route to host")
        self.requests.append(request)
        return self._answers.pop(0)


async def endless(block, pause=0):
    while True:
        await asyncio.sleep(pause)
        yield block


async def _once(body):
    yield body
