"""A memory request, answered from one learner's facts wherever they are kept."""

import uuid

from hornbook._io import clock
from hornbook_kernel import memory
from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.values import Map, iso_time


def answer_from(stored: list[Map], request: MemoryRequest) -> tuple[list[Map], list[Map]]:
    """Give the answer to a request, and the facts to keep from now on."""
    now = iso_time(clock.now())
    return memory.apply_request(
        stored,
        request,
        lambda text: {"id": f"mem_{uuid.uuid4()}", "content": text, "created_at": now},
    )
