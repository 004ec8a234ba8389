"""A game as a `[game]` table, for game files and stored answers."""

from collections.abc import Collection

from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import PI, all_of, substitute, subterms
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.kinds.registry import kind_of
from exactgame.loading.family import Request
from exactgame.version import FORMAT

LARGEST_EMBEDDED = 20_000
LARGEST_WRITTEN_OUT = 1_000_000
"""A larger game that comes from a formula is stored as that formula."""


def check_format(root: Field) -> None:
    """Refuse a file from a later release, whose keys could mean something else."""
    version = root.get("format", FORMAT)
    if not 1 <= version.integer() <= FORMAT:
        raise version.error(f"this release reads format {FORMAT}; a later one needs an upgrade")


def digest_of(data: bytes) -> str:
    import hashlib

    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def whole_table(game: Game) -> dict[str, Json]:
    """The table that holds all of the game."""
    return _with_title_and_domain(kind_of(game).write(game), game)


def game_table(game: Game) -> dict[str, Json]:
    """The table for an answer: the whole game, unless it is large and can be found again."""
    origin = game.origin
    template = origin.template
    if game.size > LARGEST_WRITTEN_OUT and not origin.name and template and template.size == 1:
        values = {
            name: term_text(value)
            for name, value in origin.settings.items()
            if name in template.parameters
        }
        return _with_title_and_domain(kind_of(template).write(template) | {"set": values}, game)
    if game.size <= LARGEST_EMBEDDED or not (origin.name or origin.digest):
        return whole_table(game)
    found = {"name": origin.name} if origin.name else {"file": origin.file, "digest": origin.digest}
    settings = {name: term_text(value) for name, value in origin.settings.items()}
    options = {"rationalize": origin.rationalize, "sheet": origin.sheet, "set": settings}
    options["encoding"] = origin.encoding
    return _with_title_and_domain(found | {k: v for k, v in options.items() if v}, game)


def request_table(request: Request, swept: Collection[str]) -> dict[str, Json]:
    """The table of a game in which the swept parameters are still free."""
    family = request.family
    table = (
        {"name": family.origin.name} if family.template is None else whole_table(family.template)
    )
    settings = {**family.defaults, **request.settings}
    fixed = {name: term_text(value) for name, value in settings.items() if name not in swept}
    own = True if family.template is None else family.template.where
    where = all_of(own, family.where, substitute(request.where, family.origin.let))
    extra = {"title": family.title, "set": fixed, "where": where is not True and term_text(where)}
    return table | {key: value for key, value in extra.items() if value}


def _with_title_and_domain(table: dict[str, Json], game: Game) -> dict[str, Json]:
    title = {"title": game.title} if game.title else {}
    where = {} if game.where is True else {"where": term_text(game.where)}
    return title | table | _constants(game) | where


def _constants(game: Game) -> dict[str, Json]:
    """e is written as `exp(1)`, so only pi needs declaring."""
    formulas = (game.where, *game.formulas)
    if game.origin.let.get("pi") != PI and not any(PI in subterms(term) for term in formulas):
        return {}
    if "pi" in game.parameters:
        raise InputError("the game has both the number pi and a parameter of that name; rename it")
    return {"constants": ["pi"]}


def game_keys(game: Game) -> dict[str, Json]:
    """How a result names its game: its table, the `parameters` set, and their `family`."""
    origin, keys = game.origin, {"game": game_table(game)}
    if origin.settings:
        keys["parameters"] = {name: term_text(value) for name, value in origin.settings.items()}
        if "kind" not in keys["game"]:
            return keys
        if origin.name:
            keys["family"] = {"name": origin.name}
        elif origin.template is not None and origin.template.size <= LARGEST_EMBEDDED:
            keys["family"] = kind_of(origin.template).write(origin.template) | _constants(game)
    return keys
