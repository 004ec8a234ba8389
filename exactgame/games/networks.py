"""A strategy set as the routes through a network, so that a mixture is a flow.

Each index is spelt out in slots: one for a number, and one for each position of a composition, an
order or a walk, or for each element or edge that a set may hold. A feature says that a group of
slots has certain values. A member has one feature for each group, and they lie on its route's arcs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

from exactgame.errors import InputError
from exactgame.exact.ranges import IndexSet
from exactgame.exact.sets import Paths, Words, chosen, marks
from exactgame.exact.terms import Expr, Term, evaluate, free_names, symbol
from exactgame.exact.values import listed, place
from exactgame.running import tick

MAX_ARCS = 1_500_000
MAX_REMEMBERED = 12

Label: TypeAlias = tuple[Term, ...]
"""A member: the value of each index."""
Group: TypeAlias = tuple[str, ...]
"""Slots, in order. The empty group has one feature, which every member has."""


class NoFlowError(Exception):
    """The game has no flow form that is small enough. The message says why."""


class Arc(NamedTuple):
    tail: int
    head: int
    letter: Any
    features: tuple[int, ...]


class Network(ABC):
    """The members are just the simple routes from node 0 to node 1."""

    is_acyclic = True

    def __init__(self) -> None:
        self.pattern: dict[str, Term] = {}
        """Each index, in terms of the slots."""
        self.slots: dict[str, int] = {}
        self.arcs: list[Arc] = []
        self.features: dict[Group, dict[Label, int]] = defaultdict(dict)
        self.width = 0
        """The number of features."""

    def feature(self, group: Group, values: Label) -> int:
        number = self.features[group].setdefault(values, self.width)
        self.width += number == self.width
        return number

    def group(self, term: Term) -> Group:
        return tuple(sorted(free_names(term) & self.slots.keys(), key=self.slots.__getitem__))

    @abstractmethod
    def build(self, groups: Iterable[Group]) -> None:
        """Lay the arcs, with the features of these groups."""

    @abstractmethod
    def route(self, label: Label) -> list[Arc] | None:
        """The member's arcs; None if it is no member."""

    @abstractmethod
    def label(self, route: Sequence[Arc]) -> Label: ...

    @cached_property
    def leaving(self) -> dict[int, dict[Any, Arc]]:
        out: dict[int, dict[Any, Arc]] = defaultdict(dict)
        for arc in self.arcs:
            out[arc.tail][arc.letter] = arc
        return out


class Listed(Network):
    """One arc for each member, whose feature is the member itself."""

    def __init__(self, over: IndexSet) -> None:
        super().__init__()
        self.members = over.members()
        self._labels = listed(listed(member.values()) for member in self.members)

    def build(self, groups: Iterable[Group]) -> None:
        self.width = len(self.members)
        shared = self.feature((), ())
        self.arcs = [Arc(0, 1, k, (k, shared)) for k in range(len(self.members))]

    def route(self, label: Label) -> list[Arc] | None:
        return None if (k := place(self._labels, listed(label))) is None else [self.arcs[k]]

    def label(self, route: Sequence[Arc]) -> Label:
        return tuple(self.members[route[0].letter].values())


