"""A run as the API shows it, and as it is kept."""

from dataclasses import dataclass
from typing import Any, Final

from hornbook._results import RunError, RunResult
from hornbook.server.run_request import RunRequest
from hornbook.store.evidence import Evidence
from hornbook_kernel.step_protocol.source_list import with_source_list
from hornbook_kernel.values import iso_time
from hornbook_kernel.wording import Wording

Json = dict[str, Any]

_STEP_KEYS: Final = {
    "step_number": "stepNumber",
    "node_id": "nodeId",
    "node_type": "nodeType",
    "status": "status",
    "duration_ms": "durationMs",
    **{key: key for key in ("model", "tokens", "cost", "error")},
}
_ROUND_KEYS: Final = ("attempt", "source", "verdict", "feedback", "reply")


@dataclass(frozen=True)
class EndedRun:
    id: str
    agent: str
    conversation_id: str | None
    asked: RunRequest
    started: int
    ended: int

    def answer(self, result: RunResult) -> Json:
        output = dict(result.to_json()["output"])
        if result.citations and self.asked.sources != "none":
            cited: list[Any] = result.citations
            output["text"] = with_source_list(result.text, cited, self.asked.sources, Wording())
            output["sources_in_text"] = True
        answer: Json = {
            "object": "agent.run.result",
            "agent": self.agent,
            "conversation_id": self.conversation_id,
            "run_id": self.id,
            "output": output,
            "review": result.review,
            "usage": result.usage,
            "cost": 0,
            "input_assets": [],
        }
        return answer | {"trace": self._trace(result.steps)} if self.asked.with_trace else answer

    def completed(self, result: RunResult) -> Json:
        attachments = [_kept_attachment(attachment) for attachment in result.attachments]
        output = {"text": result.text, "attachments": attachments, "data": result.data}
        return self._kept("completed", result.steps) | {
            "output": output | ({"citations": result.citations} if result.citations else {}),
            "review": result.review,
            "usage": {"total": result.usage["total"]},
        }

    def failed(self, error: RunError) -> Json:
        return self._kept("failed", error.steps) | {"error": {"code": error.code}}

    def evidence(self, result: RunResult, learner: str | None) -> list[Evidence]:
        """The turn as `view` and `suggest` read it. A record needs a learner."""
        whole, asked = result.to_json(), self.asked
        run = {
            "run_id": self.id,
            "label": " ".join(filter(None, (learner, iso_time(self.started)))),
            **{key: whole[key] for key in ("agent", "activity", "teaching")},
            "output": {"text": result.text},
            "steps": _reviews(result.steps),
        }
        turn = {
            "started_at": iso_time(self.started),
            "conversation_id": self.conversation_id,
            "turn_index": sum(said["role"] == "user" for said in result.conversation["history"]),
            "message": asked.message,
            "reply": result.text,
            **({} if result.review == "not_checked" else {"vetting": result.review}),
        }
        group = asked.section or asked.learner_group
        record: Json = {"user": learner, **({"learner_group": group} if group else {})}
        record |= {"activity": self.agent, "events": [], "turns": [turn]}
        kept = [Evidence("run", self.agent, learner, self.ended, run)]
        return (
            [*kept, Evidence("record", self.agent, learner, self.ended, record)]
            if learner
            else kept
        )

    def _kept(self, status: str, steps: list[Json]) -> Json:
        return {
            "object": "agent.run",
            "id": self.id,
            "agent": self.agent,
            "conversation_id": self.conversation_id,
            **({"user": self.asked.user} if self.asked.user else {}),
            "status": status,
            **self._times(),
            "cost": 0,
            "trace": self._trace(steps),
        }

    def _times(self) -> Json:
        times = {"started_at": iso_time(self.started), "completed_at": iso_time(self.ended)}
        return times | {"duration_ms": self.ended - self.started}

    def _trace(self, steps: list[Json]) -> Json:
        return self._times() | {
            "steps": [{ours: step[key] for ours, key in _STEP_KEYS.items()} for step in steps],
            "vetting": [_review(step) for step in _reviews(steps)],
        }


def _reviews(steps: list[Json]) -> list[Json]:
    return [step for step in steps if step["nodeType"] == "vetting" and step["output"]]


def _review(step: Json) -> Json:
    output = step["output"]
    return {
        "step_number": step["stepNumber"],
        "node_id": step["nodeId"],
        **{key: output[key] for key in ("outcome", "stop_reason", "attempts")},
        "rounds": [{key: each[key] for key in _ROUND_KEYS} for each in output["attempt_details"]],
    }


def _kept_attachment(attachment: Any) -> Any:
    is_inline = isinstance(attachment, dict) and str(attachment.get("url")).startswith("data:")
    return attachment | {"url": None, "not_kept": True} if is_inline else attachment
