"""What each command computes."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from exactgame import api
from exactgame.answers.base import Result
from exactgame.answers.choice import answer_for
from exactgame.errors import InputError, located
from exactgame.exact.parser import parse_condition, parse_value
from exactgame.exact.terms import Term, all_of, free_names, symbol
from exactgame.formats.game_files import Reading
from exactgame.games.base import Game
from exactgame.loading.family import Request
from exactgame.loading.games import open_family


def _settings(arguments: Namespace) -> dict[str, Term]:
    settings = {}
    for name, text in arguments.set:
        with located(f"--set {name}"):
            if name in settings:
                raise InputError("it is set twice")
            settings[name] = parse_value(text)
    return settings


def _where(arguments: Namespace) -> Term:
    with located("--where"):
        if not all(text.strip() for text in arguments.where):
            raise InputError("the condition is empty; write one like 'a > 0'")
        return all_of(*map(parse_condition, arguments.where))


def _reading(arguments: Namespace) -> Reading:
    return Reading(arguments.rationalize, arguments.sheet, encoding=arguments.encoding)


def _request(arguments: Namespace, swept: Iterable[str] = ()) -> Request:
    settings, where = _settings(arguments), _where(arguments)
    reading = _reading(arguments).knowing([*settings, *free_names(where), *swept])
    return Request.of(open_family(arguments.game, reading), settings, where, reading.rationalize)


def _about_game(arguments: Namespace, compute: Callable[[Game], Any]) -> Any:
    """Load the game and compute on it, naming it in any complaint that the computation makes."""
    request = _request(arguments)
    game = request.game()
    with located(request.family.place):
        return compute(game)


def solve(arguments: Namespace) -> Any:
    options = api.solving_options(
        arguments.all,
        not arguments.no_floats,
        arguments.tolerance,
        arguments.select,
        arguments.jobs,
        arguments.scheduler,
    )
    return _about_game(arguments, lambda game: answer_for(game, options))


def study(arguments: Namespace) -> Any:
    name, request = arguments.parameter, _request(arguments, [arguments.parameter])
    freed = (
        {name: symbol(name)}
        if name in request.family.defaults.keys() - request.settings.keys()
        else {}
    )
    game = request.game(freed)
    with located(request.family.place):
        return api.study(game, name)


def verify(arguments: Namespace) -> Result:
    from exactgame.claims import runner
    from exactgame.claims.judging.referee import Referee
    from exactgame.claims.reading.files import Context

    encoding = "" if arguments.game else arguments.encoding
    root, reading = runner.read_source(arguments.file, encoding), _reading(arguments)
    open_game = None if arguments.game is None else partial(open_family, arguments.game)
    return runner.verify(
        root, Context(open_game, _settings(arguments), _where(arguments), reading), Referee()
    )


def lean_file(result: Any) -> tuple[str, int]:
    from exactgame.lean.export import export

    return export(result)


def kernels(arguments: Namespace) -> Any:
    return _about_game(arguments, lambda game: api.kernels(game, show=arguments.show))


def explain(arguments: Namespace) -> Any:
    return _about_game(
        arguments, lambda game: api.explain(game, arguments.method, steps=arguments.steps)
    )


def table(arguments: Namespace) -> Result:
    from exactgame.sweeps.columns import Style
    from exactgame.sweeps.sweep import Workers, sweep

    listed = [*arguments.over, *filter(None, [arguments.across])]
    over, across = dict(listed), arguments.across[0] if arguments.across else ""
    if len(over) < len(listed):
        raise InputError("--over names a parameter twice; list all of its values in one")
    style = Style.of(
        arguments.columns, arguments.places, arguments.common_denominator, arguments.action, across
    )
    workers = Workers(arguments.jobs, arguments.scheduler)
    request = _request(arguments, over)
    return sweep(request, over, style, not arguments.no_floats, workers, arguments.output)


def plot(arguments: Namespace) -> Any:
    from exactgame.drawing.figures import check_format, figure_bytes

    check_format(arguments.format)
    return _about_game(
        arguments, lambda game: figure_bytes(api.plot(game, kind=arguments.kind), arguments.format)
    )


def show(arguments: Namespace) -> Any:
    from exactgame.answers.showing import Shown
    from exactgame.loading.saving import converted

    return _about_game(arguments, lambda game: Shown(converted(game, arguments.form)))


def convert(arguments: Namespace) -> Any:
    from exactgame.loading.saving import GAME_FORMATS, converted, game_file

    if arguments.format not in GAME_FORMATS:
        raise InputError(
            "name the format with -o FILE, ending in .csv, .tsv, .txt, .xlsx, .nfg, .efg, .toml, "
            ".json, .md or .tex, or with --format"
        )
    return _about_game(
        arguments, lambda game: game_file(converted(game, arguments.form), arguments.format)
    )


def catalog(arguments: Namespace) -> Result:
    from exactgame.answers.showing import Catalog

    return Catalog()


COMMANDS: dict[str, Callable[[Namespace], Result | str | bytes]] = {
    "solve": solve,
    "study": study,
    "verify": verify,
    "kernels": kernels,
    "explain": explain,
    "table": table,
    "plot": plot,
    "show": show,
    "convert": convert,
    "list": catalog,
}
