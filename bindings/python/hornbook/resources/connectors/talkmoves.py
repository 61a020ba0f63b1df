"""TalkMoves: transcripts of mathematics lessons. The repository's zip, as it comes."""

from typing import Final

from hornbook.resources.download_only import download_only

_URL: Final = (
    "https://github.com/SumnerLab/TalkMoves/archive/869b9406de268ebab0f1b9a3bccde0b416b97290.zip"
)

CONNECTOR: Final = download_only("talkmoves", {"talkmoves.zip": _URL})
