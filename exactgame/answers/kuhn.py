"""Kuhn's theorem for callers: a mixed strategy as a behaviour strategy, and back."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.tree import best_reply
from exactgame.errors import CheckFailedError, InputError
from exactgame.exact.numbers import from_python, parse_number
from exactgame.exact.terms import Term
from exactgame.games.base import Game
from exactgame.games.tree import Behaviour, Mixture, Strategy, TreeGame, WeightedPlan
from exactgame.games.tree.kuhn import to_behaviour, to_mixture
from exactgame.games.tree.recall import forgetting


def behaviour_strategy(
    game: Game, player: int, mixture: Iterable[tuple[object, Mapping[str, str]]]
) -> Behaviour:
    """The behaviour strategy of player 1 or 2 equivalent to pairs of a weight and a plan."""
    try:
        given = tuple(WeightedPlan(_number(weight), dict(plan)) for weight, plan in mixture)
    except (TypeError, ValueError):
        raise InputError(
            "a mixed strategy is a list of (weight, {information set: action})"
        ) from None
    tree = _checked(game, player, given)
    behaviour = to_behaviour(tree, player - 1, given)
    _confirm(tree, player - 1, given, behaviour)
    return behaviour


def mixed_strategy(
    game: Game, player: int, behaviour: Mapping[str, Mapping[str, object]]
) -> Mixture:
    """Pairs of a weight and a plan that are equivalent to a behaviour strategy of player 1 or 2."""
    try:
        given = {name: {a: _number(p) for a, p in row.items()} for name, row in behaviour.items()}
    except AttributeError:
        raise InputError("a behaviour strategy is {information set: {action: chance}}") from None
    tree = _checked(game, player, given)
    mixture = to_mixture(tree, player - 1, given)
    _confirm(tree, player - 1, given, mixture)
    return mixture


def _number(value: object) -> Term:
    number = parse_number(value) if isinstance(value, str) else from_python(value)
    if number is None:
        raise InputError(f"the probability {value!r} is not a rational number")
    return number


def _checked(game: Game, player: int, strategy: Strategy) -> TreeGame:
    game.check_built()
    if not isinstance(game, TreeGame) or player not in (1, 2):
        raise InputError("Kuhn's theorem needs a game tree, and the player 1 or 2")
    if lapse := forgetting(game, player - 1):
        raise InputError(f"Kuhn's theorem needs perfect recall, but {lapse}")
    try:
        best_reply(_unpaid(game), player - 1, strategy)
    except NotAStrategyError as error:
        raise InputError(f"this is no strategy of player {player}: {error}") from None
    return game


def _unpaid(game: TreeGame) -> TreeGame:
    """The tree with no payoffs and even chances, on which every strategy meets all that it can."""
    infosets = tuple(
        s._replace(probabilities=tuple(Fraction(1, len(s.actions)) for _ in s.probabilities))
        for s in game.infosets
    )
    return TreeGame(infosets, game.nodes, (0,) * game.size)


def _confirm(game: TreeGame, player: int, given: Strategy, found: Strategy) -> None:
    form = game.sequence_form()
    if form.vector_of(player, given) != form.vector_of(player, found):
        raise CheckFailedError("the two strategies give some sequence different weights")
