"""Enclosures of formulas in FLINT's balls (Johansson, "Arb", 2017).

A ball holds the true value, so one that leaves 0 out proves a sign. No ball proves an equality.
Each step must give a finite ball, which also proves that the formula has a value on all of it.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import arb, arb_series, ctx, fmpq

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import Root, bracket, integrand_of, polynomial_root
from exactgame.exact.numbers import to_fmpq, to_fraction
from exactgame.exact.terms import Expr, Term, free_names
from exactgame.running import tick

Ball: TypeAlias = Any
"""An `arb`, or an `arb_series` of a function's Taylor coefficients."""

PRECISIONS = (64, 256, 1024, 8192)
"""The binary digits that are tried, in turn."""
_ORDER = 4
_LARGEST = 1 << 20
"""The most binary digits before or after the point of a ball's end that is written out."""


class _NotEnclosed(Exception):
    """The formula may have no value on the ball, or has an operation that is not smooth."""


def _quotient(top: Ball, bottom: Ball) -> Ball:
    if not sign_of(_coefficients(bottom)[0]):
        raise _NotEnclosed
    return top / bottom


_OPERATIONS: Mapping[str, Callable[..., Ball]] = {
    "+": lambda *parts: reduce(operator.add, parts),
    "*": lambda *parts: reduce(operator.mul, parts),
    "/": _quotient,
    "pi": arb.pi,
    **{name: operator.methodcaller(name) for name in ("sqrt", "exp", "log", "atan")},
}


def ball(term: Term, values: Mapping[str, Ball] | None = None, bits: int = 64) -> Ball | None:
    """A ball that holds each value of the term on the names' balls; None if none is found."""
    with ctx.workprec(bits):
        try:
            return _enclosed(term, values or {}, bits)
        except (_NotEnclosed, ZeroDivisionError, ValueError):
            return None


def _enclosed(term: Term, values: Mapping[str, Ball], bits: int) -> Ball:
    if not isinstance(term, Expr):
        return arb(to_fmpq(term))
    if term.op == "name":
        return values[term.name]
    return _applied(term, values, bits) if term.names else _constant(term, bits)


@lru_cache(maxsize=1 << 12)
def _constant(term: Expr, bits: int) -> Ball:
    if term.op != "root":
        return _applied(term, {}, bits)
    if len(term.args) == 3:
        return _zero(term, bits)
    number = polynomial_root(*term.args)
    if not isinstance(number, Root):
        return arb(to_fmpq(number))
    return arb.union(*map(arb, bracket(number, to_fmpq(Fraction(1, 2**bits)))))


def _applied(term: Expr, values: Mapping[str, Ball], bits: int) -> Ball:
    op = term.op
    if op not in (*_OPERATIONS, "**", "radical", "abs", "integral"):
        raise _NotEnclosed
    args = [_enclosed(arg, values, bits) for arg in term.args[op == "integral" :]]
    if op == "integral":
        result = _integral(term, args[1], bits)
    elif op in _OPERATIONS:
        result = _OPERATIONS[op](*args)
    elif op == "abs":
        if not (sign := sign_of(_coefficients(args[0])[0])):
            raise _NotEnclosed
        result = sign * args[0]
    elif isinstance(power := term.args[1], int):
        result = reduce(operator.mul, [args[0]] * abs(power), arb(1))
        result = result if power >= 0 else _quotient(1, result)
    else:
        result = (args[1] * args[0].log()).exp()
    if not all(part.is_finite() for part in _coefficients(result)):
        raise _NotEnclosed
    return result


def _at(polynomial: Any, point: Any) -> Any:
    return reduce(lambda total, c: total * point + arb(c), polynomial.coeffs()[::-1], 0 * point)


