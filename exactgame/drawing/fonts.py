"""Fonts for the labels whose characters the usual fonts lack."""

from collections.abc import Iterator
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from exactgame.errors import excerpt
from exactgame.running import note


def choose_fonts(figure: Figure) -> None:
    """Set each such label in an installed font that has them all, or else say what is missing."""
    missing: set[str] = set()
    for label in figure.findobj(Text):
        if label.get_text().isascii():
            continue
        needed, families = set(label.get_text()), list(label.get_fontfamily())
        # Beside mathematics, matplotlib takes letters from the first font alone.
        usable = families[:1] if "$" in label.get_text().replace(r"\$", "") else families
        if lacking := needed.difference(*map(_characters, usable)):
            other = next((family for family in _installed() if needed <= _characters(family)), None)
            if other is None:
                missing |= lacking
            else:
                label.set_fontfamily([other, *families])
    if missing:
        note(
            f"no font that matplotlib knows has {excerpt(''.join(sorted(missing)))}, "
            "so the picture shows a box for each; install one, or change the labels"
        )


def _installed() -> Iterator[str]:
    """The regular families. A last-resort font has a box for every character, and so is none."""
    regular = (font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400))
    return (name for name in sorted({font.name for font in regular}) if "Last Resort" not in name)


@cache
def _characters(family: str) -> frozenset[str]:
    try:
        font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))
