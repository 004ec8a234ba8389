"""Formulas in floats, with each shared part worked out once. They only suggest what to try."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from flint import arb

from exactgame.errors import UndecidedError
from exactgame.exact.balls import ball
from exactgame.exact.points import bounds_at
from exactgame.exact.terms import Expr, Term, make, symbol

_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": lambda *parts: sum(parts),
    "*": lambda *parts: math.prod(parts),
    "/": operator.truediv,
    "abs": abs,
    **dict.fromkeys(("**", "radical"), math.pow),
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "atan")},
}


def _integral(term: Term, end: float) -> float:
    found = ball(term, {"end": arb(end)})
    return math.nan if found is None else float(found)


class Program:
    def __init__(self, terms: Sequence[Term], names: Sequence[str]) -> None:
        self._places: dict[Term, int] = {symbol(name): k for k, name in enumerate(names)}
        self._steps: list[tuple[Callable[..., float], list[int]]] = []
        self._results = list(map(self._place, terms))

    def _place(self, term: Term) -> int:
        if term not in self._places:
            if not isinstance(term, Expr) or not term.names:
                self._steps.append(
                    (partial(float, float(bounds_at(term, Fraction(1, 2**70))[0])), [])
                )
            elif term.op == "integral":
                function = partial(_integral, make(term.op, *term.args[:2], symbol("end")))
                self._steps.append((function, [self._place(term.args[2])]))
            elif term.op in _OPERATIONS:
                self._steps.append((_OPERATIONS[term.op], list(map(self._place, term.args))))
            else:
                raise UndecidedError(f"{term} is not smooth")
            self._places[term] = len(self._places)
        return self._places[term]

    def __call__(self, point: Sequence[float]) -> list[float]:
        """The terms' values; all NaN if one has none."""
        values = list(map(float, point))
        try:
            for function, places in self._steps:
                values.append(function(*[values[k] for k in places]))
        except (ArithmeticError, ValueError):
            return [math.nan] * len(self._results)
        return [values[k] for k in self._results]
