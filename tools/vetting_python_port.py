"""The `vetting-python` package behind the line protocol. docs/porters/porting.md has the command.

The package reads the safety prefix inside its providers, so its own OpenAI provider is used, with
a scripted endpoint on the loopback address. What the package has no setting for is unsupported.
"""

# mypy: disable-error-code="import-not-found"

import asyncio
import json
import sys
from typing import Any, Final

from aiohttp import test_utils, web
from vetting_python import ChatMessage, ModelConfig, OpenAIProvider, VettingConfig, VettingFramework
from vetting_python.core.models import ContextItem

Fields = dict[str, Any]

WRITER: Final = "gpt-4o"
REVIEWER: Final = "gpt-4o-mini"
PROMPT_FIELDS: Final = {"prompt", "config", "history", "message"}
SETTINGS: Final = {
    *("mode", "question", "answer_key", "key_concepts", "explanation", "items"),
    *("chat_prompt", "verification_prompt"),
}


async def play_round(
    case: Fields, reply: str = "What have you tried?", review: str = "PASS"
) -> tuple[Any, dict[str, str]]:
    """One scripted round: the package's response, and the system prompt sent to each model."""
    prompts: dict[str, str] = {}

    async def complete(request: Any) -> Any:
        body = await request.json()
        role = "verification" if body["model"].startswith(REVIEWER) else "generation"
        prompts[role] = "\n".join(m["content"] for m in body["messages"] if m["role"] == "system")
        message = {"role": "assistant", "content": review if role == "verification" else reply}
        return web.json_response({"choices": [{"message": message}], "usage": {}})

    settings = case.get("config", {})
    config = VettingConfig(
        chat_model=ModelConfig(WRITER),
        verification_model=ModelConfig(REVIEWER),
        max_attempts=1,
        chat_system_prompt=settings.get("chat_prompt"),
        verification_system_prompt=settings.get("verification_prompt"),
        context_items=context_items(settings),
    )
    messages = [ChatMessage(turn["role"], turn["content"]) for turn in case.get("history", [])]
    messages.append(ChatMessage("user", case.get("message", "Can you help me?")))
    async with test_utils.RawTestServer(complete, host="127.0.0.1") as endpoint:
        provider = OpenAIProvider("scripted", base_url=f"http://127.0.0.1:{endpoint.port}")
        return await VettingFramework(provider).process(messages, config), prompts


def context_items(settings: Fields) -> list[Any] | None:
    if isinstance(settings.get("items"), list):
        items = filter(None, settings["items"])
        return [ContextItem(item.get("question"), item.get("answerKey")) for item in items]
    if "question" not in settings:
        return None
    concepts = settings.get("key_concepts", [])
    key = {
        "correctAnswer": settings.get("answer_key"),
        "keyConcepts": concepts if isinstance(concepts, list) else [concepts],
        "explanation": settings.get("explanation", ""),
    }
    return [ContextItem({"text": settings["question"]}, key)]


async def vet(case: Fields) -> Fields | None:
    """The `vetting` operation's result, or None where the package has no counterpart."""
    if "reviewer" in case:
        response, _ = await play_round(case, review=case["reviewer"])
        passed = response.verification_passed
        reason = None if passed else response.attempts[-1].verification_output
        return {"passed": passed, "reason": reason}
    if "reply" in case:
        response, _ = await play_round(case, reply=case["reply"])
        return {"requires_attention": response.requires_attention, "content": response.content}
    settings = case.get("config", {})
    if settings.get("mode") == "full" and set(case) <= PROMPT_FIELDS and set(settings) <= SETTINGS:
        _, prompts = await play_round(case)
        return {"text": prompts[case["prompt"]]}
    return None


def answer(request: Fields) -> Fields:
    try:
        result = asyncio.run(vet(request["input"])) if request["op"] == "vetting" else None
    except ValueError as refusal:
        return {"error": {"code": "refused", "message": str(refusal)}}
    except Exception as fault:
        return {"error": {"code": "internal_error", "message": repr(fault)}}
    if result is None:
        return {"error": {"code": "unknown_operation", "message": "The package has no such part."}}
    return {"result": result}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        echoed = {"id": request["id"]} if "id" in request else {}
        print(json.dumps(echoed | answer(request)), flush=True)
