"""Best replies on a game tree, found from its nodes alone and not from its sequence form."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from gmpy2 import mpq

from exactgame.checking.base import BestReply, NotAStrategyError
from exactgame.checking.finite import FiniteChecker
from exactgame.errors import UndecidedError, excerpt
from exactgame.exact.numbers import Mpq, number_text, to_fraction
from exactgame.exact.terms import Expr, Term
from exactgame.games.tree import CHANCE, LEAF, Behaviour, Strategy, TreeGame
from exactgame.games.tree.recall import met_twice
from exactgame.running import tick

MAX_STEPS = 30_000_000
"""The limit on the search for the best reply of a player who lacks perfect recall."""
MAX_SHOWN = 200

Decisions: TypeAlias = dict[tuple[int, int], range]
"""The opponent's own histories, as numbers: for a history and the information set that it meets,
the histories that the actions there make. Each comes after the one that leads to it."""


class TreeChecker(FiniteChecker[TreeGame, Strategy]):
    def best_reply(self, player: int, strategy: Strategy, hints: Iterable[Any] = ()) -> BestReply:
        reply = best_reply(self.game, player, strategy)
        self.require_judgeable(player, strategy)
        return reply

    def require_shape(self, player: int, strategy: Strategy) -> None:
        self.require_judgeable(player, strategy)

    def require_judgeable(self, player: int, strategy: Strategy) -> None:
        if isinstance(strategy, Mapping) and (name := met_twice(self.game, player)):
            raise UndecidedError(
                f"player {player + 1} is absent-minded, as one play meets the information set "
                f"{excerpt(name)} twice; their behaviour strategies may do better than any mixed "
                "strategy, and are not judged"
            )


def best_reply(game: TreeGame, player: int, strategy: Strategy) -> BestReply:
    """The opponent's best pure reply. No mixture of pure replies does better than that."""
    behaviours: list[Behaviour]
    if isinstance(strategy, Mapping):
        weights, behaviours = [mpq(1)], [strategy]
    else:
        weights = _distribution([weight for weight, _ in strategy], "the weights of its plans")
        behaviours = [{name: {action: 1} for name, action in plan.items()} for _, plan in strategy]
    decisions: Decisions = {}
    earned = [mpq(0)]
    for weight, behaviour in zip(weights, behaviours, strict=True):
        _play(game, player, _odds(game, player, behaviour), weight, decisions, earned)
    sign = -1 if player == 0 else 1
    best, plan = _best_plan(decisions, [sign * amount for amount in earned])
    return BestReply(to_fraction(sign * best), _plan_text(game, plan))


def _distribution(probabilities: Sequence[Term], subject: str) -> list[Mpq]:
    if Expr in map(type, probabilities):
        raise UndecidedError(f"{subject} are not all rational numbers")
    numbers = [mpq(probability) for probability in probabilities]
    if min(numbers, default=0) < 0:
        raise NotAStrategyError(f"{subject} include the negative {number_text(min(numbers))}")
    if sum(numbers) != 1:
        raise NotAStrategyError(f"{subject} add up to {number_text(sum(numbers))}, not 1")
    return numbers


def _odds(game: TreeGame, player: int, behaviour: Behaviour) -> dict[int, list[Mpq]]:
    """The probabilities of the actions, by the index of each information set that is given."""
    odds = {}
    for name, row in behaviour.items():
        index = game.named_infosets[player].get(name)
        if index is None:
            raise NotAStrategyError(f"player {player + 1} has no information set {excerpt(name)}")
        choices = game.infosets[index].choices
        if row.keys() - choices:
            raise NotAStrategyError(f"the actions at {excerpt(name)} are {', '.join(choices)}")
        given = [row.get(action, 0) for action in choices]
        odds[index] = _distribution(given, f"its probabilities at {excerpt(name)}")
    return odds


