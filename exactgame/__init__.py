"""Two-person zero-sum games, solved in exact arithmetic and proved.

The public interface is what `__all__` lists. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exactgame.errors import ExactGameError, InputError, UndecidedError

if TYPE_CHECKING:
    from exactgame.answers.kuhn import behaviour_strategy, mixed_strategy
    from exactgame.api import explain, extreme_strategies, kernels, load, plot, solve, table, verify
    from exactgame.games.rules import from_rules

__all__ = [
    "ExactGameError",
    "InputError",
    "UndecidedError",
    "behaviour_strategy",
    "explain",
    "extreme_strategies",
    "from_rules",
    "kernels",
    "load",
    "mixed_strategy",
    "plot",
    "solve",
    "table",
    "verify",
]

_HOMES = {
    "from_rules": "games.rules",
    "behaviour_strategy": "answers.kuhn",
    "mixed_strategy": "answers.kuhn",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a function when it is first used, so that the command starts fast."""
        if name not in __all__:
            raise AttributeError(f"module 'exactgame' has no attribute {name!r}")
        return getattr(import_module(f"exactgame.{_HOMES.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return __all__
