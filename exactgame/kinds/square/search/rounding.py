"""Rational arithmetic that is near enough to guide a search. Nothing here decides an answer."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any, TypeAlias

from flint import arb, ctx
from gmpy2 import isqrt, mpq

from exactgame.errors import UndecidedError
from exactgame.exact.balls import ball
from exactgame.exact.numbers import Mpq, Rational, simplest_between, to_fmpq, to_mpq, to_rational
from exactgame.exact.points import near_at
from exactgame.exact.relations import approximation
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    free_names,
    is_condition,
    is_transcendental,
    make,
    symbol,
)

BITS = 256
"""The binary digits to which irrational constants and solutions of equations are known."""

Spot: TypeAlias = tuple[Rational, ...]
"""A pure strategy with rational coordinates."""
Mixture: TypeAlias = dict[Spot, Rational]

Evaluator: TypeAlias = Callable[[Sequence[Mpq]], Mpq]


def _rounded(function: Callable[[Any], Any], number: Mpq) -> Mpq:
    with ctx.workprec(BITS // 2):
        value = function(arb(to_fmpq(number)))
    if value is None or not value.is_finite() or abs(value.mid().man_exp()[1]) > 1 << 16:
        raise ZeroDivisionError
    return to_mpq(value.mid().fmpq())


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: reduce(operator.mul, terms),
    "/": operator.truediv,
    "//": lambda top, bottom: mpq(top // bottom),
    "%": operator.mod,
    "abs": abs,
    "min": min,
    "max": max,
    "sign": lambda number: mpq((number > 0) - (number < 0)),
    "sqrt": lambda q: mpq(
        isqrt(abs(q.numerator) * q.denominator << 2 * BITS), q.denominator << BITS
    ),
    "radical": lambda q, power: _rounded(lambda z: (z.log() * to_fmpq(power)).exp(), q) if q else q,
    **{op: partial(_rounded, operator.methodcaller(op)) for op in ("exp", "log", "atan")},
    "not": operator.not_,
    **COMPARISONS,
}


def evaluator(term: Term, names: Sequence[str]) -> Evaluator:
    """A fast function from the names' values to the term's, with irrational numbers rounded."""
    if not isinstance(term, Expr):
        constant = to_mpq(term)
        return lambda _: constant
    if term.op == "name":
        return operator.itemgetter(names.index(term.name))
    if term.op == "root" or (not term.names and not is_condition(term) and is_transcendental(term)):
        return evaluator(approximation(near_at(term), BITS), names)
    if term.op == "integral":
        end, at = evaluator(term.args[2], names), make(term.op, *term.args[:2], symbol("end"))
        return lambda point: _rounded(lambda z: ball(at, {"end": z}), end(point))
    parts = [evaluator(arg, names) for arg in term.args]
    if term.op == "if":
        return lambda point: parts[1 if parts[0](point) else 2](point)
    if term.op in ("and", "or"):
        join = all if term.op == "and" else any
        return lambda point: join(part(point) for part in parts)
    if term.op == "**" and isinstance(exponent := term.args[1], int):
        return lambda point: parts[0](point) ** exponent
    if term.op == "**" and not free_names(base := term.args[0]) and near_at(base) > 0:
        return evaluator(make("exp", term.args[1] * make("log", base)), names)
    if term.op not in _OPERATIONS:
        raise UndecidedError(f"no method here solves a game whose payoff has {term}")
    operation = _OPERATIONS[term.op]
    return lambda point: operation(*[part(point) for part in parts])


def simplest_near(number: Rational, distance: Rational) -> Rational:
    """The simplest rational within the distance."""
    return to_rational(simplest_between(number - distance, number + distance))


def digits(size: Rational) -> int:
    """About how many binary digits a positive number has after the point before its first 1."""
    return size.denominator.bit_length() - size.numerator.bit_length()


def rounded(number: Rational, bits: int) -> Rational:
    """The number to so many binary digits after the point, unless it is shorter as it is."""
    if number.denominator.bit_length() <= bits:
        return number
    scale = Fraction(2) ** bits
    return to_rational(round(number * scale) / scale)


def apart(first: Spot, second: Spot) -> Rational:
    """The greatest difference between two coordinates."""
    return max(max(a - b, b - a) for a, b in zip(first, second, strict=True))


def mean(mixture: Mixture) -> Spot:
    total = sum(mixture.values())
    columns = zip(*([weight * c for c in spot] for spot, weight in mixture.items()), strict=True)
    return tuple(to_rational(Fraction(sum(column), total)) for column in columns)


def with_short_weights(mixture: Mixture, error: Rational) -> Mixture:
    """The mixture with decimal weights, each off by less than the error, unless it is short."""
    scale = 10 ** len(str(math.ceil(1 / Fraction(error))))
    if math.lcm(*(weight.denominator for weight in mixture.values())) <= scale:
        return mixture
    short, total, reached = {}, Fraction(0), 0
    for spot, weight in sorted(mixture.items()):
        total += weight
        share = round(total * scale) - reached
        reached += share
        if share:
            short[spot] = to_rational(Fraction(share, scale))
    return short


def simplest_mixture(mixture: Mixture, slack: Rational) -> Mixture:
    """The simplest rational mixture within the slack."""
    spots = [tuple(simplest_near(c, slack) for c in spot) for spot in mixture]
    weights = [simplest_near(weight, slack) for weight in list(mixture.values())[1:]]
    simple: Mixture = dict.fromkeys(spots, 0)
    for spot, weight in zip(spots, [1 - sum(weights), *weights], strict=True):
        simple[spot] += weight
    return {spot: weight for spot, weight in simple.items() if weight}


def merged(mixture: Mixture, radius: Rational) -> Mixture:
    """Each cluster of atoms as one atom at its mean, without those of very little weight."""
    clusters: list[Mixture] = []
    for spot, weight in sorted(mixture.items()):
        near = next((c for c in clusters if any(apart(spot, other) <= radius for other in c)), None)
        if near is None:
            clusters.append({spot: weight})
        else:
            near[spot] = weight
    masses = {mean(cluster): sum(cluster.values()) for cluster in clusters}
    least = min(radius / 8, max(masses.values()))
    total = sum(mass for mass in masses.values() if mass >= least)
    return {spot: Fraction(mass, total) for spot, mass in masses.items() if mass >= least}
