"""A learner's writing: its words, and what the AI is shown of it (WORK-22, WORK-24, WORK-25)."""

import re
from itertools import groupby, pairwise
from typing import Final
from unicodedata import category

from hornbook_kernel.classroom.workspace.finishing import reported
from hornbook_kernel.classroom.workspace.panel_text import PanelDescription, bullets
from hornbook_kernel.classroom.workspace.panels import LONGEST_DRAFT
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, to_text, trim

_LONGEST_PLAN: Final = 3000
_SENTENCE_END: Final = re.compile(r"(?<=[.!?]) |(?<=[。！？])|\n")


def count_words(text: str) -> int:
    count, inside = 0, False
    for character in text:
        kind = category(character)[0]
        count += kind in "LN" and not inside
        inside = kind in "LN" or (inside and (kind == "M" or character in "'’-"))
    return count


def typed_text(sent: Map, part: str) -> str:
    return cut(as_text(sent.get(part)), LONGEST_DRAFT)


def show_writing(showing: PanelDescription) -> None:
    settings = showing.panel.settings
    if showing.sees("task"):
        showing.show("prompt", as_text(settings["prompt"]))
        for bound in ("min_words", "max_words"):
            showing.fields[bound] = settings[bound]
            if settings[bound]:
                showing.say(bound, number=to_text(settings[bound]))
    if showing.sees("rubric"):
        rubric = showing.fields["rubric"] = as_list(settings["rubric"])
        rows = [": ".join(filter(None, map(as_text, as_map(row).values()))) for row in rubric]
        if rows:
            showing.say("rubric", text=bullets(rows))
    if showing.sees("plan") and settings["plan"]:
        showing.show("plan", showing.shortened(typed_text(showing.sent, "plan"), _LONGEST_PLAN))
        _show_versions(showing, "plan", "plan_versions", _LONGEST_PLAN)
    if showing.sees("draft"):
        draft, most = typed_text(showing.sent, "draft"), showing.amount("max_chars")
        shown, words = _shortened(showing, "draft", draft, most), count_words(draft)
        showing.fields |= {"draft": shown, "words": words}
        showing.say("draft" if shown else "no_draft", text=shown, number=words)
        _show_versions(showing, "draft", "versions", most)


def _shortened(showing: PanelDescription, part: str, text: str, most: int) -> str:
    return showing.shortened(text, most, only_end=showing.panel.sees[part] == "end")


def _show_versions(showing: PanelDescription, part: str, name: str, most: int) -> None:
    """Describe the earlier versions of a text.

    They share one allowance, and show no more than the text itself may.
    """
    if not (count := showing.amount("versions")):
        return
    snapshots = reported(showing.events, showing.panel, "writing.snapshot")
    texts = [as_text(each.get("text")) for each in snapshots if each.get("field") == part]
    distinct = [text for text, _ in groupby(map(trim, [*texts, typed_text(showing.sent, part)]))]
    versions: list[Value] = []
    for earlier, later in pairwise(distinct[-count - 1 :]):
        if showing.panel.sees["versions_as"] == "full":
            version = {"text": _shortened(showing, part, earlier, most // count)}
        else:
            old, new = (_shortened(showing, part, text, most) for text in (earlier, later))
            changes = {"added": _only_in(new, old), "removed": _only_in(old, new)}
            version = {k: showing.shortened(v, most // count // 2) for k, v in changes.items()}
        versions.append({**version})
        form = "version" if "text" in version else "changes"
        showing.say(f"{part}_{form}", number=len(versions), **version)
    showing.fields[name] = versions


def _only_in(text: str, other: str) -> str:
    known = set(map(trim, _SENTENCE_END.split(other)))
    return " ".join(s for s in map(trim, _SENTENCE_END.split(text)) if s and s not in known)
