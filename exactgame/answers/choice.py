"""The answer that `solve` gives for the options asked."""

from dataclasses import replace

from exactgame.answers.answer import Answer
from exactgame.answers.solving import solve
from exactgame.errors import InputError
from exactgame.games.base import FiniteGame, Game
from exactgame.kinds.registry import kind_of
from exactgame.running import checkpoints_as
from exactgame.solvers.options import Options


def answer_for(game: Game, options: Options) -> Answer:
    if options.select != "undominated":
        from exactgame.answers.selection import require_selection

        require_selection(game, options.select)
    if not options.extreme:
        with checkpoints_as(Answer):
            return Answer(solve(game, options))
    options = replace(options, select=options.select if game.is_numeric else "any")
    if game.integers:
        name = min(game.integers)
        raise InputError(f"--all needs a game of one size; set {name}, as in --set {name}=3")
    if not isinstance(game, FiniteGame):
        raise InputError(
            f"the optimal strategies of {kind_of(game).summary(game)} cannot all be listed"
        )
    if game.is_numeric:
        from exactgame.answers.extreme.numeric import list_extreme

        return list_extreme(game, options)
    from exactgame.answers.extreme.parametric import list_by_region

    return list_by_region(game, options)
