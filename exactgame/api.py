"""The functions of `import exactgame`.

Each takes a game as a path, a catalog name, a game from `load`, or a matrix: a list of rows, a
NumPy array, a pandas data frame or a sympy matrix. Other keyword arguments set its parameters.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactgame.answers.base import Answer, Options, Result
from exactgame.answers.solving import solve_game
from exactgame.errors import InputError, located
from exactgame.exact.terms import Expr, all_of, free_names
from exactgame.formats.game_files import Reading
from exactgame.games.base import FiniteGame, Game
from exactgame.loading.family import Family
from exactgame.loading.games import open_family
from exactgame.loading.objects import Terms, matrix_from
from exactgame.running import time_limit

if TYPE_CHECKING:
    from exactgame.claims.report import Verification


def load(
    game: object,
    /,
    *,
    where: object = None,
    rationalize: bool = False,
    sheet: str = "",
    **parameters: object,
) -> Game:
    """Read a game, set some of its parameters, and restrict the others to `where`."""
    terms = Terms()
    settings = {}
    for name, value in parameters.items():
        with located(name):
            settings[name] = terms.term(value)
    with located("where"):
        condition = terms.condition(where)
    reading = Reading(rationalize, sheet, frozenset(settings) | free_names(condition))
    family = _family(game, reading, terms)
    if isinstance(game, Game) and not settings and condition is True and not rationalize:
        return game
    origin = replace(family.origin, symbols={**family.origin.symbols, **terms.symbols})
    family = replace(family, origin=origin, where=all_of(family.where, terms.assumptions()))
    return family.game(settings, condition)


def _family(game: object, reading: Reading, terms: Terms) -> Family:
    if isinstance(game, str | os.PathLike):
        return open_family(os.fspath(game), reading)
    built = game if isinstance(game, Game) else matrix_from(game, terms)
    if reading.rationalize:
        from exactgame.formats.rounding import rationalized

        built = replace(rationalized(built, "the game"), origin=replace(built.origin, digest=""))
    return Family.of(built, built.origin.name or built.origin.file or "the game")


def solve(
    game: object,
    /,
    *,
    all: bool = False,
    floats: bool = True,
    where: object = None,
    tolerance: object = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Any:
    """The game's value and optimal strategies, checked; for all values of any free parameter.

    `all` lists every extreme optimal strategy, and `floats=False` uses rational pivoting alone.
    On the unit square, `tolerance` is how far apart bounds may be if no exact value is found.
    """
    width = None if tolerance is None else Terms().term(tolerance)
    if isinstance(width, Expr) or (width is not None and width <= 0):
        raise InputError("the tolerance must be a positive number")
    options = Options(all, floats, None if width is None else Fraction(width))
    with time_limit(timeout):
        return solve_game(load(game, where=where, **parameters), options)


def extreme_strategies(game: object, /, player: int | None = None, **parameters: Any) -> Any:
    """A lazy iterator over the extreme optimal strategies of `player`, 1 or 2.

    With no player, the pair of both players' iterators.
    """
    from exactgame.answers.extreme import iterate

    loaded = load(game, **parameters)
    if not isinstance(loaded, FiniteGame) or not loaded.is_numeric:
        raise InputError("this needs a finite game with every parameter set; try solve(all=True)")
    if player not in (None, 1, 2):
        raise InputError(f"the player must be 1 or 2, not {player!r}")
    iterators: tuple[Iterator[Any], ...] = tuple(iterate(loaded, index) for index in (0, 1))
    return iterators if player is None else iterators[player - 1]


def kernels(
    game: object,
    /,
    *,
    show: Iterable[tuple[Sequence[int], Sequence[int]]] = (),
    timeout: float | None = None,
    **parameters: Any,
) -> Any:
    """The Shapley-Snow census of the square submatrices.

    `show` lists the submatrices whose adjugates are wanted, as rows and columns counted from 1.
    """
    from exactgame.answers import kernels as census
    from exactgame.loading.saving import as_matrix

    wanted = [([i - 1 for i in rows], [j - 1 for j in columns]) for rows, columns in show]
    with time_limit(timeout):
        return census.kernels(as_matrix(load(game, **parameters)), wanted)


def explain(
    game: object,
    /,
    method: str | None = None,
    *,
    steps: int | None = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Answer:
    """A worked solution, by the method named or else by one that suits the game."""
    from exactgame.answers import explain as worked

    with time_limit(timeout):
        return worked.explain(load(game, **parameters), method, steps)


def verify(
    claims: object,
    /,
    game: object = None,
    *,
    where: object = None,
    rationalize: bool = False,
    sheet: str = "",
    timeout: float | None = None,
    **parameters: object,
) -> Verification:
    """Prove or refute each claim of a file or audit, or re-check an answer.

    `claims` is a path, an audit's name, a result of `solve`, or a file's contents as a dictionary.
    `game` stands in for the game that it names.
    """
    from exactgame.claims import runner
    from exactgame.claims.reading import Context
    from exactgame.formats.json_text import read_json, read_mapping

    with time_limit(timeout):
        if isinstance(claims, Result):
            root = read_json(claims.render("json"), "the answer")
        elif isinstance(claims, Mapping):
            root = read_mapping(claims, "the claims")
        elif isinstance(claims, str | os.PathLike):
            root = runner.read_source(os.fspath(claims))
        else:
            raise InputError("claims are a path, an audit's name, an answer or a dictionary")
        terms, reading = Terms(), Reading(rationalize, sheet, frozenset(parameters))
        settings = {name: terms.term(value) for name, value in parameters.items()}
        family = None if game is None else _family(game, reading, terms)
        return runner.verify(root, Context(family, settings, where, reading))
