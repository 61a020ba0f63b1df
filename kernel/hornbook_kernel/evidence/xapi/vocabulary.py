"""The verbs, activity types and extensions of statements, each with its meaning.

The IRIs are VIABLE's, so that its exports and ours mean the same to a record store.
schemas/xapi-profile.jsonld is written from these tables.
"""

from typing import Final

PROFILE: Final = "https://developers.viablelab.org/xapi"
OWN_VERB: Final = f"{PROFILE}/verbs/"
OWN_TYPE: Final = f"{PROFILE}/activity-types/"
EXTENSION: Final = f"{PROFILE}/extensions/"
ADL_VERB: Final = "http://adlnet.gov/expapi/verbs/"
ADL_TYPE: Final = "http://adlnet.gov/expapi/activities/"

# Without `voided`: xAPI keeps ADL's for cancelling a statement.
ADL_VERBS: Final = frozenset(
    (
        *("answered", "asked", "attempted", "attended", "commented", "completed", "exited"),
        *("experienced", "failed", "imported", "initialized", "interacted", "launched"),
        *("mastered", "passed", "preferred", "progressed", "registered", "responded", "resumed"),
        *("scored", "shared", "suspended", "terminated"),
    )
)

VERBS: Final = {
    "saved": "A copy of the learner's writing was kept as it then stood.",
    "checked": "The learner ticked a criterion of a rubric.",
    "unchecked": "The learner cleared the tick on a criterion of a rubric.",
    "highlighted": "The learner marked a passage on a page.",
    "unhighlighted": "The learner took a mark off a passage.",
    "annotated": "The learner wrote a note on a page.",
    "searched": "The learner looked for words in a reading.",
    "requested-hint": "The learner opened a hint for a question.",
    "voided": "An embedded tool reported this word. It cancels no statement.",
}

ACTIVITY_TYPES: Final = {
    "activity": "The whole piece of work that a teacher set.",
    "panel": "One part of an activity's workspace.",
    "writing": "A field in which the learner plans or drafts.",
    "rubric": "The criteria shown beside a piece of writing.",
    "rubric-criterion": "One criterion of a rubric.",
    "page": "One page of a reading.",
    "embedded-object": "Something that an embedded tool names, such as a level or a trial.",
    "ai": "The activity's AI tutor.",
}

CONTEXT_EXTENSIONS: Final = {
    "session": "The sitting that the record covers.",
    "seq": "A counter that orders events.",
    "conversation_id": "The conversation that the turn belongs to.",
    "turn_index": "The turn's place in its conversation, from 1.",
    "agent_version": "Which version of the agent replied.",
    "activity_version": "Which version of the activity was open.",
    "vetting": "How the reply's review ended: passed, unverified or attention.",
    "vetting_attempts": "How many rounds the reply's review took.",
}

RESULT_EXTENSIONS: Final = {
    "visible_ms": "Milliseconds for which the object was on screen.",
    "active_ms": "Milliseconds for which the learner was at work on the object.",
    "keys": "How much was typed.",
    "deleted": "How much was deleted.",
    "pasted": "How many characters were pasted in.",
    "pastes": "How many times the learner pasted.",
    "pasted_from_ai": "How many pasted characters came from the tutor's replies.",
    "pauses": "How many times the typing paused.",
    "pause_ms": "The pauses added up, in milliseconds.",
    "longest_pause_ms": "The longest of the pauses, in milliseconds.",
    "p_bursts": "How many runs of typing ended with a pause.",
    "r_bursts": "How many runs of typing ended with a revision.",
    "burst_chars": "How many characters the runs of typing held.",
    "inside_edits": "How many edits were made within the earlier text.",
    "leading_edits": "How many edits were made at the end of the text.",
    "words": "The length of the writing, in words.",
    "chars": "The length of the writing, highlight, note or search, in characters.",
    "text": "The writing itself. Sent only when text is asked for.",
    "criterion": "The number of a rubric's criterion.",
    "checked": "Whether the criterion is now ticked.",
    "page": "The number of a page.",
    "color": "The colour of a highlight.",
    "removed": "Whether the highlight was taken off.",
    "results": "How many matches a search found.",
    "changes": "How many times the learner altered the answer.",
    "index": "Which of the question's hints was opened.",
    "hints_available": "How many hints the question has.",
    "set": "The set that the question belongs to.",
    "skill": "The skill that the question or answer practises.",
    "prompt": "The question as it was put. Sent only when text is asked for.",
    "attempt": "Which try at the question this was.",
    "rt_ms": "Milliseconds that the learner took to answer.",
    "hints": "How many hints had been opened by the time of the answer.",
    "ai_before": "Whether the learner wrote to the tutor before answering.",
    "version": "The version number that came with the answer.",
    "item_type": "The kind of question.",
    "seconds": "The length of a recorded answer, in seconds.",
    "asset_id": "The id of a file given as the answer.",
    "content_type": "The media type of a file given as the answer.",
    "kept": "Whether a file given as the answer was stored.",
    "data": "An embedded tool's own named values.",
    "first_output_ms": "Milliseconds until the learner saw the start of the reply.",
    "signals": "Measurements taken while the message was typed.",
    "after": "What the learner did once the reply had come.",
    "message": "What the learner wrote to the tutor. Sent only when text is asked for.",
    "reply": "What the tutor wrote back. Sent only when text is asked for.",
}