def _integral(term: Expr, end: Ball, bits: int) -> Ball:
    """By partial fractions. No pole is on the way, so each principal logarithm is the right one."""
    (top, bottom), start = integrand_of(term.args[0]), arb(to_fmpq(term.args[1]))
    near, whole = _coefficients(end)[0], (top // bottom).integral()
    value = _at(whole, near) - _at(whole, start)
    for pole, residue in _residues(term.args[0], bits):
        ratio = (near - pole) / (start - pole)
        value += (residue * (ratio.real.log() if pole.imag.is_zero() else ratio.log())).real
    if isinstance(end, arb_series):
        value += (_quotient(_at(top, end), _at(bottom, end)) * end.derivative()).integral()
    return value


@lru_cache(maxsize=1 << 6)
def _residues(formula: Term, bits: int) -> list[tuple[Any, Any]]:
    """FLINT isolates the poles, and gives a real one an imaginary part of exactly 0."""
    top, bottom = integrand_of(formula)
    poles = bottom.numer().complex_roots()
    if any(order > 1 for _, order in poles):
        raise UndecidedError("no method here works out an integral with a repeated pole")
    return [(pole, _at(top, pole) / _at(bottom.derivative(), pole)) for pole, _ in poles]


def _coefficients(value: Ball) -> list[Ball]:
    listed = value.coeffs() if isinstance(value, arb_series) else [value]
    if isinstance(value, arb_series) and value.prec <= _ORDER:
        raise _NotEnclosed
    return [*listed, *[arb(0)] * _ORDER][: _ORDER + 1]


def sign_of(value: Ball | None) -> int:
    """The sign of every number in the ball, or 0 if they have none in common."""
    return 0 if value is None else (value > 0) - (value < 0)


def taylor(term: Term, name: str, around: Ball, bits: int = 64) -> list[Ball] | None:
    """Balls for the first Taylor coefficients at each point of a ball, if the term is smooth."""
    found = ball(term, {name: arb_series([around, 1], prec=_ORDER + 1)}, bits)
    return None if found is None else _coefficients(found)


def sign_over(term: Term, name: str, low: Ball, high: Ball, bits: int = 64) -> int:
    """The term's sign from low to high, by Taylor's theorem; 0 if that does not show one."""
    with ctx.workprec(bits):
        whole = low.union(high)
        if sign := sign_of(ball(term, {name: whole}, bits)):
            return sign
        near, far = taylor(term, name, whole.mid(), bits), taylor(term, name, whole, bits)
        if near is None or far is None:
            return 0
        step = arb(0, whole.rad())
        return sign_of(reduce(lambda total, c: total * step + c, near[-2::-1], far[-1]))


def _zero(term: Expr, bits: int) -> Ball:
    """`root(f, low, high)`. The slope of f keeps its sign, so there is at most one zero."""
    function, low, high = term.args
    (name,) = free_names(function)
    ends = [to_fmpq(low), to_fmpq(high)]
    rising = _direction(term)

    def side(at: Any) -> int:
        with ctx.workprec(bits + 32):
            return rising * sign_of(ball(function, {name: arb(at)}, bits + 32))

    signs = list(map(side, ends))
    if signs[0] > 0 or signs[1] < 0:
        raise UndefinedError(f"{function} has no zero between {low} and {high}")
    if signs != [-1, 1]:
        raise _NotEnclosed
    for _ in range(bits):
        tick()
        digits = max((ends[1] - ends[0]).q.bit_length() - (ends[1] - ends[0]).p.bit_length(), 1)
        middle, reach = (ends[0] + ends[1]) / 2, fmpq(1, 2 ** min(2 * digits, bits + 2))
        with ctx.workprec(bits + 32):  # Newton's step only suggests where to look.
            near = taylor(function, name, arb(middle), bits + 32)
            guess = (
                (middle - near[0] / near[1]).mid().fmpq() if near and sign_of(near[1]) else middle
            )
        for at in (guess - reach, guess + reach, middle):
            if ends[0] < at < ends[1] and (sign := side(at)):
                ends[sign > 0] = at
        if (ends[1] - ends[0]) * 2**bits < 1:
            break
    return arb(ends[0]).union(arb(ends[1]))


@lru_cache(maxsize=1 << 8)
def _direction(term: Expr) -> int:
    """The sign of the slope of f, in `root(f, low, high)`."""
    function, low, high = term.args
    (name,) = free_names(function)
    for steps in (1, 8, 64):
        marks = [arb(to_fmpq(low + (high - low) * Fraction(k, steps))) for k in range(steps + 1)]
        series = (taylor(function, name, each) for each in map(arb.union, marks, marks[1:]))
        signs = (sign_of(each[1]) if each else 0 for each in series)
        if (first := next(signs)) and all(sign == first for sign in signs):
            return first
    raise UndecidedError(f"{function} was not shown to rise or to fall from {low} to {high}")


def ends_of(value: Ball) -> tuple[Fraction, Fraction]:
    """Rationals between which the ball lies."""
    parts = value.mid(), value.rad()
    if any(abs(part.man_exp()[1]) > _LARGEST for part in parts):
        raise UndecidedError("a number is too large or too small to be written out")
    middle, radius = (to_fraction(part.fmpq()) for part in parts)
    return middle - radius, middle + radius


def enclosure_of(constant: Term, width: Fraction | int) -> tuple[Fraction, Fraction]:
    """Rationals below and above a term without names or branches, at most `width` apart."""
    for bits in PRECISIONS:
        if (found := ball(constant, bits=bits)) is not None and 2 * found.rad() < to_fmpq(width):
            return ends_of(found)
    raise UndecidedError(f"the digits of {constant} were not found")
