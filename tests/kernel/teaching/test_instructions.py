import pytest

from hornbook_kernel.teaching import teaching_note
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.teaching.settings import HELP_LEVELS
from hornbook_kernel.wording import Wording

UUID = "00000001-aaaa-4bbb-8ccc-0123456789ab"
STANDARD = {
    "uuid": UUID,
    "code": "4.NF.2",
    "description": "Compare two fractions.",
    "jurisdiction": "Ohio",
    "grades": [4, 5],
    "learning_components": [{"id": "a", "description": "Compare each with one half."}],
    "prior": [{"uuid": UUID, "code": "3.NF.3", "description": "Recognise equal fractions."}],
}
SETTINGS = {
    "every part": {
        "role": "A baker who shares out cakes.",
        "goal": "Say which fraction is larger, and why.",
        "standard": STANDARD,
        "misconceptions": [
            {
                "id": UUID,
                "description": "A larger denominator makes a larger fraction.",
                "construct": {"id": UUID, "description": "Ordering fractions."},
            }
        ],
        "guidance": [{"text": "Draw both.", "source": "Our handbook"}, {"text": "Use a ruler."}],
        "sections": {"sec_a": {"help": "hint", "note": "Many are new to English."}},
        "tools_off": ["web", "memory"],
    },
    "skill": {"standard": STANDARD | {"kind": "skill", "level": {"number": 2, "name": "Growing"}}},
    "bare standard": {"standard": {"uuid": UUID, "description": "Compare two fractions."}},
} | {level: {"help": level} for level in HELP_LEVELS}


@pytest.mark.parametrize("name", SETTINGS)
def test_the_teaching_note_reads_as_approved(name, snapshot):
    teaching = resolve(SETTINGS[name], "sec_a", Wording())
    assert teaching_note(teaching.text, Wording()) == snapshot
