"""ASAP 2.0: source-based essays that raters scored from 1 to 6."""

from typing import Final

from hornbook.resources.archives import word_paragraphs, zipped_table
from hornbook.resources.connector import Connector, Source
from hornbook.resources.essays import Corpus, save_essays, save_rubric, topic_assignment
from hornbook.resources.tables import csv_rows

# Earlier commits state a non-commercial licence.
_BASE: Final = "https://github.com/scrosseye/ASAP_2.0/raw/060ab225ca0984c0bf43ff222bf6bb2bc6195b6f"
_CORPUS: Final = Corpus(
    label="ASAP", people="ASAP 2.0's raters", meaning="it shows adequate mastery, or better"
)


def fetch(source: Source) -> None:
    rows = csv_rows(zipped_table(source, f"{_BASE}/ASAP_2_Final_github_train.zip", "train.csv"))
    essays = ((row["essay_id"], row["score"], _assignment(row), row["full_text"]) for row in rows)
    save_essays(source, essays)
    save_rubric(source, word_paragraphs(source.read(f"{_BASE}/asap_scoring_rubric.docx")))


def _assignment(row: dict[str, str]) -> str:
    written = row["assignment"].strip()
    return topic_assignment(row["prompt_name"]) if written in ("", "NA") else written


CONNECTOR: Final = Connector(id="asap-2", fetch=fetch, use=_CORPUS.rated_set, choices=["limit"])
