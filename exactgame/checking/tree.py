"""Best replies on a game tree, found from its nodes alone and not from its sequence form."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from gmpy2 import mpq

from exactgame.checking.replies import BestReply, NotAStrategyError
from exactgame.errors import UndecidedError, excerpt
from exactgame.exact.numbers import Mpq, number_text, to_fraction, to_mpq
from exactgame.exact.terms import Term
from exactgame.games.tree import CHANCE, LEAF, Behaviour, Strategy, TreeGame
from exactgame.running import tick

MAX_STEPS = 30_000_000
"""The limit on the search for the best reply of a player who lacks perfect recall."""
MAX_SHOWN = 200

Decisions: TypeAlias = dict[tuple[int, int], range]
"""The opponent's own histories, as numbers: for a history and the information set that it meets,
the histories that the actions there make. Each comes after the one that leads to it."""


def best_reply(game: TreeGame, player: int, strategy: Strategy) -> BestReply:
    """The opponent's best pure reply. No mixture of pure replies does better than that."""
    parts: list[tuple[Term, Behaviour]]
    if isinstance(strategy, Mapping):
        parts = [(1, strategy)]
    else:
        parts = [(weight, {k: {a: 1} for k, a in plan.items()}) for weight, plan in strategy]
        if fault := _fault([weight for weight, _ in parts]):
            raise NotAStrategyError(f"the weights of its plans {fault}")
    decisions: Decisions = {}
    earned = [mpq(0)]
    for weight, behaviour in parts:
        _play(game, player, _rows(game, player, behaviour), to_mpq(weight), decisions, earned)
    sign = -1 if player == 0 else 1
    best, plan = _best_plan(decisions, [sign * amount for amount in earned])
    return BestReply(to_fraction(sign * best), _plan_text(game, plan))


def _fault(probabilities: Sequence[Term]) -> str:
    """Why the numbers are no distribution; empty if they are one."""
    numbers = [to_mpq(probability) for probability in probabilities if probability]
    if min(numbers, default=0) < 0:
        return f"include the negative {number_text(min(numbers))}"
    return "" if sum(numbers) == 1 else f"add up to {number_text(sum(numbers))}, not 1"


def _rows(game: TreeGame, player: int, behaviour: Behaviour) -> dict[int, Mapping[str, Term]]:
    """The behaviour strategy by the index of each information set, once it is seen to be one."""
    rows = {}
    for name, row in behaviour.items():
        index = game.named_infosets[player].get(name)
        if index is None:
            raise NotAStrategyError(f"player {player + 1} has no information set {excerpt(name)}")
        choices = game.infosets[index].choices
        if row.keys() - choices:
            raise NotAStrategyError(f"the actions at {excerpt(name)} are {', '.join(choices)}")
        if fault := _fault(list(row.values())):
            raise NotAStrategyError(f"its probabilities at {excerpt(name)} {fault}")
        rows[index] = row
    return rows


def _play(
    game: TreeGame,
    player: int,
    rows: Mapping[int, Mapping[str, Term]],
    weight: Mpq,
    decisions: Decisions,
    earned: list[Mpq],
) -> None:
    """Follow every play that the player and chance allow.

    Each payoff, times the probability that they give its node, is added to what the opponent's
    history at that node earns.
    """
    waiting = [(0, 0, weight)] if weight else []
    while waiting:
        node, history, reach = waiting.pop()
        earned[history] += reach * game.payoffs[node]
        if (index := game.nodes[node]) == LEAF:
            continue
        tick()
        infoset, children = game.infosets[index], game.children(node)
        if infoset.player == 1 - player:
            if (history, index) not in decisions:
                decisions[history, index] = range(len(earned), len(earned) + len(infoset.actions))
                earned += [mpq(0)] * len(infoset.actions)
            steps = [
                (k, h, reach) for k, h in zip(children, decisions[history, index], strict=True)
            ]
        else:
            chances = infoset.probabilities if infoset.player == CHANCE else _row(game, rows, index)
            steps = [(k, history, reach * p) for k, p in zip(children, chances, strict=True) if p]
        waiting += reversed(steps)


def _row(game: TreeGame, rows: Mapping[int, Mapping[str, Term]], index: int) -> Sequence[Term]:
    if index not in rows:
        name = excerpt(game.infoset_names[index])
        raise NotAStrategyError(f"it makes no choice at {name}, which it can reach")
    return [rows[index].get(action, 0) for action in game.infosets[index].choices]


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
