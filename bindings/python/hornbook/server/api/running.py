"""`POST /v1/agents/{slug}/runs`: a turn as the API asks for it and tells it."""

import asyncio
import base64
import mimetypes
from dataclasses import dataclass, replace
from typing import Any, Final, cast

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response

from hornbook._api.results import RunResult, result_fields
from hornbook._http.bodies import read_object
from hornbook._io.agents import ServedAgent
from hornbook._store import conversations
from hornbook._store.idempotency import Claim
from hornbook.server.api.errors import envelope, error_response
from hornbook.server.api.run_request import RunRequest, read_run_request
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook.server.settings import Settings
from hornbook.server.turns.caring import Refusal, RefusedMessage, Sender, record_refusal
from hornbook.server.turns.ended_run import EndedRun
from hornbook.server.turns.exchange import Exchange
from hornbook.server.turns.failures import redact_error
from hornbook.server.turns.runner import TurnRunner
from hornbook.server.turns.turn import Send, Turn
from hornbook.server.turns.turn_request import TurnRequest
from hornbook.server.turns.writes import Records, learner_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event, ReplyPiece, ReplyWithdrawn
from hornbook_kernel.step_protocol.source_list import with_source_list
from hornbook_kernel.trace_records import record_json
from hornbook_kernel.values import Map, Value, as_map

REFUSED_RUN: Final = "refused_run"

# What code decided. The teacher's own advice stays on the server.
_BRIEF_FIELDS: Final = ("moment", "tries", "flag", "act", "reached", "diagnosis")


class ApiExchange(Exchange):
    def __init__(
        self,
        request: Request,
        turns: TurnRunner,
        snapshot: LibrarySnapshot,
        agent: ServedAgent,
        settings: Settings,
    ) -> None:
        super().__init__(request, turns, agent.slug)
        self._snapshot = snapshot
        self._agent = agent
        self._settings = settings

    async def prepare(self) -> Turn:
        settings = self._settings
        body = await read_object(self.request, settings.max_body, "agent_input_too_large")
        turn_request = read_run_request(body, settings)
        turn = _ApiTurn(self._snapshot, self._agent, turn_request, settings, self.send)
        if key := self.request.headers.get("idempotency-key"):
            same = {name: value for name, value in body.items() if name != "stream"}
            turn.claim = Claim.of([self._agent.slug, key], same)
        return turn

    def refused_message(self, error: Exception) -> RefusedMessage | None:
        """A request that is wrong is the app's to mend and send again."""
        is_wrong = isinstance(error, HornbookError) and error.status < 500 and error.status != 429
        if self.turn is None or (is_wrong and not self.turn.is_admitted):
            return None
        asked, address = self.turn.turn_request, str(self.request.state.address)
        return _RefusedRun(
            asked=asked,
            key=self.turn.claim.id if self.turn.claim else None,
            snapshot=self._snapshot,
            agent=self._agent,
            activity=self._agent.slug,
            origin="api",
            message=asked.message,
            caller=asked.user or address,
            address=address,
            stream=asked.stream,
            leaves_evidence=self.turn.leaves_evidence,
            subject=asked.user or asked.conversation_id,
        )

    def told(self, error: Exception) -> HornbookError:
        return redact_error(error, self.request_id)

    def envelope(self, error: HornbookError) -> Map:
        return envelope(error, self.request_id, self._kept_id)

    def refusal(self, error: HornbookError) -> Response:
        return error_response(error, self.request_id, self._kept_id)

    @property
    def _kept_id(self) -> str:
        return self.turn.run_id if self.turn and self.turn.is_kept else ""


def store_refused_run(db: Connection, refusal: Refusal) -> None:
    def find_sender() -> Sender:
        claimed = Sender(**cast("dict[str, Any]", refusal["sender"]))
        learner, named = learner_of(db, claimed.learner, claimed.conversation), claimed.conversation
        is_theirs = named and conversations.owner(db, named) in (None, learner)
        return claimed._replace(learner=learner, conversation=named if is_theirs else None)

    record_refusal(db, refusal, find_sender)


