"""Identities of polynomials, as terms. They are remembered, since every case asks for them."""

import math
from fractions import Fraction
from functools import lru_cache

from exactgame.exact.numbers import Rational, common_denominator, to_rational
from exactgame.exact.polynomials import Ring, factors, simplified
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Expr, Term, make, symbol

_remembered = lru_cache(maxsize=1 << 14)

normal = _remembered(simplified)


@_remembered
def fraction(term: Term) -> tuple[Term, Term]:
    """The numerator and the denominator in lowest terms, multiplied out."""
    term = normal(term) if any(atom.op == "sqrt" for atom in Ring.of(term).atoms) else term
    ring = Ring.of(term)
    quotient = ring.quotient(term)
    return ring.expanded(quotient.numerator), ring.expanded(quotient.denominator)


@_remembered
def factored(term: Term) -> tuple[Rational, tuple[tuple[Term, int], ...]]:
    """A polynomial's constant factor, and its irreducible ones with their powers."""
    ring = Ring.of(term)
    scale, powers = factors(ring.polynomial(term))
    return scale, tuple((ring.expanded(base), power) for base, power in powers)


@_remembered
def as_line(term: Term, name: str) -> tuple[Term, Term] | None:
    """The slope and the offset of a polynomial that has degree 1 in the name; else None."""
    ring = Ring.of(term)
    if [atom for atom in ring.atoms if name in atom.names] != [symbol(name)]:
        return None
    polynomial, k = ring.polynomial(term), ring.atoms.index(symbol(name))
    if polynomial.degrees()[k] != 1:
        return None
    slope = polynomial.derivative(k)
    return ring.expanded(slope), ring.expanded(polynomial - slope * ring.generators[k])


def constant_part(polynomial: Poly) -> Rational:
    return next((to_rational(c) for powers, c in polynomial.terms() if not any(powers)), 0)


@_remembered
def between_whole_numbers(term: Term) -> tuple[Term, Term, bool]:
    """Two opposite conditions, and whether `term >= 0` is the first, if its atoms are whole.

    So `2*x + 1` gives `x >= 0` and `x <= -1`, which say more than the inequality between reals.
    """
    ring = Ring.of(term)
    polynomial = ring.polynomial(term)
    constant = constant_part(polynomial)
    part = polynomial - ring.constant(constant)
    numbers = list(map(to_rational, part.coeffs()))
    unit = Fraction(math.gcd(*(c.numerator for c in numbers)), common_denominator(numbers))
    part, least = part / ring.constant(unit), math.ceil(-constant / unit)
    rising = numbers[0] > 0
    left, least = (ring.expanded(part), least) if rising else (ring.expanded(-part), 1 - least)
    return make(">=", left, least), make("<=", left, least - 1), rising


@_remembered
def rounded_down(term: Term) -> tuple[Term, Expr | None, int]:
    """The floor of a polynomial in whole atoms, which is right if the second part is None.

    Otherwise that is an atom whose coefficient is not whole, and the third its denominator.
    """
    ring = Ring.of(term)
    polynomial = ring.polynomial(term)
    for powers, number in polynomial.terms():
        if any(powers) and number.q != 1:
            return 0, next(a for a, k in zip(ring.atoms, powers, strict=True) if k), int(number.q)
    return ring.expanded(polynomial - ring.constant(constant_part(polynomial) % 1)), None, 1


def quotient_floor(top: Term, bottom: Term) -> Expr:
    """`top // bottom`, with whole coefficients above the line."""
    ring = Ring.of(top, bottom)
    scale = common_denominator(ring.polynomial(top).coeffs())
    return Expr("//", tuple(ring.expanded(ring.polynomial(p) * scale) for p in (top, bottom)))


def with_whole_coefficients(top: Term, bottom: Term) -> tuple[Term, Term]:
    """Two polynomials, times the least positive number that makes their coefficients whole."""
    ring = Ring.of(top, bottom)
    above, below = ring.polynomial(top), ring.polynomial(bottom)
    scale = common_denominator([*above.coeffs(), *below.coeffs()])
    return ring.expanded(above * scale), ring.expanded(below * scale)


@_remembered
def reduced_floor(top: Term, bottom: Term) -> Term:
    """`top // bottom`, for whole polynomials with bottom > 0, in a form that its kin share.

    Whole multiples of the divisor are taken out, and -t // b is written -((t + b - 1) // b).
    """
    ring = Ring.of(top, bottom)
    above, below = ring.polynomial(top), ring.polynomial(bottom)
    sign = -1 if (above % below).leading_coefficient() < 0 else 1
    above = above if sign == 1 else below - above - 1
    times = {powers: number.floor() for powers, number in (above // below).terms()}
    whole = ring.context.from_dict(times)
    rest = Expr("//", (ring.expanded(above - whole * below), bottom))
    return sign * (ring.expanded(whole) + rest)
