"""What `/metrics` tells Prometheus. No label or value names a learner or holds their words."""

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import Response

from hornbook._store import Store, concerns
from hornbook_kernel.errors import HornbookError

_SECONDS: Final = (0.01, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300)


class Metrics:
    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._registry = registry = CollectorRegistry()
        self.turns = Counter(
            "hornbook_turns", "Turns that have ended.", ["outcome"], registry=registry
        )
        self.wait_seconds, self.model_seconds = (
            Histogram(name, meaning, buckets=_SECONDS, registry=registry)
            for name, meaning in (
                ("hornbook_wait_seconds", "How long a turn waited in the queue."),
                ("hornbook_model_seconds", "How long a turn spent with its models and tools."),
            )
        )
        self.running, self.waiting = (
            Gauge(name, meaning, registry=registry, multiprocess_mode="livesum")
            for name, meaning in (
                ("hornbook_running", "Turns that are running."),
                ("hornbook_waiting", "Turns that are waiting in the queue."),
            )
        )
        faults = Counter("hornbook_store_faults", "Failures of the store.", registry=registry)
        if store:
            store.on_fault = faults.inc

    def count_refusal(self, status: int) -> None:
        usual = "failed" if status >= 500 else "refused"
        self.turns.labels({429: "busy", 499: "stopped"}.get(status, usual)).inc()

    async def respond(self, _: Request) -> Response:
        """With several workers, each answers for all of them."""
        scraped = CollectorRegistry()
        if os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
            MultiProcessCollector(scraped)  # type: ignore[no-untyped-call]
        else:
            scraped.register(self._registry)
        if self._store:
            # While the store is down the figure is absent, since 0 would be untrue.
            with suppress(HornbookError):
                found = await self._store.run(concerns.count_open)
                scraped.register(_OpenConcerns(sum(count for _, count, _ in found)))
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4, "Cache-Control": "no-store"}
        return Response(generate_latest(scraped), headers=headers)


@dataclass(eq=False)
class _OpenConcerns(Collector):
    count: int

    def collect(self) -> list[GaugeMetricFamily]:
        meaning = "Concerns that no adult has closed."
        return [GaugeMetricFamily("hornbook_concerns_open", meaning, self.count)]
