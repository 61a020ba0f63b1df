"""Everything that the two models' prompts are written from, and the parts they share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.teaching import teaching_note
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.settings import Item, ReviewSettings
from hornbook_kernel.wording import Wording


@dataclass(frozen=True, slots=True)
class Progress:
    """What code found in the learner's turns. With nothing set, code cannot tell."""

    reached: tuple[int, ...]
    """The items whose answer the learner has written, numbered from 1."""
    now: bool
    """Whether the latest turn holds one of those answers."""
    not_found: bool
    """Whether code could look for every answer and found none."""


@dataclass(frozen=True)
class Turn:
    """One reply to be written and reviewed."""

    settings: ReviewSettings
    dialogue: Dialogue
    wording: Wording
    now: int

    @cached_property
    def progress(self) -> Progress:
        """Which answers the learner has written so far (VET-13)."""
        dialogue = self.dialogue
        found = [
            answer_reached(item.answer, item.question, dialogue.said, dialogue.locale)
            for item in self.settings.items
        ]
        reached = tuple(
            number
            for number, item in enumerate(found, 1)
            if item.reached or (number == 1 and dialogue.already_reached)
        )
        readable = bool(dialogue.said) and not (dialogue.has_attachment or dialogue.answer_is_shown)
        checked = readable and bool(found) and all(item.checkable for item in found)
        return Progress(reached, any(item.now for item in found), checked and not reached)

    @property
    def keys_to_guard(self) -> list[Item]:
        """The items whose answer a reply must not state."""
        reached = self.progress.reached or ((1,) if self.dialogue.already_reached else ())
        reached += (1,) if self.dialogue.answer_is_shown else ()
        given = self.settings.items or self.settings.unseen_keys
        return [item for number, item in enumerate(given, 1) if number not in reached]

    @property
    def guideline(self) -> str:
        return self.settings.guideline or self.say("default_guideline")

    @property
    def writer_instructions(self) -> str:
        if self.settings.chat_prompt:
            return self.settings.chat_prompt
        if self.settings.mode == "full":
            return paragraphs([self.say("default_tutor"), self.settings.guideline])
        return self.guideline

    @property
    def teaching_note(self) -> str:
        brief = self.dialogue.brief
        return teaching_note(brief.text if brief else self.dialogue.teaching_text, self.wording)

    @property
    def teaching_limits(self) -> str:
        """The part of the note that a reviewer holds a reply to."""
        brief = self.dialogue.brief
        return teaching_note(brief.limits, self.wording) if brief else self.teaching_note

    def stepped_down(self) -> "Turn | None":
        """The same turn with its act one rung lower, if there is one."""
        brief = self.dialogue.brief.stepped_down() if self.dialogue.brief else None
        return replace(self, dialogue=replace(self.dialogue, brief=brief)) if brief else None

    @property
    def which_reached(self) -> str:
        """Names the reached questions. Empty when there is only one question to mean."""
        if len(self.settings.items) == 1:
            return ""
        return self.say("which_questions", numbers=", ".join(map(str, self.progress.reached)))

    def say(self, part: str, /, **slots: str | int) -> str:
        return self.wording(f"vetting.{part}", **slots)


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
