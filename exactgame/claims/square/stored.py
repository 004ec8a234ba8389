"""Re-check a stored answer for a game on the unit square, without a solver."""

from collections.abc import Iterator, Sequence

from exactgame.answers.square.domain import excluded_part, playable
from exactgame.checking.reals import find_point, is_satisfiable
from exactgame.claims.model import Finding, proved, refuted
from exactgame.claims.square.securing import judge_guarantee, opening, parameters_of, witness_of
from exactgame.exact.points import complement
from exactgame.exact.terms import Term, all_of, any_of
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS
from exactgame.games.square import SquareGame
from exactgame.kinds.square.kind import read_strategy

Parts = Iterator[tuple[str, Finding]]


def recheck(game: SquareGame, answer: Field) -> Parts:
    """Each strategy must secure the value or bound beside it, and the pieces must cover."""
    domain = playable(game)
    if "bounds" in answer:
        yield from _secured(domain, answer, answer["bounds"].terms(2), "its bound")
    if "value" in answer or not ("bounds" in answer or "pieces" in answer):
        yield from _secured(domain, answer, [answer["value"].term()] * 2, "the value")
    if "pieces" in answer:
        regions = []
        for k, piece in enumerate(answer["pieces"].items(), 1):
            regions.append(piece["where"].condition())
            part = domain.restrict(regions[-1])
            if not is_satisfiable(part.where):
                raise piece["where"].error("nothing in the game's domain satisfies this")
            yield from _secured(part, piece, [piece["value"].term()] * 2, f"the value in piece {k}")
        yield "the pieces cover the domain", _cover(game, answer, regions)


def _secured(game: SquareGame, data: Field, amounts: Sequence[Term], what: str) -> Parts:
    strategies = data["strategies"].items(2)
    for player in PLAYERS:
        strategy = read_strategy(game, player, strategies[player])
        finding = judge_guarantee(game, player, strategy, amounts[player])
        yield f"player {player + 1}'s strategy secures {what}", finding


def _cover(game: SquareGame, answer: Field, regions: Sequence[Term]) -> Finding:
    uncovered = answer["uncovered"].condition()
    excluded = answer.get("excluded", False).condition()
    domain, undefined = playable(game).where, excluded_part(game)
    unlisted = "excluded" in answer and complement(excluded)
    for wrong, words in (
        (all_of(domain, *map(complement, [*regions, uncovered])), "no piece applies."),
        (all_of(domain, excluded), "the game is defined, but is said to be excluded."),
        (all_of(undefined, unlisted), "the game is not defined, but that is not said."),
        (all_of(undefined, any_of(*regions)), "a piece applies, but the game is not defined."),
    ):
        if (point := find_point(wrong)) is not None:
            at = parameters_of(game, point)
            return refuted(opening(at, words), **witness_of(at))
    rest = "" if uncovered is False else ", or in the part that is listed as not settled"
    return proved(f"Every point of the domain lies in a piece{rest}.")
