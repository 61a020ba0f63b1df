"""What a learner wrote that an adult should see, read without a model (spec/concerns.md).

`folding` turns text into sentences of words, `spelling` reads a word as a language's lists
spell it, `patterns` matches, `languages` loads the lists, and `reader` weighs what matched.
"""

from hornbook_kernel.concerns.concern import KINDS, LANGUAGES, LEVELS, Concern, Level
from hornbook_kernel.concerns.reader import read_concern
from hornbook_kernel.concerns.school import SchoolPhrases, read_school_phrases
from hornbook_kernel.concerns.work import WorkConcern, read_work

__all__ = [
    "KINDS",
    "LANGUAGES",
    "LEVELS",
    "Concern",
    "Level",
    "SchoolPhrases",
    "WorkConcern",
    "read_concern",
    "read_school_phrases",
    "read_work",
]