class Layers(Network):
    """A layer of arcs for each slot. A node holds all that the rest of a member depends on: the
    state of the automaton, what is left of the ranges and the filter, and slots of open groups."""

    def __init__(self, over: IndexSet) -> None:
        super().__init__()
        self.over = over
        self.words: list[Words | None] = []
        for each in over.ranges:
            known = None if free_names(each.over) else each.collection()
            words = known if isinstance(known, Words) and known.length else None
            slots = [f"{each.name}#{k}" for k in range(words.length if words else 1)]
            self.words.append(words)
            self.slots |= {slot: len(self.slots) + k for k, slot in enumerate(slots)}
            letters = list(map(symbol, slots))
            self.pattern[each.name] = words.member(letters) if words else letters[0]

    def build(self, groups: Iterable[Group]) -> None:
        ending: dict[int, list[Group]] = defaultdict(list)
        needed = dict.fromkeys(self.slots, -1)
        for group in sorted({(), *groups}):
            ending[last := self.slots[group[-1]] if group else 0].append(group)
            needed |= {slot: max(needed[slot], last) for slot in group}
        slots = list(self.slots)
        kept = [tuple(s for s in slots[: k + 1] if needed[s] > k) for k in range(len(slots))]
        longest = max(map(len, kept))
        if longest > MAX_REMEMBERED or (longest == len(slots) - 1 > 1 and self._is_large()):
            raise NoFlowError("the payoff is no sum over positions or edges")

        positions = [
            (words, k) for words in self.words for k in range(words.length if words else 1)
        ]
        nodes: dict[tuple[Hashable, IndexSet, Label], int] = {
            (None, self.over.given(self.pattern), ()): 0
        }
        steps: list[tuple[int, int, Term, list[tuple[Group, Label]]]] = []
        count = 2
        for k, (slot, (words, position)) in enumerate(zip(slots, positions, strict=True)):
            after: dict[tuple[Hashable, IndexSet, Label], int] = {}
            for (state, rest, memory), tail in nodes.items():
                tick()
                moves = _moves(words, position, state, rest)
                rest = rest if position else rest.rest
                bears = slot in free_names(*rest.terms())
                values = dict(zip(kept[k - 1], memory, strict=True))
                for letter, reached in moves:
                    values[slot] = letter
                    left = rest.given({slot: letter}) if bears else rest
                    if left.filter is False or (
                        k + 1 == len(slots) and not evaluate(left.filter, {})
                    ):
                        continue
                    key = reached, left, tuple(values[s] for s in kept[k])
                    head = 1 if k + 1 == len(slots) else after.setdefault(key, count + len(after))
                    found = [(group, tuple(values[s] for s in group)) for group in ending[k]]
                    steps.append((tail, head, letter, found))
                if len(steps) > MAX_ARCS:
                    raise NoFlowError(f"its flow form has more than {MAX_ARCS:,} arcs")
            nodes, count = after, count + len(after)
        alive = {1}
        for tail, head, _, _ in reversed(steps):
            if head in alive:
                alive.add(tail)
        self.arcs = [
            Arc(tail, head, letter, tuple(self.feature(*mark) for mark in found))
            for tail, head, letter, found in steps
            if head in alive
        ]
        if not self.arcs:
            raise InputError(f"'{self.over}' is empty, so a player has no strategy")

    def _is_large(self) -> bool:
        return self.over.size().number > MAX_ARCS // 10

    def route(self, label: Label) -> list[Arc] | None:
        route: list[Arc] = []
        for words, value in zip(self.words, label, strict=True):
            if (word := words.word(value) if words else [value]) is None:
                return None
            for letter in word:
                out = self.leaving[route[-1].head if route else 0]
                if letter in out:
                    route.append(out[letter])
                elif (k := place(listed(out), letter)) is not None:
                    route.append(list(out.values())[k])
                else:
                    return None
        return route

    def label(self, route: Sequence[Arc]) -> Label:
        letters = (arc.letter for arc in route)
        return tuple(
            words.member([next(letters) for _ in range(words.length)]) if words else next(letters)
            for words in self.words
        )


def _moves(
    words: Words | None, position: int, state: Hashable, rest: IndexSet
) -> Iterable[tuple[Term, Hashable]]:
    if words:
        return words.moves(position, state if position else words.start) if words.size else ()
    values = rest.ranges[0].collection()
    if values.size > MAX_ARCS or not values.is_counted:
        raise NoFlowError(f"its flow form has more than {MAX_ARCS:,} arcs")
    return ((value, None) for value in values.members())


class Routes(Network):
    """The graph itself, for its simple paths. The feature of an edge's slot is that it is used."""

    def __init__(self, name: str, paths: Paths) -> None:
        import networkx

        super().__init__()
        self.paths = paths
        self.edges = paths.graph.edges
        self.slots = {f"{name}#{k}": k for k in range(len(self.edges))}
        self.pattern = {name: chosen(self.edges, list(map(symbol, self.slots)))}
        self.is_acyclic = networkx.is_directed_acyclic_graph(paths.graph.network)

    def build(self, groups: Iterable[Group]) -> None:
        if any(len(group) > 1 for group in groups):
            raise NoFlowError("the payoff is no sum over the edges of a path")
        graph, (start, end) = self.paths.graph, self.paths.ends
        number = {node: k for k, node in enumerate(graph.nodes, 2)} | {start: 0, end: 1}
        used = {e: self.feature((s,), (1,)) for e, s in zip(self.edges, self.slots, strict=True)}
        shared = self.feature((), ())
        self.arcs = [
            Arc(number[tail], number[head], edge, (used[edge], *[shared] * (tail == start)))
            for tail, heads in graph.out.items()
            for head, edge in heads.items()
            if tail != end and head != start
        ]

    def route(self, label: Label) -> list[Arc] | None:
        left = set(compress(self.edges, marks(self.edges, label[0]) or ()))
        route: list[Arc] = []
        while (node := route[-1].head if route else 0) != 1:
            onward = [arc for edge, arc in self.leaving[node].items() if edge in left]
            if len(onward) != 1:
                return None
            route += onward
            left.remove(onward[0].letter)
        return route if not left and len({arc.head for arc in route}) == len(route) else None

    def label(self, route: Sequence[Arc]) -> Label:
        return (Expr("set", tuple(arc.letter for arc in route)),)


def network_of(over: IndexSet) -> Network:
    (first, *others) = over.ranges
    if not others and over.filter is True and isinstance(paths := first.collection(), Paths):
        return Routes(first.name, paths)
    return Layers(over)
