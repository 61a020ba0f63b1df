"""DrawEduMath: questions about learners' handwritten work, as they come."""

from typing import Final

from hornbook.resources.download_only import download_only

_URL: Final = (
    "https://huggingface.co/datasets/Heffernan-WPI-Lab/DrawEduMath/resolve/"
    "f79b4a30f397d6b7a02d9ebe9b6c5a9735dfecfd/Data/DrawEduMath_QA.csv"
)

CONNECTOR: Final = download_only("drawedumath", {"DrawEduMath_QA.csv": _URL})
