"""Rounded decimals, to set beside exact numbers."""

from fractions import Fraction
from typing import TypeGuard

from exactgame.exact.algebraic import Real, Root, real_term
from exactgame.exact.balls import ball, ends_of
from exactgame.exact.numbers import decimal_text
from exactgame.exact.points import bounds_at, value_at
from exactgame.exact.terms import Expr, Term, free_names, is_condition
from exactgame.report.document import Document, Line, Math, Paragraph, Table
from exactgame.running import unless_undecided


def about(constant: Term) -> str:
    """A rounded decimal to set beside an irrational number; empty for a rational."""
    with unless_undecided():
        if _is_far_from_fractions(constant) or isinstance(value_at(constant), Expr):
            return f" (about {rounded(constant, 6)})"
    return ""


def _is_far_from_fractions(constant: Term) -> bool:
    """Whether it is no fraction of moderate size. That spares finding its minimal polynomial."""
    if not (isinstance(constant, Expr) and (found := ball(constant, bits=1024)) is not None):
        return False
    low, high = ends_of(found)
    return not low <= low.limit_denominator(2**256) <= high and high - low < Fraction(1, 2**600)


def rounded(constant: Term, places: int) -> str:
    """Correctly rounded: an enclosure is narrowed until both of its ends round alike."""
    for bits in (40, 128) if isinstance(constant, Expr) else ():
        if (found := ball(constant, bits=bits + 4 * places)) is not None:
            low, high = (decimal_text(end, places) for end in ends_of(found))
            if low == high:
                return low
    number, width = value_at(constant), Fraction(1, 10**places)
    while len(ends := {decimal_text(end, places) for end in bounds_at(number, width)}) > 1:
        width /= 1024
    return ends.pop()


def about_real(number: Real) -> str:
    return f" (about {rounded(real_term(number), 6)})" if isinstance(number, Root) else ""


def with_decimals(document: Document, places: int) -> Document:
    """With a rounded figure beside each number that is not whole, in tables and in paragraphs."""

    def beside(line: Line) -> Line:
        if isinstance(line, tuple):
            return tuple(beside(part) for part in line if not _is_about(part))
        return (line, " ", Math(f"≈ {rounded(line, places)}")) if _is_inexact(line) else line

    def widened(table: Table) -> Table:
        last = [row[-1] for row in table.rows]
        if not (table.header and any(map(_is_inexact, last)) and len(table.header) <= 3):
            return Table(table.header, [list(map(beside, row)) for row in table.rows])
        figures = (Math(rounded(x, places)) if _is_constant(x) else "" for x in last)
        rows = [(*row, figure) for row, figure in zip(table.rows, figures, strict=True)]
        return Table((*table.header, "decimal"), rows)

    return [
        widened(block)
        if isinstance(block, Table)
        else Paragraph(beside(block.text))
        if isinstance(block, Paragraph)
        else block
        for block in document
    ]


def _is_about(part: Line) -> bool:
    return isinstance(part, str) and part.startswith(" (about ")


def _is_constant(line: Line) -> TypeGuard[Term]:
    return (
        isinstance(line, int | Fraction | Expr) and not free_names(line) and not is_condition(line)
    )


def _is_inexact(line: Line) -> TypeGuard[Term]:
    return _is_constant(line) and (isinstance(line, Expr) or line.denominator > 1)
