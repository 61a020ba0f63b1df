"""`mathematics`: some responses compared with a key, and the mathematics found in a sentence."""

from hornbook_kernel.answers.languages import read_locale
from hornbook_kernel.answers.maths import Comparison, Verdict, compare, find_spans, parse
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    locale, question = read_locale(fields.text("locale", "")), fields.text("question", "")
    key, sentence = parse(fields.text("key", ""), locale), fields.text("sentence", "")

    def compared(text: str) -> Comparison:
        response = parse(text, locale, key.letters) if key else None
        return compare(key, response, question) if key and response else Comparison(Verdict.UNKNOWN)

    comparisons = [compared(text) for text in fields.texts("responses")]
    return {
        "kind": key.kind if key else None,
        "verdicts": [each.verdict.value for each in comparisons],
        "advice": [each.advice for each in comparisons],
        "spans": [sentence[start:end] for start, end, _ in find_spans(sentence, locale, key)],
    }
