"""Strategies of any kind of game, as claims and answers spell them."""

from typing import Any

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.statements import Family, Misshapen
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.running import tick


def read_strategy(game: Game, player: int, data: Field) -> Any:
    """A strategy, a `Family` of them, or `Misshapen`."""
    if not (data.is_table and data.entries().keys() == {"family", "within", "up_to"}):
        try:
            return kind_of(game).read_strategy(game, player, data)
        except NotAStrategyError as error:
            return Misshapen(str(error))
    name = data["within"].name()
    members = read_strategy(game, player, data["family"].allowing([name]))
    return Family(members, name, data["up_to"].term())


def read_list(game: Game, player: int, data: Field) -> tuple[Any, ...]:
    """Strategies. In a long list of mixtures, each distinct number is parsed only once."""
    terms: dict[str, Term] = {}
    strategies = []
    for item in data.items():
        tick()
        texts = item.data
        if (
            isinstance(game, MatrixGame)
            and isinstance(texts, list)
            and set(map(type, texts)) == {str}
        ):
            if not terms.keys() >= set(texts):
                terms |= zip(texts, item.terms(), strict=True)
            strategies.append(tuple(map(terms.__getitem__, texts)))
        else:
            strategies.append(read_strategy(game, player, item))
    return tuple(strategies)
