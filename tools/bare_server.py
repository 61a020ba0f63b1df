"""The baseline of `bench_turn`: bare Starlette, with two pooled model calls and one commit.

It checks nothing, and keeps no history. Its argument is the folder for its SQLite file.
"""

import asyncio
import os
import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route


def main() -> None:
    models = httpx.AsyncClient(base_url=os.environ["OPENAI_BASE_URL"], trust_env=False)
    db = sqlite3.connect(Path(sys.argv[1], "bare.sqlite3"), check_same_thread=False)
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE turns (said, reply)"
    )
    writer = ThreadPoolExecutor(1)

    async def ask(model: str, text: str) -> str:
        body = {"model": model, "messages": [{"role": "user", "content": text}]}
        answer = (await models.post("/chat/completions", json=body)).json()
        return str(answer["choices"][0]["message"]["content"])

    def commit(said: str, reply: str) -> None:
        with db:
            db.execute("INSERT INTO turns VALUES (?, ?)", (said, reply))

    async def turn(request: Request) -> Response:
        said = (await request.json())["input"]
        reply = await ask("writer", said)
        review = "passed" if await ask("reviewer", reply) == "PASS" else "unverified"
        await asyncio.get_running_loop().run_in_executor(writer, commit, said, reply)
        answer = {"output": {"text": reply}, "review": review}
        return JSONResponse(answer | {"conversation_id": None, "kept": True})

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Serving at http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    app = Starlette(routes=[Route("/v1/agents/{slug}/runs", turn, methods=["POST"])])
    uvicorn.Server(uvicorn.Config(app, http="h11", log_level="warning")).run([listener])


if __name__ == "__main__":
    main()
