"""What each command computes."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from exactgame import api
from exactgame.answers.base import Result
from exactgame.errors import InputError, located
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.terms import Term, all_of
from exactgame.formats.game_files import Reading
from exactgame.games.base import Game
from exactgame.loading.games import load_game


def _settings(arguments: Namespace) -> dict[str, Term]:
    settings = {}
    for name, text in arguments.set:
        with located(f"--set {name}"):
            if name in settings:
                raise InputError("it is set twice")
            settings[name] = parse_term(text)
    return settings


def _where(arguments: Namespace) -> Term:
    with located("--where"):
        if not all(text.strip() for text in arguments.where):
            raise InputError("the condition is empty; write one like 'a > 0'")
        return all_of(*map(parse_condition, arguments.where))


def _reading(arguments: Namespace) -> Reading:
    return Reading(arguments.rationalize, arguments.sheet)


def _game(arguments: Namespace) -> Game:
    return load_game(arguments.game, _settings(arguments), _where(arguments), _reading(arguments))


def _about_game(arguments: Namespace, compute: Callable[[Game], Any]) -> Any:
    """Load the game and compute on it, naming it in any complaint that the computation makes."""
    game = _game(arguments)
    with located(game.origin.file or game.origin.name or "standard input"):
        return compute(game)


def solve(arguments: Namespace) -> Any:
    options = {"all": arguments.all, "floats": not arguments.no_floats}
    return _about_game(
        arguments, lambda game: api.solve(game, tolerance=arguments.tolerance, **options)
    )


def verify(arguments: Namespace) -> Result:
    from exactgame.claims import runner
    from exactgame.claims.reading import Context
    from exactgame.loading.games import open_family

    root, reading = runner.read_source(arguments.file), _reading(arguments)
    family = None if arguments.game is None else open_family(arguments.game, reading)
    return runner.verify(root, Context(family, _settings(arguments), _where(arguments), reading))


def kernels(arguments: Namespace) -> Any:
    return _about_game(arguments, lambda game: api.kernels(game, show=arguments.show))


def explain(arguments: Namespace) -> Any:
    return _about_game(
        arguments, lambda game: api.explain(game, arguments.method, steps=arguments.steps)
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
    "verify": verify,
    "kernels": kernels,
    "explain": explain,
    "show": show,
    "convert": convert,
    "list": catalog,
}
