"""Claims about the whole set of a player's optimal strategies.

They rest on a strictly complementary pair, which the checker confirms: by Kuhn's Proposition 2,
no optimal strategy uses a choice that does worse than the value against the other's strategy.
"""

from dataclasses import replace
from typing import Any

from exactgame.answers import extreme
from exactgame.answers.base import Options
from exactgame.answers.numeric import solve
from exactgame.checking.optimal_set import OptimalSet, optimal_sets
from exactgame.claims import numeric
from exactgame.claims.further.matrices import (
    against,
    choices_text,
    finite_game_of,
    numeric_matrix_of,
    read_choices,
    require_numbers,
)
from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.errors import UndecidedError
from exactgame.exact.numbers import to_mpq
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.constrained import Optimum
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Block, Document, Paragraph
from exactgame.solvers.support import largest_support


def _optimal_regions(game: FiniteGame[Any]) -> tuple[Optimum, tuple[OptimalSet, OptimalSet]]:
    """A pair of largest support, and the optimal sets that the checker derives from it."""
    solution, constrained = solve(game, Options()), game.constrained()
    vectors = [list(map(to_mpq, game.vector_of(p, solution.strategies[p]))) for p in PLAYERS]
    optimum = largest_support(constrained, solution.value, vectors, floats=True)
    return optimum, optimal_sets(constrained, optimum)


def judge_unique(claim: Claim) -> Finding:
    """`unique`: whether `player`, or else each player, has just one optimal strategy."""
    stated, game = claim.stated.flag(), finite_game_of(claim)
    if game.parameters:
        raise UndecidedError("with free parameters, list the only strategy under 'extreme'")
    require_numbers(claim)
    if game.kind == "board":
        game = numeric_matrix_of(claim)
    players = (claim.player,) if "player" in claim.table else PLAYERS
    _, regions = _optimal_regions(game)
    if wide := [player for player in players if regions[player].dimension]:
        region = regions[wide[0]]
        return (refuted if stated else proved)(
            f"Player {wide[0] + 1}'s optimal strategies form a set of dimension ",
            f"{region.dimension}. Here are two of them.",
            details=_two_optima(game, wide[0]),
        )
    who = f"Player {players[0] + 1}" if len(players) == 1 else "Each player"
    scope = ", apart from information sets that their own play rules out" * (game.kind == "tree")
    return (proved if stated else refuted)(f"{who} has only one optimal strategy{scope}.")


def _two_optima(game: FiniteGame[Any], player: int) -> Document:
    blocks: list[Block] = []
    for name, strategy in zip(("One:", "Another:"), extreme.iterate(game, player), strict=False):
        blocks += [Paragraph(name), *finite_kind_of(game).describe_strategy(game, player, strategy)]
    return blocks


def judge_support(claim: Claim) -> Finding:
    """`support`: these are all the pure strategies that some optimal strategy of `player` uses."""
    game, player = numeric_matrix_of(claim), claim.player
    stated = set(read_choices(game, player, claim.stated))
    optimum, regions = _optimal_regions(game)
    used, kind = set(regions[player].support), finite_kind_of(game)
    truth = f"Optimal play uses {choices_text(game, player, used)}, and no other."
    if missing := sorted(used - stated):
        return refuted(
            f"{truth} This optimal strategy uses {game.choice_name(player, missing[0])}.",
            details=kind.describe_strategy(game, player, optimum.vectors[player]),
        )
    if extra := sorted(stated - used):
        reply = optimum.vectors[1 - player]
        return refuted(
            f"{truth} Against this optimal strategy of player {2 - player}, ",
            (game.choice_name(player, extra[0]), " pays "),
            (against(game, 1 - player, reply, extra[0]), ", and the value is ", optimum.value, "."),
            details=kind.describe_strategy(game, 1 - player, reply),
        )
    return proved(truth)


def judge_not_optimal(claim: Claim) -> Finding:
    """`not_optimal`: this is no optimal strategy of `player`."""
    finite_game_of(claim)
    require_numbers(claim)
    data = {"player": claim.player + 1, "optimal": claim.stated.data}
    opposite = replace(claim, assertion="optimal", table=replace(claim.table, data=data))
    finding = numeric.judge(opposite)
    if finding.verdict == "undecided":
        return finding
    return (proved if finding.verdict == "refuted" else refuted)(finding.reason)
