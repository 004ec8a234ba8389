"""Terms on arrays of floats, which serve only to place curves and regions on the page."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy

from exactgame.drawing.figures import position
from exactgame.errors import InputError
from exactgame.exact.points import near_at
from exactgame.exact.terms import COMPARISONS, Expr, Term, negation

FAR = 1e30
"""The margin of a condition that holds everywhere."""

_FOLDED: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": numpy.add,
    "*": numpy.multiply,
    "/": numpy.divide,
    "//": numpy.floor_divide,
    "%": numpy.mod,
    "**": numpy.power,
    "radical": numpy.power,
    "min": numpy.minimum,
    "max": numpy.maximum,
}
_UNARY: Mapping[str, Callable[[Any], Any]] = {
    "abs": numpy.abs,
    "sign": numpy.sign,
    "sqrt": numpy.sqrt,
    "exp": numpy.exp,
    "log": numpy.log,
    "atan": numpy.arctan,
}


def evaluate_floats(term: Term, values: Mapping[str, Any]) -> Any:
    """The term at each point of the arrays, which have one shape."""
    if not isinstance(term, Expr) or not term.names:
        return numpy.full(next(iter(values.values())).shape, position(near_at(term)))
    if term.op == "name":
        return values[term.name]
    if term.op == "if":
        then, otherwise = (evaluate_floats(arg, values) for arg in term.args[1:])
        return numpy.where(margin(term.args[0], values) >= 0, then, otherwise)
    if term.op == "integral":
        at = numpy.vectorize(
            lambda end: position(near_at(Expr(term.op, (*term.args[:2], Fraction(end)))))
        )
        return at(evaluate_floats(term.args[2], values))
    if term.op not in (*_FOLDED, *_UNARY):
        raise InputError(f"{term} cannot be drawn")
    args = [evaluate_floats(arg, values) for arg in term.args]
    with numpy.errstate(all="ignore"):
        return _UNARY[term.op](*args) if term.op in _UNARY else reduce(_FOLDED[term.op], args)


def margin(condition: Term, values: Mapping[str, Any]) -> Any:
    """A function that is positive inside the condition's region, and negative outside it."""
    if not isinstance(condition, Expr) or condition.op in ("==", "!="):
        inside = condition.op == "!=" if isinstance(condition, Expr) else condition
        return numpy.full(next(iter(values.values())).shape, FAR if inside else -FAR)
    if condition.op == "not":
        return margin(negation(condition.args[0]), values)
    if condition.op not in COMPARISONS:
        combine = numpy.minimum if condition.op == "and" else numpy.maximum
        return reduce(combine, (margin(arg, values) for arg in condition.args))
    left, right = (evaluate_floats(arg, values) for arg in condition.args)
    with numpy.errstate(all="ignore"):
        gap = numpy.nan_to_num(left - right if ">" in condition.op else right - left, nan=-FAR)
        # On one scale, no inequality drowns the others where their boundaries meet.
        return numpy.clip(gap / (numpy.median(numpy.abs(gap)) or 1), -FAR, FAR)
