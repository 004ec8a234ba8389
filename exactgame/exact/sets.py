"""The sets over which an index may run: their sizes, their members, and their members as words."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from exactgame.errors import InputError, TooLargeError, excerpt
from exactgame.exact.arithmetic import binomial
from exactgame.exact.graphs import graph_of
from exactgame.exact.numbers import number_text
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, evaluate, make
from exactgame.exact.values import distinct, label_of, listed, place
from exactgame.running import tick

MAX_MEMBERS = 2_000_000
MAX_LENGTH = 10_000
MAX_PATH_NODES = 1_000_000


def count_text(count: int) -> str:
    digits = len(number_text(count))
    return f"{count:,}" if digits <= 24 else f"over 10^{digits - 1}"


class FiniteSet:
    """Values that are written out."""

    is_counted = True
    """False if `size` is only a lower bound."""

    def __init__(self, items: Sequence[Term]) -> None:
        self.items = items

    @cached_property
    def size(self) -> int:
        items = self.items
        return max(items.stop - items.start, 0) if isinstance(items, range) else len(items)

    def __iter__(self) -> Iterator[Term]:
        return iter(self.items)

    def members(self) -> Sequence[Term]:
        if self.size > MAX_MEMBERS or not self.is_counted:
            raise TooLargeError(
                f"a set of {'at least ' * (not self.is_counted)}{count_text(self.size)} members "
                "is too large to list"
            )
        return self.items if type(self) is FiniteSet else list(self)


class Words(FiniteSet, ABC):
    """Members that an automaton spells, one letter to a position. It has no dead end."""

    length: int
    start: Hashable = None

    @abstractmethod
    def moves(self, position: int, state: Any) -> Iterable[tuple[Term, Hashable]]:
        """Each letter that may stand next, with the state after it."""

    def member(self, word: Sequence[Term]) -> Term:
        """The member that the letters spell. They may be names."""
        return listed(word)

    def word(self, member: Term) -> Sequence[Term] | None:
        """The letters that would spell the value; None if it has not the shape of a member."""
        fits = isinstance(member, Expr) and member.op == "list" and len(member.args) == self.length
        return member.args if fits and isinstance(member, Expr) else None

    def __iter__(self) -> Iterator[Term]:
        waiting: list[tuple[tuple[Term, ...], Hashable]] = [((), self.start)] * bool(self.size)
        while waiting:
            tick()
            word, state = waiting.pop()
            if len(word) == self.length:
                yield self.member(word)
            else:
                moves = list(self.moves(len(word), state))
                waiting += [((*word, letter), after) for letter, after in reversed(moves)]


class Compositions(Words):
    """The state is what is left to share out."""

    def __init__(self, total: Term, parts: Term) -> None:
        self.start = self.total = _whole(total, "the total of a composition")
        self.length = _length(parts, "the number of parts")

    @cached_property
    def size(self) -> int:
        if self.total < 0 or not self.length:
            return int(self.total == 0)
        return int(binomial(self.total + self.length - 1, self.length - 1))

    def moves(self, position: int, state: int) -> Iterable[tuple[Term, Hashable]]:
        return ((k, state - k) for k in range(state * (position + 1 == self.length), state + 1))


class Subsets(Words):
    """A letter says whether an element is in, and the state is how many are still to come."""

    def __init__(self, base: Term, count: Term | None = None) -> None:
        self.items = _elements(base)
        self.length = len(self.items)
        self.start = self.count = None if count is None else _whole(count, "a subset's size")

    @cached_property
    def size(self) -> int:
        return 1 << self.length if self.count is None else int(binomial(self.length, self.count))

    def moves(self, position: int, state: int | None) -> Iterable[tuple[Term, Hashable]]:
        if state is None:
            return (1, None), (0, None)
        return ((k, state - k) for k in (1, 0) if 0 <= state - k < self.length - position)

    def member(self, word: Sequence[Term]) -> Term:
        return chosen(self.items, word)

    def word(self, member: Term) -> Sequence[Term] | None:
        return marks(self.items, member)

    def __iter__(self) -> Iterator[Term]:
        for count in range(self.length + 1):
            if self.count in (None, count):
                yield from (Expr("set", each) for each in itertools.combinations(self.items, count))


class Permutations(Words):
    """The state marks the elements that have been used."""

    start = 0

    def __init__(self, base: Term, count: Term | None = None) -> None:
        self.items = _elements(base)
        self.length = len(self.items) if count is None else _length(count, "an order's length")

    @cached_property
    def size(self) -> int:
        return math.perm(len(self.items), self.length)

    def moves(self, position: int, state: int) -> Iterable[tuple[Term, Hashable]]:
        return ((item, state | 1 << k) for k, item in enumerate(self.items) if not state >> k & 1)


class Walks(Words):
    """The state is the last node."""

    def __init__(self, graph: Term, length: Term) -> None:
        self.graph, self.length = graph_of(graph), _length(length, "a walk's length")

    @cached_property
    def size(self) -> int:
        ways = dict.fromkeys(self.graph.nodes, 1)
        for _ in range(self.length - 1):
            tick()
            ways = {u: sum(ways[v] for v in ahead) for u, ahead in self.graph.steps.items()}
        return sum(ways.values()) if self.length else 1

    def moves(self, position: int, state: Term) -> Iterable[tuple[Term, Hashable]]:
        return ((v, v) for v in (self.graph.steps[state] if position else self.graph.nodes))


class Paths(FiniteSet):
    """Simple paths are hard to count, so they are counted by listing them, unless they are many."""

    def __init__(self, graph: Term, start: Term, end: Term) -> None:
        self.graph, self.ends = graph_of(graph), (start, end)
        for node in self.ends:
            if node not in self.graph.out:
                raise InputError(f"{label_of(node)} is no node of the graph")
        if start == end:
            raise InputError("a path needs two different ends")
        most = MAX_PATH_NODES // len(self.graph.nodes)
        if (size := self.graph.fewest_paths(start, end)) <= most:
            self.items = list(itertools.islice(self.graph.paths(start, end), most + 1))
            size = len(self.items)
        self.size, self.is_counted = size, size <= most


def chosen(items: Sequence[Term], word: Sequence[Term]) -> Term:
    """The set of the items whose letter is 1."""
    if not any(isinstance(letter, Expr) for letter in word):
        return Expr("set", tuple(itertools.compress(items, word)))
    pairs = ((make(">", letter, 0), item) for letter, item in zip(word, items, strict=True))
    return Expr("unordered", (Expr("guarded", tuple(itertools.chain.from_iterable(pairs))),))


def marks(items: Sequence[Term], member: Term) -> list[int] | None:
    """The inverse of `chosen`; None if the value is no set of these items."""
    if not isinstance(member, Expr) or member.op not in ("list", "set"):
        return None
    every = listed(items)
    found = {place(every, each) for each in member.args}
    word = [int(k in found) for k in range(len(items))]
    return word if sum(word) == len(member.args) else None


def _whole(term: Term, what: str) -> int:
    if not isinstance(term, int):
        raise InputError(f"{what} must be a whole number, not {excerpt(term_text(term))}")
    return term


def _length(term: Term, what: str) -> int:
    if not 0 <= (length := _whole(term, what)) <= MAX_LENGTH:
        raise InputError(f"{what} must lie between 0 and {MAX_LENGTH:,}")
    return length


def _elements(base: Term) -> tuple[Term, ...]:
    collection = collection_of(base)
    if collection.size > MAX_LENGTH:
        raise InputError(f"subsets and orders are taken of at most {MAX_LENGTH:,} elements")
    if len(items := distinct(collection.members())) < collection.size:
        raise InputError(
            f"{excerpt(term_text(base))} has an item twice; take subsets or orders of its "
            f"positions 1..{collection.size}, and look the items up"
        )
    return items


@lru_cache(maxsize=64)
def collection_of(term: Term) -> FiniteSet:
    """The set that a term without names stands for."""
    match term:
        case Expr("list" | "set", items):
            return FiniteSet(items)
        case Expr("range", (first, last)):
            return FiniteSet(range(math.ceil(evaluate(first, {})), evaluate(last, {}) // 1 + 1))
        case Expr("nodes", (graph,)):
            return FiniteSet(graph_of(graph).nodes)
        case Expr("edges", (graph,)):
            return FiniteSet(graph_of(graph).edges)
        case Expr("compositions", args):
            return Compositions(*args)
        case Expr("subsets", args):
            return Subsets(*args)
        case Expr("permutations", args):
            return Permutations(*args)
        case Expr("walks", args):
            return Walks(*args)
        case Expr("paths", args):
            return Paths(*args)
    cure = "; write nodes(...) or edges(...)" * (getattr(term, "op", "") in ("graph", "digraph"))
    raise InputError(f"{excerpt(term_text(term))} is no range, list or set{cure}")
