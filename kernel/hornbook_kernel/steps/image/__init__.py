"""Image: draw or edit one picture, or a list of them."""

from hornbook_kernel.steps.image.step import STEP

__all__ = ["STEP"]
