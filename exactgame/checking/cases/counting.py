"""Factorials and binomial coefficients, written so that those which differ by a shift cancel.

The one atom is `factorial(z)`, where z is whole, is at least 0, and has no constant part.
"""

import math

from exactgame.checking.cases.algebra import constant_part, normal
from exactgame.checking.cases.cases import Case
from exactgame.checking.cases.sums import power
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.polynomials import Ring
from exactgame.exact.terms import Expr, Term, make

MAX_SHIFT = 40


def _require_whole(case: Case, term: Term) -> None:
    if case.sign(case.floor(term) - term) != 0:
        raise UndefinedError("a factorial or a binomial coefficient needs a whole number")


def factorial(case: Case, number: Term) -> Term:
    _require_whole(case, number)
    if not case.nonnegative(number):
        raise UndefinedError("a factorial needs a whole number, 0 or more")
    if not isinstance(z := normal(case.floor(number)), Expr):
        return make("factorial", z)
    shift = int(constant_part(Ring.of(z).polynomial(z)))
    if abs(shift) > MAX_SHIFT:
        raise UndecidedError("a factorial is shifted too far")
    base = normal(z - shift)
    if not case.nonnegative(base):
        return next(math.factorial(k) for k in range(shift) if case.nonnegative(k - z))
    above, below = (base + k for k in range(1, shift + 1)), (base - k for k in range(-shift))
    return make("/", make("*", Expr("factorial", (base,)), *above), make("*", *below))


def binomial(case: Case, top: Term, count: Term) -> Term:
    _require_whole(case, count)
    top, count = normal(top), normal(count)
    if not case.nonnegative(count):
        return 0
    if isinstance(count, int) and count <= MAX_SHIFT:
        return make("binomial", top, count)
    if case.sign(case.floor(top) - top) != 0:
        raise UndecidedError("no method here handles binomial(x, k) where x is not whole")
    if not case.nonnegative(top):
        return power(case, -1, count) * binomial(case, count - top - 1, count)
    if not case.nonnegative(top - count):
        return 0
    return make("/", factorial(case, top), factorial(case, count) * factorial(case, top - count))
