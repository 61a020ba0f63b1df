"""MRBench, as the BEA 2025 shared task has it: tutors' replies that people rated."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from hornbook.resources.connector import Choices, Connector, Copy, Source, one_of
from hornbook.resources.picks import pick_evenly, split_count
from hornbook.resources.products import RatedSet
from hornbook_kernel.agent_tests.cases import LONGEST, MOST_MESSAGES
from hornbook_kernel.values import cut

_URL: Final = (
    "https://raw.githubusercontent.com/kaushal0494/UnifyingAITutorEvaluation/"
    "bbef521ddb875f2cc8a5ee798f4066965a7cfd8a/BEA_Shared_Task_2025_Datasets/mrbench_v3_devset.json"
)
_SHA256: Final = "a395feab801de50d44b73e1e9b88f84824a1f1d92e15ae86842d90c2b6dbf33c"
_RUBRICS: Final = {
    "providing-guidance": "Gives useful help on the point: a hint, explanation or question.",
    "mistake-identification": "Shows that the tutor has seen that the learner made a mistake.",
    "mistake-location": "Points to what the learner's mistake is, and where it is.",
    "actionability": "Leaves the learner clear about what to do next.",
}
# "To some extent" is neither.
_LABELS: Final = {"Yes": "pass", "No": "fail"}
# Many turns start with a no-break space.
_SPEAKER: Final = re.compile(r"^[^\S\n]*(Tutor|Student):", re.MULTILINE)
_ROLES: Final = {"Tutor": "assistant", "Student": "user"}


def fetch(source: Source) -> None:
    source.save("devset.json", source.read(_URL, sha256=_SHA256))


def use(copy: Copy, choices: Choices) -> RatedSet:
    """Those rated Yes, then those rated No."""
    dimension = one_of("dimension", choices.dimension or "providing-guidance", _RUBRICS)
    cases = list(_cases(json.loads(copy.read("devset.json")), dimension))
    picked = []
    for label, count in zip(_LABELS.values(), split_count(choices), strict=True):
        picked += pick_evenly([case for case in cases if case["label"] == label], count)
    return RatedSet(picked, f"MRBench's annotators, on {dimension.replace('-', ' ')}")


def _cases(conversations: list[dict[str, Any]], dimension: str) -> Iterator[dict[str, Any]]:
    field = dimension.title().replace("-", "_")
    for conversation in conversations:
        messages = _messages(conversation["conversation_history"])
        if not messages or messages[-1]["role"] != "user":
            continue
        for tutor, rated in conversation["tutor_responses"].items():
            label = _LABELS.get(rated["annotation"][field])
            if label and rated["response"].strip():
                name = f"MRBench {conversation['conversation_id']} {tutor}"
                yield {
                    "name": cut(name, LONGEST["name"]),
                    "messages": messages,
                    "rubric": _RUBRICS[dimension],
                    "reply": rated["response"].strip(),
                    "label": label,
                }


def _messages(history: str) -> list[dict[str, str]]:
    _, *parts = _SPEAKER.split(history)
    messages = [
        {"role": _ROLES[speaker], "content": cut(said.strip(), LONGEST["content"])}
        for speaker, said in zip(parts[::2], parts[1::2], strict=True)
        if said.strip()
    ]
    return messages[-MOST_MESSAGES:]


CONNECTOR: Final = Connector(id="mrbench", fetch=fetch, use=use, choices=["limit", "dimension"])
