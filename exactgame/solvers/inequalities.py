"""Inequalities as people write them, such as `0 < a < b` and `a + b <= 1`."""

from collections.abc import Callable, Iterable
from functools import reduce

from exactgame.exact.algebraic import Real, Root, rational_between, real_roots
from exactgame.exact.intervals import (
    LINE,
    Cut,
    Interval,
    Intervals,
    difference,
    intersection,
    is_point,
    solution_set,
)
from exactgame.exact.numbers import to_rational
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import Poly
from exactgame.exact.terms import Expr, Term, all_of, any_of, make, symbol

MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}


def inequality(polynomial: Poly, op: str, ring: Ring) -> Term:
    """`polynomial op 0`, with the terms on the sides where they are positive."""
    if polynomial.is_constant():
        return make(op, ring.expanded(polynomial), 0)
    if polynomial.leading_coefficient() < 0:
        polynomial, op = -polynomial, MIRRORED[op]
    varying = {powers: number for powers, number in polynomial.terms() if any(powers)}
    if len(varying) == 1:
        polynomial /= polynomial.leading_coefficient()
    if min(varying.values()) > 0:
        constant = to_rational(polynomial[(0,) * len(ring.atoms)])
        return make(op, ring.expanded(polynomial - ring.constant(constant)), -constant)
    if len(polynomial) > 6:
        return make(op, ring.expanded(polynomial), 0)
    left = ring.context.from_dict({powers: n for powers, n in polynomial.terms() if n > 0})
    return make(op, ring.expanded(left), ring.expanded(left - polynomial))


def chained(conditions: Iterable[Term]) -> Term:
    """The conjunction, turned and ordered so that it prints in chains where it can."""
    rest = list(conditions)
    ordered: list[Term] = []
    while rest:
        first = rest.pop(0)
        chain = [link] if (link := _rising(first)) else []
        for other in list(rest) * 2 if chain else ():
            if other not in rest or not (link := _rising(other)):
                continue
            if link.args[0] == chain[-1].args[1] and isinstance(link.args[0], Expr):
                chain.append(link)
                rest.remove(other)
            elif link.args[1] == chain[0].args[0] and isinstance(link.args[1], Expr):
                chain.insert(0, link)
                rest.remove(other)
        ordered += chain if len(chain) > 1 else [first]
    return all_of(*ordered)


def turned(comparison: Expr) -> Expr:
    """The same comparison, with its sides exchanged."""
    return Expr(MIRRORED[comparison.op], comparison.args[::-1])


def _rising(condition: Term) -> Expr | None:
    if not isinstance(condition, Expr) or condition.op not in ("<", "<=", ">=", ">"):
        return None
    return condition if "<" in condition.op else turned(condition)


def interval_condition(intervals: Intervals, name: str, spell: Callable[[Real], Term]) -> Term:
    """The set as comparisons of the name with its ends, each of which `spell` writes."""
    return any_of(*(_between(each, symbol(name), spell) for each in intervals))


def _between(interval: Interval, x: Expr, spell: Callable[[Real], Term]) -> Term:
    low, high = interval
    if is_point(low, high):
        return make("==", x, spell(low.number))
    lower = low.infinite or make(">" if low.above else ">=", x, spell(low.number))
    upper = high.infinite or make("<=" if high.above else "<", x, spell(high.number))
    return chained(bound for bound in (lower, upper) if isinstance(bound, Expr))


def polynomial_condition(intervals: Intervals, name: str) -> Term:
    """The set as inequalities between polynomials with rational coefficients."""
    ring = Ring([name])
    missing = difference(LINE, intervals)
    if missing and all(is_point(*gap) for gap in missing):
        zeros = (_minimal(low.number, ring) for low, _ in missing)
        avoided = all_of(*(inequality(polynomial, "!=", ring) for polynomial in zeros))
        if solution_set(avoided) == intervals:
            return avoided
    return any_of(*(_polynomial_interval(each, ring) for each in intervals))


def _polynomial_interval(interval: Interval, ring: Ring) -> Term:
    low, high = interval
    x = ring.atoms[0]
    if is_point(low, high) and not isinstance(low.number, Root):
        return make("==", x, low.number)
    (lower, past_low), (upper, past_high) = _bound(low, 1, x), _bound(high, -1, x)
    if is_point(low, high):
        past_low = past_high = (inequality(_minimal(low.number, ring), "==", ring),)
    if not (past_low or past_high):
        return chained([lower, upper])
    for signs in (past_low[:1] + past_high[:1], past_low[-1:] + past_high[-1:]):
        both = reduce(intersection, map(solution_set, signs))
        for bounds in ([], [lower], [upper], [lower, upper]):
            if reduce(intersection, map(solution_set, bounds), both) == (interval,):
                return chained([*bounds, *signs])
    raise AssertionError("the last of these conditions describes the interval")


def _bound(cut: Cut, side: int, x: Expr) -> tuple[Term, tuple[Term, ...]]:
    """For a lower (1) or an upper (-1) end: a rational bound, and what else an irrational needs.

    That is the sign of its polynomial, which changes there. The second form asks for the sign
    only near the end, and so is right even if the polynomial has other roots in the interval.
    """
    ring, number = Ring([x]), cut.number
    strict = ">" if side > 0 else "<"
    op = strict if cut.above == (side > 0) else strict + "="
    if cut.infinite:
        return True, ()
    if not isinstance(number, Root):
        return make(op, x, number), ()
    polynomial = _minimal(number, ring)
    roots: list[Real | None] = [None, *real_roots(polynomial), None]
    below = rational_between(roots[number.index - 1], number)
    above = rational_between(number, roots[number.index + 1])
    outside, inside = (below, above)[::side]
    rising = (len(roots) - number.index) % 2 == 0
    sign = inequality(polynomial if rising else -polynomial, op, ring)
    return make(strict, x, outside), (sign, any_of(make(strict, x, inside), sign))


def _minimal(number: Real, ring: Ring) -> Poly:
    if not isinstance(number, Root):
        return ring.generators[0] - ring.constant(number)
    return ring.context.from_dict({(k,): each for k, each in enumerate(number.coefficients)})
