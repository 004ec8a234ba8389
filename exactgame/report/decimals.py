"""Rounded decimals, to set beside exact numbers."""

from fractions import Fraction

from exactgame.exact.algebraic import Real, Root, enclosure
from exactgame.exact.numbers import decimal_text
from exactgame.exact.points import real_at
from exactgame.exact.terms import Term


def about(constant: Term) -> str:
    """A rounded decimal to set beside an irrational number; empty for a rational."""
    return about_real(real_at(constant))


def about_real(number: Real) -> str:
    if not isinstance(number, Root):
        return ""
    width = Fraction(1, 10**7)
    while len(texts := {decimal_text(end, 6) for end in enclosure(number, width)}) > 1:
        width /= 1000
    return f" (about {texts.pop()})"
