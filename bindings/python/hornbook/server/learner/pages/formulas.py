"""Finding the LaTeX formulas in a text, and drawing them as MathML with nothing left out."""

import re
import string
from html import escape
from typing import Final

from math_core import LatexError, LatexToMathML

# The converter takes about 2 KB of the machine's stack for each level, and ends the process if it
# runs out. With no macros, a level takes a character to open, and `(` or `∑_` will do. So every
# character counts, except these few that open none.
MOST_OPENERS: Final = 200
FLAT: Final = frozenset(string.ascii_letters + string.digits + " \n})]+-=,.&")
_MATHS: Final = LatexToMathML(max_expansions=0, fancy_error=False)

# No kind of formula can hold its own opening mark, so one that is never closed is soon given up.
_FORMULA: Final = r"""
    \\\( (?P<round> (?:[^\\]|\\[^()])++ ) \\\)
  | \\\[ (?P<square> (?:[^\\]|\\[^][])++ ) \\\]
  | \$\$ (?P<dollars> (?:[^\\$]|\\.|\$(?!\$))++ ) \$\$
  | (?P<environment>
      \\begin\{(?P<name>(?:align|aligned|array|cases|equation|gather|[bpv]?matrix)\*?)\}
      (?:[^\\]|\\(?!(?:begin|end)\{(?P=name)\}).){1,4000}+ \\end\{(?P=name)\}
    )
  # With no space inside the dollars and no digit outside them, $5 and $6 stay prices.
  | (?<![0-9]) \$ (?!\s) (?P<dollar> (?:[^\\$\n]|\\.)++ ) (?<!\s) \$ (?![0-9])
"""
FORMULA: Final = re.compile(_FORMULA, re.DOTALL | re.VERBOSE)
_CODE: Final = r"```.*?(?:```|\Z) | ~~~.*?(?:~~~|\Z) | `[^`\n]*+`"
_FORMULA_OR_CODE: Final = re.compile(rf"{_FORMULA} | (?P<other> {_CODE} | \\. )", FORMULA.flags)
_QUOTE_MARKS: Final = re.compile(r"(?: {0,3}>)*+")

# These stand in for characters that Markdown would act on. Unicode sets them aside for such use.
_SHIELDS: Final = str.maketrans("\n|", "\ufdd0\ufdd1")
_UNSHIELDS: Final = str.maketrans("\ufdd0\ufdd1", "\n|")
# To LaTeX, `%` hides the rest of the line and `~` is a space. A reply means "per cent" and "about".
_MEANT: Final = {"%": r"\%", "$": r"\$", "#": r"\#", "~": r"\sim "}
_SIGN: Final = re.compile(r"\\.|[%$#]|(?<!\S)~", re.DOTALL)
# The converter would show the height of a gap between rows as if it were maths.
_ROW_GAP: Final = re.compile(r"(?<=\\\\)\[[0-9.]+(?:pt|em|ex|mm|cm)\]")


def shield(text: str) -> str:
    """Put each formula on one line, so that Markdown finds no list, heading or cell inside it."""

    def shielded(found: re.Match[str]) -> str:
        formula = found[0]
        if found["other"]:
            return formula
        if "\n" in formula:
            marks = _QUOTE_MARKS.match(text, text.rfind("\n", 0, found.start()) + 1)
            depth = marks[0].count(">") if marks else 0
            formula = re.sub(rf"\n(?: {{0,3}}>){{0,{depth}}}", "\n", formula)
        return formula.translate(_SHIELDS)

    return _FORMULA_OR_CODE.sub(shielded, text)


def unshield(text: str) -> str:
    return text.translate(_UNSHIELDS)


def to_mathml(found: re.Match[str]) -> str:
    """Draw a match of `FORMULA`. A formula that cannot be drawn is shown as it was written."""
    inline = found["round"] or found["dollar"]
    latex = unshield(inline or found["square"] or found["dollars"] or found["environment"])
    escaped = _SIGN.sub(lambda sign: _MEANT.get(sign[0], sign[0]), _ROW_GAP.sub("", latex))
    if sum(character not in FLAT for character in escaped) <= MOST_OPENERS:
        try:
            return _MATHS.convert_with_local_state(escaped, displaystyle=not inline)
        except LatexError:
            pass
    return f"<code>{escape(latex)}</code>"
