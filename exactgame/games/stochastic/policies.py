"""Strategies for indexed states, as formulas in the indices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from exactgame.errors import UndefinedError
from exactgame.exact.terms import UNDEFINED, Expr, Point, Term, substitute
from exactgame.games.stochastic.game import Mix, Stationary, StochasticGame
from exactgame.games.stochastic.recurrence import applies, state_of


class Clause(NamedTuple):
    """What holds for the states `head(indices)` that satisfy `when`, unless an earlier one does."""

    head: str
    indices: tuple[str, ...]
    when: Term
    terms: Mix

    def bound_to(self, state: Expr) -> dict[str, Term]:
        return dict(zip(self.indices, state.args, strict=True))

    def at(self, state: Expr) -> tuple[Term, ...]:
        """`when` and then `terms`, with the state's indices put in."""
        return tuple(substitute(each, self.bound_to(state)) for each in (self.when, *self.terms))


@dataclass(frozen=True, slots=True)
class Policy:
    """A stationary strategy by formulas in the indices: each clause's terms are a mixture."""

    clauses: tuple[Clause, ...] = ()

    def mix(self, state: Expr) -> Mix | None:
        """For a state whose indices are numbers; None if no clause applies."""
        for clause in self.clauses:
            if clause.head == state.op and applies(clause.when, clause.bound_to(state)):
                return tuple(_or_undefined(x, clause.bound_to(state)) for x in clause.terms)
        return None

    def substitute(self, point: Point) -> Policy:
        def changed(clause: Clause) -> Clause:
            values = {name: x for name, x in point.items() if name not in clause.indices}
            terms = tuple(_or_undefined(term, values) for term in clause.terms)
            return clause._replace(when=substitute(clause.when, values), terms=terms)

        return Policy(tuple(map(changed, self.clauses)))

    def stationary(self, game: StochasticGame, player: int) -> Stationary:
        """The strategy in a game that was written out."""
        mixes = {s.name: self.mix(state_of(s.name)) for s in game.states if s.choices(player) > 1}
        return Stationary({name: mix for name, mix in mixes.items() if mix is not None})


def _or_undefined(term: Term, point: Point) -> Term:
    try:
        return substitute(term, point)
    except UndefinedError:
        return UNDEFINED
