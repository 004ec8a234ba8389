"""Find the kind that serves a game. Each is imported on first use, to keep start-up short."""

from importlib import import_module
from typing import Any

from exactgame.formats.fields import Field, suggestion
from exactgame.games.base import FiniteGame, Game
from exactgame.kinds.base import FiniteKind, Kind

_FILE_KINDS = ("matrix", "constrained", "tree", "board", "square")


def _kind(name: str) -> Any:
    return import_module(f"exactgame.kinds.{name}.kind").KIND


def kind_of(game: Game) -> Kind[Any]:
    kind: Kind[Any] = _kind(game.kind)
    return kind


def finite_kind_of(game: FiniteGame[Any]) -> FiniteKind[Any, Any]:
    kind: FiniteKind[Any, Any] = _kind(game.kind)
    return kind


def kind_for_table(table: Field) -> Kind[Any]:
    """The kind that reads a `[game]` table."""
    name = table["kind"].text()
    if name not in (*_FILE_KINDS, "lazy"):
        raise table["kind"].error(f"unknown kind; {suggestion(name, _FILE_KINDS)}")
    by_formula = (
        name == "matrix" and "payoffs" not in table and ("payoff" in table or "rows" in table)
    )
    kind: Kind[Any] = _kind("formula" if by_formula else name)
    return kind
