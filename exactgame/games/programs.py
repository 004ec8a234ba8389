"""A constrained game by formula: indexed variables, linear constraints, and a bilinear payoff."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.numbers import to_rational
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import (
    Expr,
    Term,
    free_names,
    parts_of,
    substitute,
    substitute_branch,
    subterms,
    symbol,
)
from exactgame.games.base import PLAYERS, Game, point_text
from exactgame.games.constrained import ConstrainedGame, Polytope
from exactgame.games.forms import NONE, Expansion, Form, variable_label

ONE = "the constant 1"


@dataclass(frozen=True, slots=True)
class Indexed:
    """A variable or a constraint, at each member of a set."""

    term: Term
    over: IndexSet

    def terms(self) -> Iterator[Term]:
        """Its formulas, with its own indices set to a name that no one can use."""
        hidden = dict.fromkeys(self.over.indices, symbol("#"))
        for term in (self.term, *self.over.terms()):
            yield substitute_branch(term, hidden)

    def given(self, values: Mapping[str, Term]) -> Indexed:
        free = {name: value for name, value in values.items() if name not in self.over.indices}
        if clash := free_names(*free.values()) & set(self.over.indices):
            raise InputError(f"a setting uses {min(clash)}, which is an index of the game")
        return Indexed(substitute_branch(self.term, free), self.over.given(free))

    def __str__(self) -> str:
        return term_text(self.term) + f" for {self.over}" * bool(self.over.ranges)


def declared(term: Term) -> tuple[str, tuple[Term, ...]]:
    """The name and the indices of a variable such as `z`, `x[i]` or `x[i, j]`."""
    match term:
        case Expr("name", name=name):
            return name, ()
        case Expr("item", (Expr("name", name=name), key)):
            return name, key.args if isinstance(key, Expr) and key.op == "list" else (key,)
    raise InputError(f"{excerpt(term_text(term))} is no variable; write 'x[i] for i in 1..n'")


@dataclass(frozen=True, repr=False)
class ProgramGame(Game):
    """Each variable is at least 0. Fixing the sizes with `substitute` gives a `ConstrainedGame`."""

    kind = "program"

    unknowns: tuple[tuple[Indexed, ...], ...]
    constraints: tuple[tuple[Indexed, ...], ...]
    payoff: Term

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset({"#", *(declared(e.term)[0] for own in self.unknowns for e in own)})

    @cached_property
    def integers(self) -> frozenset[str]:
        """The parameters of the sets, of the variables' indices, and of sums of variables."""
        names = {name for each in self._indexed for name in each.over.parameters}
        for part in (part for term in self.terms() for part in subterms(term)):
            if part.op in ("sum", "for") and free_names(part.args[0]) & self.variables - {"#"}:
                names |= free_names(*part.args[2:])
            elif part.op == "item" and free_names(part.args[0]) & self.variables - {"#"}:
                names |= free_names(part.args[1])
        return self.parameters & names

    @property
    def _indexed(self) -> list[Indexed]:
        return [each for own in (*self.unknowns, *self.constraints) for each in own]

    @property
    def size(self) -> int:
        return 1

    def terms(self) -> Iterator[Term]:
        yield self.payoff
        for each in self._indexed:
            yield from each.terms()

    def map_terms(self, change: Callable[[Term], Term]) -> ProgramGame:
        """The change must be a substitution."""
        values = {name: change(symbol(name)) for name in self.parameters}
        values = {name: value for name, value in values.items() if value != symbol(name)}
        unknowns, constraints = (
            tuple(tuple(each.given(values) for each in own) for own in both)
            for both in (self.unknowns, self.constraints)
        )
        return replace(self, unknowns=unknowns, constraints=constraints, payoff=change(self.payoff))

    def substitute(self, values: Mapping[str, Term]) -> Game:
        game = super().substitute(values)
        return game.written_out() if isinstance(game, ProgramGame) and not game.integers else game

    def written_out(self) -> ConstrainedGame:
        """An inequality gets a slack, and a payoff term with one variable gets the constant 1."""
        labels: list[list[str]] = [[], []]
        variables: dict[str, tuple[int, dict[Any, int]]] = {}
        for player, own in enumerate(self.unknowns):
            for each in own:
                _declare(each, player, variables, labels[player])
        if twice := variables.keys() & {n for each in self._indexed for n in each.over.indices}:
            raise InputError(f"{min(twice)} is both a variable and an index")
        expansion = Expansion(variables)
        payoff: Form = {}
        with located("the payoff"):
            expansion.adder(self.payoff)({}, 1, payoff)
        polytopes = [
            _polytope(
                expansion,
                p,
                self.constraints[p],
                labels[p],
                any(e[p] == NONE and c != 0 for e, c in payoff.items()),
            )
            for p in PLAYERS
        ]
        rows: list[dict[int, Term]] = [{} for _ in polytopes[0].labels]
        for (i, j), entry in payoff.items():
            if entry != 0:
                rows[i][j % polytopes[1].size] = _plain(entry)
        return ConstrainedGame(
            tuple(rows),
            (polytopes[0], polytopes[1]),
            title=self.title,
            where=self.where,
            origin=self.origin,
        )


