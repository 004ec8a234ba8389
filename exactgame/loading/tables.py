"""A game as a `[game]` table, for game files and stored answers."""

from exactgame.exact.printing import term_text
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.kinds.registry import kind_of

FORMAT = 1
"""The version of game, claims and answer files."""

LARGEST_EMBEDDED = 20_000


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
    if game.size <= LARGEST_EMBEDDED or not (origin.name or origin.digest):
        return whole_table(game)
    found = {"name": origin.name} if origin.name else {"file": origin.file, "digest": origin.digest}
    settings = {name: term_text(value) for name, value in origin.settings.items()}
    options = {"rationalize": origin.rationalize, "sheet": origin.sheet, "set": settings}
    return _with_title_and_domain(found | {k: v for k, v in options.items() if v}, game)


def _with_title_and_domain(table: dict[str, Json], game: Game) -> dict[str, Json]:
    title = {"title": game.title} if game.title else {}
    where = {} if game.where is True else {"where": term_text(game.where)}
    return title | table | where
