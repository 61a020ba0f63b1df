"""The two rules that read learners' records: a misconception heard, and a skill they stick on."""

from collections.abc import Iterator

from hornbook_kernel.evidence.attempts import (
    MASTERY_STREAK,
    WHEEL_SPINNING_ATTEMPTS,
    skills,
)
from hornbook_kernel.evidence.misconceptions import listed_id, misconceptions_heard, procedure_entry
from hornbook_kernel.evidence.suggestions.levels import (
    LEVEL_NAMES,
    MORE,
    change_of_level,
    instruction_at,
    next_level,
)
from hornbook_kernel.evidence.suggestions.suggestion import ClassData, Suggestion, clipped, share
from hornbook_kernel.evidence.summary import LearnerSummary
from hornbook_kernel.teaching.curriculum import MOST_MISCONCEPTIONS, misconceptions
from hornbook_kernel.teaching.settings import SECTION_ID
from hornbook_kernel.values import Map, as_list, as_map, as_text


def misconception_heard(classroom: ClassData) -> Iterator[Suggestion]:
    """Suggest listening for each misconception that enough learners show (SUG-9, SUG-10)."""
    listed = as_list(classroom.settings.get("misconceptions"))
    listed_ids = [as_map(one)["id"] for one in listed]
    free_places = MOST_MISCONCEPTIONS - len(listed)
    learners = classroom.summary.learners
    for heard in misconceptions_heard(learner.mentions for learner in learners):
        few = len(heard.learners) < classroom.thresholds.learners
        if few or not heard.id or listed_id(heard.id) in listed_ids:
            continue
        known = classroom.known_misconceptions.get(heard.id) or procedure_entry(heard.id)
        added = misconceptions([known | {"id": listed_id(heard.id)}])
        name = clipped(as_text(known.get("description")) or heard.description or heard.id, 160)
        patch: Map | None = None
        change = f"Look at where this misconception came up: “{name}”"
        if not added:
            advice = "It is not one that Hornbook knows, so mention it in your advice to the AI."
        elif not free_places:
            advice = f"The list holds {MOST_MISCONCEPTIONS} at most, so another would have to go."
        else:
            free_places -= 1
            patch = {"misconceptions": listed + added}
            change = f"Have the AI listen for this misconception: “{name}”"
            advice = "Once it is listed, the AI is told to take it up when a learner shows it."
        yield Suggestion(
            rule="misconception_heard",
            about=(heard.id,),
            change=change,
            why=f"Learners' records name it, and your settings do not list it. {advice}",
            evidence=[
                f"The records of {share(len(heard.learners), len(learners), 'learner')} name it."
            ],
            patch=patch,
        )


def stuck_on_a_skill(classroom: ClassData) -> Iterator[Suggestion]:
    """Suggest more help for each skill that enough learners are stuck on (SUG-11, SUG-12)."""
    tried: dict[str, list[tuple[LearnerSummary, bool]]] = {}
    for learner in classroom.summary.learners:
        for skill in skills(learner.attempts.in_order()):
            tried.setdefault(skill.name, []).append((learner, skill.wheel_spinning))
    least = classroom.thresholds
    for name, learners in tried.items():
        stuck = [learner for learner, wheel_spinning in learners if wheel_spinning]
        if len(stuck) >= least.learners and len(stuck) / len(learners) >= least.stuck:
            yield _more_help(name, stuck, len(learners), classroom.settings)


def _more_help(skill: str, stuck: list[LearnerSummary], tried: int, settings: Map) -> Suggestion:
    section, name = _shared_section(stuck), clipped(skill, 160)
    sections = as_map(settings.get("sections"))
    own = as_map(sections.get(section))
    level = as_text(own.get("help") or settings.get("help"))
    patch: Map | None = None
    if proposed := next_level(level, MORE):
        change, advice = change_of_level(level, proposed, section), instruction_at(proposed)
        patch = {"help": proposed}
        if section:
            patch = {"sections": sections | {section: own | patch}}
    else:
        change = f"Look at “{name}” with the learners who are stuck on it."
        advice = f"Their help level is already the highest, “{LEVEL_NAMES[level]}”."
    return Suggestion(
        rule="stuck_on_a_skill",
        about=(skill, section) if section else (skill,),
        change=change,
        why=f"Learners keep trying “{name}” without a streak of right answers. {advice}",
        evidence=[
            f"{share(len(stuck), tried, 'learner')} who tried “{name}” made "
            f"{WHEEL_SPINNING_ATTEMPTS} or more attempts, "
            f"never with {MASTERY_STREAK} right in a row.",
            *([f"All of them are in section {section}."] if section else []),
        ],
        patch=patch,
    )


def _shared_section(learners: list[LearnerSummary]) -> str:
    """Give the section that all these learners are in, or else empty text."""
    group = learners[0].group or ""
    shared = all(learner.group == group for learner in learners)
    return group if shared and SECTION_ID.fullmatch(group) else ""
