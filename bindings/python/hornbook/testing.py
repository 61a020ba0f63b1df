"""A chat service for a host's own tests, with no network and no key.

```py
model = ScriptedModel(["It is 9/10.", "What size are the pieces?"], reviews=["No.", "PASS"])
result = hornbook.run_agent(package, "just tell me", services={"chat": model})
assert [request.purpose for request in model.requests] == ["write", "review"] * 2
```
"""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from hornbook._scripted.model import MODEL, Answer, answer_with, scripted_chat
from hornbook_kernel.requests import ChatRequest

__all__ = ["ScriptedModel"]

_Reply: TypeAlias = str | Mapping[str, Any] | Exception


class ScriptedModel:
    """A chat service for tests, which answers from a script and needs no network.

    Each call for a review takes the next of `reviews`, and every other call takes the next of
    `replies`. An entry is a text, an OpenAI chat completion, or an exception to raise. If you leave
    a list out, the simple rules of `hornbook demo` answer those calls. If a list runs out, the test
    fails, even where the run would otherwise recover from a model's failure.
    """

    requests: list[ChatRequest]
    """Every request that it has been sent, in order."""

    def __init__(
        self, replies: Iterable[_Reply] | None = None, *, reviews: Iterable[_Reply] | None = None
    ) -> None:
        if isinstance(replies, str | Mapping) or isinstance(reviews, str | Mapping):
            raise TypeError("`replies` and `reviews` are lists, with an entry for each call.")
        given = {"replies": replies, "reviews": reviews}
        self._scripts = {name: deque(each) for name, each in given.items() if each is not None}
        self.requests = []

    async def __call__(self, request: ChatRequest, /) -> Answer:
        self.requests.append(request)
        name = "reviews" if request.purpose == "review" else "replies"
        if name not in self._scripts:
            return scripted_chat(request)
        if not self._scripts[name]:
            raise _ScriptRanOut(f'ScriptedModel has no `{name}` left for step "{request.step}".')
        reply = self._scripts[name].popleft()
        if isinstance(reply, Exception):
            raise reply
        return answer_with(reply, request) if isinstance(reply, str) else {"model": MODEL, **reply}


class _ScriptRanOut(BaseException):
    """Not an `Exception`: a run would take that for a model's failure, and might carry on."""
