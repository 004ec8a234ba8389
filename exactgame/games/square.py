"""Games on the unit square or another box, and their mixed strategies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from exactgame.errors import InputError
from exactgame.exact.points import defined
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, substitute, symbol
from exactgame.games.base import PLAYERS, Game

MAX_VARIABLES = 6
"""For each player."""

Choice: TypeAlias = tuple[Term, ...]
"""A pure strategy: one number for each of the player's variables."""


@dataclass(frozen=True, slots=True)
class Atom:
    """A pure strategy, and the probability of playing it."""

    at: Choice
    weight: Term = 1


@dataclass(frozen=True, slots=True)
class Density:
    """A probability density on an interval, as a formula in the player's variable."""

    start: Term
    end: Term
    formula: Term


@dataclass(frozen=True, slots=True)
class Distribution:
    """A mixed strategy: the sum of its atoms and its densities."""

    atoms: tuple[Atom, ...] = ()
    densities: tuple[Density, ...] = ()

    def terms(self) -> Iterator[Term]:
        for atom in self.atoms:
            yield from (*atom.at, atom.weight)
        for density in self.densities:
            yield from (density.start, density.end, density.formula)

    def map_terms(self, change: Callable[[Term], Term]) -> Distribution:
        return Distribution(
            tuple(Atom(tuple(map(change, each.at)), change(each.weight)) for each in self.atoms),
            tuple(
                Density(change(each.start), change(each.end), change(each.formula))
                for each in self.densities
            ),
        )


@dataclass(frozen=True, repr=False)
class SquareGame(Game):
    """Each player picks numbers in intervals, unseen, and the second pays `payoff` to the first."""

    kind = "square"

    payoff: Term
    names: tuple[tuple[str, ...], tuple[str, ...]] = (("x",), ("y",))
    """Each player's variables."""
    constraints: tuple[Term, Term] = (True, True)
    """What each player's variables must satisfy, besides lying in their intervals."""
    intervals: tuple[tuple[str, Term, Term], ...] = ()
    """Variables, each with the two ends that replace 0 and 1."""

    def __post_init__(self) -> None:
        if not all(1 <= len(own) <= MAX_VARIABLES for own in self.names):
            raise InputError(f"each player needs from 1 to {MAX_VARIABLES} variables")
        if len(self.variables) < sum(map(len, self.names)):
            raise InputError("the players' variables must all have different names")
        for player in PLAYERS:
            if other := free_names(self.constraints[player]) & set(self.names[1 - player]):
                raise InputError(
                    f"player {player + 1}'s constraint uses {min(other)}, which the opponent picks"
                )
            if self.constraints[player] is False:
                raise InputError(f"player {player + 1}'s constraint leaves no strategy")
        for name, low, high in self.intervals:
            if picked := free_names(low, high) & self.variables:
                raise InputError(
                    f"the interval of {name} uses {min(picked)}, which a player picks; "
                    "put that bound in the constraints"
                )
            if make("<", low, high) is False:
                raise InputError(f"the interval of {name} must end above its start")
        super().__post_init__()

    def interval(self, name: str) -> tuple[Term, Term]:
        return next(((low, high) for own, low, high in self.intervals if own == name), (0, 1))

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(self.names[0] + self.names[1])

    @property
    def size(self) -> int:
        return 1

    def terms(self) -> Iterator[Term]:
        yield self.payoff
        yield from self.constraints
        for _, low, high in self.intervals:
            yield from (low, high)

    def map_terms(self, change: Callable[[Term], Term]) -> SquareGame:
        first, second = map(change, self.constraints)
        ends = tuple((name, change(low), change(high)) for name, low, high in self.intervals)
        return replace(
            self, payoff=change(self.payoff), constraints=(first, second), intervals=ends
        )

    def requirement(self) -> Term:
        """What the parameters alone must satisfy for a payoff with a value, and for intervals."""
        needs = all_of(*map(defined, self.terms()))
        parts = needs.args if isinstance(needs, Expr) and needs.op == "and" else [needs]
        factored = (each for part in parts for each in _by_factors(part, self.variables))
        ordered = (make("<", low, high) for _, low, high in self.intervals)
        return all_of(*(p for p in factored if not free_names(p) & self.variables), *ordered)

    def box(self, player: int) -> Term:
        """The condition that the player's variables lie in their intervals."""
        chains = ((self.interval(name), symbol(name)) for name in self.names[player])
        return all_of(*(all_of(make("<=", a, x), make("<=", x, b)) for (a, b), x in chains))

    def choices(self, player: int) -> Term:
        """The condition that the player's variables are a pure strategy."""
        return all_of(self.box(player), self.constraints[player])

    def put(self, term: Term, player: int, choice: Sequence[Term]) -> Term:
        """The term with the choice in place of the player's variables."""
        return substitute(term, dict(zip(self.names[player], choice, strict=True)))


def _by_factors(condition: Term, variables: frozenset[str]) -> list[Term]:
    """`a*(x + 1) != 0` as one condition for each factor, so that `a != 0` stands alone."""
    if not isinstance(condition, Expr) or condition.op != "!=" or not condition.names & variables:
        return [condition]
    from exactgame.exact.polynomials import Ring, factors

    divisor = condition.args[0] - condition.args[1]
    ring = Ring.of(divisor)
    return [
        make("!=", ring.term(base), 0) for base, _ in factors(ring.quotient(divisor).numerator)[1]
    ]
