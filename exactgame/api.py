"""The functions of `import exactgame`.

Each takes a game as a path, a catalog name, a game from `load`, or a matrix: a list of rows, a
NumPy array, a pandas data frame or a sympy matrix. Other keyword arguments set its parameters.
"""

from __future__ import annotations

import math
import numbers
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from exactgame.answers.answer import Answer
from exactgame.answers.base import Result
from exactgame.answers.choice import answer_for
from exactgame.errors import InputError, located
from exactgame.exact.terms import Expr, Term, all_of, free_names, symbol
from exactgame.formats.game_files import Reading
from exactgame.games.base import FiniteGame, Game
from exactgame.kinds.display import display_game
from exactgame.loading.family import Family, Request
from exactgame.loading.games import game_table_in, open_family, table_family
from exactgame.loading.objects import Terms
from exactgame.running import checkpoints, time_limit
from exactgame.solvers.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from exactgame.answers.census.base import Census
    from exactgame.answers.explain.lesson import Explanation
    from exactgame.claims.report import Verification
    from exactgame.studies.result import Study
    from exactgame.sweeps.tables import Sweep


def _lean_text(result: Result) -> str:
    from exactgame.lean.export import export

    return export(result).text


Game._display = display_game
Result._lean = _lean_text

P = ParamSpec("P")
T = TypeVar("T")


def _held_to_time(function: Callable[P, T]) -> Callable[P, T]:
    """With a `timeout`, the work is done in a process that can be stopped."""

    @wraps(function)
    def held(*arguments: P.args, **keywords: P.kwargs) -> T:
        reads_input = any(isinstance(each, str) and each == "-" for each in arguments)
        seconds = keywords.get("timeout")
        if reads_input or not isinstance(seconds, numbers.Real) or math.isnan(seconds):
            return function(*arguments, **keywords)
        from exactgame.isolation import call_isolated

        return call_isolated(held, arguments, keywords)

    return held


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
    if isinstance(game, Game) and not parameters and where is None and not rationalize:
        return game
    return _request(game, parameters, where, Reading(rationalize, str(sheet))).game()


def _request(
    game: object, parameters: Mapping[str, object], where: object, reading: Reading
) -> Request:
    terms = Terms()
    settings, condition = _settings(parameters, where, terms)
    family = _family(game, reading.knowing(settings.keys() | free_names(condition)), terms)
    return Request.of(family, settings, condition, reading.rationalize)


def _settings(
    parameters: Mapping[str, object], where: object, terms: Terms
) -> tuple[dict[str, Term], Term]:
    settings = {}
    for name, value in parameters.items():
        with located(name):
            settings[name] = terms.value(value)
    with located("where"):
        return settings, terms.condition(where)


def _family(game: object, reading: Reading, terms: Terms) -> Family:
    """The game, under the assumptions of all the symbols that the caller has used."""
    if isinstance(game, str | os.PathLike):
        family = open_family(os.fspath(game), reading)
    elif (table := game_table_in(game)) is not None:
        family = table_family(table, "", reading)
    else:
        from exactgame.loading.libraries import game_from

        built = game if isinstance(game, Game) else game_from(game, terms, reading)
        if reading.rationalize:
            from exactgame.formats.rounding import rationalized

            origin = replace(built.origin, digest="")
            built = replace(rationalized(built, "the game"), origin=origin)
        family = Family.of(built, built.origin.name or built.origin.file or "the game")
    origin = replace(family.origin, symbols={**family.origin.symbols, **terms.symbols})
    return replace(family, origin=origin, where=all_of(family.where, terms.assumptions()))


def _rereadable(game: object) -> object:
    """With lists in place of iterators, which the first reading would use up."""
    if isinstance(game, Iterator) or (
        type(game) is list and game and isinstance(game[0], Iterator)
    ):
        return [list(row) if isinstance(row, Iterator) else row for row in game]
    return game


