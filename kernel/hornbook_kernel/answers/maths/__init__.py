"""Reading, finding and comparing school mathematics, typed or in LaTeX (spec/mathematics.md).

A text becomes `tokens`, then a `tree` (`parser`, `reading`). `arithmetic` says whether two trees
are equal, `forms` says what work is left in one, and `task` says what the question asks for.
`comparing` draws the verdict from those, with `expressions`, `finishing` and `relations`.
`spans` finds mathematics in a sentence. Number words and sentences are read elsewhere.
"""

from hornbook_kernel.answers.maths.comparing import compare
from hornbook_kernel.answers.maths.reading import LONGEST_MATHS, Maths, parse
from hornbook_kernel.answers.maths.spans import Span, find_spans
from hornbook_kernel.answers.maths.units import PERCENT, Unit, read_unit
from hornbook_kernel.answers.maths.verdicts import Advice, Comparison, Verdict

__all__ = [
    "LONGEST_MATHS",
    "PERCENT",
    "Advice",
    "Comparison",
    "Maths",
    "Span",
    "Unit",
    "Verdict",
    "compare",
    "find_spans",
    "parse",
    "read_unit",
]
