"""Write what the answer checks take from Unicode CLDR: `python tools/write_number_words.py`.

Each file in spec/answers/languages/ names its `cldr.locales` and `cldr.ordinal_rules`, and this
fills in the rest of `cldr`. It also writes spec/answers/decimal-marks.json. CLDR's spelling rules
come from the package unicode-rbnf, and its decimal marks from Babel.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final

from babel import localedata
from babel.numbers import get_decimal_symbol
from unicode_rbnf import RbnfEngine

FOLDER: Final = Path(__file__).resolve().parents[1] / "spec" / "answers"
_CREDIT: Final = "Generated from Unicode CLDR, © Unicode, Inc., under the Unicode License v3."
_SCALES: Final = (100, 1000, 10**4, 10**6, 10**8, 10**9)

Spellings = defaultdict[int, set[str]]


def spellings(engine: RbnfEngine, number: int, rules: Iterable[str] | None = None) -> set[str]:
    """The number in words, in each gender and case."""
    if rules is None:
        rules = (
            name
            for name in engine.rulesets
            if name == "spellout-numbering"
            or (name.startswith("spellout-cardinal") and not name.endswith(("verbose", "with-e")))
        )
    found = engine.format_number(number, ruleset_names=list(rules)).text_by_ruleset
    return {text.lower() for text in found.values()}


def _after(wholes: set[str], starts: set[str]) -> set[str]:
    """What follows the longest of the starts in each whole that has one."""
    rests = ([w.removeprefix(s).strip() for s in starts if w.startswith(s)] for w in wholes)
    return {min(each, key=len) for each in rests if each}


def _scales(engine: RbnfEngine) -> Spellings:
    """The words that multiply: the "thousand" of "three thousand" and of "one thousand"."""
    scales: Spellings = defaultdict(set)
    for scale in _SCALES:
        smaller = tuple(word for words in scales.values() for word in words)
        for count in (1, 3):
            words = _after(spellings(engine, count * scale), spellings(engine, count))
            scales[scale] |= {word for word in words if not word.endswith(smaller)}
        if scale == 100:  # French writes "trois cents", but "cent" alone.
            scales[scale] |= {word[:-1] for word in scales[scale]} & spellings(engine, scale)
    return scales


def _numbers(engine: RbnfEngine, scales: Spellings) -> Spellings:
    """0 to 99, and whichever hundreds and thousand are not a number and a scale."""
    numbers: Spellings = defaultdict(set)
    for number in range(100):
        numbers[number] = spellings(engine, number)
        for thousands in spellings(engine, number * 1000) if number > 1 else ():
            leading, _, scale_word = thousands.rpartition(" ")
            if scale_word in scales[1000]:  # "quatre-vingts" loses its s before another number.
                numbers[number].add(leading)
    for number in range(10, 20):  # Chinese says "one ten" after a hundred, and "ten" alone.
        inner = _after(spellings(engine, 100 + number), spellings(engine, 100))
        numbers[number] |= inner & {one + rest for one in numbers[1] for rest in numbers[number]}
    for number in (*range(100, 1000, 100), 1000):
        words = spellings(engine, number)
        words |= {word.split()[0] for word in spellings(engine, 102) if number == 100}
        count, scale = (1, 1000) if number == 1000 else (number // 100, 100)
        regular = tuple(numbers[count])
        numbers[number] = {
            word
            for word in words
            if not (word.startswith(regular) and _after({word}, set(regular)) & scales[scale])
            and not (number == 100 and word.startswith(regular))
        }
    return numbers


def _table(tables: Iterable[Spellings]) -> dict[str, list[str]]:
    merged: Spellings = defaultdict(set)
    for table in tables:
        for number, words in table.items():
            merged[number] |= words
    return {str(number): sorted(merged[number]) for number in sorted(merged) if merged[number]}


def _from_cldr(locales: list[str], ordinal_rules: list[str]) -> dict[str, object]:
    engines = [RbnfEngine.for_language(locale) for locale in locales]
    scales = [_scales(engine) for engine in engines]
    parts = (*range(3, 101), 1000) if ordinal_rules else ()
    return {
        "credit": _CREDIT,
        "locales": locales,
        "ordinal_rules": ordinal_rules,
        "numbers": _table(map(_numbers, engines, scales)),
        "scales": _table(scales),
        "ordinals": _table(
            defaultdict(set, {n: _ordinal(engine, n, ordinal_rules) for n in parts})
            for engine in engines
        ),
    }


def _ordinal(engine: RbnfEngine, number: int, rules: list[str]) -> set[str]:
    """A part is a "hundredth", where CLDR's ordinal is "one hundredth"."""
    words = spellings(engine, number, rules)
    return {word.split()[-1] for word in words} if number >= 100 else words


def _decimal_marks() -> dict[str, object]:
    """Each language's mark, and each region's where it differs."""
    marks: dict[str, str] = {}
    for name in sorted(localedata.locale_identifiers(), key=lambda name: (len(name), name)):
        language, *rest = name.lower().split("_")
        mark = get_decimal_symbol(name)
        if language != "root" and not rest:
            marks[language] = mark
        elif rest and len(rest[-1]) < 4 and marks.get(language) != mark:
            marks[f"{language}-{rest[-1]}"] = mark
    tags = {mark: sorted(tag for tag in marks if marks[tag] == mark) for mark in ".,"}
    return {"version": 1, "credit": _CREDIT, "marks": tags}


def laid_out(data: dict[str, Any]) -> str:
    """JSON with a line for each list of words."""
    return _laid_out(data, 0) + "\n"


def _laid_out(value: object, depth: int) -> str:
    margin = "  " * (depth + 1)
    if isinstance(value, dict) and value and not all(isinstance(v, str) for v in value.values()):
        lines = [
            f"{margin}{json.dumps(key, ensure_ascii=False)}: {_laid_out(item, depth + 1)}"
            for key, item in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{margin[2:]}}}"
    return json.dumps(value, ensure_ascii=False)


def generated() -> Iterator[tuple[Path, str]]:
    yield FOLDER / "decimal-marks.json", laid_out(_decimal_marks())
    for path in sorted((FOLDER / "languages").glob("*.json")):
        language = json.loads(path.read_text("utf-8"))
        cldr = _from_cldr(language["cldr"]["locales"], language["cldr"]["ordinal_rules"])
        yield path, laid_out(language | {"cldr": cldr})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    only_check = parser.parse_args().check
    for path, text in generated():
        if not only_check:
            path.write_text(text, encoding="utf-8")
        elif not path.is_file() or path.read_text("utf-8") != text:
            sys.exit(f"{path.name} is stale. Run: python tools/write_number_words.py")


if __name__ == "__main__":
    main()
