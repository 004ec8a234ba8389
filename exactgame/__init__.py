"""Two-person zero-sum games, solved in exact arithmetic and proved.

The public interface is what `__all__` lists. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exactgame.errors import ExactGameError, InputError, UndecidedError
from exactgame.version import VERSION

if TYPE_CHECKING:
    from exactgame.answers.answer import Answer
    from exactgame.answers.census.base import Census
    from exactgame.answers.explain.lesson import Explanation
    from exactgame.answers.kuhn import behaviour_strategy, mixed_strategy
    from exactgame.api import (
        explain,
        extreme_strategies,
        kernels,
        load,
        plot,
        solve,
        study,
        table,
        verify,
    )
    from exactgame.checking.pieces import Piece
    from exactgame.claims.report import Verdict, Verification
    from exactgame.games.base import Game
    from exactgame.games.matrix import MatrixGame
    from exactgame.games.rules import from_rules
    from exactgame.games.tree import TreeGame
    from exactgame.loading.functions import from_function
    from exactgame.loading.states import from_states
    from exactgame.studies.result import Study
    from exactgame.sweeps.tables import Sweep

__version__ = VERSION

__all__ = [
    "Answer",
    "Census",
    "ExactGameError",
    "Explanation",
    "Game",
    "InputError",
    "MatrixGame",
    "Piece",
    "Study",
    "Sweep",
    "TreeGame",
    "UndecidedError",
    "Verdict",
    "Verification",
    "behaviour_strategy",
    "explain",
    "extreme_strategies",
    "from_function",
    "from_rules",
    "from_states",
    "kernels",
    "load",
    "mixed_strategy",
    "plot",
    "solve",
    "study",
    "table",
    "verify",
]

_HOMES = {
    "Census": "exactgame.answers.census.base",
    "Explanation": "exactgame.answers.explain.lesson",
    "MatrixGame": "exactgame.games.matrix",
    "Piece": "exactgame.checking.pieces",
    "Study": "exactgame.studies.result",
    "Sweep": "exactgame.sweeps.tables",
    "TreeGame": "exactgame.games.tree",
    "Verdict": "exactgame.claims.report",
    "Verification": "exactgame.claims.report",
    "behaviour_strategy": "exactgame.answers.kuhn",
    "from_function": "exactgame.loading.functions",
    "from_rules": "exactgame.games.rules",
    "from_states": "exactgame.loading.states",
    "mixed_strategy": "exactgame.answers.kuhn",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a name when it is first used, so that the command starts fast."""
        if name not in __all__:
            raise AttributeError(f"module 'exactgame' has no attribute {name!r}")
        from exactgame import api

        return getattr(import_module(_HOMES[name]) if name in _HOMES else api, name)

    def __dir__() -> list[str]:
        return __all__
