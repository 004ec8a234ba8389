"""What the solution of a matrix cut off at n suggests for the infinite one, as n grows."""

from fractions import Fraction
from typing import Any

from exactgame.checking.mixtures import Mixture
from exactgame.exact.numbers import to_rational
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import Poly, Ring, simplified
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    evaluate,
    free_names,
    make,
    parts_of,
    substitute,
)

HUGE = 10**9


def limit(term: Term, name: str, point: Point) -> Term | None:
    """A guess at the limit, from the terms that grow fastest at this point of the other names."""
    if not isinstance(term, Expr) or name not in term.names:
        return term
    if term.op == "if":
        test, *branches = term.args
        if name in free_names(test):
            sample = dict.fromkeys(free_names(test), 5) | dict(point) | {name: HUGE}
            parts = (
                p if name not in free_names(p) else holds_at(p, sample)
                for p in parts_of(test, "and")
            )
            test = all_of(*parts)
        if isinstance(test, bool):
            return limit(branches[not test], name, point)
        then, otherwise = (limit(branch, name, point) for branch in branches)
        return None if then is None or otherwise is None else make("if", test, then, otherwise)
    ring = Ring.of(term)
    function = ring.quotient(term)
    (up, top), (down, bottom) = (
        _leading(side, ring, name, point) for side in (function.numerator, function.denominator)
    )
    return 0 if up < down else simplified(make("/", top, bottom)) if up == down else None


def _leading(polynomial: Poly, ring: Ring, name: str, point: Point) -> tuple[Any, Term]:
    """The fastest growth, as a base, a degree and a power of log n, and its coefficient."""
    parts: dict[tuple[Fraction, int, int], Term] = {}
    for powers, number in polynomial.terms():
        base, degree, logs = Fraction(1), 0, 0
        coefficient: Term = to_rational(number)
        for atom, power in zip(ring.atoms, map(int, powers), strict=True):
            if name not in atom.names or not power:
                coefficient *= atom**power if power else 1
            elif atom.op == "**":
                near, further = (substitute(atom, {name: k}) for k in (0, 1))
                sample = dict.fromkeys(atom.names, 1) | dict(point)
                base *= Fraction(evaluate(make("/", further, near), sample)) ** power
                coefficient *= make("**", near, power)
            elif atom.op == "sum":
                logs += power
            else:
                degree += power
        key = base, degree, logs
        parts[key] = parts.get(key, 0) + coefficient
    return max(parts.items(), key=lambda part: part[0], default=((0, 0, 0), 0))


def limit_mixture(mixture: Mixture, name: str, point: Point) -> Mixture | None:
    """Weight that runs off to infinity is lost, and then this is no strategy."""
    if not isinstance(mixture, tuple):
        return limit(mixture, name, point)
    entries = [
        (label, limit(w, name, point)) for label, w in mixture if name not in free_names(*label)
    ]
    return tuple((label, w) for label, w in entries if w is not None and w != 0) or None
