"""The `gateway` operation: one call, as far as the input takes it (spec/gateway.md)."""

from typing import Any, get_args

from hornbook_kernel.chat.failures import first_choice
from hornbook_kernel.gateway.activities import Activity, read_activities
from hornbook_kernel.gateway.calls import GatewayCall, read_call
from hornbook_kernel.gateway.checks import read_check_request
from hornbook_kernel.gateway.delivery import FAILED_CHECK, completion, decide, report
from hornbook_kernel.gateway.drafts import check_for, read_draft, unasked_draft, without_drafts
from hornbook_kernel.gateway.policy import Handling, OnUnverified, Policy
from hornbook_kernel.gateway.reasoning import hidden_parts, restored
from hornbook_kernel.gateway.records import AnsweredCall, is_recorded, record_of, run_of
from hornbook_kernel.gateway.relaying import RelayedStream, relay
from hornbook_kernel.gateway.responses import ResponseWriter, chat_request
from hornbook_kernel.gateway.streams import chunks
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map


def perform(fields: Fields) -> Map:
    if "refusal" in fields:
        return {"response": without_drafts(fields.value("refusal"))}
    document = fields.value("activity")
    activity = Activity() if document is None else read_activities(document)[0]
    policy = _policy(fields.inner("policy"))
    section = fields.text("section", None)
    if "asked" in fields:
        return {"check": read_check_request(fields.map("asked"), activity, section, policy)}
    if "responses_request" in fields:
        asked = fields.map("responses_request")
        result = _call(read_call(chat_request(asked), activity, section, policy), fields)
        return result | _as_response(asked, result, fields) if "report" in result else result
    body = fields.map("request")
    if "earlier" in fields:
        earlier = fields.inner("earlier")
        reply = _earlier_reply(earlier, activity, policy)
        kept = hidden_parts(earlier.items("messages"), reply, earlier.text("learner", ""))
        messages = restored(as_list(body.get("messages")), fields.text("learner", ""), kept.get)
        body = body | {"messages": messages}
    return _call(read_call(body, activity, section, policy), fields)


def _earlier_reply(earlier: Fields, activity: Activity, policy: Policy) -> Map:
    """Give the model's message in an earlier call, whether it came whole or as a stream."""
    if "stream" not in earlier:
        return as_map(first_choice(earlier.value("answer")).get("message"))
    stream = RelayedStream(read_call(earlier.entries, activity, None, policy))
    for chunk in earlier.items("stream"):
        stream.feed(chunk)
    return stream.message


def _as_response(asked: Map, result: Map, fields: Fields) -> Map:
    writer = ResponseWriter(asked, fields.text("run", ""), fields.time("now", 0))
    if "chunks" in result:
        events = [event for chunk in as_list(result["chunks"]) for event in writer.feed(chunk)]
        events += writer.finish(is_done=fields.flag("done"))
    else:
        events = writer.read_whole(as_map(result["response"]) | {"viable": result["report"]})
    response: Map = {"response": as_map(events[-1])["response"]}
    return response | {"chunks": events} if "chunks" in result else response


def _call(call: GatewayCall, fields: Fields) -> Map:
    if request := call.picker_request:
        if "picker_answer" not in fields:
            return {"picker_request": request.to_json()}
        call = call.with_pick(fields.value("picker_answer"))
    is_asked = not call.concerns.flagged
    result: Map = {"upstream": call.upstream if is_asked else None, "held": not call.why_relayed}
    is_answered = "answer" in fields or "stream" in fields or not is_asked
    return result | _answered(call, fields) if is_answered else result


def _answered(call: GatewayCall, fields: Fields) -> Map:
    answer, now, run = fields.value("answer"), fields.time("now", 0), fields.text("run", "")
    is_asked, asked = not call.concerns.flagged, None
    stream, sent = RelayedStream(call), list[Value]()
    call.concerns.add(fields.value("screened"))
    if call.why_relayed and "stream" in fields:
        sent = [each for each in map(stream.feed, fields.items("stream")) if each is not None]
        response, (delivery, read) = None, stream.finish()
    elif call.why_relayed:
        response, delivery, read = relay(call, answer)
    else:
        draft = read_draft(call, answer) if is_asked else unasked_draft(call, run, now)
        read, asked = draft.completion, check_for(call, draft)
        delivery = decide(call, draft, None if asked is None else fields.map("check", FAILED_CHECK))
        response = completion(draft, delivery)
    told = report(call, delivery, run, fields.text("activity_id", None), 0)
    answered = AnsweredCall(
        call=call,
        delivery=delivery,
        report=told,
        usage=read.usage,
        at=now,
        upstream_ms=0,
        first_output_ms=0,
    )
    learner = fields.text("learner", None)
    result: Map = {"check": asked, "response": response, "report": told}
    if call.wants_stream and not call.why_relayed:
        result["chunks"] = chunks(call, as_map(response), told, now)
    elif response is None:
        result["chunks"] = [*sent, *stream.closing(delivery, told)]
    if not is_recorded(call, fields.text("task", None)):
        return result | {"run": None, "record": None}
    conversation, secret = fields.text("conversation", None), fields.text("secret", "")
    return result | {
        "run": run_of(answered, learner),
        "record": record_of(answered, learner, conversation, secret) if learner else None,
    }


def _policy(fields: Fields) -> Policy:
    def choice(name: str, kind: object) -> Any:
        allowed = get_args(kind)
        if (chosen := fields.text(name, getattr(Policy, name))) not in allowed:
            raise fields.fault(name, f"must be one of {', '.join(allowed)}")
        return chosen

    return Policy(
        reviewer=fields.text("reviewer", None),
        rewrites=fields.whole("rewrites", Policy.rewrites, most=9),
        on_unverified=choice("on_unverified", OnUnverified),
        json_replies=choice("json_replies", Handling),
        tool_calls=choice("tool_calls", Handling),
        keep_text=fields.flag("keep_text", Policy.keep_text),
        wording=fields.map("wording", {}),
        concern_phrases=fields.value("concern_phrases"),
        screen_model=fields.text("screen_model", None),
        picker_model=fields.text("picker_model", None),
        whole_settings=fields.flag("whole_settings", Policy.whole_settings),
        housekeeping_model=fields.text("housekeeping_model", None),
    )
