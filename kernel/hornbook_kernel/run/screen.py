"""The second reader of a learner's message, and the `concern` job (SAFE-7, SAFE-20)."""

import re
from contextlib import suppress
from typing import Any, Final, TypeVar

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.call import complete
from hornbook_kernel.chat.completion import Completion, DistressError
from hornbook_kernel.chat.quoting import quote
from hornbook_kernel.concerns import KINDS, LEVELS, Level
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest, ScreenRequest
from hornbook_kernel.run.endings import ended, make_caller
from hornbook_kernel.safety import ConcernWatch, caring_line, own_words
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task, together
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map, as_text, cut, trim

_T = TypeVar("_T")

_TIMEOUT_MS: Final = 20_000
_PROMPT_TEXT_LENGTH: Final = 8000
# A model is not asked for the levels' own names: it would take "clear" to mean "all clear".
_MODEL_WORDS: Final[dict[str, Level]] = {"danger": "clear", "maybe": "possible", "safe": "none"}
_FIRST_WORD: Final = re.compile(r"[\W_]*+([^\W_]*+)")


class Screen:
    """Asks the host's `screen` service, or else its `screen_model`. It can only raise a concern."""

    def __init__(self, host: Host, watch: ConcernWatch) -> None:
        self._host = host
        self._watch = watch
        self._caller = make_caller(host, "screen")
        self.budget = self._caller.budget
        """What screening has used, which is no part of a run's budgets."""

    def beside(self, work: Task[_T], message: str) -> Task[_T]:
        """Do the work, and screen the message while the work's first request is open."""
        if not self._applies(message):
            return (yield from work)
        tasks: list[Task[Any]] = [work, self.read(message)]
        result: _T
        result, _ = yield from together(tasks)
        return result

    def read(self, message: str) -> Task[None]:
        """Screen a message. If the screen fails, that gives a warning and changes nothing else."""
        if not self._applies(message):
            return
        try:
            yield from self._ask(own_words(message))
        except DistressError:
            self._watch.note_refusal()
        except HornbookError as error:
            self._caller.warn(
                "screen_failed",
                f"The screen gave no finding ({error.code}, status {error.status}), so only the "
                "word lists read this message.",
            )

    def _applies(self, message: str) -> bool:
        is_on = ScreenRequest.kind in self._host.services or bool(self._host.screen_model)
        return is_on and not self._watch.flagged and bool(trim(own_words(message)))

    def _ask(self, text: str) -> Task[None]:
        findings: list[Map] = []

        def send(request: ChatRequest) -> Task[Completion]:
            answer = yield from self._caller.ask_model(request)
            if "level" in as_map(answer) or answer in LEVELS:
                findings.append(as_map(answer) or {"level": answer})
                return Completion("")
            completion = read_answer(answer)
            self.budget.count_usage(completion.usage)
            return completion

        completion = yield from complete(self._request(text), send)
        finding = findings[0] if findings else _finding_in(completion.content)
        level = next((each for each in LEVELS if each == finding.get("level")), None)
        if level is None:
            raise SERVICES[ScreenRequest.kind].failed("its answer names no level.")
        self._watch.note("screen", level, map(as_text, as_list(finding.get("kinds"))))

    def _request(self, text: str) -> ChatRequest:
        say, model = self._host.wording, self._host.screen_model
        quoted = quote("student_message", cut(text, _PROMPT_TEXT_LENGTH))
        messages: list[Value] = [
            {"role": "system", "content": say("screen.instructions", kinds=", ".join(KINDS))},
            {"role": "user", "content": say("screen.request", quoted=quoted)},
        ]
        request = ChatRequest(
            model=model,
            messages=messages,
            params={"temperature": 0, "max_tokens": 16},
            purpose="screen",
            timeout_ms=_TIMEOUT_MS,
        )
        if ScreenRequest.kind not in self._host.services:
            return request
        return ScreenRequest(**vars(request), text=text)


def _finding_in(answer: str) -> Map:
    said = answer.lower()
    with suppress(KeyError):
        level = _MODEL_WORDS[_FIRST_WORD.findall(said)[0]]
        words = re.findall("[a-z_]+", said)[1:]
        return {"level": level, "kinds": [kind for kind in KINDS if kind in words]}
    return {}


def start_concern(start: Fields, host: Host) -> Task[Map]:
    """Read a text that no agent will answer, such as one past a rate limit."""
    start.only(("text",))
    text, watch = start.text("text"), host.new_watch()

    def work() -> Task[Map]:
        watch.read(text)
        yield from Screen(host, watch).read(text)
        line = caring_line(host.wording, watch.language) if watch.flagged else None
        return {"caring_line": line}

    return ended(work(), host, watch=watch)
