"""An agent that is read and checked once, and then plays any number of turns."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Final, TypeAlias, Unpack, cast

from hornbook._api.agents import AgentOptions, agent_fields, open_agent
from hornbook._api.jobs import adopt_fields, check_options, choose_services
from hornbook._api.results import RunResult, RunWarning, run_result
from hornbook._api.streams import AgentStream, AsyncAgentStream
from hornbook._driver import Job, finish, finish_async
from hornbook._io.packages import Document
from hornbook_kernel.formats.validation import validate
from hornbook_kernel.run.loaded import LoadedDocument
from hornbook_kernel.run.spending import read_prices
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.values import Fields, Map, as_map

_LONG_MESSAGE: Final = 1000
"""Reading more characters than this would hold up an event loop, so a thread does it."""
_AGENT_OPTIONS: Final = AgentOptions.__annotations__.keys() - {"services"}

Message: TypeAlias = str | Sequence[Mapping[str, Any]]
"""A learner's message: text, or OpenAI content parts."""


class RunOptions(AgentOptions, total=False):
    """These are the keywords of one turn. Passing `None` is the same as leaving one out."""

    context: Mapping[str, Any] | None
    """Data that the agent's templates can read, such as `question` and `answer_key`."""
    conversation: Mapping[str, Any] | None
    """The `conversation` of the previous turn's result, to carry on from that turn."""
    history: Sequence[Mapping[str, Any]] | None
    """The earlier messages, each `{role, content}`, if you do not keep a `conversation`."""
    record: bool | None
    """Whether to keep a journal for `replay`. It holds the learner's words and any answer key."""


class Agent:
    """An agent that has been read and checked, and can run any number of turns.

    Get one from `load_agent`. It keeps nothing about any learner, so threads and event loops may
    share it. A keyword given to a turn replaces the one given to `load_agent`, except `services`,
    which are added to the agent's own.
    """

    def __init__(self, document: Document, options: AgentOptions) -> None:
        content, brought = open_agent(document)
        self._loaded = LoadedDocument(content)
        self._services = choose_services(brought | (options.get("services") or {}))
        self._options = adopt_fields({**options, "services": None})
        self._usual_start = self._start_with({})
        self.warnings: list[RunWarning] = []
        """The problems that `load_agent` found which do not stop the agent from running."""

    @property
    def name(self) -> str:
        """The agent's name, as its document gives it."""
        return self._loaded.agent(Fields(self._options).text("agent", None)).name

    def run(
        self, input: Message = "", *, overlap: bool = False, **options: Unpack[RunOptions]
    ) -> RunResult:
        """Run one turn on the learner's message, and return the result.

        The message is text, or a list of OpenAI content parts. Sync services are called on this
        thread, one at a time. With `overlap`, each request gets a thread of its own. Raises
        `RunError` if the turn fails.
        """
        return run_result(finish(self._begin(input, options), overlap))

    async def run_async(self, input: Message = "", **options: Unpack[RunOptions]) -> RunResult:
        """Run one turn from async code. Sync services are called on threads of their own."""
        if isinstance(input, str) and len(input) <= _LONG_MESSAGE:
            job = self._begin(input, options)
        else:
            job = await asyncio.to_thread(self._begin, input, options)
        return run_result(await finish_async(job))

    def stream(
        self,
        input: Message = "",
        *,
        drafts: bool = False,
        overlap: bool = False,
        **options: Unpack[RunOptions],
    ) -> AgentStream:
        """Run one turn, and return its events as they happen.

        By default every event is safe to show a learner. `drafts=True` adds the events that are
        not: unreviewed drafts, review rounds, concerns and step records.
        """
        return AgentStream(self._begin(input, options, stream=True), drafts, overlap)

    def stream_async(
        self, input: Message = "", *, drafts: bool = False, **options: Unpack[RunOptions]
    ) -> AsyncAgentStream:
        """Run one turn, and return its events for `async for`. See `stream`."""
        return AsyncAgentStream(self._begin(input, options, stream=True), drafts)

    def _begin(self, message: Message, options: RunOptions, stream: bool = False) -> Job:
        check_options(options, RunOptions)
        given = {key: options.get(key) for key in ("context", "conversation", "history")}
        start = self._start(options) | adopt_fields(given | {"input": message, "stream": stream})
        services = choose_services(options.get("services"), self._services)
        return Job(start, services, bool(options.get("record")), self._loaded)

    def _start(self, options: AgentOptions) -> Map:
        if _AGENT_OPTIONS.isdisjoint(options):
            return self._usual_start
        return self._start_with(options)

    def _start_with(self, options: AgentOptions) -> Map:
        given = {key: value for key, value in options.items() if value is not None}
        turn, host = agent_fields(cast("AgentOptions", self._options | given))
        return adopt_fields(turn | host) | {"document": self._loaded.document}

    def _check(self) -> list[RunWarning]:
        """Do now what the first turn would, so that a fault is raised before a learner waits."""
        start, document = Fields(self._start({})), self._loaded.document
        read_prices(start.inner("prices"))
        wording = Host.from_start(start, 0).wording.with_parts(self._loaded.course_lines())
        ref = start.text("agent", None)
        _, notices = self._loaded.graph(ref, ModelPlan.from_json(start.inner("models")))
        settings = start.entries.get("teaching", self._loaded.agent(ref).teaching) or None
        _, slips = self._loaded.teaching(settings, start.text("section", None), wording)
        warnings = [RunWarning(each.code, each.step, each.message) for each in (*notices, *slips)]
        if "format" in as_map(document):
            faults = validate(document, None).errors
            warnings += [
                RunWarning("invalid_document", None, f"{fault.path}: {fault.message}")
                for fault in faults
            ]
        return warnings


def load_agent(document: Document, **options: Unpack[AgentOptions]) -> Agent:
    """Read and check an agent once, so that it can run many turns.

    `document` is an agent file, a course package or a bare graph, as a path or as JSON data. Raises
    `HornbookError` if the agent cannot run. Problems that do not stop it are listed in the agent's
    `warnings`.
    """
    check_options(options, AgentOptions)
    agent = Agent(document, options)
    agent.warnings = agent._check()
    return agent
