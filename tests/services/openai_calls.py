"""Calling the chat service as a driver would."""

import asyncio

import pytest

from hornbook.services.openai import OpenAIChat
from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest


def request(**fields):
    usual = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "timeout_ms": 20_000}
    return ChatRequest(**usual | fields)


def ask(service, **fields):
    """The kernel's reading of the answer. `service` may be just a base URL."""
    chat = OpenAIChat(service) if isinstance(service, str) else service

    async def whole_answer():
        answer = await chat(request(**fields))
        if isinstance(answer, dict):
            return answer
        assembler = StreamAssembler()
        for chunk in [chunk async for chunk in answer]:
            assembler.add(chunk)
        return assembler.finish()

    return read_answer(asyncio.run(whole_answer()))


def failure(service, **fields):
    with pytest.raises(HornbookError) as raised:
        ask(service, **fields)
    return raised.value
