"""Reads a VETTING step's config, with its templates already filled, into typed settings."""

import math
import re
from dataclasses import dataclass
from itertools import islice
from typing import Final, Literal

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    as_text,
    cut,
    is_nullish,
    is_number,
    to_number,
    to_text,
    trim,
)

DEFAULT_REVIEWER: Final = "gpt-6-luna"
MOST_ATTEMPTS: Final = 10
MISNAMED_KEYS: Final = (
    *("answer", "answerKey", "answer-key", "answerkey", "answer_keys"),
    *("correct_answer", "correctAnswer"),
)
"""What people write for `answer_key`. Ignoring one would leave a key unguarded (SAFE-16)."""

_MOST_ITEMS: Final = 20
_REFERENCE_LENGTH: Final = 24_000
_CONCEPT_BREAK: Final = re.compile(r"[,;\n]")
_REASONING_MODEL: Final = re.compile(r"gpt-[56]|gemini-3|gemini-2\.5-(?:flash|pro)\Z")


@dataclass(frozen=True, slots=True)
class Model:
    """The writer or the reviewer, with the parameters of its chat requests."""

    name: str
    params: Map


@dataclass(frozen=True, slots=True)
class Item:
    """A question, which both models see, and its key, which only the reviewer does."""

    question: str
    details: dict[str, str]
    """Whichever of `id`, `subject` and `metadata` the question has."""
    answer: str
    concepts: tuple[str, ...]
    explanation: str


@dataclass(frozen=True, slots=True)
class ReviewSettings:
    """The settings of one review. Texts are trimmed, and are empty when not given."""

    mode: Literal["simple", "full"]
    writer: Model
    reviewer: Model
    max_attempts: int
    draft: str
    chat_prompt: str
    closing_question: bool
    reviewer_reads_message: bool | None
    """None leaves it to the teaching settings."""
    guideline: str
    reference: str
    verification_prompt: str
    items: tuple[Item, ...]
    """At least one in full mode, and none in simple mode."""
    unseen_keys: tuple[Item, ...]
    """Keys that were given in simple mode. No model sees them, and code guards them."""


def read_settings(config: Map) -> ReviewSettings:
    """Read the settings of a review (VET-1 to VET-5). Their bounds have already been checked."""
    given, mode = _items(config), config.get("mode")
    items = tuple(islice((item for item in given if item.question), _MOST_ITEMS))
    full = mode == "full" or (is_nullish(mode) and bool(items))
    if full:
        _refuse_encrypted_prompts(config)
    if full and not items:
        raise HornbookError(
            "vetting_answer_key_missing",
            "A review in full mode needs a question and its answer key, and one of them is empty. "
            "Set `question` and `answer_key` (or `items`), and give the context that they read.",
        )
    # An author who named no mode asked for the guideline as well as the key.
    guided = config if mode != "full" else {}
    reads = as_text(config.get("reviewer_reads"))
    return ReviewSettings(
        mode="full" if full else "simple",
        writer=_model(config, prefix="", name="", temperature=0.7),
        reviewer=_model(config, prefix="verification_", name=DEFAULT_REVIEWER, temperature=0.1),
        max_attempts=_attempts(config.get("max_attempts")),
        draft=_text(config.get("draft")),
        chat_prompt=_text(config.get("chat_prompt")),
        closing_question=config.get("require_closing_question") is not False,
        reviewer_reads_message=reads == "message" if reads else None,
        guideline=_text(guided.get("guideline")),
        reference=cut(_text(guided.get("reference")), _REFERENCE_LENGTH),
        verification_prompt=_text(config.get("verification_prompt")),
        items=items if full else (),
        unseen_keys=() if full else given[:_MOST_ITEMS],
    )


def misnamed_key(name: str) -> str:
    return f"A key under `{name}` would go unguarded. Name it `answer_key`."


def _text(value: Value) -> str:
    return trim(to_text(value))


def _refuse_encrypted_prompts(config: Map) -> None:
    for key in ("chat_prompt", "verification_prompt"):
        if _text(config.get(key)).startswith("enc::"):
            raise HornbookError(
                "vetting_prompt_encrypted",
                f"`{key}` is encrypted (it starts with `enc::`), and only the service that "
                "encrypted it can read it. Replace it with the prompt's plain text.",
            )


def _attempts(value: Value) -> int:
    number = math.nan if is_nullish(value) else to_number(value)
    return int(number) if math.isfinite(number) else 3


def _model(config: Map, prefix: str, name: str, temperature: float) -> Model:
    name = _text(config.get(f"{prefix}model")) or name
    # Thinking counts against the token limit, so a model known to think gets more room.
    thinks = _REASONING_MODEL.match(name)
    params: Map = {"temperature": temperature}
    for key in ("temperature", "top_p"):
        if is_number(number := config.get(prefix + key)):
            params[key] = number
    if limit := config.get(f"{prefix}max_completion_tokens"):
        params["max_completion_tokens"] = limit
    else:
        default = 4096 if thinks else 1024
        params["max_tokens"] = config.get(f"{prefix}max_tokens") or default
    effort = trim(as_text(config.get(f"{prefix}reasoning_effort")))
    if effort or thinks:
        params["reasoning_effort"] = effort or "low"
    return Model(name, params)


def _items(config: Map) -> tuple[Item, ...]:
    """Every key that the settings give, with or without its question."""
    entries = config.get("items")
    if not isinstance(entries, list):
        key: Map = {
            "correctAnswer": config.get("answer_key"),
            "keyConcepts": config.get("key_concepts"),
            "explanation": config.get("explanation"),
        }
        entries = [{"question": {"text": config.get("question")}, "answerKey": key}]
    read = (_item(as_map(entry)) for entry in entries)
    return tuple(item for item in read if item.answer)


def _item(entry: Map) -> Item:
    question, key = as_map(entry.get("question")), as_map(entry.get("answerKey"))
    details = {name: _text(question.get(name)) for name in ("id", "subject", "metadata")}
    return Item(
        question=_text(question.get("text")),
        details={name: text for name, text in details.items() if text},
        answer=_text(key.get("correctAnswer")),
        concepts=_concepts(key.get("keyConcepts")),
        explanation=_text(key.get("explanation")),
    )


def _concepts(value: Value) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else _CONCEPT_BREAK.split(to_text(value))
    return tuple(filter(None, map(_text, listed)))
