"""Whole numbers in words, in any language that has a file (ANS-4)."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Final

from hornbook_kernel.answers.splitting import UNSPACED, Token
from hornbook_kernel.answers.vocabulary import Language, Phrase, languages

_LONGEST_NAME: Final = 4
_MOST_GROUPS: Final = 24
SHORTEST_COMPOUND: Final = 6
_COMPOUND_LENGTHS: Final = range(SHORTEST_COMPOUND, 100)


def read_whole(tokens: Sequence[Token], at: int, language: Language) -> tuple[int, int] | None:
    """The number that starts at this token, and the token after it."""
    # Each group has its value, and the bound below which the next group must lie.
    groups: list[tuple[int, int]] = []
    settled: tuple[int, int] | None = None
    before_last = None
    for _ in range(_MOST_GROUPS):
        scale = language.scales.get(_word(tokens, at), 0)
        if groups and scale > groups[-1][1]:
            count = sum(value for value, bound in groups if bound < scale)
            groups = [group for group in groups if group[1] >= scale]
            if not count or (groups and groups[-1][1] == scale):  # "one hundred, two hundred"
                return before_last or settled
            groups, at = [*groups, (count * scale, scale)], at + 1
        elif found := _next_group(tokens, at, language, groups[-1][1] if groups else None):
            value, at = found
            before_last = settled
            groups.append((value, _bound(value)))
        else:
            break
        settled = sum(value for value, _ in groups), at
    if settled and len(groups) > 1 and groups[-1][0] < 10 and UNSPACED.match(_word(tokens, at - 1)):
        # 三千六 is 3,600: a last digit directly after a scale counts tenths of it.
        tenth = language.scales.get(_word(tokens, at - 2), 10) // 10
        return settled[0] + groups[-1][0] * (tenth - 1), at
    return settled


def _bound(value: int) -> int:
    """The bound below which a number must lie to follow a word with this value.

    Only a word for some hundreds, or for a thousand, may have a smaller number after it.
    """
    return 0 if value < 100 else 100 if value < 1000 else 1000


def _next_group(
    tokens: Sequence[Token], at: int, language: Language, bound: int | None
) -> tuple[int, int] | None:
    if bound is None:
        is_one = _word(tokens, at) == "a" and _word(tokens, at + 1) in language.scales
        return (1, at + 1) if is_one else longest_name(tokens, at, language.numbers)
    is_joined = (_word(tokens, at),) in language.listed("joiners")
    found = longest_name(tokens, past_hyphen(tokens, at) + is_joined, language.numbers)
    return found if found and 0 < found[0] < bound else None


def longest_name(
    tokens: Sequence[Token], at: int, names: Mapping[Phrase, int], plural: str = ""
) -> tuple[int, int] | None:
    """The longest of the names that starts here. Hyphens between its words do not count."""
    found = None
    words: Phrase = ()
    for _ in range(_LONGEST_NAME):
        if not (word := _word(tokens, at)).isalpha() and word != "〇":
            break
        singular = (*words, word.removesuffix(plural))
        words = (*words, word)
        if (value := names.get(words, names.get(singular))) is not None:
            found = value, at + 1
        at = past_hyphen(tokens, at + 1)
    return found


def past_hyphen(tokens: Sequence[Token], at: int) -> int:
    """The token after this one if this is a hyphen that touches both neighbours."""
    if _word(tokens, at) != "-" or at == len(tokens) - 1:
        return at
    before, hyphen, after = tokens[at - 1 : at + 2]
    return at + (before.end == hyphen.start and hyphen.end == after.start)


def _word(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if at < len(tokens) else ""


@cache
def first_words() -> dict[str, list[Language]]:
    """The languages in which each word can begin a number."""
    owners: dict[str, list[Language]] = {}
    for language in languages().values():
        halves = (words for words, part in language.parts.items() if part == 2)
        for word in {words[0] for words in (*language.numbers, *halves)}:
            owners.setdefault(word, []).append(language)
    return owners


def resembles_number(word: str, language: Language) -> bool:
    """Whether dropping at most a letter from each makes it and a number word alike: "fivty"."""
    return not without_a_letter(word).isdisjoint(_resemblances(language))


@cache
def _resemblances(language: Language) -> frozenset[str]:
    words = {word for words in language.numbers for word in words if len(word) > 2}
    return frozenset(each for word in (*words, *language.scales) for each in without_a_letter(word))


def without_a_letter(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)} - {""}


def compound_pieces(word: str) -> Phrase:
    """The number words that "zweihundertelf" or "fiftysix" is made of. Any other word is whole."""
    return (len(word) in _COMPOUND_LENGTHS and _pieces(word)) or (word,)


@lru_cache(maxsize=4096)
def _pieces(word: str) -> Phrase:
    if any(word in language.known for language in languages().values()):
        return ()
    owners = (each for end in range(2, len(word)) for each in first_words().get(word[:end], ()))
    return next(filter(None, (_cut(word, language) for language in owners)), ())


def _cut(word: str, language: Language) -> Phrase:
    """Cut a word into one language's number words, or give nothing if it is not made of them.

    Longer pieces are tried first. Only the last piece may be a denominator.
    """
    endings: dict[int, Phrase] = {}
    for start in reversed(range(len(word))):
        rest = word[start:]
        if (rest,) in language.numbers or rest in language.scales or (rest,) in language.parts:
            endings[start] = (rest,)
            continue
        for end in sorted(endings, reverse=True):
            piece = word[start:end]
            is_joiner = start and (piece,) in language.listed("joiners")
            if (piece,) in language.numbers or piece in language.scales or is_joiner:
                endings[start] = (piece, *endings[end])
                break
    return endings.get(0, ())