@dataclass(frozen=True, kw_only=True)
class _RefusedRun(RefusedMessage):
    kind = REFUSED_RUN

    asked: TurnRequest
    key: str | None

    def describe_sender(self) -> Map:
        asked = self.asked
        return Sender(asked.user, asked.conversation_id, asked.section, self.key)._asdict()

    def answer(self, run_id: str, line: str, concern: Map) -> Map:
        """It is in no conversation's history, and its run cannot be read back."""
        return {
            "object": "agent.run.result",
            "agent": self.agent.slug,
            "conversation_id": self.asked.conversation_id,
            "run_id": run_id,
            "output": {"text": line, "attachments": []},
            "review": "attention",
            "concern": concern,
            "usage": {"prompt": 0, "completion": 0, "total": 0},
            "cost": 0,
            "input_assets": [],
            "kept": False,
        }


class _ApiTurn(Turn):
    turn_request: RunRequest

    def __init__(
        self,
        snapshot: LibrarySnapshot,
        agent: ServedAgent,
        turn_request: RunRequest,
        settings: Settings,
        send: Send,
    ) -> None:
        super().__init__(snapshot, agent, agent.slug, turn_request, settings.media_dir)
        self.leaves_evidence = settings.keeps_conversations
        self._send = send

    @property
    def outlasts_caller(self) -> bool:
        """A turn that the caller can find again, by its conversation or its key, goes on."""
        return bool(self.turn_request.conversation_id or self.claim)

    def started(self) -> Map:
        return {"agent": self.agent.slug}

    def see(self, event: Event) -> None:
        if isinstance(event, ReplyPiece):
            self.show_output()
            self._send("run.delta", {"text": event.text})
        elif isinstance(event, ReplyWithdrawn):
            self._send("run.reset", {})

    async def with_media(self, result: RunResult) -> RunResult:
        """With no media folder, the caller gets the files as data URLs."""
        if self.media.kept_folder or not result.attachments:
            return result
        inlined = await asyncio.to_thread(lambda: list(map(self._inlined, result.attachments)))
        return replace(result, attachments=inlined)

    def answer(self, run: EndedRun, result: RunResult) -> Map:
        output = result_fields(result, "output")["output"] | {"attachments": result.attachments}
        if result.citations and self.turn_request.sources != "none":
            cited: list[Value] = [record_json(each) for each in result.citations]
            wording = self.snapshot.safety.wording_for(self.agent.package.document)
            output["text"] = with_source_list(
                result.text, cited, self.turn_request.sources, wording
            )
            output["sources_in_text"] = True
        answer: Map = {
            "object": "agent.run.result",
            "agent": self.agent.slug,
            "conversation_id": run.conversation_id,
            "run_id": run.id,
            "output": output,
            "review": result.review,
            "concern": result.concern,
            "usage": {**result.usage},
            "cost": result.cost or 0,
            "input_assets": [],
        }
        if brief := result.brief:
            answer["brief"] = {name: brief[name] for name in _BRIEF_FIELDS if name in brief}
        return (
            answer | {"trace": run.trace(result.steps)} if self.turn_request.with_trace else answer
        )

    def records(self, run: EndedRun, result: RunResult) -> Records:
        if not self.leaves_evidence:
            return Records(evidence=[], origin="api")
        turn = run.as_turn(result, self.show_output())
        group = self.turn_request.section or self.turn_request.learner_group
        items = run.evidence(self.place, run.as_run(result), turn, group)
        return Records(evidence=list(map(vars, items)), origin="api")

    def _inlined(self, attachment: Value) -> Value:
        address = attachment.get("url") if isinstance(attachment, dict) else None
        if (path := self.media.files().get(str(address))) is None:
            return attachment
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        content = base64.b64encode(path.read_bytes()).decode()
        return as_map(attachment) | {"url": f"data:{kind};base64,{content}"}
