"""A chat page's conversations: listing them, reading one, and erasing one."""

from typing import Final

from starlette.responses import Response

from hornbook._pages.learner_work import describe_turns
from hornbook._store import transcripts
from hornbook.server.console.chat_pages import find_agent
from hornbook.server.console.learner_work import forget
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit


async def _list(visit: ConsoleVisit) -> Response:
    agent, skip = find_agent(visit), visit.query_number("skip") or 0
    found = await visit.console.store.read(transcripts.list_on_chat_page, agent.slug, skip)
    size = transcripts.PAGE_SIZE
    return visit.page(
        "conversations",
        agent=agent,
        conversations=found[:size],
        older=skip + size if found[size:] else None,
        zone=_zone(visit),
    )


async def _show(visit: ConsoleVisit) -> Response:
    agent, id = find_agent(visit), visit.request.path_params["conversation"]
    store = visit.console.store
    await store.read(transcripts.visitor_of, agent.slug, id)
    transcript = await store.read(transcripts.of_conversation, id, visit.query_number("before"))
    return visit.page(
        "conversation",
        agent=agent,
        turns=describe_turns(transcript, {}),
        earlier=transcript.earlier,
        zone=_zone(visit),
    )


async def _erase(visit: ConsoleVisit) -> ActionResult:
    """What the AI remembers of a visitor goes with their last conversation."""
    slug, id = find_agent(visit).slug, visit.request.path_params["conversation"]
    visitor = await visit.console.store.read(transcripts.visitor_of, slug, id)
    was_their_last = await visit.console.store.run(transcripts.erase, id, visitor)
    await forget(visit, [visitor] if was_their_last else [])
    listed = f"{visit.address_of(visit.package)}/chats/{slug}/conversations"
    return ActionResult("The conversation is erased.", listed)


def _zone(visit: ConsoleVisit) -> str:
    course = visit.course_of(visit.package)
    return course.course.time_zone if course else "UTC"


_PATH: Final = f"{PACKAGE}/chats/{{agent}}/conversations"
SCREENS: Final = (
    Screen(_PATH, _list),
    Screen(f"{_PATH}/{{conversation}}", _show, {"erase": _erase}),
)
