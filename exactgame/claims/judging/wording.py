"""Say in words what a claim asserts, so that a report can be read without the claims file."""

from collections.abc import Sequence
from contextlib import suppress

from exactgame.checking.base import NotAStrategyError
from exactgame.claims.judging.clauses import clause
from exactgame.claims.model import Claim
from exactgame.claims.reading.files import NO_GAME
from exactgame.errors import InputError
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import Expr, Term, all_of, free_names, parts_of, symbol
from exactgame.games.base import FiniteGame, Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.display import game_name, named
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Document, Line, Paragraph, Table, joined, vector

_LONGEST_LIST = 16
_LONGEST_TABLE = 60


def statement(claims: Sequence[Claim]) -> Document:
    """A sentence for the assertions of one `[[claim]]` table, and a table of its strategy."""
    tables = [_strategy_table(claim) for claim in claims]
    said = _sentence(claims, [bool(each) for each in tables])
    return [Paragraph(("Claim. ", said)), *next(filter(None, tables), ())]


def _strategy_table(claim: Claim) -> Document:
    """A strategy under the game's own labels, unless it is a short list with none."""
    key = {"optimal": "optimal", "guarantees": "strategy"}.get(claim.assertion, "")
    if not key or key not in claim.table or not isinstance(game := claim.game, FiniteGame):
        return ()
    with suppress(InputError, NotAStrategyError, ValueError, KeyError):
        if not (game.integers or claim.table[key].is_table or claim.table[key].is_list):
            return ()
        kind, player = kind_of(game), claim.player
        weights = kind.weights(game, player, kind.read_strategy(game, player, claim.table[key]))
        if not claim.table[key].is_list or not all(label.isdigit() for label, _ in weights):
            return (
                [Table(("choice", "weight"), weights)] if 1 < len(weights) <= _LONGEST_TABLE else ()
            )
    return ()


def _sentence(claims: Sequence[Claim], below: Sequence[bool]) -> Line:
    game = claims[0].game
    context = [] if game.title == NO_GAME else [_subject(game)]
    if game.where is not True:
        context.append(("where " if context else "Where ", _short(game)))
    asserted = joined(map(_assertion, claims, below), "; ")
    let = claims[0].table.get("let", {}).entries()
    defined = [(symbol(name), " = ", _typed(entry.data)) for name, entry in let.items()]
    ending = (", with ", joined(defined), ".") if defined else "."
    return (joined(context), ": " if context else "", asserted, ending)


def _short(game: Game) -> Term:
    """The claim's condition, without a bound that another makes needless."""
    from exactgame.exact.intervals import is_univariate
    from exactgame.solvers.conditions import simplified_condition
    from exactgame.solvers.inequalities import chained

    groups: dict[object, list[Term]] = {}
    for part in parts_of(game.where, "and"):
        groups.setdefault(free_names(part) if is_univariate(part) else part, []).append(part)
    shortest = (
        min(all_of(*g), simplified_condition(all_of(*g)), key=lambda c: len(repr(c)))
        if len(g) > 1
        else g[0]
        for g in groups.values()
    )
    short = chained(part for each in shortest for part in parts_of(each, "and"))
    return short if isinstance(short, Expr) else game.where


def _subject(game: Game) -> Line:
    """A small matrix that has no name is written out."""
    nameless = not (game.title or game.origin.name or game.origin.file)
    if nameless and isinstance(game, MatrixGame) and game.size <= _LONGEST_LIST:
        rows = joined(map(vector, game.payoffs))
        return (named("The matrix", game.origin.settings), " with rows ", rows)
    return game_name(game)


def _assertion(claim: Claim, is_below: bool) -> Line:
    stated = _typed(claim.stated.data)
    player = f"player {claim.table.get('player', '').data}"
    table = claim.stated.data if isinstance(claim.stated.data, dict) else {}
    match claim.assertion:
        case "value" | "value_at_least" | "value_at_most" if table:
            lead = claim.assertion.replace("value", "the value is").replace("_", " ")
            settings = (" with ", _settings(table["set"])) if "set" in table else ()
            return (lead, " that of ", _game(table.get("game", "this game")), settings)
        case "increasing_in" | "decreasing_in":
            verb = "falls" if claim.assertion == "increasing_in" else "rises"
            return (f"the value never {verb} as ", stated, " grows")
        case "maximum" | "minimum":
            noun: str = claim.assertion
            if table.get("attained") is False:
                noun = {"maximum": "supremum", "minimum": "infimum"}[noun] + ", never attained,"
            place = (", at ", _typed(table["at"])) if "at" in table else ()
            over, amount = _typed(table.get("over")), _typed(table.get("value"))
            return (f"the {noun} of the value over ", over, " is ", amount, place)
        case "limit":
            over, to, amount = (_typed(table.get(key)) for key in ("over", "to", "value"))
            side = f" from {table['from']}" if "from" in table else ""
            return ("as ", over, " tends to ", to, side, ", the value tends to ", amount)
        case "value" | "value_at_least" | "value_at_most":
            return (claim.assertion.replace("value", "the value is").replace("_", " "), " ", stated)
        case "optimal":
            return ("the strategy below" if is_below else stated, f" is optimal for {player}")
        case "guarantees":
            strategy = "below" if is_below else _typed(claim.table.get("strategy", "").data)
            return (f"{player}'s strategy ", strategy, " guarantees ", stated)
        case "extreme":
            return (f"the extreme optimal strategies of {player} are ", stated)
        case "same_as":
            factor, other = claim.stated.get("factor", 1).data, claim.stated.get("game", "").data
            return ("the payoffs are ", _typed(factor), " times those of ", _game(other))
    return clause(claim, _typed)


def _game(reference: object) -> Line:
    return reference if isinstance(reference, str) else _typed(reference)


def _settings(table: object) -> Line:
    pairs = table.items() if isinstance(table, dict) else ()
    return joined((_typed(name), " = ", _typed(value)) for name, value in pairs)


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
