"""How many words a message has, by a rule that needs no dictionary (MEAS-6 to MEAS-8).

Each character is replaced by one that stands for its class, and a pattern finds the words.
"""

import re
from functools import lru_cache
from typing import Final
from unicodedata import category

_PUNCTUATION: Final = {
    **dict.fromkeys(".'’‘", "."),  # joins two letters or two digits
    **dict.fromkeys(":·", ":"),  # joins two letters
    **dict.fromkeys(",;", ","),  # joins two digits
    "_": "_",
    "\u200b": " ",
}

_SCRIPTS: Final = {
    # Han and kana
    "H": re.compile(
        "[\u3005-\u30ff\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
    ),
    # Thai, Lao, Burmese and Khmer
    "T": re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"),
    # Hangul syllables
    "K": re.compile("[\uac00-\ud7a3]"),
}

_WORD: Final = re.compile(
    r"""
    (?: [a0] | _(?=[a0_]) ) [a0_]*+
    (?: (?: (?<=a)[.:]a | (?<=0)[.,]0 ) [a0_]*+ )*+
    | K++ | H{1,2} | T{1,3}
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=8192)
def _class_of(character: str) -> str:
    """`a` for a letter, `0` for a digit, nothing for what belongs to the character before it."""
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    kind = category(character)
    if kind.startswith("M") or kind == "Cf":
        return ""
    if kind.startswith("L"):
        return next((name for name, script in _SCRIPTS.items() if script.match(character)), "a")
    return "0" if kind == "Nd" else " "


_ASCII_CLASSES: Final = "".join(_class_of(chr(code)) for code in range(128)).encode().ljust(256)


def count_words(text: str) -> int:
    return len(_WORD.findall(_classes(text)))


def _classes(text: str) -> str:
    if text.isascii():
        return text.encode().translate(_ASCII_CLASSES).decode()
    return "".join(map(_class_of, text))