def _unless_parameters(
    game: object, parameters: dict[str, Any], /, **keywords: Any
) -> dict[str, Any]:
    """The keywords that are given. One that names a parameter joins `parameters` instead."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if (
        not given
        or callable(game)
        or isinstance(game, Result)
        or (isinstance(game, str) and game == "-")
    ):
        return given
    reading = Reading(False, str(parameters.get("sheet", ""))).knowing([*given, *parameters])
    family = _family(game, reading, Terms())
    formulas = {k: v for k, v in parameters.items() if k not in ("rationalize", "sheet", "where")}
    for name in family.settable(_settings(formulas, None, Terms())[0]) & given.keys():
        parameters[name] = given.pop(name)
    return given


def _whole(name: str, value: Any) -> Any:
    """The value as an `int`, or None if it is None."""
    try:
        return None if value is None else operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None


@_held_to_time
def solve(
    game: object,
    /,
    *,
    all: bool = False,
    floats: bool = True,
    where: object = None,
    tolerance: object = None,
    select: Any = None,
    jobs: Any = None,
    scheduler: Any = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Answer:
    """The game's value and optimal strategies, checked; for all values of any free parameter.

    `all` lists every extreme optimal strategy, and `floats=False` uses rational pivoting alone.
    `tolerance` is how far apart bounds may be if no exact value is found.
    `jobs` or `scheduler` shares out the line of one free parameter, as in `table`.
    `select` is `undominated` (the default), `any`, `proper` or `centre`.
    """
    with time_limit(timeout):
        game = _rereadable(game)
        keywords = _unless_parameters(
            game, parameters, select=select, jobs=jobs, scheduler=scheduler
        )
        options = solving_options(all, floats, tolerance, **keywords)
        return answer_for(load(game, where=where, **parameters), options)


def solving_options(
    all: bool,
    floats: bool,
    tolerance: object,
    select: str | None = None,
    jobs: Any = 1,
    scheduler: str | None = None,
) -> Options:
    width = None if tolerance is None else Terms().term(tolerance)
    if isinstance(width, Expr) or (width is not None and width <= 0):
        raise InputError("the tolerance must be a positive number")
    options = Options(
        all, floats, None if width is None else Fraction(width), select=select or "undominated"
    )
    if jobs == 1 and scheduler is None:
        return options
    from exactgame.sweeps.sweep import Workers

    return replace(options, pool=Workers(_whole("jobs", jobs) or 0, scheduler))


@_held_to_time
def study(
    game: object, parameter: object, /, *, timeout: float | None = None, **parameters: Any
) -> Study:
    """How the value depends on one free parameter: its direction, derivative, extrema and limits.

    `game` may be an answer, which is then not solved again. A parameter with a default is freed.
    """
    from exactgame.studies.result import require_parameter, study_of

    name = str(parameter)
    with time_limit(timeout), checkpoints(None):
        if isinstance(game, Answer) and not parameters:
            require_parameter(game.game, name)
            return study_of(game, name)
        source = game.game if isinstance(game, Answer) else _rereadable(game)
        if not isinstance(source, Game):
            _unless_parameters(source, parameters, **{name: parameters.get(name, symbol(name))})
        loaded = load(source, **parameters)
        require_parameter(loaded, name)
        return study_of(answer_for(loaded, Options()), name)


def extreme_strategies(game: object, /, player: int | None = None, **parameters: Any) -> Any:
    """A lazy iterator over the extreme optimal strategies of `player`, 1 or 2.

    With no player, the pair of both players' iterators.
    """
    from exactgame.answers.extreme.numeric import iterate

    loaded = load(game, **parameters)
    if not isinstance(loaded, FiniteGame) or not loaded.is_numeric:
        raise InputError("this needs a finite game with every parameter set; try solve(all=True)")
    if (player := _whole("player", player)) not in (None, 1, 2):
        raise InputError(f"the player must be 1 or 2, not {player!r}")
    iterators: tuple[Iterator[Any], ...] = tuple(iterate(loaded, index) for index in (0, 1))
    return iterators if player is None else iterators[player - 1]


@_held_to_time
def kernels(
    game: object,
    /,
    *,
    show: Iterable[tuple[Sequence[int], Sequence[int]]] = (),
    timeout: float | None = None,
    **parameters: Any,
) -> Census:
    """The Shapley-Snow census of the square submatrices.

    `show` lists the submatrices whose adjugates are wanted, as rows and columns counted from 1.
    """
    from exactgame.answers.census.numeric import census_of
    from exactgame.loading.saving import as_matrix

    try:
        wanted = [(_from_zero(rows), _from_zero(columns)) for rows, columns in show]
    except (TypeError, ValueError):
        raise InputError("show lists pairs of rows and columns, as in [([1, 2], [1, 3])]") from None
    with time_limit(timeout):
        return census_of(as_matrix(load(game, **parameters)), wanted)


def _from_zero(numbers: Iterable[int]) -> list[int]:
    return [operator.index(k) - 1 for k in numbers]


@_held_to_time
def explain(
    game: object,
    /,
    method: str | None = None,
    *,
    steps: int | None = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Explanation:
    """A worked solution, by the method named or else by one that suits the game."""
    from exactgame.answers.explain import methods

    with time_limit(timeout):
        return methods.explain(load(game, **parameters), method, _whole("steps", steps))


@_held_to_time
def table(
    game: object,
    /,
    over: Mapping[str, object],
    *,
    columns: str | Sequence[str] = "value",
    decimals: int | None = None,
    common_denominator: bool = False,
    across: Any = None,
    actions: Any = None,
    floats: bool = True,
    jobs: int = 1,
    scheduler: str | None = None,
    where: object = None,
    rationalize: bool = False,
    sheet: str = "",
    timeout: float | None = None,
    **parameters: object,
) -> Sweep:
    """Solve the game at each combination of the values in `over`.

    Each entry of `over` is an iterable of numbers, or text such as `0..2:1/4`. `across` is one
    more such entry, whose values head the columns. Each label in `actions` gets a column. `game`
    may be a function, which is called with the parameters by name.
    """
    from exactgame.sweeps.columns import Style
    from exactgame.sweeps.sweep import Workers, sweep

    if not isinstance(over, Mapping):
        raise InputError("over maps each name to its values, as in {'n': range(1, 9)}")
    over = {str(name): values for name, values in over.items()}
    game = _rereadable(game)
    keywords = _unless_parameters(game, parameters, across=across, actions=actions)
    across = keywords.get("across", {})
    if not isinstance(across, Mapping) or len(across) > 1 or over.keys() & map(str, across):
        raise InputError("across maps one more name to its values, as in {'m': range(3)}")
    over |= {str(name): values for name, values in across.items()}
    places, name = _whole("decimals", decimals), str(next(iter(across), ""))
    style = Style.of(
        columns or "value", places, common_denominator, keywords.get("actions", ()), name
    )
    if callable(game):
        from exactgame.sweeps.functions import function_family

        family = function_family(game, [*over, *parameters], partial(load, rationalize=rationalize))
        request = Request(family, *_settings(parameters, where, Terms()))
    else:
        request = _request(
            game, parameters, where, Reading(rationalize, str(sheet), frozenset(over))
        )
    with time_limit(timeout):
        return sweep(request, over, style, floats, Workers(_whole("jobs", jobs) or 0, scheduler))


def plot(
    game: object,
    /,
    path: str | os.PathLike[str] | None = None,
    *,
    kind: str | None = None,
    ax: Any = None,
    timeout: float | None = None,
    **parameters: Any,
) -> Figure:
    """The picture that suits the game, as a matplotlib figure; also saved, if `path` is given.

    `game` may be an answer or a table, which is then not solved again. `ax` is the axes to draw in.
    """
    from exactgame.drawing.figures import figure_bytes
    from exactgame.formats.files import format_of, write_file
    from exactgame.plots.choice import draw

    if not isinstance(path, str | os.PathLike | None):
        raise InputError("the path must be a file's name; for a stream, call the figure's savefig")
    with time_limit(timeout):
        game = _rereadable(game)
        axes = _unless_parameters(game, parameters, ax=ax).get("ax")
        if isinstance(game, Result) and parameters:
            raise InputError(f"a result is drawn as it is; set {min(parameters)} before solving")
        figure = draw(game if isinstance(game, Result) else load(game, **parameters), kind, axes)
    if path is not None:
        write_file(os.fspath(path), figure_bytes(figure, format_of(os.fspath(path))))
    return figure


@_held_to_time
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
    from exactgame.claims.judging.referee import Referee
    from exactgame.claims.reading.files import Context
    from exactgame.formats.json_text import read_json, read_mapping

    with time_limit(timeout):
        if isinstance(claims, Result):
            root = read_json(claims.render("json"), "the answer")
        elif isinstance(claims, Mapping):
            root = read_mapping(claims, "the dictionary")
        elif isinstance(claims, str | os.PathLike):
            root = runner.read_source(os.fspath(claims))
        else:
            raise InputError("claims are a path, an audit's name, an answer or a dictionary")
        terms = Terms()
        settings, condition = _settings(parameters, where, terms)
        condition = all_of(condition, game is not None or terms.assumptions())

        def open_game(reading: Reading) -> Family:
            return _family(game, reading, terms)

        reading = Reading(rationalize, str(sheet))
        context = Context(None if game is None else open_game, settings, condition, reading)
        return runner.verify(root, context, Referee())
