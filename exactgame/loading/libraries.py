"""The game in a Python object, be it a matrix or a game of Nashpy, pygambit or OpenSpiel.

Objects are known by the package of their class, so none of those packages is ever imported.
"""

from typing import Any

from exactgame.errors import located
from exactgame.formats.game_files import Reading
from exactgame.formats.rounding import note_rounded
from exactgame.games.base import Game
from exactgame.loading.matrices import MatrixReader, library_of
from exactgame.loading.objects import Terms


def game_from(data: Any, terms: Terms, reading: Reading) -> Game:
    game = _read(data, terms, MatrixReader(terms, reading.names))
    if terms.inexact and not reading.rationalize:
        note_rounded(game, "the game")
    return game


def _read(data: Any, terms: Terms, matrices: MatrixReader) -> Game:
    library = library_of(data)
    if "nashpy" in library and hasattr(data, "payoff_matrices"):
        with located("the Nashpy game"):
            return matrices.pair(*data.payoff_matrices)
    if "pygambit" in library and hasattr(data, "to_nfg"):
        terms.inexact = True  # It keeps a float as its decimal.
        return _gambit(data)
    if "pyspiel" in library and hasattr(data, "new_initial_state"):
        from exactgame.loading.open_spiel import spiel_game

        terms.inexact = True
        with located(str(data)):
            return spiel_game(data)
    game = matrices.read(data)
    matrices.review(game)
    return game


def _gambit(game: Any) -> Game:
    """Gambit's files hold its numbers exactly, and change less than its classes do."""
    from exactgame.formats.efg import read_efg
    from exactgame.formats.nfg import read_nfg

    name = "the pygambit game"
    if type(game).__name__ == "ExtensiveGame" or getattr(game, "is_tree", False):
        return read_efg(game.to_efg(), name)
    return read_nfg(game.to_nfg(), name)
