"""Claims that the payoff of one game on the unit square is a multiple of another's."""

from exactgame.checking.reals import counterexample
from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.claims.square.securing import (
    no_amount,
    opening,
    parameters_of,
    throughout,
    witness_of,
)
from exactgame.errors import UndefinedError
from exactgame.exact.points import complement, value_at
from exactgame.exact.terms import all_of, any_of, make, substitute, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import SquareGame


def judge_multiple(claim: Claim, game: SquareGame) -> Finding:
    """The players' variables are matched in order, whatever their names."""
    factor, other = claim.stated.get("factor", 1).term(), claim.load(claim.stated)
    if not isinstance(other, SquareGame):
        return refuted("The other game is not on the unit square.")
    if list(map(len, other.names)) != list(map(len, game.names)):
        return refuted("A player has more variables in one game than in the other.")
    if unknown := other.parameters - game.parameters - claim.for_all:
        raise claim.stated.error(
            f"the other game's parameter {min(unknown)} needs a value in 'set'"
        )
    names = game.names[0] + game.names[1]
    renaming = dict(zip(other.names[0] + other.names[1], map(symbol, names), strict=True))
    theirs = substitute(other.payoff, renaming)
    pairs = all_of(game.where, game.choices(0), game.choices(1))
    questions = [(game.where, other.where, "the other game is outside its domain.")]
    for player in PLAYERS:
        own, its = game.choices(player), substitute(other.choices(player), renaming)
        agree = any_of(all_of(own, its), all_of(complement(own), complement(its)))
        questions.append(
            (game.where, agree, f"only one of the games allows player {player + 1}'s choice.")
        )
    for region, condition, words in questions:
        if (point := counterexample(region, condition)) is not None:
            return refuted(opening(point, words), **witness_of(point))
    if finding := no_amount(game, factor):
        return finding
    point = counterexample(pairs, make("==", game.payoff, make("*", factor, theirs)))
    if point is None:
        return proved(
            "The payoff is ", factor, " times the other game's", throughout(game.parameters)
        )
    at = parameters_of(game, point) | {name: point.get(name, 0) for name in names}
    lead = (opening(at, "the payoff is "), value_at(game.payoff, at))
    try:
        return refuted(
            lead, ", and not ", value_at(make("*", factor, theirs), at), ".", **witness_of(at)
        )
    except UndefinedError:
        return refuted(lead, ", and the other game's has no value.", **witness_of(at))
