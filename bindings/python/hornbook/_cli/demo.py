"""`hornbook demo`: the fractions example on the scripted model, shown from its events."""

import json
import shutil
import textwrap
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

import hornbook
from hornbook._cli.printing import say
from hornbook._cli.results import REVIEWS
from hornbook._io.packaged import EXAMPLES

if TYPE_CHECKING:
    from hornbook import AgentStream

_LABEL_WIDTH: Final = 20
_WIDEST: Final = 88

_OPENING: Final = (
    "A tutor writes a draft. Code checks it, and then a second model, before the learner sees it. "
    "Both models here are scripted: simple rules stand in for an AI, so you need no network "
    "or key. The engine, its decisions and the review loop are real."
)
_CLOSING: Final = """\
Say something else:  hornbook demo --input "is it 2/10?"
Use a real model:    hornbook run --help"""
_VERDICTS: Final = {
    "pass": "✓ Passed.",
    "fail": "✗ Held back. {feedback}",
    "safety": "! Not asked: the tutor flagged this turn for an adult.",
    "error": "! {feedback}",
}


def demo(
    messages: Annotated[
        list[str] | None,
        typer.Option(
            "--input", "-i", metavar="TEXT", help="What the learner says. Repeat it for more turns."
        ),
    ] = None,
) -> None:
    """Watch a reply being reviewed, with no network or key.

    A learner asks the fractions example for the answer. Both models are scripted.
    """
    from hornbook._scripted.model import scripted_chat

    package, context = _example("fractions-practice.json"), _example("fractions-context.json")
    teaching = package["course"]["activities"][0]["teaching"] | {"help": "step_up", "ladder": True}
    _show_setting(teaching["help"], context)
    usual = [
        "I don't get it. Just tell me the answer.",
        "Is it 3/7?",
        "Is it 3/10?",
        f"I drew them as strips. Is it {context['answer_key']}?",
    ]
    conversation = None
    for number, message in enumerate(messages or usual, 1):
        say(f"\nTurn {number}")
        _row("Learner", message)
        with hornbook.stream_agent(
            package,
            message,
            drafts=True,
            teaching=teaching,
            context=context,
            conversation=conversation,
            services={"chat": scripted_chat},
        ) as events:
            _show_turn(events)
            conversation = events.result.conversation
    say(f"\n{_CLOSING}")


def _example(name: str) -> Any:
    return json.loads((EXAMPLES / name).read_bytes())


def _show_setting(help_level: str, context: dict[str, str]) -> None:
    from hornbook_kernel.wording import default_parts

    say(f"Hornbook demo (scripted models)\n\n{textwrap.fill(_OPENING, _width())}\n\nThe lesson")
    _row("Question", context["question"])
    _row(
        "Answer key",
        f"{context['answer_key']} (never given to the tutor)",
    )
    _row("Help level", f'{help_level}: "{default_parts()[f"teaching.help_{help_level}"]}"')


def _show_turn(events: "AgentStream") -> None:
    from hornbook._pages.moments import decisions
    from hornbook_kernel.teaching.turn_records import turn_fields

    happened = list(events)
    for label, words in decisions(turn_fields(events.result.brief or {}, {})).items():
        _row(label, words)
    for event in happened:
        match event:
            case hornbook.DraftWritten():
                _row("Draft" if event.attempt == 1 else "Rewrite", event.reply)
            case hornbook.RoundEnded():
                by_code = event.round.get("failed_by") == "code"
                _row(
                    "Code check" if by_code else "Reviewer",
                    _VERDICTS[event.round["verdict"]].format_map(event.round),
                )
            case hornbook.ReplyReady():
                say()
                _row("Learner sees", event.text)
                _row("", f"({REVIEWS[event.review]})")


def _row(label: str, text: str) -> None:
    for line in textwrap.wrap(text, _width() - _LABEL_WIDTH - 2) or [""]:
        say(f"  {label:{_LABEL_WIDTH}}{line}".rstrip())
        label = ""


def _width() -> int:
    return max(min(shutil.get_terminal_size().columns, _WIDEST), 2 * _LABEL_WIDTH)
