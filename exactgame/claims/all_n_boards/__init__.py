"""Claims about a board for every number of rounds, and its stored answers."""

from collections.abc import Iterator

from exactgame.answers.all_n_boards import check_domain
from exactgame.claims.all_n_boards import multiples, stored, strategies, values
from exactgame.claims.model import Claim, Finding, undecided
from exactgame.errors import located
from exactgame.formats.fields import Field
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.kind import KIND
from exactgame.report.document import Line


def judge(claim: Claim) -> Finding:
    """A claim for one n that the theorem for all n does not settle is left to `parametric`."""
    assert isinstance(claim.game, BoardGame)
    finding = _judge(claim, claim.game)
    if finding.verdict == "undecided" and not claim.game.integers:
        from exactgame.claims import parametric

        return parametric.judge(claim)
    return finding


def _judge(claim: Claim, given: BoardGame) -> Finding:
    game = given.with_free_rounds()
    with located(claim.table.place):
        check_domain(game)
    match claim.assertion:
        case "guarantees":
            mixture = KIND.read_strategy(given, claim.player, claim.table["strategy"])
            return strategies.judge_guarantee(game, claim.player, mixture, claim.stated.term())
        case "optimal":
            mixture = KIND.read_strategy(given, claim.player, claim.stated)
            return values.judge_optimal(game, claim.player, mixture)
        case "same_as":
            return multiples.judge(
                game, claim.load(claim.stated), claim.stated.get("factor", 1).term()
            )
        case "extreme":
            return undecided(
                f"Extreme strategies are listed for one {min(game.integers)} at a time; set it."
            )
    return values.judge_value(game, claim.assertion, claim.stated.term())


def recheck(game: BoardGame, answer: Field) -> Iterator[tuple[Line, Finding]]:
    """Each piece's strategies must secure its value, and the pieces must cover what they say."""
    game = game.with_free_rounds()
    with located(answer.place):
        check_domain(game)
    return stored.recheck(game, answer)
