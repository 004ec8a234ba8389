"""The parameter values of a sweep."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import islice, product
from typing import TypeAlias

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.arithmetic import divide
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.terms import Expr
from exactgame.formats.rounding import mended_values
from exactgame.loading.objects import Terms

MAX_ROWS = 1_000_000

Point: TypeAlias = dict[str, Rational]


def sweep_points(over: Mapping[str, object], rationalize: bool = False) -> list[Point]:
    """Every combination of the values, with the last parameter changing fastest."""
    if not over:
        raise InputError("a table needs a parameter to run over")
    axes = []
    for name, values in over.items():
        with located(place := f"the values of {name}"):
            axes.append(list(map(to_rational, mended_values(_axis(values), place, rationalize))))
    _check_count(math.prod(map(len, axes)))
    return [dict(zip(over, values, strict=True)) for values in product(*axes)]


def _check_count(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"the table would have more than {MAX_ROWS:,} rows, which is the limit")


def _axis(values: object) -> list[Rational]:
    axis: list[Rational] = []
    if isinstance(values, str):
        for part in values.strip().strip("[]{}").split(","):
            if re.fullmatch(r"\s*(?:[0-9]+[-:][0-9]+|\.\.\.?)\s*", part):
                raise InputError("write a range as 1..5, or with a step as 0..1:0.1")
            axis += _progression(part) if ".." in part else [_number(part)]
            _check_count(len(axis))
    else:
        listed = values if isinstance(values, Iterable) else [values]
        axis = [_number(value) for value in islice(listed, MAX_ROWS + 1)]
    if not axis:
        raise InputError("there are none")
    return axis


def _number(value: object) -> Rational:
    number = Terms().term(value)
    if isinstance(number, Expr):
        raise InputError(f"{number} is not a rational number")
    return number


def _progression(text: str) -> list[Rational]:
    """`first..last`, or `first..last:step`. The last value is included if a step lands on it."""
    span, colon, stride = text.partition(":")
    first, last = map(_number, span.replace("...", "..").split("..", 1))
    step = _number(stride) if colon else 1
    if step == 0 or divide(last - first, step) < 0:
        raise InputError(
            f"{excerpt(text)} never reaches its end; to count down, add a step: 5..1:-1"
        )
    count = math.floor(divide(last - first, step)) + 1
    _check_count(count)
    return [to_rational(first + k * step) for k in range(count)]
