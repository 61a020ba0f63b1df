"""Moving a help level by one place, and saying so to a teacher."""

from typing import Final

from hornbook_kernel.teaching.settings import HELP_LEVELS
from hornbook_kernel.wording import Wording

LEVEL_NAMES: Final = {
    "check_only": "Only check",
    "ask_first": "Ask first",
    "hint": "Hint",
    "step_up": "Step up",
    "explain": "Explain",
}
LESS: Final = -1
MORE: Final = 1


def next_level(level: str, direction: int) -> str | None:
    """The next level that way, or None at the end of the scale. From no level it is `hint`."""
    if not level:
        return "hint"
    place = HELP_LEVELS.index(level) + direction
    return HELP_LEVELS[place] if 0 <= place < len(HELP_LEVELS) else None


def change_of_level(level: str, proposed: str, section: str | None = None) -> str:
    subject = f"the help level of section {section}" if section else "the help level"
    if not level:
        return f"Set {subject} to “{LEVEL_NAMES[proposed]}”."
    return f"Change {subject} from “{LEVEL_NAMES[level]}” to “{LEVEL_NAMES[proposed]}”."


def instruction_at(level: str) -> str:
    return f"At “{LEVEL_NAMES[level]}” the AI is told: “{Wording()(f'teaching.help_{level}')}”"
