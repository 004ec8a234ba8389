"""The functions that build the catalog's games from rules, by the names that its files use."""

from collections.abc import Callable, Mapping

from exactgame.catalog.rules import goofspiel, johnson, kuhn, leduc, liars_dice
from exactgame.games.base import Game

BUILDERS: Mapping[str, Callable[..., Game]] = {
    "goofspiel:goofspiel": goofspiel.goofspiel,
    "johnson:game_three": johnson.game_three,
    "kuhn:drop_or_bet": kuhn.drop_or_bet,
    "kuhn:poker": kuhn.poker,
    "leduc:leduc": leduc.leduc,
    "liars_dice:liars_dice": liars_dice.liars_dice,
}
