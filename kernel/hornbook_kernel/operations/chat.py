"""The `chat` operation: what an answer, a stream or a whole call comes to (spec/chat.md)."""

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.call import complete
from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.chat.thinking import VisibleText
from hornbook_kernel.chat.tokens import estimate_tokens
from hornbook_kernel.errors import bad_request
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.tasks import Task, ask
from hornbook_kernel.values import Fields, Map, Value


def perform(fields: Fields) -> Map:
    if "answer" in fields:
        return _result(read_answer(fields.value("answer")))
    if "chunks" in fields:
        return _stream(fields.items("chunks"))
    if "answers" in fields:
        return _call(fields.map("params", {}), fields.items("answers"))
    if "messages" in fields:
        return {"tokens": estimate_tokens(fields.items("messages"))}
    raise bad_request("`input` needs one of `answer`, `chunks`, `answers` and `messages`.")


def _stream(chunks: list[Value]) -> Map:
    assembler, visible = StreamAssembler(), VisibleText()
    pieces: list[str] = []
    for chunk in chunks:
        withdrawals = visible.withdrawals
        piece = visible.feed(assembler.add(chunk))
        if visible.withdrawals > withdrawals:
            pieces.clear()
        pieces.append(piece)
    pieces.append(visible.finish())
    return _result(read_answer(assembler.finish())) | {
        "pieces": [piece for piece in pieces if piece],
        "withdrawals": visible.withdrawals,
    }


def _call(params: Map, answers: list[Value]) -> Map:
    sent: list[Value] = []

    def send(request: ChatRequest) -> Task[Completion]:
        sent.append(request.params)
        return read_answer((yield from ask(request)))

    task = complete(ChatRequest(model="scripted", messages=[], params=params), send)
    try:
        for answer in [None, *answers]:
            task.send(answer)
    except StopIteration as end:
        return _result(end.value) | {"sent": sent}
    raise bad_request("`input.answers` ran out before the call ended.")


def _result(completion: Completion) -> Map:
    return {
        "content": completion.content,
        "finish_reason": completion.finish_reason,
        "usage": completion.usage.to_json(),
        "tool_calls": [
            {"id": call.id, "name": call.name, "arguments": call.arguments}
            for call in completion.tool_calls
        ],
        "model": completion.model,
    }
