"""Sharing a text among Kokoro's voices, each of which reads one language (SPEECH-5 to SPEECH-8)."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Final, NamedTuple

from hornbook_kernel.values import WHITESPACE, trim


class Passage(NamedTuple):
    text: str
    voice: str | None


_LANGUAGE_OF_LETTER: Final = {
    "a": "en",
    "b": "en",
    "e": "es",
    "f": "fr",
    "i": "it",
    "p": "pt",
    "z": "zh",
    "h": "hi",
    "j": "ja",
}
_VOICES: Final = {
    "en": {"f": "af_heart", "m": "am_michael"},
    "es": {"f": "ef_dora", "m": "em_alex"},
    "fr": {"f": "ff_siwis", "m": "ff_siwis"},
    "it": {"f": "if_sara", "m": "im_nicola"},
    "pt": {"f": "pf_dora", "m": "pm_alex"},
    "zh": {"f": "zf_xiaoxiao", "m": "zm_yunxi"},
    "hi": {"f": "hf_alpha", "m": "hm_omega"},
}
_TELLTALES: Final = {
    language: frozenset(words.split())
    for language, words in {
        "en": "the and is are you your to of it that this what with for have do does can i my we "
        "me not",
        "es": "el los las y es en una por para con muy como está estás hoy vamos yo tú usted pero "
        "también qué",
        "fr": "le les et est une je tu vous nous pas pour avec dans ce c’est il elle très "
        "aujourd’hui mais aussi",
        "it": "il gli e è uno una per con non sono sei ciao oggi molto ma anche io tu che",
        "pt": "o os e é um uma para com não você eu está muito hoje vamos mas também",
    }.items()
}
_FEWEST_WORDS: Final = 4
_LEAD: Final = 2

_KANA: Final = "\u3041-\u30ff\u31f0-\u31ff\uff66-\uff9f"
_SCRIPTS: Final = re.compile(
    "(?P<latin>[A-\u02ff\u1d00-\u1eff\u2c60-\u2c7f\ua720-\ua7ff\ufb00-\ufb06\uff21-\uff5a])"
    f"|(?P<han>[\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af{_KANA}])"
    "|(?P<devanagari>[\u0900-\u097f])"
)
_HAS_KANA: Final = re.compile(f"[{_KANA}]")
_SENTENCE: Final = re.compile(
    rf"(?=.)(?:[^.!?]|\.(?=[0-9]))*+[.!?]*+[\"'”’»)\]]*+[{WHITESPACE}]*+", re.S
)
_VOICE: Final = re.compile(f"[{''.join(_LANGUAGE_OF_LETTER)}][fm]_")


def is_kokoro(model: str) -> bool:
    return "kokoro" in model.lower()


def assign_voices(text: str, model: str, voice: str | None) -> tuple[list[Passage], list[str]]:
    """The passages to read, in order, and the stretches for which there is no voice."""
    if not (voice and is_kokoro(model) and _VOICE.match(voice)):
        return [Passage(text, voice)], []
    own, gender = _LANGUAGE_OF_LETTER[voice[0]], voice[1]
    voices: dict[str | None, str] = {language: _VOICES[language][gender] for language in _VOICES}
    voices[own] = voice
    merged = [
        Passage(trim("".join(piece for piece, _ in pieces)), reader)
        for reader, pieces in groupby(_pieces(text, own), lambda piece: voices.get(piece[1]))
    ]
    worded = [passage for passage in merged if any(map(str.isalnum, passage.text))]
    return [one for one in worded if one.voice], [one.text for one in worded if not one.voice]


def _pieces(text: str, own: str) -> Iterator[tuple[str, str | None]]:
    """Each piece with its language, if it has one."""
    for stretch, script in _stretches(text):
        match script:
            case "latin":
                yield from ((one, _language(one, own)) for one in _SENTENCE.findall(stretch))
            case "han":
                yield stretch, "ja" if _HAS_KANA.search(stretch) else "zh"
            case "devanagari":
                yield stretch, "hi"
            case "other":
                yield stretch, None
            case _:
                yield stretch, own


def _stretches(text: str) -> Iterator[tuple[str, str | None]]:
    """The text cut where the script of its letters changes."""
    start, script = 0, None
    for index, character in enumerate(text):
        if character.isalpha():
            known = _SCRIPTS.match(character)
            found = known.lastgroup if known else "other"
            if script and found != script:
                yield text[start:index], script
                start = index
            script = found
    yield text[start:], script


def _language(sentence: str, own: str) -> str:
    """Tell the language of a sentence in Latin letters.

    It takes good evidence to leave the voice's usual one.
    """
    if not any(map(str.isalpha, sentence)):
        return own
    usual = own if own in _TELLTALES else "en"
    lowered = sentence.lower().replace("'", "’")
    words = "".join(c if c.isalpha() or c == "’" else " " for c in lowered).split()
    counts = {name: sum(word in known for word in words) for name, known in _TELLTALES.items()}
    best = max(counts, key=counts.__getitem__)
    return best if len(words) >= _FEWEST_WORDS and counts[best] >= counts[usual] + _LEAD else usual
