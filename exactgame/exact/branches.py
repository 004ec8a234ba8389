"""The one place that says what `abs`, `sign`, `min`, `max`, `if`, `and`, `or` and `not` mean.

Whoever can compare two amounts, at a point, on an interval, in a case or in z3, gets from it the
branch that a term takes there.
"""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeAlias, TypeVar, cast

from exactgame.errors import UndefinedError
from exactgame.exact.terms import (
    CLOSED,
    COMPARISONS,
    NO_TRUTH,
    STRUCTURAL,
    UNDEFINED,
    Expr,
    Term,
    make,
    negation,
)

T = TypeVar("T")
Truth: TypeAlias = Any
"""True or false, or else a resolver's own form of a condition that it leaves open."""


class Resolver(ABC, Generic[T]):
    """Works terms out as amounts of the type `T`. `UndefinedError` means that there is none."""

    @abstractmethod
    def operate(self, term: Term) -> T:
        """A term whose outermost operation does not branch. `value` gives its arguments."""

    @abstractmethod
    def compare(self, op: str, left: T, right: T) -> Truth:
        """The outcome of a comparison."""

    def at_least(self, left: T, right: T) -> Truth:
        """As `>=`, but either answer will do for a tie."""
        return self.compare(">=", left, right)

    def join(self, op: str, *parts: Any) -> Any:
        """An `if`, `and`, `or` or `not` that is left open; or `*`, to negate."""
        return make(op, *parts)

    def value(self, term: Term) -> T:
        """The term's amount. As in Python, a branch not taken is not looked at."""
        if not isinstance(term, Expr) or term.op not in ("if", "abs", "sign", "min", "max"):
            return self.operate(term)
        if term.op == "if":
            if isinstance(test := self.truth(term.args[0]), bool):
                return self.value(term.args[1 if test else 2])
            return self._choose(test, *map(self._if_any, term.args[1:]))
        first, *others = map(self.value, term.args)
        if term.op in ("min", "max"):
            for other in others:
                pair = (first, other) if term.op == "max" else (other, first)
                first = self._choose(self.at_least(*pair), first, other)
            return first
        zero, minus = self.operate(0), self.operate(-1)
        if term.op == "abs":
            return self._choose(self.at_least(first, zero), first, self.join("*", minus, first))
        if (positive := self.compare(">", first, zero)) is True:
            return self.operate(1)
        rest = self._choose(self.compare("<", first, zero), minus, zero)
        return self._choose(positive, self.operate(1), rest)

    def truth(self, condition: Term) -> Truth:
        """The condition's outcome, by Kleene's tables."""
        if not isinstance(condition, Expr):
            return bool(condition)
        op = condition.op
        if op in COMPARISONS:
            return self.compare(op, *map(self.value, condition.args))
        if op == "not":
            return self.truth(negation(condition.args[0]))
        still_open, error = [], None
        for part in condition.args:
            try:
                outcome = self.truth(part)
            except UndefinedError as raised:
                error = raised
                continue
            if outcome is (op == "or"):
                return outcome
            still_open += [] if isinstance(outcome, bool) else [outcome]
        if error and not still_open:
            raise error
        return self.join(op, *still_open, *[NO_TRUTH] * bool(error)) if still_open else op == "and"

    def holds(self, condition: Term) -> bool:
        """Whether the condition is true, for a resolver that leaves nothing open."""
        try:
            return self.truth(condition) is True
        except UndefinedError:
            return False

    def _choose(self, test: Truth, then: T, otherwise: T) -> T:
        if isinstance(test, bool):
            return then if test else otherwise
        return cast("T", self.join("if", test, then, otherwise))

    def _if_any(self, term: Term) -> T:
        try:
            return self.value(term)
        except UndefinedError:
            return cast("T", UNDEFINED)


def is_leaf(term: Term) -> bool:
    """Whether the term is a number, a name, or an operation on lists or with a name of its own."""
    return (
        not isinstance(term, Expr)
        or term.op in ("name", "sum", "pi", *CLOSED)
        or term.op in STRUCTURAL
    )
