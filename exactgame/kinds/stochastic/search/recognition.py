"""Guess the exact number behind many digits. What is guessed is then tested exactly."""

import math
from collections.abc import Callable
from fractions import Fraction

from gmpy2 import mpq

from exactgame.checking.stochastic.processes import Move
from exactgame.exact.algebraic import real_roots, real_term
from exactgame.exact.number_fields import approximation, relation
from exactgame.exact.numbers import simplest_between, to_fraction, to_mpq, to_rational
from exactgame.exact.ordered import Number, Rationals
from exactgame.exact.points import real_at, value_at
from exactgame.exact.terms import Expr, Point, Term
from exactgame.kinds.stochastic.search.arenas import Arena, changed


def recognised(number: Number, bits: int, degree: int) -> Term | None:
    """An algebraic number of at most this degree, whose polynomial is far shorter than the bits."""
    error = Fraction(1, 2**bits)
    simplest = simplest_between(to_fraction(number) - error, to_fraction(number) + error)
    if 2 * simplest.denominator.bit_length() < 0.8 * bits - 4:
        return to_rational(simplest)
    if degree < 2:
        return None
    magnitude = int(abs(number)).bit_length()
    found = relation([mpq(number) ** k for k in range(degree + 1)], bits - degree * magnitude)
    for root in real_roots(found) if found else ():
        if abs(approximation(root, bits) - number) < to_mpq(error) * 2**16:
            return real_term(root)
    return None


def rounded(number: Number, places: int) -> Term:
    """To so many significant decimal places."""
    if not number:
        return 0
    unit = Fraction(10) ** (math.floor(log2(abs(number)) * math.log10(2)) + 1 - places)
    return to_rational(round(to_fraction(number) / unit) * unit)


def log2(number: Number) -> float:
    return math.log2(int(number.numerator)) - math.log2(int(number.denominator))


def near(arena: Arena, field: Rationals, point: Point, bits: int) -> Arena:
    """The arena at the point, in rationals. Irrational chances are rounded down."""

    def convert(shrink: Number) -> Callable[[Number], Number]:
        def rational(number: Number) -> Number:
            if not isinstance(term := field.term(number), Expr):
                return to_mpq(term)
            if not isinstance(term := value_at(term, point), Expr):
                return to_mpq(term)
            return approximation(real_at(term), 2 * bits) * shrink

        return rational

    if type(field) is Rationals:
        return arena
    reward, chance = convert(1), convert(1 - mpq(1, 2 ** (3 * bits // 2)))
    return changed(
        arena, lambda m: Move(reward(m.reward), {t: chance(p) for t, p in m.chances.items()})
    )
