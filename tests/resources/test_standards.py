"""The search of the Knowledge Graph's standards."""

import pytest

import hornbook
from hornbook.resources import Choices, use_resource
from tests.resources.makers import jsonl


def uuid(number):
    return f"aaaaaaaa-0000-4000-8000-{number:012}"


def standard(number, code, description, **more):
    facts = {
        "caseIdentifierUUID": uuid(number).upper(),
        "statementCode": code,
        "description": description,
        "jurisdiction": "Multi-State",
        "academicSubject": "Mathematics",
        "normalizedStatementType": "Standard",
        "gradeLevel": f'["{code[0]}", "elementary_school"]',
        "attributionStatement": "By the makers.",
    }
    labels = ["StandardsFrameworkItem"]
    return {"identifier": f"n{number}", "labels": labels, "properties": facts | more}


def edge(label, start, end, **facts):
    return {
        "label": label,
        "source_identifier": start,
        "target_identifier": end,
        "properties": facts,
    }


@pytest.fixture(autouse=True)
def graph(makers):
    part = {"description": "Find a common denominator", "attributionStatement": "By another."}
    makers.files["nodes.jsonl"] = jsonl(
        standard(1, "5.NF.A.1", "Add fractions.", dateModified="2025-01-02"),
        standard(2, "4.NF.A.1", "Explain fractions with a common denominator."),
        standard(3, "5.NF", "Fractions", normalizedStatementType="Standard Grouping"),
        standard(4, "5.RL.1", "Quote a text.", academicSubject="English Language Arts"),
        standard(5, "5.3H", "Add fractions in Texas.", jurisdiction="Texas", gradeLevel="five"),
        {"identifier": "c1", "labels": ["LearningComponent"], "properties": part},
    )
    makers.files["relationships.jsonl"] = jsonl(
        edge("supports", "c1", "n1"),
        edge("supports", "c1", uuid(1)),
        edge("buildsTowards", uuid(2).upper(), "n1", attributionStatement="By a third."),
        edge("buildsTowards", "n3", "n1"),
        edge("hasChild", "n4", "n1"),
    )


def search(**choices):
    return use_resource("learning-commons-knowledge-graph", Choices(**choices)).made


def codes(**choices):
    found = search(**choices).fields
    return found["match"], [hit["code"] for hit in found["found"]]


def test_a_code_gives_teaching_settings_with_parts_and_what_comes_before():
    settings = search(code=" 5.nf.a.1").teaching
    chosen = settings["standard"]

    validation = hornbook.validate_document(settings)

    assert (validation.valid, list(validation.warnings)) == (True, [])
    assert (chosen["uuid"], chosen["grades"]) == (uuid(1), ["5"])
    assert chosen["learning_components"] == [
        {"id": "c1", "description": "Find a common denominator"}
    ]
    assert [prior["code"] for prior in chosen["prior"]] == ["4.NF.A.1"]
    assert chosen["source"]["attribution"] == ["By the makers.", "By another.", "By a third."]


def test_words_rank_a_description_above_a_part():
    assert codes(words="common denominators") == ("every_word", ["4.NF.A.1", "5.NF.A.1"])
    assert codes(words="adding fractions") == ("every_word", ["5.NF.A.1"])
    assert codes(words="adding whole fractions", limit=1) == ("most_words", ["5.NF.A.1"])
    assert codes(words="fractions", grade="4") == ("every_word", ["4.NF.A.1"])
    assert codes(words="volcano") == ("most_words", [])


def test_a_code_typed_as_words_is_found():
    assert search(words="5.NF.A.1").lines == [
        "5.NF.A.1 (Multi-State; Mathematics; grade 5): Add fractions."
    ]


def test_jurisdiction_and_subject_are_remembered_and_need_no_new_download(makers):
    assert search(subject="Mathematics").fields == {"standards": 2}
    assert search().fields == {"standards": 2}
    assert search(subject="all").fields == {"standards": 3}
    assert codes(words="fractions", jurisdiction="texas") == ("every_word", ["5.3H"])
    assert len(makers.asked) == 2


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"jurisdiction": "TX"}, "Multi-State, Texas"),
        ({"subject": "Maths"}, "Mathematics"),
        ({"code": "9.9"}, "that --code"),
        ({"words": "of the"}, "no word to search by"),
    ],
)
def test_a_bad_choice_is_explained_and_costs_no_second_download(makers, choices, said):
    with pytest.raises(hornbook.HornbookError, match=said):
        search(**choices)

    assert (search().fields, len(makers.asked)) == ({"standards": 3}, 2)


def test_a_current_standard_comes_before_a_retired_one_and_takes_its_code(makers):
    makers.files["nodes.jsonl"] = jsonl(
        standard(1, "5.A", "Add fractions, the old way.", isCurrent="false"),
        standard(2, "5.OLD", "Add fractions.", isCurrent=False),
        standard(3, "5.A", "Add fractions.", isCurrent="true"),
    )

    assert search(code="5.A").teaching["standard"]["uuid"] == uuid(3)
    assert codes(words="add fractions") == ("every_word", ["5.A", "5.OLD"])


def test_a_description_loses_its_html_and_keeps_its_mathematics(makers):
    written = '<p class="x">Use x<sup>2</sup> &amp; <em>y</em>.</p><p>Know a<b and c>d.</p>'
    makers.files["nodes.jsonl"] = jsonl(standard(1, "5.A", written))

    described = search(code="5.A").teaching["standard"]["description"]

    assert described == "Use x^2 & y. Know a<b and c>d."
