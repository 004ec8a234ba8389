"""Formulas and conditions as a mathematician writes them. Each equals what it is made from."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgame.exact.algebraic import sign_at
from exactgame.exact.numbers import to_rational
from exactgame.exact.points import real_at
from exactgame.exact.polynomials import Ring, factors, is_rational_function, simplified
from exactgame.exact.printing import term_text
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import COMPARISONS, Expr, Point, Term, any_of, free_names, make, symbol
from exactgame.solvers.inequalities import chained, turned

_SHORTEST_NAMED = 12
"""A denominator of this many characters is given a name, if it stands three times."""
_LARGEST_TURNED = 60
"""A formula in one name with more parts is not read by eye, and would be slow to factor again."""


def by_degree(polynomial: Poly, ring: Ring) -> Term:
    """By falling degree; or by rising degree, if only that starts with a positive term."""
    monomials = list(polynomial.terms())
    if monomials and monomials[0][1] < 0:
        rising = sorted(monomials, key=lambda each: sum(each[0]))
        level = sum(rising[0][0]) == sum(rising[-1][0])
        rising = sorted(rising, key=lambda each: each[1] < 0) if level else rising
        monomials = rising if rising[0][1] > 0 else monomials
    parts = [ring.expanded(ring.context.from_dict(dict([each]))) for each in monomials]
    return Expr("+", tuple(parts)) if len(parts) > 1 else make("+", *parts)


def upright(term: Term, point: Point) -> Term:
    """A rational function with each factor turned so that it is positive at the point."""
    if not isinstance(term, Expr) or not is_rational_function(term) or term.names - point.keys():
        return term
    if len(term.names) == 1 and term.size > _LARGEST_TURNED:
        return term
    ring = Ring.of(term)
    function, values = ring.quotient(term), [real_at(atom, point) for atom in ring.atoms]
    scale, sides = Fraction(1), []
    for polynomial, exponent in ((function.numerator, 1), (function.denominator, -1)):
        if polynomial.is_zero():
            return 0
        constant, powers = factors(polynomial)
        scale *= Fraction(constant) ** exponent
        side: list[list[Any]] = []
        for base, power in powers:
            if len(base) > 1 and min(base.coeffs()) < 0 and sign_at(base, values) < 0:
                base, scale = -base, scale * (-1) ** power
            side.append([base, power])
        sides.append(side)
    turnable = [e for e in sides[0] if e[1] == 1 and len(e[0]) == 2 and min(e[0].coeffs()) < 0]
    if scale < 0 and turnable and (len(sides[0]) == 1 or real_at(term, point) > 0):
        turnable[0][0], scale = -turnable[0][0], -scale
    top, bottom = ([make("**", by_degree(b, ring), k) for b, k in side] for side in sides)
    if not bottom:
        return make("*", to_rational(scale), *top)
    return make("/", make("*", scale.numerator, *top), make("*", scale.denominator, *bottom))


def named_denominator(terms: Iterable[Term], taken: frozenset[str]) -> tuple[Expr, Term] | None:
    """A free name, and the long denominator that it is to stand for."""
    counts = Counter(_denominator(term) for term in terms)
    long = [
        d
        for d, n in counts.most_common()
        if n >= 3 and len(term_text(d)) >= _SHORTEST_NAMED and free_names(d)
    ]
    free = [name for name in "DEFG" if name not in taken]
    return (symbol(free[0]), long[0]) if long and free else None


def _denominator(term: Term) -> Term:
    return term.args[1] if isinstance(term, Expr) and term.op == "/" else 1


def with_name(term: Term, name: Expr, denominator: Term) -> Term:
    """The term with the name in place of its denominator, or of a constant multiple of that."""
    if isinstance(term, Expr) and term.op == "/" and term.names >= free_names(denominator):
        ratio = _ratio(term.args[1], denominator)
        if not isinstance(ratio, Expr):
            return make("/", term.args[0] * ratio.denominator, name * ratio.numerator)
    return term


@lru_cache(maxsize=64)
def _ratio(top: Term, bottom: Term) -> Term:
    """A strategy's weights repeat their denominator."""
    return 1 if top == bottom else simplified(make("/", top, bottom))


def compact(condition: Term) -> Term:
    """With common factors taken out, and bounds on one quantity joined by `max` or `min`."""
    if not isinstance(condition, Expr) or condition.op == "not":
        return condition
    if condition.op in COMPARISONS:
        return Expr(condition.op, tuple(map(_factored, condition.args)))
    parts = list(map(compact, condition.args))
    if condition.op == "or":
        return any_of(*parts)
    groups: dict[tuple[Term, str], list[tuple[Term, Term]]] = {}
    for part in parts:
        if isinstance(part, Expr) and part.op in ("<", "<=", ">", ">="):
            for each in (part, turned(part)):
                groups.setdefault((each.args[0], each.op), []).append((part, each.args[1]))
    for (side, op), bounds in sorted(groups.items(), key=lambda item: -len(item[1])):
        bounds = [each for each in bounds if each[0] in parts]
        if len(bounds) > 1 and isinstance(side, Expr):
            place = parts.index(bounds[0][0])
            limit = make("max" if ">" in op else "min", *(bound for _, bound in bounds))
            parts[place] = make(op, side, limit)
            parts = [part for part in parts if part not in [each for each, _ in bounds]]
    return chained(parts)


def _factored(side: Term) -> Term:
    shorter = simplified(side) if isinstance(side, Expr) and is_rational_function(side) else side
    return (
        shorter
        if len(term_text(shorter)) <= len(term_text(side)) and "/" not in term_text(shorter)
        else side
    )
