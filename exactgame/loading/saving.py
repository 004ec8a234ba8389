"""Write a game in another file format."""

import math
from dataclasses import replace

from exactgame.errors import InputError
from exactgame.formats.json_text import json_text
from exactgame.formats.toml_text import game_toml
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.display import game_heading
from exactgame.kinds.registry import kind_of
from exactgame.loading.tables import whole_table
from exactgame.report import sheet
from exactgame.report.document import Table
from exactgame.report.render import render
from exactgame.running import note
from exactgame.version import FORMAT

GAME_FORMATS = (
    *("csv", "tsv", "text", "xlsx", "nfg", "efg"),
    *("toml", "json", "markdown", "latex", "html"),
)


def converted(game: Game, form: str | None) -> Game:
    """The game in `normal-form` or `reduced-form`, or as it is."""
    if form is None:
        return game
    result = kind_of(game).convert(game, form)
    # It is now another game than the one that its source holds, and must be stored in full.
    origin = replace(game.origin, name="", digest="", indices=(), template=None)
    title = game.title or game.origin.name
    return game if result is game else replace(result, title=title, where=game.where, origin=origin)


def as_matrix(game: Game) -> MatrixGame:
    """The game's normal form."""
    matrix = converted(game, "normal-form")
    if not isinstance(matrix, MatrixGame):
        raise InputError(f"{kind_of(game).summary(game)} has no matrix")
    return matrix


def game_file(game: Game, format: str) -> str | bytes:
    """The contents of a file that holds the game, in one of `GAME_FORMATS`."""
    game.check_built()
    if format == "toml":
        return game_toml(whole_table(game), FORMAT)
    if format == "json":
        return json_text({"format": FORMAT, "game": whole_table(game)})
    if format in ("markdown", "latex", "html"):
        return render([*game_heading(game), *kind_of(game).describe(game)], format)
    if format == "efg":
        return _efg(game)
    if not isinstance(game, MatrixGame):
        raise InputError(
            f"only a matrix can be written as {format}, and this is {kind_of(game).summary(game)}; "
            "add --as normal-form, or write TOML"
        )
    if format == "nfg":
        from exactgame.formats.nfg import nfg_text

        return nfg_text(game)
    if game.where is not True:
        note(f"{format} has no place for the condition {game.where}; TOML keeps it")
    if game.constant != 0:
        note(f"{format} holds player 1's payoffs alone, and not their sum with player 2's")
    table = [matrix_grid(game)]
    if format == "xlsx":
        from exactgame.formats.grids.workbook import workbook_bytes

        return workbook_bytes(sheet.sheet_rows(table))
    return sheet.render(table, "," if format == "csv" else "\t")


def _efg(game: Game) -> str:
    from exactgame.formats.efg import efg_text
    from exactgame.games.tree import TreeGame

    if not isinstance(game, TreeGame):
        raise InputError(f"only a tree can be written as efg, not {kind_of(game).summary(game)}")
    return efg_text(game)


def _reads_as_a_size(game: MatrixGame) -> bool:
    """Whether the first row could be taken for the `m n` that opens a file of lrsnash."""
    first = game.numbers[0]
    return (
        len(first) == 2
        and min(first) > 0
        and game.size - 2 in (math.prod(first), 2 * math.prod(first))
    )


def matrix_grid(game: MatrixGame) -> Table:
    """The payoffs, with labels wherever the file could be misread without them."""
    numbered = all(label == str(k) for p in (0, 1) for k, label in enumerate(game.labels(p), 1))
    if numbered and game.is_numeric and not _reads_as_a_size(game):
        return Table((), game.payoffs)
    rows = [(label, *row) for label, row in zip(game.labels(0), game.payoffs, strict=True)]
    plain = all(label[:1].isalpha() for p in (0, 1) for label in game.labels(p))
    return Table(("" if plain or numbered else "row\\column", *game.labels(1)), rows)
