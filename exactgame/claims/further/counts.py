"""Claims that count a game's parts, and that its players have perfect recall."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from exactgame.answers import extreme
from exactgame.answers.kernels import Census, kernels
from exactgame.claims.extreme import judge as judge_extreme
from exactgame.claims.further.matrices import (
    finite_game_of,
    matrix_of,
    numeric_matrix_of,
    require_numbers,
)
from exactgame.claims.further.steps import Step, settle
from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.errors import UndecidedError
from exactgame.games.base import PLAYERS
from exactgame.games.tree import LEAF, TreeGame
from exactgame.games.tree.plans import count_plans
from exactgame.games.tree.recall import forgetting
from exactgame.kinds.registry import finite_kind_of, kind_of
from exactgame.report.document import Line, joined


def judge_count(claim: Claim) -> Finding:
    """`count`: how many there are of each thing named."""
    table = claim.stated
    table.only(*_COUNTS, "order")
    stated = {key: field.integer() for key, field in table.entries().items() if key != "order"}
    if not stated:
        raise table.error(f"it counts nothing; add one of {', '.join(_COUNTS)}")
    if "order" in table and not stated.keys() <= {"submatrices", "singular", "kernels"}:
        raise table["order"].error("it goes only with submatrices, singular and kernels")
    steps, sentences = [], []
    for key, amount in stated.items():
        things, count = _COUNTS[key]
        actual = count(claim)
        if "order" in table:
            things = f"{things} of order {table['order'].integer()}"
        whose = f"player {claim.player + 1}'s " if key in _OF_A_PLAYER else ""
        sentence: Line = (f"The number of {whose}{things} is ", actual)
        remark = _without_zeros(claim, actual, amount) if key == "submatrices" else ""
        steps.append(Step(actual == amount, (sentence, ", not ", amount, ".", remark)))
        sentences.append((sentence, "."))
    return settle(claim, steps, joined(sentences, " "))


def _without_zeros(claim: Claim, actual: int, stated: int) -> str:
    """A count that leaves out the singular 1×1 submatrices is a natural one, so point it out."""
    zeros = sum(row.count(0) for row in matrix_of(claim).payoffs)
    if 1 in _orders(claim) and actual - stated == zeros:
        return f" The difference, {zeros}, is the number of entries that are zero."
    return ""


def _orders(claim: Claim) -> range:
    """The order that the claim names, or else every order."""
    if "order" not in claim.stated:
        return range(1, min(matrix_of(claim).shape) + 1)
    if (order := claim.stated["order"].integer()) < 1:
        raise claim.stated["order"].error("an order is at least 1")
    return range(order, order + 1)


def _submatrices(claim: Claim) -> int:
    height, width = matrix_of(claim).shape
    return sum(math.comb(height, order) * math.comb(width, order) for order in _orders(claim))


def _in_census(claim: Claim, status: str) -> int:
    census, orders = kernels(numeric_matrix_of(claim)), _orders(claim)
    assert isinstance(census, Census)
    return sum(counts[status] for counts in census.by_order if counts["order"] in orders)


def _extreme(claim: Claim) -> int:
    """List the extreme strategies, and prove the list complete as if the claim had given it."""
    game = numeric_matrix_of(claim) if claim.game.kind == "board" else finite_game_of(claim)
    require_numbers(claim)
    player, kind = claim.player, finite_kind_of(game)
    listed = [kind.write_strategy(game, player, each) for each in extreme.iterate(game, player)]
    table = replace(claim.table, data={"player": player + 1, "extreme": listed})
    finding = judge_extreme(replace(claim, assertion="extreme", game=game, table=table))
    if finding.verdict != "proved":
        raise UndecidedError(
            f"the solver finds {len(listed):,} extreme strategies, "
            "but the checker has not confirmed that they are all"
        )
    return len(listed)


def _tree_of(claim: Claim) -> TreeGame:
    game = claim.game
    if not isinstance(game, TreeGame):
        raise claim.stated.error(f"this needs a game tree, not {kind_of(game).summary(game)}")
    return game


def _plans(claim: Claim, reduced: bool) -> int:
    if not isinstance(claim.game, TreeGame):
        return matrix_of(claim).shape[claim.player]
    count = count_plans(claim.game.sequence_form(), claim.player, reduced)
    if count is None:
        raise UndecidedError("without perfect recall, there are too many strategies to count")
    return count


_COUNTS: Mapping[str, tuple[str, Callable[[Claim], int]]] = {
    "rows": ("rows", lambda claim: matrix_of(claim).shape[0]),
    "columns": ("columns", lambda claim: matrix_of(claim).shape[1]),
    "submatrices": ("square submatrices", _submatrices),
    "singular": ("submatrices of cofactor sum zero", lambda claim: _in_census(claim, "singular")),
    "kernels": ("solving kernels", lambda claim: _in_census(claim, "optimal")),
    "extreme": ("extreme optimal strategies", _extreme),
    "plays": ("plays", lambda claim: _tree_of(claim).nodes.count(LEAF)),
    "information_sets": (
        "information sets",
        lambda claim: len(_tree_of(claim).named_infosets[claim.player]),
    ),
    "pure_strategies": ("pure strategies", lambda claim: _plans(claim, reduced=False)),
    "reduced_strategies": ("reduced pure strategies", lambda claim: _plans(claim, reduced=True)),
}
_OF_A_PLAYER = ("extreme", "information_sets", "pure_strategies", "reduced_strategies")


def judge_perfect_recall(claim: Claim) -> Finding:
    """`perfect_recall`: whether `player`, or else each player, never forgets."""
    stated, game = claim.stated.flag(), _tree_of(claim)
    players = (claim.player,) if "player" in claim.table else PLAYERS
    for player in players:
        if lapse := forgetting(game, player):
            return (refuted if stated else proved)(f"Recall is imperfect: {lapse}.")
    who = f"Player {players[0] + 1}" if len(players) == 1 else "Each player"
    return (proved if stated else refuted)(
        f"{who} reaches each of their information sets by one sequence of their own moves only."
    )
