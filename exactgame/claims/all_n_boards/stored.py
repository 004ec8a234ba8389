"""Check a stored answer for all n again. The checker alone does it, and no solver runs."""

from collections.abc import Iterator
from typing import Any

from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import first_failure
from exactgame.claims.all_n_boards.strategies import (
    judge_flow,
    judge_guarantee,
    whole_point,
    witness,
)
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, all_of, any_of
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.fading import is_flow, read_flow
from exactgame.kinds.board.kind import KIND
from exactgame.report.document import Line, point_line


def recheck(game: BoardGame, answer: Field) -> Iterator[tuple[Line, Finding]]:
    for key in ("value", "strategies", "extreme", "bounds"):
        if key in answer:
            raise answer[key].error("an answer for every number of rounds has `pieces` instead")
    pieces = answer["pieces"].items()
    regions = [piece["where"].condition() for piece in pieces]
    for piece, where in zip(pieces, regions, strict=True):
        value = piece["value"].term()
        if _failure(game, all_of(domain_of(game), where), False) is None:
            raise piece["where"].error("nothing in the game's domain satisfies this")
        # A piece speaks only of the game's domain, which its name must show if it reaches beyond.
        beyond = first_failure(where, game.where, Rounds.of(game).name, Span(0))
        scope = all_of(where, game.where) if beyond else where
        for player, data in zip(PLAYERS, piece["strategies"].items(2), strict=True):
            source = (f"player {player + 1}'s strategy secures the value, where ", scope)
            there = game.restrict(where)
            if is_flow(data):
                yield source, judge_flow(there, player, read_flow(data), value)
            else:
                yield (
                    source,
                    judge_guarantee(there, player, KIND.read_strategy(game, player, data), value),
                )
    uncovered = answer["uncovered"].condition()
    yield "the pieces cover the domain", _judge_cover(game, regions, uncovered)
    if "excluded" in answer and (excluded := answer["excluded"].condition()) is not False:
        yield "the excluded points", _judge_excluded(game, excluded)
    if "conjecture" in answer:
        yield "the conjecture", undecided("It is a guess, and the answer offers no proof of it.")


def _failure(game: BoardGame, hypothesis: Term, claim: Term) -> Any:
    rounds = Rounds.of(game)
    point = first_failure(hypothesis, claim, rounds.name, rounds.span)
    return point and whole_point(game, point)


def _judge_cover(game: BoardGame, regions: list[Term], uncovered: Term) -> Finding:
    domain = domain_of(game)
    if point := _failure(game, domain, any_of(*regions, uncovered)):
        return refuted("No piece covers ", point_line(point), ".", at=witness(point))
    if point := _failure(game, all_of(game.where, any_of(*regions)), domain):
        return refuted(
            "A piece covers ", point_line(point), ", where there is no game.", at=witness(point)
        )
    if uncovered is not False and _failure(game, domain, any_of(*regions)):
        return undecided("The answer leaves open ", uncovered, ".")
    return proved("Every point of the domain is in a piece.")


def _judge_excluded(game: BoardGame, excluded: Term) -> Finding:
    if point := _failure(game, all_of(domain_of(game), excluded), False):
        return refuted("There is a game at ", point_line(point), ".", at=witness(point))
    return proved("There is no game at any of them.")
