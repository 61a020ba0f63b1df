"""ELLIPSE: English learners' essays that raters scored from 1 to 5, in halves."""

from typing import Final

from hornbook.resources.archives import table_name, word_rows, zipped_table
from hornbook.resources.connector import Connector, Source
from hornbook.resources.essays import Corpus, save_essays, save_rubric, topic_assignment
from hornbook.resources.tables import csv_rows

# Earlier commits state a non-commercial licence.
_BASE: Final = (
    "https://github.com/scrosseye/ELLIPSE-Corpus/raw/710963bbf1acf23a28e40643d9f937d06f047dd4"
)
_TRAIN: Final = f"{_BASE}/ELLIPSE_Final_github_train.csv"
_TEST: Final = f"{_BASE}/ELLIPSE_Final_github_test.zip"
# The makers give it in their README.
_TEST_PASSWORD: Final = b"ellipse_test"
_SCORES: Final = ("1", "2", "3", "4", "5")
_CORPUS: Final = Corpus(
    label="ELLIPSE",
    people="ELLIPSE's raters",
    meaning="mistakes of language seldom get in the way of what it says",
)


def fetch(source: Source) -> None:
    essays = (
        (row["text_id_kaggle"], row["Overall"], topic_assignment(row["prompt"]), row["full_text"])
        for row in csv_rows(_table(source))
    )
    save_essays(source, essays)
    # The second column is the holistic scale, which `Overall` follows.
    rows = word_rows(source.read(f"{_BASE}/ELL_Rubrics.docx"))
    save_rubric(source, [f"Score {row[0]}: {row[1]}" for row in rows if row[0] in _SCORES])


def _table(source: Source) -> bytes:
    """The held-out test split is read only from a user's own download that has no other."""
    if not source.has(_TRAIN) and table_name(source, _TEST):
        return zipped_table(source, _TEST, "test.csv", _TEST_PASSWORD)
    return source.read(_TRAIN)


CONNECTOR: Final = Connector(id="ellipse", fetch=fetch, use=_CORPUS.rated_set, choices=["limit"])
