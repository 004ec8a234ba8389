"""The look that all figures share, and their files."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from exactgame.errors import InputError
from exactgame.exact.algebraic import Real, enclosure
from exactgame.exact.numbers import decimal_text
from exactgame.exact.points import bounds_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names
from exactgame.report.latex_math import term_latex
from exactgame.report.text import printable
from exactgame.report.typesetting import printed_width

FORMATS = ("svg", "pdf", "png")

# Okabe and Ito's colours, which stay apart for readers with colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#999999")
GREY = "#777777"

_STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "exactgame",
    "text.usetex": False,
}
_LONGEST_LABEL = 28
_LARGEST = 10**100


@contextmanager
def print_style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield


def show_in_notebooks(figure: Figure) -> None:
    """Have the figure show itself in a notebook, as a plain one does only once pyplot has run."""
    vars(figure)["_repr_png_"] = partial(_notebook_picture, figure)


def _notebook_picture(figure: Figure) -> tuple[bytes, dict[str, int]]:
    data = figure_bytes(figure, "png")
    pixels = int.from_bytes(data[16:20])  # The width, in the PNG header.
    return data, {"width": pixels // 2}


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError("name the picture's file with -o, ending in .svg, .pdf or .png")


def figure_bytes(figure: Figure, format: str) -> bytes:
    """The figure's file. It holds no date, so the same game gives the same bytes."""
    check_format(format)
    undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
    out = io.BytesIO()
    with print_style():
        figure.savefig(out, format=format, dpi=200, bbox_inches="tight", metadata=undated[format])
    return out.getvalue()


def position(number: Real) -> float:
    """Where an exact number is drawn."""
    low = number if isinstance(number, int | Fraction) else enclosure(number, Fraction(1, 2**60))[0]
    if not -_LARGEST <= low <= _LARGEST:
        raise InputError("a number past 10^100 cannot be drawn; scale the payoffs")
    return float(low)


def plain(text: str) -> str:
    """A user's label, which matplotlib must not take for mathematics."""
    text = printable(text)
    short = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
    return short.replace("$", r"\$")


def formula(term: Term, widest: int = 14) -> str:
    """A term as a label. A constant that is too long to read is rounded, and marked so."""
    if not free_names(term) and (printed_width(term) > widest or "root" in term_text(term)):
        return f"$\\approx {decimal_text(bounds_at(term, Fraction(1, 10**9))[0], 4)}$"
    latex = term_latex(term).replace("\\frac", "\\dfrac").replace("\\allowbreak", "")
    for bar in ("\\lvert", "\\rvert"):
        latex = latex.replace(bar, "|")
    latex = latex.replace("\\le ", "\\leq ").replace("\\ge ", "\\geq ")
    latex = latex.replace("\\text{\\itshape ", "\\mathit{").replace("\n", " ")
    try:
        MathTextParser("path").parse(f"${latex}$")
    except ValueError:
        return term_text(term)
    return f"${latex}$"


def own_axes(axes: Axes | None, size: tuple[float, float]) -> Axes:
    """The caller's axes, or else those of a new figure."""
    return axes if axes is not None else Figure(figsize=size).subplots()


def figure_of(axes: Axes) -> Figure:
    return axes.figure.figure
