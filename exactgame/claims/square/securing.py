"""Verdicts on what one strategy guarantees. These need the checker alone."""

from collections.abc import Collection

from exactgame.checking.reals import counterexample, defined
from exactgame.checking.square.guarantees import beating_reply, expected, flaw_in
from exactgame.claims.model import Finding, proved, refuted
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.points import Point, value_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names, make, symbol
from exactgame.formats.fields import Json
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.kind import choice_line
from exactgame.report.document import Line, joined, point_line


def parameters_of(game: SquareGame, point: Point, *terms: Term) -> dict[str, Term]:
    """The point's values of the parameters. One that the point leaves open may be anything."""
    names = (game.parameters | point.keys() | free_names(*terms)) - game.variables
    return {name: point.get(name, 0) for name in sorted(names)}


def opening(at: Point, words: str) -> Line:
    """The start of a sentence about a point of the parameters, if there are any."""
    return ("At ", point_line(at), ", ", words) if at else words[:1].upper() + words[1:]


def witness_of(at: Point) -> dict[str, Json]:
    return {"at": {name: term_text(value) for name, value in at.items()}} if at else {}


def throughout(names: Collection[str]) -> Line:
    """The end of a sentence that is proved for all values of some names."""
    return (", for all ", joined(map(symbol, sorted(names))), " in the domain.") if names else "."


def no_strategy(game: SquareGame, player: int, strategy: Distribution) -> Finding | None:
    """The refutation, if this is not a strategy throughout the domain."""
    flaw = flaw_in(game, player, strategy)
    if flaw is None:
        return None
    at = parameters_of(game, flaw.at, *strategy.terms())
    picked = {name: flaw.at[name] for name in game.names[player] if name in flaw.at}
    where = (" at ", point_line(picked)) if picked else ()
    return refuted(
        opening(at, "this is not a strategy: "), flaw.cause, where, ".", **witness_of(at)
    )


def no_amount(game: SquareGame, amount: Term) -> Finding | None:
    """The refutation, if the formula has no value somewhere in the domain."""
    if (needs := defined(amount)) is True or (point := counterexample(game.where, needs)) is None:
        return None
    at = parameters_of(game, point, amount)
    return refuted(opening(at, "the formula "), amount, " has no value.", **witness_of(at))


def beaten(
    game: SquareGame, player: int, strategy: Distribution, amount: Term, role: str = ""
) -> Finding | None:
    """The refutation, if some reply holds the strategy short of the amount.

    `role` says what the amount is, as in `the value is `.
    """
    point = beating_reply(game, player, strategy, amount)
    if point is None:
        return None
    at = parameters_of(game, point, amount, *strategy.terms())
    choice = [point[name] for name in game.names[1 - player]]
    needed = value_at(amount, at)
    reply = ", ".join(f"{name} = {term_text(point[name])}" for name in game.names[1 - player])
    witness: dict[str, Json] = witness_of(at) | {"reply": reply}
    outcome: Line = ("earns less than ", "concedes more than ")[player], needed
    try:
        parts = expected(game, player, strategy, game.payoff)
        payoff = value_at(make("+", *(make("*", *part) for part in parts)), {**point, **at})
        outcome = (
            ("earns only ", "concedes ")[player],
            payoff,
            ", and ",
            role or "should secure ",
            needed,
        )
        witness["payoff"] = term_text(payoff)
    except (InputError, UndecidedError):  # The payoff has a logarithm, or is too long to state.
        outcome = (outcome, (", and ", role, needed) if role else ())
    against = (opening(at, "against "), choice_line(game, 1 - player, choice))
    return refuted(against, " the strategy ", outcome, ".", **witness)


def judge_guarantee(game: SquareGame, player: int, strategy: Distribution, amount: Term) -> Finding:
    """Whether the strategy earns at least, or concedes at most, the amount against every reply."""
    verb = ("It earns at least ", "It concedes at most ")[player]
    names = (game.parameters | free_names(amount, *strategy.terms())) - game.variables
    return (
        no_strategy(game, player, strategy)
        or no_amount(game, amount)
        or beaten(game, player, strategy, amount)
        or proved(verb, amount, " against every reply", throughout(names))
    )
