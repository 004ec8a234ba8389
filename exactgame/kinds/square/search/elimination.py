"""Solve a square system of equations by resultants, knowing many digits of the solution.

After each step, only the factor that vanishes at the known point is kept, so the polynomials stay
about as small as the answer.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from exactgame.checking.square.primitives import coefficients
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import real_roots, real_term
from exactgame.exact.numbers import to_rational
from exactgame.exact.polynomials import Ring, factors, simplified
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.relations import approximation
from exactgame.exact.terms import Expr, Term, make
from exactgame.kinds.square.search.equations import Sum, System, Vector
from exactgame.kinds.square.search.rounding import BITS
from exactgame.running import tick

MAX_WORK = 400_000
"""A bound on the product of the lengths and the squared degrees of a resultant's two arguments."""

_TOO_LONG = "the equations for the atoms are too long to solve with free parameters"
_SINGULAR = "the equations for the atoms are singular"


class Elimination:
    """Generator 0 of `ring` is the quantity that is sought. The system's generators follow."""

    def __init__(self, system: System, equations: Sequence[Sum], point: Vector) -> None:
        self.ring = Ring(["#z", *system.ring.atoms])
        self.unknowns = range(1, system.size + 1)
        self.point = point
        self.equations = [self._quotient(each).numerator for each in equations]

    def _quotient(self, function: Sum) -> RationalFunction:
        if len(function.parts) > 3:
            raise UndecidedError(_TOO_LONG)
        if not function.parts:
            return self.ring.quotient(0)
        whole, images = function.quotient(), self.ring.generators[1:]
        return RationalFunction(
            whole.numerator.compose(*images), whole.denominator.compose(*images)
        )

    def of(self, function: Sum) -> Term:
        """The function's value at the solution, as a formula in the parameters."""
        whole = self._quotient(function)
        at = [function(self.point), *self.point]
        target, rest = self.ring.generators[0] * whole.denominator - whole.numerator, self.equations
        while needed := [k for k in self.unknowns if target.degrees()[k] > 0]:
            target, rest = self._eliminate_one(target, rest, needed, at)
        return _branch(target, self.ring, at)

    def _eliminate_one(
        self, target: Poly, equations: list[Poly], needed: list[int], at: Vector
    ) -> tuple[Poly, list[Poly]]:
        pivots = [
            (each.degrees()[k], k not in needed, len(each), n, k)
            for n, each in enumerate(equations)
            for k in self.unknowns
            if each.degrees()[k] > 0 and not _vanishes(each.derivative(k), at)
        ]
        if not pivots:
            raise UndecidedError(_SINGULAR)
        *_, n, k = min(pivots)
        pivot = equations[n]
        found = _projected(target, pivot, k, at, [0])
        if not found:
            raise UndecidedError(_SINGULAR)
        others = equations[:n] + equations[n + 1 :]
        return found[0], [
            p for each in others for p in _projected(each, pivot, k, at, self.unknowns)
        ]


def _vanishes(polynomial: Poly, at: Vector) -> bool:
    size = sum(abs(polynomial.derivative(k)(*at)) for k in range(len(at)))
    return bool(abs(polynomial(*at)) * 2 ** (BITS // 2) <= size)


def _projected(each: Poly, pivot: Poly, k: int, at: Vector, kept: Sequence[int]) -> list[Poly]:
    """What is left of an equation without generator k: the factors that hold one of `kept`."""
    tick()
    if each.degrees()[k] <= 0:
        return [each]
    if len(each) * len(pivot) * (each.degrees()[k] * pivot.degrees()[k]) ** 2 > MAX_WORK:
        raise UndecidedError(_TOO_LONG)
    bases = (base for base, _ in factors(each.resultant(pivot, k))[1])
    return [b for b in bases if any(b.degrees()[j] > 0 for j in kept) and _vanishes(b, at)]


def _readable(function: RationalFunction, ring: Ring, at: Vector) -> Term:
    """The function factored, with a square such as `(b - a)**2` written as it is positive."""

    def turned(term: Term) -> Term:
        if not isinstance(term, Expr) or term.op not in ("*", "/", "**"):
            return term
        if term.op != "**":
            return make(term.op, *map(turned, term.args))
        base, power = ring.polynomial(term.args[0]), term.args[1]
        turn = (
            isinstance(power, int) and power % 2 == 0 and min(base.coeffs()) < 0 and base(*at) < 0
        )
        return make("**", ring.expanded(-base), power) if turn else term

    return turned(ring.term(function))


def _branch(polynomial: Poly, ring: Ring, at: Vector) -> Term:
    """The root of an irreducible polynomial in generator 0 that passes through the point."""
    parts = coefficients(polynomial)
    if len(parts) == 2:
        return _readable(RationalFunction.of(-parts[0], parts[1]), ring, at)
    if all(part.is_constant() for part in parts):
        near = to_rational(at[0])
        return real_term(
            min(real_roots(polynomial), key=lambda r: abs(approximation(r, BITS) - near))
        )
    if len(parts) > 3:
        raise UndecidedError(
            f"the solution is a root of an equation of degree {len(parts) - 1} in which the "
            "parameters stand, and no formula here can write that"
        )
    c, b, a = parts
    constant, powers = factors(b * b - 4 * a * c)
    whole = constant.numerator * constant.denominator
    square = max(k for k in range(1, 1000) if whole % (k * k) == 0)
    outside = ring.constant(Fraction(square, constant.denominator))
    outside *= math.prod(base ** (power // 2) for base, power in powers)
    inside = ring.constant(whole // square**2) * math.prod(
        base for base, power in powers if power % 2
    )
    side = 1 if (2 * a * ring.generators[0] + b)(*at) * outside(*at) > 0 else -1
    surd = make("*", ring.term(side * outside), make("sqrt", ring.term(inside)))
    return simplified(make("/", make("+", surd, ring.term(-b)), ring.term(2 * a)))
