"""States with whole indices, such as `V(t, k)`, which rules define in terms of each other.

In a rule's entries, a state is a term whose operation is the state's name, and whose arguments are
its indices.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from exactgame.errors import InputError, UndefinedError, located
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    negation,
    parts_of,
    substitute,
    substitute_branch,
    subterms,
)
from exactgame.games.base import Game
from exactgame.games.formula import FormulaGame
from exactgame.games.stochastic.game import (
    Cell,
    Labels,
    Listing,
    State,
    StochasticGame,
    check_criterion,
    checked_cell,
    is_false,
)

MAX_INDEXED = 200_000
"""The most states that indexed rules may lead to."""

Entries: TypeAlias = tuple[tuple[Term, ...], ...]
Linear: TypeAlias = tuple[Term, dict[Expr, Term]]
"""The payoff now, and each next state's chance."""


def state_name(state: Expr) -> str:
    return f"{state.op}({', '.join(map(term_text, state.args))})" if state.args else state.op


def state_of(name: str) -> Expr:
    """The state that has this `state_name`, if its indices are numbers."""
    head, _, indices = name.removesuffix(")").partition("(")
    return Expr(head, tuple(map(int, indices.split(","))) if indices else ())


def linear(entry: Term, heads: Set[str]) -> Linear:
    """An entry taken apart. `heads` are the names of the states."""
    if not isinstance(entry, Expr):
        return entry, {}
    if entry.op in heads:
        if any(part.op in heads for arg in entry.args for part in subterms(arg)):
            raise InputError(f"the indices of {entry.op} cannot depend on a state")
        return 0, {entry: 1}
    if not any(part.op in heads for part in subterms(entry)):
        return entry, {}
    op, args = entry.op, entry.args
    if op == "if" and not any(part.op in heads for part in subterms(args[0])):
        parts = [linear(arg, heads) for arg in args[1:]]
        return _combined(parts, lambda then, otherwise: make("if", args[0], then, otherwise))
    parts = [linear(arg, heads) for arg in args] if op in ("+", "*", "/") else []
    carriers = [k for k, (_, chances) in enumerate(parts) if chances]
    if op == "+":
        return _combined(parts, lambda *terms: make("+", *terms))
    if carriers == [0] or (op == "*" and len(carriers) == 1):
        k = carriers[0]
        return _combined([parts[k]], lambda x: make(op, *args[:k], x, *args[k + 1 :]))
    raise InputError(
        "the entry is not linear in the states: it must be a payoff, "
        "plus each next state times its chance"
    )


def _combined(parts: list[Linear], join: Callable[..., Term]) -> Linear:
    states = dict.fromkeys(state for _, chances in parts for state in chances)
    chances = {state: join(*(own.get(state, 0) for _, own in parts)) for state in states}
    return join(*(payoff for payoff, _ in parts)), chances


def applies(when: Term, point: Point) -> bool:
    if free_names(condition := substitute(when, point)):
        raise InputError(f"whether {when} holds depends on {min(free_names(condition))}")
    return not is_false(condition)


@dataclass(frozen=True, slots=True)
class Rule:
    """The matrix of each state `head(indices)` for which this is the first `when` that holds."""

    head: str
    indices: tuple[str, ...]
    when: Term
    entries: Entries
    labels: Labels = ((), ())
    over: tuple[IndexSet, ...] = ()
    """The rows and the columns, if the one entry is a formula in their indices."""

    @property
    def bound(self) -> frozenset[str]:
        return frozenset(self.indices).union(*(each.indices for each in self.over))

    def shaping(self) -> Iterator[Term]:
        yield self.when
        yield from (term for each in self.over for term in each.terms())

    def terms(self) -> Iterator[Term]:
        yield from self.shaping()
        yield from (entry for row in self.entries for entry in row)

    def map_terms(self, change: Callable[[Term], Term]) -> Rule:
        entries = tuple(tuple(map(change, row)) for row in self.entries)
        over = tuple(each.map_terms(change) for each in self.over)
        return replace(self, when=change(self.when), entries=entries, over=over)

    def matrix(self, point: Point) -> tuple[Entries, Labels]:
        """The entries and the labels, where the indices take these values."""
        if not self.over:
            entries = tuple(tuple(substitute(x, point) for x in row) for row in self.entries)
            return entries, self.labels
        rows, columns = (each.map_terms(lambda x: substitute(x, point)) for each in self.over)
        game = FormulaGame(rows, columns, substitute(self.entries[0][0], point)).written_out()
        return game.payoffs, (game.row_labels, game.column_labels)


