"""A game as it is shown, and the heading that names it above a result."""

from collections.abc import Mapping

from exactgame.exact.terms import Expr, Term, is_object, symbol, whole_in, without_wholeness
from exactgame.games.base import Game
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Document, Heading, Line, Paragraph, joined, point_line
from exactgame.report.render import render

_LARGEST_DISPLAYED = 2_500


def game_name(game: Game) -> Line:
    """The game's title, or else its source, with the parameters that were set."""
    origin = game.origin
    return named(game.title or origin.name or origin.file or "The game", origin.settings)


def named(name: str, settings: Mapping[str, Term]) -> Line:
    changed = {
        key: value
        for key, value in settings.items()
        if value != symbol(key) and not _is_data(value)
    }
    return (name, " (", point_line(changed), ")") if changed else name


def game_heading(game: Game) -> Document:
    summary = kind_of(game).summary(game)
    where, whole = without_wholeness(game.where), sorted(whole_in(game.where))
    domain: Line = (
        (", for whole ", joined(map(symbol, whole))) if whole else (),
        () if where is True else (", where ", where),
    )
    return [Heading(game_name(game)), Paragraph((summary[0].upper(), summary[1:], domain, "."))]


def display_game(game: Game, format: str) -> str:
    """The game for a prompt or a notebook: in full, unless it would flood the screen."""
    body = kind_of(game).describe(game) if game.size <= _LARGEST_DISPLAYED else ()
    return render([*game_heading(game), *body], format).rstrip("\n")


def _is_data(value: Term) -> bool:
    """Whether it is a graph, a table or a long list, which would flood a heading."""
    return isinstance(value, Expr) and is_object(value) and (value.op != "list" or value.size > 13)
