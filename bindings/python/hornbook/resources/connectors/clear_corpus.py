"""The CLEAR corpus: passages rated for ease of reading, as it comes."""

from typing import Final

from hornbook.resources.download_only import download_only

_URL: Final = (
    "https://github.com/scrosseye/CLEAR-Corpus/raw/"
    "dbf1cf0df30bf6be8b0691d2c078b75043ca6199/CLEAR_corpus_final.xlsx"
)

CONNECTOR: Final = download_only("clear-corpus", {"CLEAR_corpus_final.xlsx": _URL})
