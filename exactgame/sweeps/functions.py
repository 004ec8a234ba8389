"""A family of games that a caller's function makes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from exactgame.errors import InputError
from exactgame.exact.terms import Expr
from exactgame.games.base import Game
from exactgame.loading.family import Family, Settings


@dataclass(frozen=True)
class ByFunction:
    """Calls the function with each parameter by name, as an `int` or a `Fraction`."""

    function: Callable[..., object]
    load: Callable[[object], Game]

    def __call__(self, settings: Settings) -> Game:
        if formulas := [name for name, value in settings.items() if isinstance(value, Expr)]:
            raise InputError(
                f"a function that makes the game takes numbers, and {formulas[0]} is none"
            )
        return self.load(self.function(**settings))


def function_family(
    function: Callable[..., object], names: Iterable[str], load: Callable[[object], Game]
) -> Family:
    title = getattr(function, "__name__", "").strip("<>").replace("lambda", "") or "The game"
    return Family(title, ByFunction(function, load), frozenset(names))
