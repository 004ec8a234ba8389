"""Index sets such as `h in 0..n, k in 0..n if h + k <= n` and `S in subsets(1..n, 2)`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from exactgame.errors import TooLargeError, excerpt
from exactgame.exact.printing import set_text, term_text
from exactgame.exact.sets import MAX_MEMBERS, FiniteSet, collection_of, count_text
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    evaluate,
    free_names,
    make,
    substitute,
    substitute_branch,
    symbol,
)
from exactgame.running import tick

INFINITY = Expr("inf")
MINUS_INFINITY = Expr("inf", name="-")


@dataclass(frozen=True, slots=True)
class Range:
    """An index that takes each member of the set `over`."""

    name: str
    over: Term

    @property
    def is_interval(self) -> bool:
        """Whether it takes each integer from `first` to `last`, both included."""
        return isinstance(self.over, Expr) and self.over.op == "range"

    @property
    def first(self) -> Term:
        return self._ends[0]

    @property
    def last(self) -> Term:
        return self._ends[1]

    @property
    def _ends(self) -> tuple[Term, ...]:
        assert self.is_interval
        return cast("Expr", self.over).args

    def membership(self) -> Term:
        """The condition that a whole number lies in the interval."""
        index = symbol(self.name)
        return all_of(
            self.first == MINUS_INFINITY or make("<=", self.first, index),
            self.last == INFINITY or make("<=", index, self.last),
        )

    def terms(self) -> tuple[Term, ...]:
        return self._ends if self.is_interval else (self.over,)

    def map_terms(self, change: Callable[[Term], Term]) -> Range:
        changed = tuple(map(change, self.terms()))
        return Range(self.name, Expr("range", changed) if self.is_interval else changed[0])

    def collection(self) -> FiniteSet:
        """Its values, once no name is left."""
        over = substitute(self.over, {})
        if isinstance(over, Expr) and over.op == "list":
            over = make("set", *over.args)
        return collection_of(over)


class Size(NamedTuple):
    number: int
    is_exact: bool = True
    """If not, it is a lower bound on the values that a listing would run over."""


@dataclass(frozen=True, slots=True)
class IndexSet:
    """Values of the indices that pass `filter`. A range may use the indices before it."""

    ranges: tuple[Range, ...]
    filter: Term = True

    @property
    def indices(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.ranges)

    def terms(self) -> Iterator[Term]:
        for each in self.ranges:
            yield from each.terms()
        yield self.filter

    @property
    def parameters(self) -> frozenset[str]:
        """The names, other than the indices, on which the set depends."""
        return free_names(*self.terms()) - set(self.indices)

    @property
    def is_infinite(self) -> bool:
        return not {INFINITY, MINUS_INFINITY}.isdisjoint(self.terms())

    def map_terms(self, change: Callable[[Term], Term]) -> IndexSet:
        return IndexSet(tuple(each.map_terms(change) for each in self.ranges), change(self.filter))

    def given(self, values: Mapping[str, Term]) -> IndexSet:
        """The set with values put in. What then has no value is refused only if it is reached."""
        return self.map_terms(lambda term: substitute_branch(term, values))

    @property
    def rest(self) -> IndexSet:
        """The set of the later indices, of which the first is a parameter."""
        return IndexSet(self.ranges[1:], self.filter)

    def size(self) -> Size:
        """How many members it has. The set must have no parameters."""
        return _Listing().size(self)

    def members(self) -> list[dict[str, Term]]:
        """Each member's indices, in lexicographic order. The set must have no parameters."""
        listing = _Listing()
        if not (size := listing.size(self)).is_exact or size.number > MAX_MEMBERS:
            raise TooLargeError(f"{self.size_text(size)}, and the limit is {MAX_MEMBERS:,}")
        return [dict(zip(self.indices, each, strict=True)) for each in listing.labels(self)]

    def size_text(self, size: Size) -> str:
        shown, number = excerpt(str(self), 100), count_text(size.number)
        if size.is_exact:
            return f"{shown} has {number} members"
        return f"{shown} runs over {'at least ' * number[0].isdigit()}{number} values"

    def __str__(self) -> str:
        listed = ", ".join(f"{each.name} in {set_text(each.over)}" for each in self.ranges)
        return listed if self.filter is True else f"{listed} if {term_text(self.filter)}"


class _Listing:
    """Fixes one index at a time. Beginnings that leave the same set are followed up only once.

    So a filter such as `a + b + c == 12` prunes as it goes: only the sum so far matters.
    """

    def __init__(self) -> None:
        self._sizes: dict[IndexSet, Size] = {}
        self._live: dict[IndexSet, list[tuple[Term, IndexSet]]] = {}
        self._tried: dict[int, int] = {}

    def size(self, over: IndexSet) -> Size:
        if over.filter is False or not over.ranges:
            return Size(int(evaluate(over.filter, {})))
        if over not in self._sizes:
            self._sizes[over] = self._counted(over)
        return self._sizes[over]

    def _counted(self, over: IndexSet) -> Size:
        name, values, rest = over.ranges[0].name, over.ranges[0].collection(), over.rest
        if name not in rest.parameters:
            later = self.size(rest) if values.size else Size(0)
            return Size(values.size * later.number, values.is_counted and later.is_exact)
        depth = len(over.ranges)
        tried = self._tried[depth] = self._tried.get(depth, 0) + values.size
        if tried > MAX_MEMBERS or not values.is_counted:
            return Size(tried, False)
        live, total = [], 0
        for value in values.members():
            tick()
            if not (later := self.size(after := rest.given({name: value}))).is_exact:
                return later
            live += [(value, after)] * bool(later.number)
            total += later.number
        self._live[over] = live
        return Size(total)

    def labels(self, over: IndexSet) -> Sequence[tuple[Term, ...]]:
        if not (count := self.size(over).number) or not over.ranges:
            return [()] * count
        if over in self._live:
            return [(x, *rest) for x, after in self._live[over] for rest in self.labels(after)]
        later = self.labels(over.rest)
        return [(x, *rest) for x in over.ranges[0].collection().members() for rest in later]
