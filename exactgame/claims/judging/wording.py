"""Say in words what a claim asserts, so that a report can be read without the claims file."""

from collections.abc import Sequence

from exactgame.claims.judging.clauses import clause
from exactgame.claims.model import Claim
from exactgame.claims.reading.files import NO_GAME
from exactgame.errors import InputError
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import symbol
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.display import game_name
from exactgame.report.document import Line, joined, vector

_LONGEST_LIST = 16


def statement(claims: Sequence[Claim]) -> Line:
    """One sentence for the assertions of one `[[claim]]` table."""
    game = claims[0].game
    context = [] if game.title == NO_GAME else [_subject(game)]
    if game.where is not True:
        context.append(("where " if context else "Where ", game.where))
    asserted = joined(map(_assertion, claims), "; ")
    let = claims[0].table.get("let", {}).entries()
    named = [(symbol(name), " = ", _typed(entry.data)) for name, entry in let.items()]
    ending = (", with ", joined(named), ".") if named else "."
    return (joined(context), ": " if context else "", asserted, ending)


def _subject(game: Game) -> Line:
    """A small matrix that has no name is written out."""
    nameless = not (game.title or game.origin.name or game.origin.file)
    if nameless and isinstance(game, MatrixGame) and game.size <= _LONGEST_LIST:
        return ("The matrix with rows ", joined(map(vector, game.payoffs)))
    return game_name(game)


def _assertion(claim: Claim) -> Line:
    stated = _typed(claim.stated.data)
    player = f"player {claim.table.get('player', '').data}"
    match claim.assertion:
        case "value" | "value_at_least" | "value_at_most":
            return (claim.assertion.replace("value", "the value is").replace("_", " "), " ", stated)
        case "optimal":
            return (stated, f" is optimal for {player}")
        case "guarantees":
            strategy = _typed(claim.table.get("strategy", "").data)
            return (f"{player}'s strategy ", strategy, " guarantees ", stated)
        case "extreme":
            return (f"the extreme optimal strategies of {player} are ", stated)
        case "same_as":
            factor, other = claim.stated.get("factor", 1).data, claim.stated.get("game", "").data
            name = other if isinstance(other, str) else _typed(other)
            return ("the payoffs are ", _typed(factor), " times those of ", name)
    return clause(claim, _typed)


def _typed(data: object) -> Line:
    """A value of the file, with its formulas as mathematics and a long list cut short."""
    if isinstance(data, dict):
        pairs: list[Line] = [(key, ": ", _typed(value)) for key, value in data.items()]
        return ("{", joined(_shortened(pairs)), "}")
    if isinstance(data, list):
        return vector(_shortened([_typed(item) for item in data[: _LONGEST_LIST + 1]]))
    if type(data) is int:
        return data
    if (isinstance(data, str) and not data.replace("-", "").isalpha()) or len(str(data)) < 3:
        try:
            return parse_term(str(data))
        except InputError:
            pass
    return str(data).lower() if isinstance(data, bool) else str(data)


def _shortened(items: list[Line]) -> list[Line]:
    return items if len(items) <= _LONGEST_LIST else [*items[:_LONGEST_LIST], "…"]
