"""Check a mixture at one point of the parameters, on the matrix itself."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from exactgame.checking.cases.templates import Mixture
from exactgame.checking.matrix import best_reply
from exactgame.checking.replies import BestReply, NotAStrategyError
from exactgame.errors import InputError, UndefinedError, located
from exactgame.exact.numbers import Rational
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, evaluate, substitute
from exactgame.games.base import point_text
from exactgame.games.formula import FormulaGame
from exactgame.games.matrix import MatrixGame


def matrix_at(game: FormulaGame, point: Mapping[str, Term]) -> MatrixGame:
    """The matrix at a point that fixes every parameter."""
    with located(f"at {point_text(point)}"):
        return _matrix_at(replace(game, where=True), tuple(sorted(point.items())))


@lru_cache(maxsize=128)
def _matrix_at(game: FormulaGame, point: tuple[tuple[str, Term], ...]) -> MatrixGame:
    return game.map_terms(lambda term: substitute(term, dict(point))).written_out()


def weights_at(
    matrix: MatrixGame, player: int, mixture: Mixture, point: Mapping[str, Term]
) -> list[Rational]:
    """The mixture's weight on each of the player's choices in `matrix_at` that point."""
    members = matrix.origin.indices[player]
    if not isinstance(mixture, tuple):
        formula = substitute(mixture, point)
        return [evaluate(formula, member) for member in members]
    weights: dict[tuple[Rational, ...], Rational] = {}
    for label, weight in mixture:
        key = tuple(evaluate(part, point) for part in label)
        weights[key] = weights.get(key, 0) + evaluate(weight, point)
    listed = [weights.pop(tuple(member.values()), 0) for member in members]
    for key in filter(weights.get, weights):
        name = ", ".join(map(term_text, key))
        raise NotAStrategyError(f"it gives weight to {name}, which is none of the player's choices")
    return listed


def best_reply_at(
    game: FormulaGame, player: int, mixture: Mixture, point: Mapping[str, Term]
) -> BestReply:
    """The opponent's best reply to the mixture at the point."""
    matrix = matrix_at(game, point)
    try:
        weights = weights_at(matrix, player, mixture, point)
    except UndefinedError as error:
        raise NotAStrategyError(f"it has no value ({error})") from None
    return best_reply(matrix, player, weights)


def secures(
    game: FormulaGame, player: int, mixture: Mixture, value: Term, point: Mapping[str, Term]
) -> bool:
    """Whether a best reply to the mixture, at the point, earns just the value."""
    try:
        return best_reply_at(game, player, mixture, point).payoff == evaluate(value, point)
    except (NotAStrategyError, InputError):
        return False
