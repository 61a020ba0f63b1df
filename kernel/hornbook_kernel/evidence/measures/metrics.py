"""The metrics of one learner. Adding one is adding a row."""

from typing import Final

from hornbook_kernel.evidence.measures.arithmetic import median, ratio, share, share_true, tenths
from hornbook_kernel.evidence.measures.conduct import Conduct
from hornbook_kernel.evidence.measures.definition import Measure

_SECOND: Final = 1000
_MINUTE: Final = 60 * _SECOND
_DAY: Final = 24 * 60 * _MINUTE

_LEAST_HESITATION: Final = 10 * _SECOND
_SPOKEN: Final = ("voice", "dictated", "talk")


def _hesitant_share(did: Conduct) -> float | None:
    times = did.messages.think_ms
    threshold = max(_LEAST_HESITATION, 2 * (median(times) or 0))
    return share_true([think_ms >= threshold for think_ms in times])


def _share_sent_as(did: Conduct, *sources: str) -> float | None:
    counts = did.messages.sources
    return share(sum(counts[source] for source in sources), counts.total())


METRICS: Final[tuple[Measure[Conduct], ...]] = (
    Measure(
        "turns",
        "Messages",
        "count",
        lambda did: did.messages.count,
        definition="How many messages the learner sent.",
        rationale="It shows how much the tutor was used, and how much the shares rest on.",
        caveat="Sending more is not learning more.",
    ),
    Measure(
        "conversations",
        "Conversations",
        "count",
        lambda did: len(did.messages.conversations),
        definition="How many different conversations the messages belong to.",
        rationale="It tells one long chat from many fresh starts.",
        caveat="A message that names no conversation adds nothing.",
    ),
    Measure(
        "sessions",
        "Sessions",
        "count",
        lambda did: did.sessions,
        definition="Sittings: a new one begins after 30 minutes or more with no message.",
        rationale="Web analytics commonly ends a visit after half an hour of quiet.",
        caveat="For many sites, the study cited found about an hour to be a better boundary.",
        sources=("halfaker2015",),
    ),
    Measure(
        "days_active",
        "Days active",
        "count",
        lambda did: len({time // _DAY for time in did.messages.times}),
        definition="The UTC dates on which the learner sent a message.",
        rationale="In a two-year trial of a tutor, how seldom it was used was the main limit.",
        caveat="A UTC date may begin in the middle of the school's day.",
        sources=("oreopoulos2026",),
    ),
    Measure(
        "turns_per_session",
        "Messages per session",
        "ratio",
        lambda did: ratio(did.messages.count, did.sessions, 1),
        definition="Messages divided by sessions.",
        rationale="It shows how long a sitting runs.",
        caveat="Many can mean deep work or being lost, and few can mean copying. Read the chat.",
        sources=("hao2025", "bastani2025"),
    ),
    Measure(
        "active_minutes",
        "Active time",
        "minutes",
        lambda did: tenths(did.messages.active_ms or None, _MINUTE),
        definition="Time at work in the chat, with at most 2 minutes of any idle spell counted.",
        rationale="It estimates time on task without crediting a page left open.",
        caveat="It is unknown unless the learner's page records it.",
        sources=("kovanovic2015",),
    ),
    Measure(
        "words_per_message",
        "Words per message",
        "words",
        lambda did: median(did.messages.words),
        definition="The median number of words in a message, empty ones included.",
        rationale="It shows how much of their thinking the learner spells out.",
        caveat="Languages cannot be compared, and scripts without spaces are only estimated.",
    ),
    Measure(
        "median_think_s",
        "Think time",
        "seconds",
        lambda did: tenths(median(did.messages.think_ms), _SECOND),
        definition="The median time that the learner took to begin answering a reply.",
        rationale="Researchers use response time as a sign of engagement and of doubt.",
        caveat="Reading and being away count too. Compare a learner only with themselves.",
        sources=("beck2005",),
    ),
    Measure(
        "hesitant_share",
        "Hesitant turns",
        "share",
        _hesitant_share,
        definition="Think times of at least twice the learner's median, and at least 10 seconds.",
        rationale="The bar follows each learner's pace, so a slow reader is not singled out.",
        caveat="This is a rule of thumb that nobody has validated.",
        sources=("beck2005",),
    ),
    Measure(
        "revision_ratio",
        "Revision",
        "ratio",
        lambda did: ratio(did.messages.deleted, did.messages.keys, 2),
        definition="Characters deleted for each one typed, over all typed messages.",
        rationale="It shows how much a message is reworked before it is sent.",
        caveat="Keystroke studies count deletions, but this ratio is VIABLE's own.",
        sources=("leijten2013", "zhang2015"),
    ),
    Measure(
        "pasted_share",
        "Mostly pasted",
        "share",
        lambda did: share(did.messages.mostly_pasted, did.messages.sources["typed"]),
        definition="Typed messages in which pasted text came to 80% of the length or more.",
        rationale="It separates what was brought in from what was composed.",
        caveat="Pasting the task is ordinary, and is no proof of leaning on the tutor.",
        sources=("amoozadeh2024", "jin2026"),
    ),
    Measure(
        "spoken_share",
        "Spoken",
        "share",
        lambda did: _share_sent_as(did, *_SPOKEN),
        definition="Messages spoken or dictated, among those that say how they were sent.",
        rationale="Length and typing mean something else for a learner who speaks.",
        caveat="It also depends on the device, and on the learner's needs.",
    ),
    Measure(
        "starter_share",
        "Suggested questions",
        "share",
        lambda did: _share_sent_as(did, "starter"),
        definition="Messages picked from suggestions, among those that say how they were sent.",
        rationale="Choosing a question is not the same as thinking of one.",
        caveat="A page that suggests more will get more.",
        sources=("oreopoulos2026",),
    ),
    Measure(
        "median_wait_s",
        "Wait for answers",
        "seconds",
        lambda did: tenths(median(did.messages.waits_ms), _SECOND),
        definition="The median time from sending a message to seeing the start of its reply.",
        rationale="Long waits can explain short sittings.",
        caveat="It measures the tutor, and says nothing of the learner.",
    ),
    Measure(
        "interrupted_share",
        "Answers stopped",
        "share",
        lambda did: share(did.messages.interrupted, did.messages.follow_ups),
        definition="Follow-up messages sent after the learner stopped the reply before.",
        rationale="Replies that are often cut short may be too long, or beside the point.",
        caveat="A stop is recorded only if another message follows it.",
    ),
    Measure(
        "attempts",
        "Graded attempts",
        "count",
        lambda did: len(did.attempts),
        definition="Answers marked right or wrong, by a question set or by the tutor.",
        rationale="It is how much evidence accuracy and mastery rest on.",
        caveat="Answers to a pre-test or post-test count if they are in the record.",
    ),
    Measure(
        "accuracy",
        "Correct",
        "share",
        lambda did: share_true([attempt.correct for attempt in did.attempts]),
        definition="Graded attempts that were right.",
        rationale="It is the plainest summary of success.",
        caveat="It pools easy and hard skills, first tries and retries, and a model's marking.",
    ),
    Measure(
        "skills_mastered",
        "Skills mastered",
        "count",
        lambda did: sum(skill.mastered for skill in did.skills) if did.skills else None,
        definition="Skills in which the learner has had three right answers in a row.",
        rationale="That predicts the next answer well enough, and ASSISTments uses it.",
        caveat="Five in a row did better at predicting transfer.",
        sources=("kelly2015", "kai2018"),
    ),
    Measure(
        "wheel_spinning",
        "Wheel-spinning skills",
        "count",
        lambda did: sum(skill.wheel_spinning for skill in did.skills) if did.skills else None,
        definition="Skills tried ten times or more and not mastered.",
        rationale="By then, further practice of the same kind rarely helps.",
        caveat="It cannot notice a struggle before the tenth attempt.",
        sources=("beck2013", "kai2018"),
    ),
    Measure(
        "errors_after_mastery",
        "Errors after mastery",
        "share",
        lambda did: share_true(
            [not each.correct for skill in did.skills for each in skill.after_mastery]
        ),
        definition="Wrong answers, among all the attempts at skills already mastered.",
        rationale="It points to slips, as opposed to not knowing.",
        caveat="It is not knowledge tracing's slip parameter, which is fitted over many learners.",
        sources=("corbett1995", "baker2008", "badrinath2021"),
    ),
)
