"""A held reply as the chunks of a stream (GATE-14)."""

import re
from typing import Final

from hornbook_kernel.chat.failures import first_choice
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.values import Map, Value, as_list, as_map, to_text

_PIECE: Final = re.compile(r"\s*+(?:\S++\s*+){1,6}|\s++", re.ASCII)


def chunks(call: GatewayCall, completion: Map, report: Map, now: int) -> list[Value]:
    choice = first_choice(completion)
    message = as_map(choice.get("message"))
    envelope: Map = {
        "id": completion.get("id") or f"chatcmpl-{report['run']}",
        "object": "chat.completion.chunk",
        "created": completion.get("created") or now // 1000,
        "model": completion.get("model") or call.model,
    }

    def chunk(delta: Map, finish_reason: Value = None) -> Map:
        only: Map = {"index": 0, "delta": delta, "finish_reason": finish_reason, "logprobs": None}
        return envelope | {"choices": [only]}

    opening: Map = {"role": "assistant", "content": ""}
    if "refusal" in message:
        opening["refusal"] = message["refusal"]
    deltas = [opening]
    deltas += [{"content": piece} for piece in _PIECE.findall(to_text(message.get("content")))]
    for index, tool_call in enumerate(as_list(message.get("tool_calls"))):
        deltas.append({"tool_calls": [as_map(tool_call) | {"index": index}]})
    if "function_call" in message:
        deltas.append({"function_call": message["function_call"]})
    sent: list[Value] = [*map(chunk, deltas)]
    sent.append(chunk({}, choice.get("finish_reason")) | {"viable": report})
    if call.wants_usage:
        sent.append(envelope | {"choices": [], "usage": completion.get("usage")})
    return sent
