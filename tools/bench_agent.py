"""A checked turn on a loaded agent, beside pydantic-ai: short, long, and at turn 100."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from itertools import count, cycle
from statistics import median
from typing import Any, Final, TypeAlias

import pydantic_ai
from pydantic_ai.models.function import FunctionModel

import hornbook
from hornbook.services import ChatRequest
from tools.bench_inputs import SHARED

Turn: TypeAlias = Callable[[], Awaitable[object]]

_AGENT: Final = "examples/fractions-practice.json"
_CONTEXT: Final = {"question": "What is 1/2 + 1/3?", "answer_key": "5/6"}
_HINT: Final = "What could both be cut into, so that the parts match?"
_GSM8K: Final = SHARED.parent / "datasets" / "gsm8k" / "example_model_solutions.jsonl"
_LONG: Final = 8000
_LONG_ROW: Final = f"Turn 1, {_LONG:,} characters of working"
_ROUNDS: Final = 15
_TURNS: Final = 20
_numbers: Final = count(7)


def new_try() -> str:
    """No two are the same, so that none has been read before."""
    return f"I think it is {next(_numbers)}/5 but I am not sure"


def worked_problems() -> list[tuple[dict[str, str], list[str]]]:
    """Give GSM8K's questions with their keys, each with four models' solutions as messages."""
    rows = map(json.loads, _GSM8K.read_text("utf-8").splitlines()) if _GSM8K.is_file() else ()
    return [
        (
            {"question": row["question"], "answer_key": row["ground_truth"].rpartition("A: ")[2]},
            [
                re.sub("<<.*?>>", "", each["solution"])
                for each in row.values()
                if isinstance(each, dict)
            ],
        )
        for row in rows
    ]


def long_messages(solutions: list[str]) -> Iterator[str]:
    text = "\n".join(solutions)
    return cycle([text[at : at + _LONG] for at in range(0, len(text) - _LONG, _LONG)])


async def chat(request: ChatRequest) -> str:
    return "PASS" if request.purpose == "review" else _HINT


def peer_turn() -> Turn:
    """The same two calls, to a writer and a reviewer that answer at once, with no checks."""

    def agent(text: str) -> Any:
        async def answer(*_: object) -> Any:
            return pydantic_ai.ModelResponse(parts=[pydantic_ai.TextPart(text)])

        return pydantic_ai.Agent(FunctionModel(answer), instructions=_CONTEXT["question"])

    writer, reviewer = agent(_HINT), agent("PASS")

    async def turn() -> object:
        return await reviewer.run((await writer.run(new_try())).output)

    return turn


async def milliseconds(turns: dict[str, Turn]) -> dict[str, float]:
    """Each one's median processor time. They take turns, with the collector on."""
    taken: dict[str, list[float]] = {name: [] for name in turns}
    for _ in range(_ROUNDS):
        for name, turn in turns.items():
            began = time.process_time()
            times = 1 if name == _LONG_ROW else _TURNS
            for _ in range(times):
                await turn()
            taken[name].append(1000 * (time.process_time() - began) / times)
    return {name: median(times) for name, times in taken.items()}


async def main() -> None:
    agent = hornbook.load_agent(_AGENT, services={"chat": chat})

    async def turn(
        message: str, conversation: dict[str, Any] | None = None, context: dict[str, str] = _CONTEXT
    ) -> hornbook.RunResult:
        result = await agent.run_async(message, context=context, conversation=conversation)
        if (result.review, result.model_calls) != ("passed", 2):
            raise RuntimeError("The turn was not one draft that passed one review.")
        return result

    long = None
    for _ in range(99):
        long = (await turn(new_try(), long)).conversation
    turns: dict[str, Turn] = {
        "pydantic-ai": peer_turn(),
        "Turn 1": lambda: turn(new_try()),
        "Turn 1, a message seen before": lambda: turn("is it 2/5?"),
        "Turn 100": lambda: turn(new_try(), long),
        "Turn 1, by `run_agent_async`": lambda: hornbook.run_agent_async(
            _AGENT, new_try(), context=_CONTEXT, services={"chat": chat}
        ),
    }
    if problems := worked_problems():
        worked = cycle((solutions[0], None, context) for context, solutions in problems)
        essays = long_messages([each for _, solutions in problems for each in solutions[1:]])
        turns["Turn 1, a new question with its working"] = lambda: turn(*next(worked))
        turns[_LONG_ROW] = lambda: turn(next(essays))
    taken = await milliseconds(turns)
    print("| Work | ms | Of pydantic-ai's | Of turn 1 |\n| --- | ---: | ---: | ---: |")
    for name, ms in taken.items():
        print(
            f"| {name} | {ms:.2f} | {ms / taken['pydantic-ai']:.2f} | {ms / taken['Turn 1']:.2f} |"
        )


if __name__ == "__main__":
    asyncio.run(main())
