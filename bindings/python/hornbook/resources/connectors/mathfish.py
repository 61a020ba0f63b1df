"""MathFish: problems tagged with standards. Its three splits, as they come."""

from typing import Final

from hornbook.resources.download_only import download_only

_BASE: Final = (
    "https://huggingface.co/datasets/allenai/mathfish/resolve/"
    "7d475ecf785a33823475bce5b5093f0a2e8b2411"
)
_FILES: Final = ("train.jsonl", "dev.jsonl", "test.jsonl")

CONNECTOR: Final = download_only("mathfish", {name: f"{_BASE}/{name}" for name in _FILES})
