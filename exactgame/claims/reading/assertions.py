"""The statements that each key of a `[[claim]]` makes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Bound, Extreme, Multiple, Optimal, Secures, Value
from exactgame.claims.model import Claim, Question
from exactgame.claims.reading import (
    counts,
    dominance,
    formulas,
    kernels,
    optima,
    payoffs,
    saddles,
    trends,
)
from exactgame.claims.reading.steps import ask
from exactgame.claims.reading.strategies import read_list, read_strategy
from exactgame.errors import UndecidedError, located

Reader: TypeAlias = Callable[[Claim], Question | Sequence[Question]]


def _value(claim: Claim) -> Question:
    if claim.stated.is_table:
        return trends.read_comparison(claim, "==")
    return ask(claim, Value(claim.stated.term()))


def _bound(claim: Claim, player: int) -> Question:
    if claim.stated.is_table:
        return trends.read_comparison(claim, (">=", "<=")[player])
    return ask(claim, Bound(player, claim.stated.term()))


def _optimal(claim: Claim) -> Question:
    return ask(claim, Optimal(claim.player, read_strategy(claim.game, claim.player, claim.stated)))


def _guarantees(claim: Claim) -> Question:
    strategy = read_strategy(claim.game, claim.player, claim.table["strategy"])
    return ask(claim, Secures(claim.player, strategy, claim.stated.term()))


def _extreme(claim: Claim) -> Question:
    return ask(claim, Extreme(claim.player, read_list(claim.game, claim.player, claim.stated)))


def _same_as(claim: Claim) -> Question:
    table = claim.stated
    table.only("game", "set", "factor")
    return ask(claim, Multiple(trends.other_game(claim), table.get("factor", 1).term()))


ASSERTIONS: Mapping[str, Reader] = {
    "value": _value,
    "value_at_least": partial(_bound, player=0),
    "value_at_most": partial(_bound, player=1),
    "optimal": _optimal,
    "guarantees": _guarantees,
    "extreme": _extreme,
    "same_as": _same_as,
    "increasing_in": trends.read_monotone,
    "decreasing_in": trends.read_monotone,
    "maximum": trends.read_extremum,
    "minimum": trends.read_extremum,
    "limit": trends.read_limit,
}
"""What can be claimed of every kind of game."""

FURTHER: Mapping[str, Reader] = {
    "payoffs": payoffs.read_payoffs,
    "submatrix": payoffs.read_submatrix,
    "earns": payoffs.read_earns,
    "expectation": payoffs.read_expectation,
    "saddle_point": saddles.read_saddle_point,
    "saddle_points": saddles.read_saddle_points,
    "dominates": dominance.read_dominates,
    "dominated": dominance.read_dominated,
    "reduces_to": dominance.read_reduces_to,
    "unique": optima.read_unique,
    "support": optima.read_support,
    "not_optimal": optima.read_not_optimal,
    "kernel": kernels.read_kernel,
    "rank": kernels.read_rank,
    "nullity": kernels.read_rank,
    "count": counts.read_count,
    "perfect_recall": counts.read_perfect_recall,
    "in_hull": kernels.read_spans,
    "in_cone": kernels.read_spans,
    "holds": formulas.read_holds,
    "equal": formulas.read_equal,
    "derivative": formulas.read_derivative,
}
"""Claims about a game's structure, and the steps of a published argument."""

GAMELESS = frozenset(["holds", "equal", "derivative"])
"""The assertions that are about formulas alone, and so need no game."""


def questions(claim: Claim) -> Sequence[Question]:
    """A claim about no case at all is refused, since it would hold whatever it said."""
    if claim.obstacle:
        raise UndecidedError(claim.obstacle)
    with located(claim.table.place):
        checker_of(claim.game).domain  # noqa: B018
    asked = {**ASSERTIONS, **FURTHER}[claim.assertion](claim)
    return [asked] if isinstance(asked, Question) else asked
