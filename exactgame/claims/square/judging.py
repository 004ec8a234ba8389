"""Judge a claim about a game on the unit square, for all values of its parameters."""

from dataclasses import replace

from exactgame.answers.square.domain import excluded_part, playable
from exactgame.checking.reals import is_satisfiable
from exactgame.checking.square.guarantees import require_game
from exactgame.claims.model import Claim, Finding
from exactgame.claims.square.evidence import Evidence
from exactgame.claims.square.multiples import judge_multiple
from exactgame.claims.square.optima import judge_only, judge_optimal
from exactgame.claims.square.securing import judge_guarantee
from exactgame.claims.square.values import judge_value
from exactgame.errors import located
from exactgame.games.square import SquareGame
from exactgame.kinds.square.kind import read_strategy
from exactgame.solvers.conditions import simplified_condition


def judge(claim: Claim) -> Finding:
    assert isinstance(claim.game, SquareGame)
    if picked := claim.for_all & claim.game.variables:
        raise claim.table["for_all"].error(f"a player picks {min(picked)}; use another name here")
    with located(claim.table.place):
        game = playable(claim.game)
        require_game(game)
    finding = _judge(claim, game)
    excluded = excluded_part(claim.game)
    if finding.verdict == "proved" and is_satisfiable(excluded):
        left_out = simplified_condition(excluded, claim.game.where)
        return replace(
            finding, reason=(finding.reason, " The game is not defined where ", left_out, ".")
        )
    return finding


def _judge(claim: Claim, game: SquareGame) -> Finding:
    match claim.assertion:
        case "guarantees":
            strategy = read_strategy(game, claim.player, claim.table["strategy"])
            return judge_guarantee(game, claim.player, strategy, claim.stated.term())
        case "optimal":
            strategy = read_strategy(game, claim.player, claim.stated)
            return judge_optimal(Evidence(claim, game), claim.player, strategy)
        case "extreme":
            listed = [read_strategy(game, claim.player, each) for each in claim.stated.items()]
            return judge_only(Evidence(claim, game), claim.player, listed)
        case "same_as":
            return judge_multiple(claim, game)
    return judge_value(Evidence(claim, game), claim.assertion, claim.stated.term())
