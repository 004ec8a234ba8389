"""Index sets such as `h in 0..n, k in 0..n if h + k <= n`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, evaluate, free_names

MAX_CANDIDATES = 2_000_000


@dataclass(frozen=True, slots=True)
class Range:
    """An index that takes each integer from `first` to `last`, both included."""

    name: str
    first: Term
    last: Term


@dataclass(frozen=True, slots=True)
class IndexSet:
    """Tuples of integers that pass `filter`. A range's ends may use the indices before it."""

    ranges: tuple[Range, ...]
    filter: Term = True

    @property
    def indices(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.ranges)

    def terms(self) -> Iterator[Term]:
        for each in self.ranges:
            yield from (each.first, each.last)
        yield self.filter

    @property
    def parameters(self) -> frozenset[str]:
        """The names, other than the indices, on which the set depends."""
        return free_names(*self.terms()) - set(self.indices)

    def map_terms(self, change: Callable[[Term], Term]) -> "IndexSet":
        ranges = (Range(each.name, change(each.first), change(each.last)) for each in self.ranges)
        return IndexSet(tuple(ranges), change(self.filter))

    def members(self) -> list[dict[str, int]]:
        """Each member's indices, in lexicographic order. The set must have no parameters."""
        points: list[dict[str, int]] = [{}]
        for each in self.ranges:
            ends = [
                (math.ceil(evaluate(each.first, point)), math.floor(evaluate(each.last, point)))
                for point in points
            ]
            if sum(max(last - first + 1, 0) for first, last in ends) > MAX_CANDIDATES:
                raise InputError(f"{self} runs over more than {MAX_CANDIDATES:,} values, the limit")
            points = [
                {**point, each.name: k}
                for point, (first, last) in zip(points, ends, strict=True)
                for k in range(first, last + 1)
            ]
        return [point for point in points if evaluate(self.filter, point)]

    def __str__(self) -> str:
        listed = ", ".join(
            f"{each.name} in {_end_text(each.first)}..{_end_text(each.last)}"
            for each in self.ranges
        )
        return listed if self.filter is True else f"{listed} if {term_text(self.filter)}"


def _end_text(end: Term) -> str:
    text = term_text(end)
    return f"({text})" if " if " in text else text
