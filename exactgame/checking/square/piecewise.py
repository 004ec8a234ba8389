"""The rational function that a piecewise term equals where its comparisons have known signs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add, mul, truediv
from typing import Any

from exactgame.exact.branches import Resolver
from exactgame.exact.polynomials import Ring, is_arithmetic
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import COMPARISONS, Expr, Term

_PIECEWISE = {"abs", "sign", "min", "max", "if", "and", "or", "not", *COMPARISONS}
_FIELD = {"+": add, "*": mul, "/": truediv}


def piecewise_atoms(*terms: Term) -> list[Expr]:
    """The names and other parts, such as `sqrt(2)`, in which the terms are piecewise rational."""
    found = set()
    stack = list(terms)
    while stack:
        if isinstance(top := stack.pop(), Expr):
            if is_arithmetic(top) or top.op in _PIECEWISE:
                stack.extend(top.args)
            else:
                found.add(top)
    return sorted(found, key=repr)


@dataclass(frozen=True, slots=True)
class Place(Resolver[RationalFunction]):
    """A point or region, known by the sign that each rational function has there."""

    ring: Ring
    sign: Callable[[RationalFunction], int]
    values: Mapping[Expr, RationalFunction]
    """The leaves that are not generators of the ring."""

    def operate(self, term: Term) -> RationalFunction:
        if isinstance(term, Expr) and term.op in _FIELD:
            return reduce(_FIELD[term.op], map(self.value, term.args))
        if isinstance(term, Expr) and term.op == "**" and isinstance(term.args[1], int):
            return self.value(term.args[0]) ** term.args[1]
        known = self.values.get(term) if isinstance(term, Expr) else None
        return self.ring.quotient(term) if known is None else known

    def compare(self, op: str, left: RationalFunction, right: RationalFunction) -> bool:
        return COMPARISONS[op](self.sign(left - right), 0)

    def join(self, op: str, *parts: Any) -> Any:
        return reduce(_FIELD[op], parts)