def _plain(entry: Term) -> Term:
    return to_rational(entry) if type(entry) is Fraction else entry


def _declare(
    each: Indexed, player: int, variables: dict[str, tuple[int, dict[Any, int]]], labels: list[str]
) -> None:
    name, keys = declared(each.term)
    owner, coordinates = variables.setdefault(name, (player, {}))
    if owner != player:
        raise InputError(f"both players have a variable {name}")
    is_plain = keys == tuple(map(symbol, each.over.indices))
    for member in each.over.members():
        key = tuple(member.values() if is_plain else (substitute(k, member) for k in keys))
        if key in coordinates:
            raise InputError(f"the variable {variable_label(name, key)} is listed twice")
        coordinates[key] = len(labels)
        labels.append(variable_label(name, key))


def _polytope(
    expansion: Expansion,
    player: int,
    constraints: Sequence[Indexed],
    labels: list[str],
    needs_one: bool,
) -> Polytope:
    """The constant 1, if it is needed, is the last coordinate."""
    if not labels:
        raise InputError(f"player {player + 1} has no variable")
    equations: list[dict[int, Term]] = []
    totals: list[Term] = []
    implied: dict[int, int] = {}
    for each in constraints:
        with located(excerpt(str(each))):
            for shown, op, form in _relations(expansion, each):
                totals.append(_plain(-form.pop((NONE, NONE), 0)))
                if any(pair[1 - player] != NONE for pair in form):
                    raise InputError("a constraint is on the player's own variables alone")
                equations.append({e[player]: _plain(c) for e, c in form.items() if c != 0})
                if op != "==":
                    implied[len(labels)] = len(equations) - 1
                    equations[-1][len(labels)] = 1 if op == "<=" else -1
                    labels.append(f"the slack of {shown()}")
    if needs_one:
        implied[len(labels)] = len(equations)
        equations.append({len(labels): 1})
        totals.append(1)
        labels.append(ONE)
    return Polytope(tuple(labels), tuple(equations), tuple(totals), implied)


def _relations(
    expansion: Expansion, each: Indexed
) -> Iterator[tuple[Callable[[], str], str, Form]]:
    """Each comparison at each member: its name, its sign, and its left side less its right."""
    members = each.over.members()
    if each.term is False and members:
        raise InputError("no strategy meets this constraint")
    for part in parts_of(each.term, "and"):
        if not isinstance(part, Expr) or part.op not in ("==", "<=", ">="):
            raise InputError("a constraint compares its sides with ==, <= or >=")
        add, text = expansion.adder(part.args[0] - part.args[1]), excerpt(term_text(part))
        for member in members:
            form: Form = {}
            add(member, 1, form)
            yield partial(_name, text, member), part.op, form


def _name(text: str, member: Mapping[str, Term]) -> str:
    return f"{text} at {point_text(member)}" if member else text
