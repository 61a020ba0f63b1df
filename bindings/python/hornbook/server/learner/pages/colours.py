"""An author's colour, made dark or light enough to read on the pages' backgrounds."""

import colorsys
import re
from typing import Final

DEFAULT: Final = "#245a8d"
THEMES: Final = {
    "playground": "#6a3fc0",
    "notebook": "#2f5aa8",
    "clear": "#0e7490",
    "field": "#4a6b2a",
    "reading": "#7a3b2b",
}

_HEX: Final = re.compile("#[0-9a-fA-F]{6}")
# `--well` in page.css is the ground with least contrast. WCAG asks for 4.5; tints use the rest.
_LIGHT_GROUND: Final = bytes.fromhex("f2efe8")
_DARK_GROUND: Final = bytes.fromhex("292d34")
_CONTRAST: Final = 5.5
_STEPS: Final = 50


def accents(colour: object) -> tuple[str, str]:
    """For a light page and for a dark one. What is not six hex digits gives the default."""
    chosen = colour if isinstance(colour, str) and _HEX.fullmatch(colour) else DEFAULT
    channels = bytes.fromhex(chosen[1:])
    return _legible(channels, _LIGHT_GROUND, 0), _legible(channels, _DARK_GROUND, 1)


def _legible(colour: bytes, ground: bytes, towards: int) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    levels = (lightness + (towards - lightness) * step / _STEPS for step in range(_STEPS + 1))
    shades = (
        bytes(round(part * 255) for part in colorsys.hls_to_rgb(hue, level, saturation))
        for level in levels
    )
    return "#" + next(shade for shade in shades if _contrast(shade, ground) >= _CONTRAST).hex()


def _contrast(one: bytes, other: bytes) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: bytes) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (channel / 255 for channel in colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
