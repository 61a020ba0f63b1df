"""The conversation that a reviewed reply belongs to."""

from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Self

from hornbook_kernel.answers import OtherQuestion
from hornbook_kernel.chat.parts import TEXT_PARTS, typed_text
from hornbook_kernel.safety import own_words
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.ladder import Act
from hornbook_kernel.teaching.resolving import Teaching
from hornbook_kernel.values import Value, as_list, as_map, trim


@dataclass(frozen=True, slots=True, kw_only=True)
class Dialogue:
    history: list[Value] = field(default_factory=list)
    """Earlier chat messages, for the writer."""
    page_note: str = ""
    """What the learner has open, already labelled as data."""
    message: Value = ""
    """What the writer is asked to answer: text or content parts."""
    said: tuple[str, ...] = ()
    """The learner's own turns, oldest first and this one last."""
    teaching_text: str = ""
    """The teacher's instructions, without their heading."""
    brief: Brief | None = None
    """The turn's brief, which is told to the models in place of `teaching_text`."""
    reviewer_reads_message: bool = False
    """What the teaching settings ask for. The review's own setting wins."""
    already_reached: bool = False
    """Whether the host knows that the learner has had the first item's answer."""
    sealed_keys: tuple[str, ...] = ()
    """The context's answer keys, which a guideline or a reference may have shown the reviewer."""
    open_question: str = ""
    """The context's question, which those keys answer."""
    tutor_said: str = ""
    """The tutor's last turn."""
    withholds_answers: bool = True
    """Whether the help level does, as all but `explain` do."""
    answer_is_shown: bool = False
    """Whether the learner's page shows that the first item was right, or explains it."""
    other_questions: tuple[OtherQuestion, ...] = ()
    """The activity's other questions that are still to be answered."""
    locale: str = ""

    @classmethod
    def of(
        cls, history: list[Value], message: Value, teaching: Teaching | None, locale: str = ""
    ) -> Self:
        """Make the dialogue of a plain conversation, outside any run."""
        return cls(
            history=history,
            message=message,
            said=learner_turns(history, message),
            teaching_text=teaching.text if teaching else "",
            reviewer_reads_message=teaching is not None and teaching.reviewer_reads_message,
            tutor_said=last_tutor_turn(history),
            withholds_answers=teaching is None or teaching.context.get("help") != "explain",
            locale=locale,
        )

    @property
    def act(self) -> Act | None:
        return self.brief.act if self.brief else None

    @property
    def follows_miss(self) -> bool:
        """Whether the AI is writing first because an answer was marked wrong."""
        first = self.brief.first if self.brief else None
        return first is not None and first.kind == "wrong"

    @property
    def has_attachment(self) -> bool:
        """Whether the message holds something that code cannot read, such as a photo of work."""
        return any(as_map(part).get("type") not in TEXT_PARTS for part in as_list(self.message))


def last_tutor_turn(history: list[Value]) -> str:
    turns = (turn for turn in map(as_map, reversed(history)) if turn.get("role") == "assistant")
    return typed_text(next(turns, {}).get("content"), " ")


def learner_turns(history: list[Value], message: Value, most: int | None = None) -> tuple[str, ...]:
    """The learner's own words in the history and then in this message, without blank turns."""
    earlier = (
        turn.get("content") for turn in map(as_map, reversed(history)) if turn.get("role") == "user"
    )
    texts = (own_words(typed_text(content, " ")) for content in chain([message], earlier))
    return tuple(islice(filter(trim, texts), most))[::-1]
