"""The page that sets implementations side by side."""

from hornbook._conformance.rules import rule_texts
from hornbook._conformance.writing import COUNTED_AS, Reports, shown_input, tally
from hornbook._pages.pages import render


def as_html(reports: Reports) -> bytes:
    """The reports are of the same cases, in the same order."""
    rows = list(zip(*(report.cases for report in reports.values()), strict=True))
    wrong = [
        row
        for row in rows
        if any(case.input is not None or case.outcome == "unexpected_pass" for case in row)
    ]
    broken = {rule for row in wrong for rule in row[0].rules}
    return render(
        "conformance.html",
        title="Conformance",
        names=list(reports),
        reports=list(reports.values()),
        suites=[report.by_suite() for report in reports.values()],
        wrong=wrong,
        rules={rule: text for rule, text in rule_texts().items() if rule in broken},
        words=COUNTED_AS,
        tally=tally,
        shown_input=shown_input,
    ).encode()
