"""Bridge: tutors' replies to mistakes, revised by teachers. Its test split, as it comes."""

from typing import Final

from hornbook.resources.download_only import download_only

_URL: Final = (
    "https://raw.githubusercontent.com/rosewang2008/bridge/"
    "a5b1d426ce517e0aeb4b7b2a64e842501c98e38f/dataset/test.json"
)
_SHA256: Final = "7c1f5eccce6f635924ca495439c7a9d70885c73122dd4caf8ad9066c657265e9"

CONNECTOR: Final = download_only("bridge", {"test.json": _URL}, _SHA256)
