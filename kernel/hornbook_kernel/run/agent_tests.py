"""The `test` job runs each case through an agent and a judge. `draft_tests` drafts cases."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.agent_tests.cases import Case, invalid_test, read_cases, read_replies
from hornbook_kernel.agent_tests.drafting import draft
from hornbook_kernel.agent_tests.judge import judge_request
from hornbook_kernel.agent_tests.judge_prompt import JudgePrompt
from hornbook_kernel.components.call import call, checked_request
from hornbook_kernel.components.manifest import versioned_id
from hornbook_kernel.components.verdict import read_verdict
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import CaseJudged
from hornbook_kernel.run.endings import ended, make_caller
from hornbook_kernel.run.journal import read_error
from hornbook_kernel.run.turn import start_turn
from hornbook_kernel.step_protocol.conversation import Conversation
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.pictures import Pictures
from hornbook_kernel.tasks import Task, together
from hornbook_kernel.values import Fields, Map, Value, as_map, as_text, cut, to_number, trim

_FIELDS: Final = (
    "cases",
    "stored",
    "judge_model",
    "judge_prompt",
    "judge_component",
    "concurrency",
)
_MOST_AT_ONCE: Final = 25


def start_draft(start: Fields, host: Host) -> Task[Map]:
    return ended(draft(start, make_caller(host, "draft")), host)


def start_test(start: Fields, host: Host) -> Task[Map]:
    start.only(_FIELDS if start.flag("stored") else (*_FIELDS, "turn", "endpoint"))
    return ended(_test(start, host), host)


@dataclass(frozen=True, slots=True)
class _Judge:
    host: Host
    model: str
    component: Value
    prompt: JudgePrompt | None

    @classmethod
    def read(cls, start: Fields, host: Host) -> "_Judge":
        model, component = trim(start.text("judge_model", "")), start.value("judge_component")
        if bool(model) == (component is not None):
            raise invalid_test("Name a judge: either a model or a component.")
        if component is not None:
            checked_request(component, {}, "judge")
        if (prompt := start.value("judge_prompt")) is not None and not model:
            raise invalid_test("A judge's prompt can be used only with a judge model.")
        return cls(host, model, component, None if prompt is None else JudgePrompt.read(prompt))

    def named(self) -> Map:
        if self.prompt:
            return {"judge_model": self.model, "judge_prompt": self.prompt.id}
        if self.model:
            return {"judge_model": self.model}
        return {"judge_model": None, "judge_component": versioned_id(as_map(self.component))}

    def rate(self, case: Case, output: Map) -> Task[tuple[Map, int]]:
        """Judge one reply, and give the verdict and the tokens used. A failure is never a pass."""
        caller = make_caller(self.host, "judge")
        if not trim(as_text(output["text"])):
            return {"verdict": "fail", "reason": "The agent gave no reply."}, 0
        try:
            if self.prompt:
                asked = self.prompt.request(self.model, case, as_text(output["text"]))
                verdict = self.prompt.read_answer((yield from caller.chat(asked)).content)
            elif self.model:
                completion = yield from caller.chat(
                    judge_request(self.model, case, output, caller.wording)
                )
                verdict = read_verdict(completion.content)
            else:
                request = checked_request(self.component, _payload(case, output), "judge")
                verdict = as_map((yield from call(request, caller.ask)))
        except HornbookError as error:
            verdict = _error(f"The judge failed: {cut(error.message, 400)}")
        return verdict or _error("The judge's answer held no verdict."), caller.budget.usage.total


def _test(start: Fields, host: Host) -> Task[Map]:
    read = read_replies if start.flag("stored") else read_cases
    judge, cases = _Judge.read(start, host), read(start.value("cases"))
    results: dict[str, Map] = {case.name: {} for case in cases}

    def worker(waiting: Iterator[Case]) -> Task[None]:
        for case in waiting:
            if case.reply is None:
                results[case.name] = yield from _result(case, _turn(start, case), judge)
            else:
                results[case.name] = yield from _stored_result(case, judge)
            host.events.append(CaseJudged(results[case.name], len(cases)))

    shared = iter(cases)
    at_once = start.whole("concurrency", 4, least=1, most=_MOST_AT_ONCE)
    yield from together([worker(shared) for _ in range(at_once)])
    verdicts = [result["verdict"] for result in results.values()]
    return {
        **judge.named(),
        "results": [*results.values()],
        "passed": verdicts.count("pass"),
        "failed": verdicts.count("fail"),
        "errors": verdicts.count("error"),
    }


def _result(case: Case, turn: Fields, judge: _Judge) -> Task[Map]:
    run = yield from start_turn(turn, judge.host)
    tokens = to_number(as_map(run["usage"])["total"])
    if error := as_map(run.get("error")):
        failure = read_error(Fields(error))
        # A document that cannot start would fail every case in the same way.
        if not run["steps"]:
            raise failure
        verdict = _error(cut(failure.message, 500))
    else:
        verdict, judge_tokens = yield from judge.rate(case, as_map(run["output"]))
        tokens += judge_tokens
    reply = as_map(run.get("output")).get("text")
    return {
        "name": case.name,
        "reply": reply,
        **verdict,
        "tokens": tokens,
        "review": run.get("review"),
    }


def _stored_result(case: Case, judge: _Judge) -> Task[Map]:
    verdict, tokens = yield from judge.rate(case, {"text": case.reply})
    return {"name": case.name, "reply": case.reply, **verdict, "tokens": tokens, "review": None}


def _turn(start: Fields, case: Case) -> Fields:
    *history, last = case.messages
    if start.value("endpoint") is not None:
        said: Map = {"input": last["content"], "history": [*history]}
        return Fields(start.map("turn", {}) | said | _bare_model(start.inner("endpoint")), "turn")
    pictures: Map = {
        "current": [picture | {"prompt": picture["description"]} for picture in case.pictures],
        "history": [],
        "turn": min(1, len(case.pictures)),
    }
    conversation = Conversation([*history], pictures=Pictures.from_json(Fields(pictures)))
    own: Map = {"input": last["content"], "conversation": conversation.to_json()}
    return Fields(start.map("turn") | own | {"context": case.context}, "turn")


def _bare_model(endpoint: Fields) -> Map:
    """Make an agent that is one call to a model.

    Its instructions are held in a variable, so that braces in them are not read as a template.
    """
    if not (model := trim(endpoint.text("model", ""))):
        raise invalid_test("Name the model to test at the endpoint.")
    config: Map = {"model": model, "system": "{{vars.system}}"}
    nodes: list[Value] = [
        {"id": "model", "type": "llm", "config": config, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "{{model.content}}"}},
    ]
    variables: Map = {"system": endpoint.text("system", "")}
    return {"document": {"entry": "model", "nodes": nodes, "variables": variables}}


def _payload(case: Case, output: Map) -> Map:
    whole = case.to_json()
    described = {key: whole[key] for key in ("name", "rubric", "must_not", "context", "pictures")}
    return {"case": described, "reply": output["text"], "conversation": whole["messages"]}


def _error(reason: str) -> Map:
    return {"verdict": "error", "reason": reason}