@dataclass(frozen=True, repr=False)
class Recurrence(Game):
    """A family of stochastic games. Fixing its integers with `substitute` gives one of them."""

    kind = "recurrence"

    rules: tuple[Rule, ...]
    start: Expr
    discount: Term = 1
    criterion: str = "total"

    def __post_init__(self) -> None:
        check_criterion(self.criterion, self.discount)
        super().__post_init__()

    @cached_property
    def heads(self) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = {}
        for rule in self.rules:
            found.setdefault(rule.head, []).append(rule)
        return found

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(rule.bound for rule in self.rules))

    @cached_property
    def integers(self) -> frozenset[str]:
        """The parameters in a state's brackets, a `when` or a range."""
        shaping = [term for rule in self.rules for term in rule.shaping()]
        states = [part for term in self.terms() for part in subterms(term) if part.op in self.heads]
        return free_names(*shaping, *states) & self.parameters

    @property
    def size(self) -> int:
        return sum(len(rule.entries) * len(rule.entries[0]) for rule in self.rules)

    def terms(self) -> Iterator[Term]:
        yield from (self.start, self.discount)
        yield from (term for rule in self.rules for term in rule.terms())

    def map_terms(self, change: Callable[[Term], Term]) -> Recurrence:
        rules = tuple(rule.map_terms(change) for rule in self.rules)
        start = Expr(self.start.op, tuple(map(change, self.start.args)))
        return replace(self, rules=rules, start=start, discount=change(self.discount))

    def requirement(self) -> Term:
        """What the states that every size has, the start among them, ask of the real parameters.

        Play may never reach another state, so its rule cannot narrow the domain.
        """
        needs = [make("<=", 0, self.discount), make("<=", self.discount, 1)]
        plain = (Expr(rule.head) for rule in self.rules if not rule.indices)
        for state in dict.fromkeys([self.start, *plain]):
            earlier: list[Term] = []
            for rule in self.heads[state.op]:
                point = dict(zip(rule.indices, state.args, strict=True))
                when = substitute_branch(rule.when, point)
                needs.append(any_of(*earlier, negation(when), self._asked_by(rule)))
                earlier.append(when)
        return all_of(*needs)

    def _asked_by(self, rule: Rule) -> Term:
        from exactgame.exact.points import defined

        conditions: list[Term] = []
        for entry in (x for row in rule.entries for x in row):
            if not any(part.op in ("if", "sum") for part in subterms(entry)):
                chances = linear(entry, self.heads.keys())[1].values()
                conditions += parts_of(defined(entry), "and")
                conditions += Cell(0, tuple(enumerate(chances))).conditions()
        reals = self.parameters - self.integers
        return all_of(*(c for c in conditions if free_names(c) and free_names(c) <= reals))

    def substitute(self, values: Mapping[str, Term]) -> Game:
        game = super().substitute(values)
        return game.written_out() if isinstance(game, Recurrence) and not game.integers else game

    def is_final(self, rule: Rule) -> bool:
        """Whether it is a base case: one payoff, after which play stops."""
        states = (part for term in rule.terms() for part in subterms(term) if part.op in self.heads)
        return not (rule.over or rule.entries[1:] or rule.entries[0][1:] or any(states))

    def rule_for(self, state: Expr) -> tuple[Rule, Point]:
        """The rule that defines a state whose indices are numbers, and those indices by name."""
        if not all(isinstance(index, int) for index in state.args):
            raise InputError(f"an index of {state_name(state)} is no whole number")
        for rule in self.heads[state.op]:
            point = dict(zip(rule.indices, state.args, strict=True))
            with located(f"state {state_name(state)}"):
                if applies(rule.when, point):
                    return rule, point
        raise UndefinedError(
            f"the state {state_name(state)} is not defined: no 'when' holds for it"
        )

    def written_out(self) -> StochasticGame:
        """The states without indices, and all that they or the start lead to."""
        plain = [Expr(rule.head) for rule in self.rules if not rule.indices]
        listing = Listing(dict.fromkeys([self.start] * bool(self.start.args) + plain))
        found, heads = {self.start: self.rule_for(self.start)}, self.heads.keys()

        def position(state: Expr) -> int:
            found[state] = found.get(state) or self.rule_for(state)
            return listing.position(state)

        for key in listing.keys:
            assert isinstance(key, Expr)
            (rule, point), name = found.get(key) or self.rule_for(key), state_name(key)
            if len(listing.keys) > MAX_INDEXED:
                raise InputError(
                    f"play goes on to {name}, past the limit of {MAX_INDEXED:,} states; "
                    "is a base case missing?"
                )
            with located(f"state {name}"):
                entries, labels = rule.matrix(point)
            cells: list[list[Cell]] = [[] for _ in entries]
            try:
                for i, row in enumerate(entries):
                    for entry in row:
                        payoff, chances = linear(entry, heads)
                        moves = ((position(s), p) for s, p in chances.items() if p != 0)
                        cells[i].append(checked_cell(payoff, moves))
            except InputError as error:
                shape = State(name, ((Cell(0),) * len(entries[0]),) * len(entries), labels)
                raise type(error)(f"{shape.place(i, len(cells[i]))}: {error}") from None
            listing.add(State(name, tuple(map(tuple, cells)), labels))
        return StochasticGame(
            tuple(listing.states),
            listing.position(self.start),
            self.discount,
            self.criterion,
            title=self.title,
            where=self.where,
            origin=self.origin,
        )
