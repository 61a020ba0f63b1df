"""The records in a trace: a step's, a review's, a round's and a citation's.

They are plain dicts, since they are stored and sent as JSON. Whoever makes a step's record, or a
shorter form of one, does it here.
"""

from typing import Any, Final, Literal, NotRequired, TypedDict, cast

from hornbook_kernel.values import Map, Value

ACT_FIELDS: Final = ("act", "code_checks", "stepped_down")
"""What a review's result says of the act (LADDER-13)."""


class StepRecord(TypedDict):
    """What one visit to one step did. Times are in milliseconds."""

    stepNumber: int
    """The visit's position in the trace."""
    nodeId: str
    """The step's `id` in the graph."""
    nodeType: str
    """The step's `type`, such as `llm` or `vetting`."""
    path: NotRequired[str]
    """The Parallel path or For each item that it ran in."""
    status: Literal["completed", "failed"]
    """Whether the step completed or failed."""
    input: Any
    """What the step acted on. Its shape depends on `nodeType`."""
    output: Any
    """JSON whose shape depends on `nodeType`. A long one is cut down to a preview."""
    model: str | None
    """The model that the step called, if it called one."""
    tokens: int | None
    """The tokens that the step's model calls used."""
    cost: float | None
    """What the step's model calls cost, if that is known."""
    error: str | None
    """Why the step failed, if it did."""
    startedOffsetMs: int
    """When the step began, counted from the start of the run."""
    durationMs: int
    """How long the step took."""


class RoundRecord(TypedDict):
    """One round of a review: a draft, and the verdict on it."""

    attempt: int
    """The round's number, counted from 1."""
    source: Literal["draft", "generated"]
    """`draft` if the reply was passed in, or `generated` if the review's own model wrote it."""
    passed: bool
    """Whether the draft passed."""
    verification: str
    """The text of the review, which may hold the answer key."""
    reply: str | None
    """The draft, or None if it could not be written."""
    verdict: Literal["pass", "fail", "safety", "error"]
    """How the round ended. `safety` means that the learner may need an adult."""
    feedback: str | None
    """The reason that the draft did not pass, if there is one."""
    failed_by: NotRequired[Literal["code"]]
    """Set if code failed the draft, and not the reviewer."""
    checks: NotRequired[list[str]]
    """With `failed_by`, the checks by code that the draft did not meet."""
    draft: NotRequired[bool]
    stepped_down: NotRequired[str]
    """In the extra round after every attempt has failed, the lower act that it was held to."""


class ReviewRecord(TypedDict):
    """The part of a VETTING step's output that its record keeps, however long the rest is."""

    outcome: Literal["passed", "unverified", "attention"]
    passed: bool
    stop_reason: str
    attempts: int
    attempt_details: list[RoundRecord]


class Citation(TypedDict):
    """A source that a reply cites as `[index]`."""

    index: int
    """The number by which the reply cites this source."""
    title: str | None
    """The title of the source."""
    page_title: NotRequired[str]
    """The title of the page that the passage is on, if the passage gives one."""
    url: str | None
    """The address that the source came from."""
    link: str | None
    """The address to send a learner to. By default it is `url`."""
    document_id: str | None
    """The id of the document that holds the passage."""
    knowledge_base_id: str | None
    """The id of the knowledge base that holds the document."""
    kind: str | None
    """The kind of source, as the passage gives it."""
    heading: str | None
    """The heading that the passage is under."""
    page: NotRequired[int]
    """The number of the page that the passage is on, if the passage gives one."""
    snippet: str
    """The first 240 characters of the passage."""
    cited_passages: NotRequired[list[dict[str, Any]]]
    """If several passages of the source are cited: each one's `heading`, `page` and `snippet`.

    Its `markers` say which of the reply's markers for this source cite it, counting from 0.
    """
    metadata: NotRequired[dict[str, Any]]
    """Any field that a host's passage has of its own comes too. This one has a type."""


class ModelUsage(TypedDict):
    """What a run's calls to one model, for one purpose, used."""

    model: str
    """The model's name."""
    purpose: str
    """What the calls were for, such as `write` or `review`."""
    calls: int
    """How many calls were made."""
    failed: int
    """Those of the calls that ended in an error."""
    prompt: int
    """The tokens that the model was sent."""
    cached: int
    """Those of the prompt's tokens that came from the provider's cache."""
    completion: int
    """The tokens that the model wrote."""
    total: int
    """The tokens that the calls used in all."""
    cost: float | None
    """What the provider reported, or else what `prices` give. None if neither says."""


def make_step_record(
    number: int,
    step_id: str,
    step_type: str,
    *,
    duration_ms: int,
    started_offset_ms: int = 0,
    path: str | None = None,
    acted_on: Value = None,
    error: str | None = None,
) -> StepRecord:
    """Make the record of a step that has no output yet. With an `error`, the step failed."""
    record: StepRecord = {
        "stepNumber": number,
        "nodeId": step_id,
        "nodeType": step_type,
        "path": path or "",
        "status": "completed" if error is None else "failed",
        "input": acted_on,
        "output": None,
        "model": None,
        "tokens": None,
        "cost": None,
        "error": error,
        "startedOffsetMs": started_offset_ms,
        "durationMs": duration_ms,
    }
    if not path:
        del record["path"]
    return record


def make_input_step(message: str) -> Map:
    """Make an Input step's record with only what evidence reads: the message (SUG-2)."""
    return {"nodeType": "input", "output": {"message": message}}


def make_review_step(review: Map, message: str | None = None) -> Map:
    """Make a VETTING step's record with only what evidence reads (SUG-2)."""
    acted_on: Map = {} if message is None else {"input": {"message": message}}
    return {"nodeType": "vetting", **acted_on, "output": review}


def find_review(step: StepRecord) -> ReviewRecord | None:
    """Give the review that a VETTING step made, or None for another step or one that failed."""
    review: ReviewRecord | None = step["output"] if step["nodeType"] == "vetting" else None
    return review or None


def summarise_review(review: ReviewRecord, *, with_drafts: bool) -> Map:
    """Give how a review ended, and each round's verdict and reason."""
    keys = ("attempt", "source", "verdict", "feedback", *(("reply",) if with_drafts else ()))
    return {
        "outcome": review["outcome"],
        "stop_reason": review["stop_reason"],
        "rounds": [select_fields(each, *keys) for each in review["attempt_details"]],
    }


def select_fields(record: StepRecord | RoundRecord, *same: str, **renamed: str) -> Map:
    """Give some of a record's fields, under their own names or as `new_name="ownName"`."""
    fields = record_json(record)
    return {key: fields[key] for key in same} | {new: fields[own] for new, own in renamed.items()}


def record_json(record: StepRecord | RoundRecord | Citation) -> Map:
    """Give the same dict as a JSON value, which a type checker does not take a `TypedDict` for."""
    return cast(Map, record)
