"""What a job's calls to models used and cost, by model and purpose (RUN-35, RUN-36).

It is read from the answers that the job took, so no step can leave a call out, and a job
that fails has it too.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Final, cast

from hornbook_kernel.chat.answer import cached_tokens, read_usage
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.run.scheduler import Exchange
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.trace_records import ModelUsage
from hornbook_kernel.values import Fields, Map, Value, as_map, is_number

_TOKENS_PRICED: Final = 1_000_000
_MOST_COST: Final = 1_000_000


@dataclass(frozen=True, slots=True)
class Price:
    """What a million tokens cost."""

    input: float
    cached_input: float
    output: float


def read_prices(prices: Fields) -> dict[str, Price]:
    return {model: _read_price(prices.inner(model)) for model in prices.entries}


def _read_price(price: Fields) -> Price:
    def amount(key: str) -> float:
        if (stated := _amount(price.value(key))) is None:
            raise price.fault(key, "must be the price of a million tokens: a number from 0")
        return stated

    price.only(("input", "cached_input", "output"))
    cached = "input" if price.value("cached_input") is None else "cached_input"
    return Price(amount("input"), amount(cached), amount("output"))


def _amount(stated: Value) -> float | None:
    return stated if is_number(stated) and 0 <= stated <= _MOST_COST else None


def spending(taken: Iterable[Exchange], prices: Mapping[str, Price], host: Host) -> Map:
    """A result's `spending` and `cost`."""
    rows: dict[tuple[str, str], ModelUsage] = {}
    for exchange in taken:
        request = exchange.request
        if not (model := getattr(request, "model", "")):
            continue
        purpose = getattr(request, "purpose", request.kind)
        row = rows.setdefault((model, purpose), _empty_row(model, purpose))
        row["calls"] += 1
        if isinstance(exchange.answer, HornbookError):
            row["failed"] += 1
        elif not _add(row, as_map(exchange.answer).get("usage"), prices.get(model)) and prices:
            lack = "its answer counted no tokens" if model in prices else "it has no price"
            host.warn("cost_unknown", f"The cost leaves out a call to {model}, since {lack}.")
    cost: float = 0
    for row in rows.values():
        cost += row["cost"] or 0
    return {"spending": cast("list[Value]", list(rows.values())), "cost": cost}


def _empty_row(model: str, purpose: str) -> ModelUsage:
    return ModelUsage(
        model=model,
        purpose=purpose,
        calls=0,
        failed=0,
        prompt=0,
        cached=0,
        completion=0,
        total=0,
        cost=None,
    )


def _add(row: ModelUsage, stated: Value, price: Price | None) -> bool:
    """Add one answer's usage to the row. Gives whether its cost is known."""
    usage = read_usage(stated)
    cached = min(cached_tokens(stated), usage.prompt)
    row["prompt"] += usage.prompt
    row["cached"] += cached
    row["completion"] += usage.completion
    row["total"] += usage.total
    cost = _amount(as_map(stated).get("cost"))
    if cost is None and price and usage.total:
        # Some providers count a model's thinking in the total alone, and charge it as output.
        written = max(usage.completion, usage.total - usage.prompt)
        read = (usage.prompt - cached) * price.input + cached * price.cached_input
        cost = (read + written * price.output) / _TOKENS_PRICED
    if cost is not None:
        row["cost"] = (row["cost"] or 0) + cost
    return cost is not None
