"""Quantities of a game with rational data, each worked out plainly or confirmed from a hint.

A function of `MEASURES` takes the `Evidence`, and then the arguments of the `Measure`.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import ge, mul
from typing import Any

from exactgame.checking.base import Answered, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.extreme.numeric import check_vertices, is_symmetric, optimal_set
from exactgame.checking.extreme.optimal_set import OptimalSet
from exactgame.checking.kernels import Payoffs, own_payoffs, shifted, take_census
from exactgame.checking.matrix import best_reply
from exactgame.checking.statements import Fact, Measure, Value, Vertices
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact import linear
from exactgame.exact.numbers import Rational
from exactgame.exact.terms import Expr
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.running import tick


@dataclass(frozen=True, slots=True)
class Evidence:
    checker: Any
    facts: Sequence[Fact]
    """What is proved of the game already."""
    hints: Sequence[Any]

    @property
    def matrix(self) -> MatrixGame:
        if not isinstance(game := self.checker.game, MatrixGame):
            raise UndecidedError("this is judged only for a matrix")
        return game

    @property
    def value(self) -> Rational:
        for fact in self.facts:
            if isinstance(fact, Value) and not isinstance(fact.amount, Expr):
                return fact.amount
        raise UndecidedError("this needs the value, and that is not known")

    def optimal_set(self, player: int) -> OptimalSet:
        return optimal_set(self.checker, player, self.hints[player])


def measured(
    checker: Any, fact: Measure | Vertices, given: Sequence[Fact], hints: Iterable[Any]
) -> Answered:
    if isinstance(fact, Vertices):
        if replace(fact, player=1 - fact.player) in given and is_symmetric(checker.game):
            return Proof("symmetry")
        return check_vertices(checker, fact, *hints)
    result = MEASURES[fact.name](Evidence(checker, given, list(hints)), *fact.arguments)
    return (
        Proof("computation") if result == fact.result else Counterexample(found={"result": result})
    )


def _rank(evidence: Evidence) -> int:
    """That of A - v."""
    return linear.rank(shifted(evidence.matrix.numbers, evidence.value))


_census = lru_cache(maxsize=2)(take_census)


def _counted(evidence: Evidence, status: str, orders: range) -> int:
    by_order, _ = _census(evidence.matrix, evidence.value)
    return sum(counts[status] for counts in by_order if counts["order"] in orders)


def _extreme_count(evidence: Evidence, player: int) -> int:
    for fact in evidence.facts:
        if isinstance(fact, Vertices) and fact.complete and fact.player == player:
            return len(set(map(tuple, map(linear.primitive, fact.points))))
    raise UndecidedError("the extreme strategies are not all known")


def gains_over(lines: Payoffs, k: int) -> MatrixGame:
    """What each other line gains over line k. A mixture dominates it if it secures 0 here."""
    others = (line for i, line in enumerate(lines) if i != k)
    return MatrixGame(tuple(tuple(map(operator.sub, line, lines[k])) for line in others))


def _dominated(evidence: Evidence, player: int, mixtures: bool, strictly: bool) -> frozenset[int]:
    """The lines that others dominate. For mixtures, each hint solves one line's `gains_over`."""
    lines, found = own_payoffs(evidence.matrix.numbers, player), set()
    for k in range(len(lines)) if len(lines) > 1 else ():
        gains = gains_over(lines, k)
        least = max(map(min, gains.numbers))
        if mixtures:
            least, most = (best_reply(gains, p, evidence.hints[k][p]).payoff for p in PLAYERS)
            if least != most:
                raise CheckFailedError("a mixture that dominates is not the best one")
        if least > 0 or (least == 0 and not strictly):
            found.add(k)
    return frozenset(found)


def strikes(
    game: MatrixGame, kept: Sequence[frozenset[int]]
) -> tuple[list[tuple[int, list[int]]], list[set[int]]]:
    """Each player's dominated lines, turn by turn, apart from those to be kept; and what is left.

    A line that is dominated stays so when others are struck out, or else has a copy that takes its
    place. So if any order of striking leaves just the kept lines, every order does.
    """
    left = [set(range(size)) for size in game.shape]
    views = [own_payoffs(game.numbers, player) for player in PLAYERS]
    turns: list[tuple[int, list[int]]] = []
    before = -1
    while before < (before := len(turns)):
        for p in PLAYERS:
            lines = {k: [views[p][k][reply] for reply in sorted(left[1 - p])] for k in left[p]}
            struck = []
            for k in sorted(left[p] - kept[p]):
                tick()
                if any(all(map(ge, lines[other], lines[k])) for other in left[p] if other != k):
                    left[p].remove(k)
                    struck.append(k)
            turns += [(p, struck)] if struck else []
    return turns, left


def _spans(evidence: Evidence, player: int, target: Sequence[Rational], convex: bool) -> bool:
    """Whether the point lies in the cone, or the convex hull, of the player's lines.

    The hint is the weights of the nearest point. If that is another point, the way to it is the
    normal of a hyperplane that separates the two (Kuhn, Theorems 2 and 2A).
    """
    payoffs, (weights,) = evidence.matrix.numbers, evidence.hints
    lines = linear.transposed(payoffs) if player else payoffs
    if len(weights) != len(lines) or min(weights) < 0 or (convex and sum(weights) != 1):
        raise CheckFailedError("the weights of the nearest point are not allowed")
    nearest = [sum(map(mul, weights, entries)) for entries in zip(*lines, strict=True)]
    normal = [a - b for a, b in zip(nearest, target, strict=True)]
    own, *others = (sum(map(mul, normal, point)) for point in (target, *lines))
    if any(normal) and not (own < min(others) if convex else own < 0 <= min(others)):
        raise CheckFailedError("the hyperplane does not separate the point from the set")
    return not any(normal)


MEASURES: Mapping[str, Callable[..., object]] = {
    "rank": _rank,
    "nullity": lambda evidence: evidence.matrix.shape[1] - _rank(evidence),
    "counted": _counted,
    "by_order": lambda evidence: _census(evidence.matrix, evidence.value)[0],
    "kernels": lambda e: [each.record() for each in _census(e.matrix, e.value)[1]],
    "dimensions": lambda evidence: [evidence.optimal_set(p).dimension for p in PLAYERS],
    "unique": lambda e, players: not any(e.optimal_set(p).dimension for p in players),
    "support": lambda evidence, player: frozenset(evidence.optimal_set(player).support),
    "extreme_count": _extreme_count,
    "dominated": _dominated,
    "reduces_to": lambda evidence, kept: strikes(evidence.matrix, kept)[1] == list(kept),
    "spans": _spans,
}
