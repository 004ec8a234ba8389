"""Claims that count a game's parts, and that its players have perfect recall."""

import math
from collections.abc import Callable, Mapping

from exactgame.claims.model import Claim, Question, Step
from exactgame.claims.reading.matrices import listed_game_of, matrix_of, numeric_matrix_of
from exactgame.claims.reading.steps import holds, measure
from exactgame.errors import UndecidedError
from exactgame.games.base import PLAYERS
from exactgame.games.tree import LEAF, TreeGame
from exactgame.games.tree.plans import count_plans
from exactgame.games.tree.recall import forgetting
from exactgame.kinds.registry import kind_of


def read_count(claim: Claim) -> list[Question]:
    """`count`: how many there are of each thing named."""
    table = claim.stated
    table.only(*_COUNTS, "order")
    stated = {key: field.integer() for key, field in table.entries().items() if key != "order"}
    if not stated:
        raise table.error(f"it counts nothing; add one of {', '.join(_COUNTS)}")
    if "order" in table and not stated.keys() <= {"submatrices", "singular", "kernels"}:
        raise table["order"].error("it goes only with submatrices, singular and kernels")
    return [_count(claim, key, amount) for key, amount in stated.items()]


def _count(claim: Claim, key: str, amount: int) -> Question:
    things, count = _COUNTS[key]
    order = f" of order {claim.stated['order'].integer()}" if "order" in claim.stated else ""
    whose = f"player {claim.player + 1}'s " if key in _OF_A_PLAYER else ""
    subject = f"The number of {whose}{things}{order}"
    if key == "extreme":
        return measure(listed_game_of(claim), "extreme_count", (claim.player,), amount, subject)
    if isinstance(count, str):
        return measure(
            numeric_matrix_of(claim), "counted", (count, _orders(claim)), amount, subject
        )
    actual = count(claim)
    remark = _without_zeros(claim, actual, amount) if key == "submatrices" else ""
    step = Step(actual == amount, (subject, " is ", actual, ", not ", amount, ".", remark))
    return holds(claim.game, [step], subject, " is ", actual, ".")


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


def _tree_of(claim: Claim) -> TreeGame:
    game = claim.game
    if not isinstance(game, TreeGame):
        raise UndecidedError(f"this needs a game tree, not {kind_of(game).summary(game)}")
    return game


def _plans(claim: Claim, reduced: bool) -> int:
    if not isinstance(claim.game, TreeGame):
        return matrix_of(claim).shape[claim.player]
    count = count_plans(claim.game.sequence_form(), claim.player, reduced)
    if count is None:
        raise UndecidedError("without perfect recall, there are too many strategies to count")
    return count


_COUNTS: Mapping[str, tuple[str, str | Callable[[Claim], int]]] = {
    "rows": ("rows", lambda claim: matrix_of(claim).shape[0]),
    "columns": ("columns", lambda claim: matrix_of(claim).shape[1]),
    "submatrices": ("square submatrices", _submatrices),
    "singular": ("submatrices of cofactor sum zero", "singular"),
    "kernels": ("solving kernels", "optimal"),
    "extreme": ("extreme optimal strategies", ""),
    "plays": ("plays", lambda claim: _tree_of(claim).nodes.count(LEAF)),
    "information_sets": (
        "information sets",
        lambda claim: len(_tree_of(claim).named_infosets[claim.player]),
    ),
    "pure_strategies": ("pure strategies", lambda claim: _plans(claim, reduced=False)),
    "reduced_strategies": ("reduced pure strategies", lambda claim: _plans(claim, reduced=True)),
}
"""What each key counts, and how: plainly, or by a status in the census."""
_OF_A_PLAYER = ("extreme", "information_sets", "pure_strategies", "reduced_strategies")


def read_perfect_recall(claim: Claim) -> Question:
    """`perfect_recall`: whether `player`, or else each player, never forgets."""
    stated, game = claim.stated.flag(), _tree_of(claim)
    players = (claim.player,) if "player" in claim.table else PLAYERS
    lapse = next(filter(None, (forgetting(game, player) for player in players)), "")
    who = f"Player {players[0] + 1}" if len(players) == 1 else "Each player"
    truth = (
        f"Recall is imperfect: {lapse}."
        if lapse
        else f"{who} reaches each of their information sets by just one sequence of own moves."
    )
    return holds(game, [Step(stated != bool(lapse), truth)], truth)
