"""Cut the hands into cells, on each of which piecewise formulas are polynomials.

This is a cylindrical decomposition, found at one sample point of the parameters. A `Case` is a set
of parameter values round the sample. A `Cell` is an interval of one hand, over a case or over a
cell of the other hand. Each answers questions on signs by looking at the sample, and then shrinks
until the answer is right on all of it.

A cell shows that a polynomial is not negative on it by its values at the two ends, and by the same
argument for its derivative or the opposite of that, which makes it monotone. Those end values are
passed down, and become the conditions of the case. So the cuts are only proposals: wherever the
conditions hold, the cells lie in order from 0 to 1, and each sign is right for almost every hand.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Generic, NamedTuple, TypeVar

from exactgame.checking.hands.amounts import Amount, at, coefficients, degree, slope
from exactgame.checking.hands.signs import Signs
from exactgame.errors import UndecidedError
from exactgame.exact.terms import Term, free_names
from exactgame.running import tick

MAX_CELLS = 5_000
MAX_DEGREE = 40

T = TypeVar("T")


class Cell(Signs):
    """An interval of one hand. Its sample lies just above its start."""

    def __init__(self, outer: Signs, hand: int, start: Amount) -> None:
        self.case, self.outer, self.hand, self.start = outer.case, outer, hand, start
        self._held: dict[Amount, None] = {}

    def value(self, term: Term) -> Amount:
        if free_names(term).isdisjoint(self.case.hands):
            return self.case.value(term)
        return super().value(term)

    def sign(self, amount: Amount) -> int:
        """That of the first derivative that does not vanish at the start."""
        while amount and not (sign := self.outer.sign(at(amount, self.hand, self.start))):
            amount = slope(amount, self.hand)
        return sign if amount else 0

    def hold(self, amount: Amount) -> None:
        if (power := degree(amount, self.hand)) > MAX_DEGREE:
            raise UndecidedError(f"a degree in a hand is past the limit of {MAX_DEGREE}")
        if not power:
            self.outer.hold(amount)
        elif amount not in self._held:
            self._held[amount] = None
            if power > 1:
                self.at_least(slope(amount, self.hand), self.case.zero)

    def nonzero(self, amount: Amount) -> None:
        parts = reversed(coefficients(amount, self.hand))
        self.outer.nonzero(next(part for part in parts if self.outer.sign(part)))

    def close(self) -> Amount:
        """Choose the end, and pass down what makes all that was held true up to there."""
        end = self.case.one
        for amount in sorted(self._held, key=lambda each: degree(each, self.hand)):
            if self.outer.sign(at(amount, self.hand, end)) < 0:
                end = self._root(amount, end)
        self.outer.hold(end - self.start)
        for amount, place in product(self._held, (self.start, end)):
            self.outer.hold(at(amount, self.hand, place))
        return end

    def _root(self, amount: Amount, end: Amount) -> Amount:
        """Where an amount that falls all the way from the start to this end passes zero."""

        def near(place: Amount) -> bool:
            return self.outer.sign(place - self.start) > 0 > self.outer.sign(place - end)

        for base, _ in amount.numerator.factor()[1]:
            first = self.sign(factor := Amount(base, self.case.ring.one))
            if first * self.outer.sign(at(factor, self.hand, end)) < 0:
                return self.case.root(base, self.hand, first > 0, near)
        raise UndecidedError("the hands could not be cut into intervals")


class Span(NamedTuple, Generic[T]):
    start: Amount
    end: Amount
    result: T


def spans(outer: Signs, hand: int, work: Callable[[Cell], T]) -> list[Span[T]]:
    """Intervals from 0 to 1, each with the result of the work on all of it."""
    found: list[Span[T]] = []
    start = outer.case.zero
    for _ in range(MAX_CELLS):
        tick()
        result = work(cell := Cell(outer, hand, start))
        end = cell.close()
        if found and found[-1].result == result:
            start = found.pop().start
        found.append(Span(start, end, result))
        if (start := end) == outer.case.one:
            return found
    raise UndecidedError(f"the hands fall into more than {MAX_CELLS:,} intervals")
