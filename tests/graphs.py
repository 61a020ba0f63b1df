"""Small graphs, and a model for them, that several tests run."""

CONTEXT = {"question": "What is 1/2 + 1/3?", "answer_key": "5/6"}


def step(id, type, next=None, branches=None, **config):
    return {"id": id, "type": type, "next": next, "branches": branches or {}, "config": config}


def graph(*steps):
    return {"entry": steps[0]["id"], "nodes": list(steps)}


TUTOR = graph(
    step("tutor", "llm", "reply", model="m"),
    step("reply", "output", text="{{tutor.content}}"),
)

CHECKED_TUTOR = graph(
    step(
        "vet",
        "vetting",
        branches={"passed": "reply", "attention": "reply", "unverified": "sorry"},
        mode="full",
        model="m",
        question="{{context.question}}",
        answer_key="{{context.answer_key}}",
    ),
    step("reply", "output", text="{{vet.content}}"),
    step("sorry", "output", text="Ask your teacher."),
)


def blurts_then_hints(request):
    if request.purpose == "review":
        return "Too direct." if "Here it is" in request.messages[-1]["content"] else "PASS"
    corrected = any(message["role"] == "assistant" for message in request.messages)
    return "What could both be cut into?" if corrected else "Here it is: it is big."
