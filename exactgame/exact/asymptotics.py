"""What a formula or a condition comes to as one name grows without bound.

A sum of terms c·x^d·b^x takes in the end the sign of its last term by (b, d) whose c is not zero.
The c may hold other names, so the results are conditions on those. This is Weispfenning's virtual
substitution (1997) of infinity. To approach a finite point p, put p ± 1/x for the name.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Literal, TypeAlias

from exactgame.errors import UndecidedError
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.points import two_valued
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import COMPARISONS, Expr, Term, all_of, any_of, make, substitute, symbol

Limit: TypeAlias = Term | Literal["inf", "-inf"]

_Order: TypeAlias = tuple[Rational, int]


def eventually(condition: Term, name: str) -> Term:
    """The condition on the other names under which this one is true for all large values."""
    return _eventually(two_valued(condition), name)


def _eventually(condition: Term, name: str) -> Term:
    if not isinstance(condition, Expr) or name not in condition.names:
        return condition
    if condition.op not in COMPARISONS:
        return make(condition.op, *(_eventually(part, name) for part in condition.args))
    ring = Ring.of(*condition.args)
    gap = ring.quotient(condition.args[0] - condition.args[1])
    cases = _leading(gap.numerator * gap.denominator, ring, name)
    return any_of(*(all_of(given, make(condition.op, c, 0)) for given, _, c in cases))


def limits(term: Term, name: str) -> Iterator[tuple[Term, Limit]]:
    """Conditions on the other names, each with the limit. They cover where the term has values."""
    ring = Ring.of(term, symbol(name))
    function = ring.quotient(term)
    tops, bottoms = (_leading(p, ring, name) for p in (function.numerator, function.denominator))
    for (above, high, a), (below, low, b) in product(tops, bottoms[:-1]):
        given = all_of(above, below)
        if high <= low:
            yield given, simplified(make("/", a, b)) if high == low else 0
        else:
            yield all_of(given, make(">", a * b, 0)), "inf"
            yield all_of(given, make("<", a * b, 0)), "-inf"


def _leading(polynomial: Poly, ring: Ring, name: str) -> list[tuple[Term, _Order, Term]]:
    """When each term leads, with its order and coefficient. In the last case all are zero."""
    parts: dict[_Order, list[Term]] = {}
    shapes = [_shape(atom, name) for atom in ring.atoms]
    for powers, number in polynomial.terms():
        pairs = list(zip(shapes, map(int, powers), strict=True))
        growth = math.prod(base**k for (base, _, _), k in pairs)
        degree = sum(d * k for (_, d, _), k in pairs)
        factors = (make("**", c, k) for (_, _, c), k in pairs if k)
        parts.setdefault((growth, degree), []).append(make("*", to_rational(number), *factors))
    cases: list[tuple[Term, _Order, Term]] = []
    vanish: Term = True
    for order in sorted(parts, reverse=True):
        coefficient = make("+", *parts[order])
        if coefficient != 0:
            cases.append((all_of(vanish, make("!=", coefficient, 0)), order, coefficient))
            vanish = all_of(vanish, make("==", coefficient, 0))
    return [*cases, (vanish, (0, 0), 0)]


def _shape(atom: Expr, name: str) -> tuple[Fraction, int, Term]:
    """The b, d and c with which the atom is c·x^d·b^x."""
    if name not in atom.names or atom.op == "name":
        return (Fraction(1), 1, 1) if name in atom.names else (Fraction(1), 0, atom)
    if atom.op == "**" and not isinstance(base := atom.args[0], Expr) and base > 0:
        start = substitute(atom.args[1], {name: 0})
        slope = simplified(make("/", atom.args[1] - start, symbol(name)))
        if isinstance(slope, int):
            return Fraction(base) ** slope, 0, make("**", base, start)
    raise UndecidedError(f"no method here follows {atom} to its limit")
