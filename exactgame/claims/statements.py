"""Say in words what a claim asserts, so that a report can be read without the claims file."""

from collections.abc import Sequence

from exactgame.claims.model import Claim
from exactgame.errors import InputError
from exactgame.exact.parser import parse_term
from exactgame.kinds.display import game_name
from exactgame.report.document import Line, joined, vector

_LONGEST_LIST = 16


def statement(claims: Sequence[Claim]) -> Line:
    """One sentence for the assertions of one `[[claim]]` table."""
    game = claims[0].game
    domain = () if game.where is True else (", where ", game.where)
    return (game_name(game), domain, ": ", joined(map(_assertion, claims), "; "), ".")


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
        case "same_as" if claim.stated.is_table:
            factor, other = claim.stated.get("factor", 1).data, claim.stated.get("game", "").data
            name = other if isinstance(other, str) else _typed(other)
            return ("the payoffs are ", _typed(factor), " times those of ", name)
    whose = f" for {player}" if "player" in claim.table else ""
    return (claim.assertion.replace("_", " "), whose, " = ", stated)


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
