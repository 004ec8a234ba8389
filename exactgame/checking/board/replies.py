"""The best reply to a mixture of paths, by a recursion over the rounds.

The reply sees nothing, so it is one path, and what it pays in a round depends only on its own
displacement. Let f(t)[d] be its least cost over t rounds that end at the displacement d. Then
f(t)[e] is the least of f(t - 1)[d] + cost(t, d, s) over the steps s that lead from d to e.
A cost is the payoff to the mixture's owner, so the game's payoff is negated for player 2.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add
from typing import Any, TypeAlias

from exactgame.checking.base import BestReply, NotAStrategyError
from exactgame.errors import excerpt
from exactgame.exact.numbers import number_text, to_fraction, to_mpq
from exactgame.exact.terms import Expr, Term, make
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.games.board.paths import Path, Steps, parse_path, shortened
from exactgame.running import tick

Totals: TypeAlias = dict[int, Any]
"""f(t), without the displacements that no reply reaches."""


def checked_paths(game: BoardGame, player: int, mixture: Mixture) -> list[tuple[Path, Term]]:
    """The paths that have weight. Weights that are formulas are left for the caller to check."""
    paths = []
    for text, weight in mixture.items():
        path = parse_path(text)
        if weight != 0 and (fault := game.fault(player, path)):
            raise NotAStrategyError(f"its path {excerpt(text)} {fault}")
        if not isinstance(weight, Expr) and weight < 0:
            raise NotAStrategyError(
                f"it gives {excerpt(text)} the negative probability {number_text(weight)}"
            )
        if weight != 0:
            paths.append((path, weight))
    total = make("+", *mixture.values())
    if not isinstance(total, Expr) and total != 1:
        raise NotAStrategyError(f"its probabilities add up to {number_text(total)}, not 1")
    return paths


class Replies:
    """The costs of replying to one mixture. `number` turns a term into what they are added in."""

    def __init__(
        self, game: BoardGame, player: int, mixture: Mixture, number: Callable[[Term], Any] = to_mpq
    ) -> None:
        paths = checked_paths(game, player, mixture)
        self.player, self.nodes, self.moves = player, game.nodes, game.moves[1 - player]
        self.sign = -1 if player else 1
        self.paths = [path for path, _ in paths]
        self.settled = max(len(path.prefix) for path in self.paths)
        self.ending = max(len(path.ending) for path in self.paths)
        # Once the prefixes are over, a path is back in place when its tails add up to whole turns.
        turns = (len(p.tail) * self.nodes // math.gcd(sum(p.tail), self.nodes) for p in self.paths)
        self.period = math.lcm(*turns)
        self._weights = [number(weight) for _, weight in paths]
        self._rewards = [number(reward) for reward in game.rewards]
        self._known: dict[tuple[int, ...], list[Any]] = {}
        self._labels = lru_cache(maxsize=1 << 15)(self._expected_labels)

    def _expected_labels(self, done: int, rounds: int | None) -> list[Any]:
        """The expected label after `done` of the mixture's moves, by the reply's displacement."""
        places = tuple(path.displacement(done, rounds) % self.nodes for path in self.paths)
        if places not in self._known:
            chances: dict[int, Any] = {}
            for place, weight in zip(places, self._weights, strict=True):
                chances[place] = chances[place] + weight if place in chances else weight
            self._known[places] = [
                reduce(add, (w * self._rewards[(a + d) % self.nodes] for a, w in chances.items()))
                for d in range(self.nodes)
            ]
        return self._known[places]

    def costs(
        self, sources: Iterable[int], t: int, rounds: int | None = None
    ) -> Iterator[tuple[int, int, int, Any]]:
        """The source, step, target and cost of each move of the reply in round t, from 1."""
        tick()
        before, after = self._labels(t - 1, rounds), self._labels(t, rounds)
        for source in sources:
            for step in self.moves:
                target = (source + step) % self.nodes
                if self.player == 0:
                    yield source, step, target, after[source] + after[target]
                else:
                    yield source, step, target, -(before[target] + after[target])

    def advance(self, totals: Totals, t: int, rounds: int | None = None) -> Totals:
        """f(t) from f(t - 1). Without `rounds`, the paths' endings are left out."""
        result: Totals = {}
        for source, _, target, cost in self.costs(totals, t, rounds):
            total = totals[source] + cost
            result[target] = min(result.get(target, total), total)
        return result


def best_reply(game: BoardGame, player: int, mixture: Mixture) -> BestReply:
    """The opponent's best path against a mixture, for a given number of rounds."""
    replies = Replies(game, player, mixture)
    payoff, steps = best_path(replies, game.length)
    return BestReply(payoff, f"the path {shortened(steps).text(replies.moves)}")


def best_path(replies: Replies, rounds: int) -> tuple[Fraction, Steps]:
    """The payoff of a best reply, and its steps, which are traced back from the last round."""
    history: list[Totals] = [{0: 0}]
    for t in range(1, rounds + 1):
        history.append(replies.advance(history[-1], t, rounds))
    place = min(history[-1], key=history[-1].__getitem__)
    payoff = to_fraction(replies.sign * history[-1][place])
    steps = []
    for t in range(rounds, 0, -1):
        place, step = next(
            (source, step)
            for source, step, target, cost in replies.costs(history[t - 1], t, rounds)
            if target == place and history[t - 1][source] + cost == history[t][place]
        )
        steps.append(step)
    return payoff, tuple(reversed(steps))