def _play(
    game: TreeGame,
    player: int,
    odds: Mapping[int, Sequence[Mpq]],
    weight: Mpq,
    decisions: Decisions,
    earned: list[Mpq],
) -> None:
    """Follow every play that the player and chance allow.

    Each payoff, times the probability that they give its node, is added to what the opponent's
    history at that node earns.
    """
    nodes, ends, payoffs = game.nodes, game.ends, game.payoffs
    waiting = [(0, 0, weight)] if weight else []
    while waiting:
        node, history, reach = waiting.pop()
        if payoffs[node]:
            earned[history] += reach * payoffs[node]
        if (index := nodes[node]) == LEAF:
            continue
        tick()
        infoset, child = game.infosets[index], node + 1
        if infoset.player == 1 - player:
            if (history, index) not in decisions:
                decisions[history, index] = range(len(earned), len(earned) + len(infoset.actions))
                earned += [mpq(0)] * len(infoset.actions)
            for longer in decisions[history, index]:
                waiting.append((child, longer, reach))
                child = ends[child]
        elif infoset.player == CHANCE or index in odds:
            for probability in infoset.probabilities or odds[index]:
                if probability:
                    waiting.append((child, history, reach * probability))
                child = ends[child]
        else:
            name = excerpt(game.infoset_names[index])
            raise NotAStrategyError(f"it makes no choice at {name}, which it can reach")


def _best_plan(decisions: Decisions, gains: Sequence[Mpq]) -> tuple[Mpq, dict[int, int]]:
    """The most that a pure strategy gains, and its action at each information set that it meets.

    A player who knew their own history would choose by backward induction, so that gives a bound.
    It is attained unless it plays two ways at one information set, which cannot happen with perfect
    recall. If it does, each action at that set is tried in turn.
    """
    best: tuple[Mpq, dict[int, int]] | None = None
    cases: list[dict[int, int]] = [{}]
    steps = 0
    while cases:
        tick()
        if steps > MAX_STEPS:
            raise UndecidedError("the opponent lacks perfect recall, and has too many plans to try")
        steps += len(gains)
        fixed = cases.pop()
        totals, picks = list(gains), {}
        for (history, index), span in reversed(decisions.items()):
            pick = span[fixed[index]] if index in fixed else max(span, key=totals.__getitem__)
            totals[history] += totals[pick]
            picks[history, index] = pick
        if best is not None and totals[0] <= best[0]:
            continue
        plan: dict[int, int] = {}
        played = {0}
        for (history, index), span in decisions.items():
            if history in played:
                played.add(pick := picks[history, index])
                if plan.setdefault(index, span.index(pick)) != span.index(pick):
                    cases += [fixed | {index: action} for action in range(len(span))]
                    break
        else:
            best = totals[0], plan
    assert best is not None
    return best


def _plan_text(game: TreeGame, plan: Mapping[int, int]) -> str:
    chosen = [index for index in sorted(plan) if len(game.infosets[index].actions) > 1]
    shown = [
        f"{game.infoset_names[index]}: {game.infosets[index].choices[plan[index]]}"
        for index in chosen[:MAX_SHOWN]
    ]
    if len(chosen) > MAX_SHOWN:
        shown.append(f"and {len(chosen) - MAX_SHOWN:,} more choices")
    return f"the plan ({', '.join(shown)})" if shown else "the only reply"


def is_backward_induction(game: TreeGame, values: Sequence[Mpq], picks: Mapping[int, int]) -> bool:
    """Whether each node's value follows from its children's, and each pick is a best action.

    Under perfect information the values are then those of the subgames, and the picks are optimal
    in every one of them (Kuhn, Lectures on the Theory of Games, Theorem 9).
    """
    for node, index in enumerate(game.nodes):
        onward = values[node] - game.payoffs[node]
        options = [values[child] for child in game.children(node)]
        if index == LEAF:
            right = onward == 0
        elif (infoset := game.infosets[index]).player == CHANCE:
            right = onward == sum(
                p * v for p, v in zip(infoset.probabilities, options, strict=True)
            )
        else:
            right = onward == (max, min)[infoset.player](options) == options[picks[index]]
        if not right:
            return False
    return True
