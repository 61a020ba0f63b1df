"""A memory request, answered from one learner's facts wherever they are kept."""

import uuid

from hornbook._io import clock
from hornbook_kernel import memory
from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.values import Map, iso_time


def answer_from(stored: list[Map], request: MemoryRequest) -> tuple[list[Map], list[Map]]:
    """The answer, and the facts to keep from now on."""
    match request.action:
        case "list":
            return memory.newest_first(stored, request.limit or memory.MOST_FACTS), stored
        case "recall":
            limit = request.limit or memory.DEFAULT_RECALL
            return memory.recall_facts(stored, request.query, limit), stored
        case "remove":
            return [], [fact for fact in stored if fact.get("id") not in request.ids]
        case "save":
            now = iso_time(clock.now())
            added: list[Map] = [
                {"id": f"mem_{uuid.uuid4()}", "content": text, "created_at": now}
                for text in memory.new_texts(stored, request.facts)
            ]
            return added, memory.add_facts(stored, added) if added else stored
