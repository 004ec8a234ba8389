"""The rational function that a piecewise term equals where its comparisons have known signs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add, mul, truediv

from exactgame.exact.polynomials import RationalFunction, Ring, is_arithmetic
from exactgame.exact.terms import COMPARISONS, Expr, Term

_PIECEWISE = {"abs", "sign", "min", "max", "if", "and", "or", "not", *COMPARISONS}
_FIELD = {"+": add, "*": mul, "/": truediv}


def leaves(*terms: Term) -> list[Expr]:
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
class Place:
    """A point or region, known by the sign that each rational function has there."""

    ring: Ring
    sign: Callable[[RationalFunction], int]
    values: Mapping[Expr, RationalFunction]
    """The leaves that are not generators of the ring."""

    def formula(self, term: Term) -> RationalFunction:
        """What the term equals here. As in Python, a branch not taken is not looked at."""
        if not isinstance(term, Expr):
            return self.ring.quotient(term)
        op, args = term.op, term.args
        if op in _FIELD:
            return reduce(_FIELD[op], map(self.formula, args))
        if op == "**" and isinstance(args[1], int):
            return self.formula(args[0]) ** args[1]
        if op == "if":
            return self.formula(args[1 if self.holds(args[0]) else 2])
        if op in ("abs", "sign"):
            inner = self.formula(args[0])
            sign = self.ring.quotient(self.sign(inner))
            return sign * inner if op == "abs" else sign
        if op in ("min", "max"):
            better = 1 if op == "max" else -1
            return reduce(
                lambda a, b: b if self.sign(b - a) == better else a, map(self.formula, args)
            )
        return self.values[term] if term in self.values else self.ring.quotient(term)

    def holds(self, condition: Term) -> bool:
        if not isinstance(condition, Expr):
            return bool(condition)
        if condition.op in COMPARISONS:
            left, right = map(self.formula, condition.args)
            return COMPARISONS[condition.op](self.sign(left - right), 0)
        parts = map(self.holds, condition.args)
        return all(parts) if condition.op == "and" else any(parts) != (condition.op == "not")
