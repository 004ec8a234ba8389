"""Matrices given by a formula."""

from exactgame.errors import InputError, located
from exactgame.exact.parser import parse_index_set
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Expr, all_of, symbol
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.games.formula import FormulaGame
from exactgame.kinds.base import COMMON_KEYS, Kind
from exactgame.report.document import Bullets, Document, Math


class FormulaKind(Kind[FormulaGame]):
    def read(self, table: Field) -> FormulaGame:
        table.only(*COMMON_KEYS, "rows", "columns", "payoff")
        rows, columns = _index_set(table["rows"]), _index_set(table["columns"])
        payoff = table["payoff"].allowing(rows.indices + columns.indices).term()
        with located(table.place):
            return FormulaGame(rows, columns, payoff)

    def write(self, game: FormulaGame) -> dict[str, Json]:
        return {
            "kind": "matrix",
            "rows": str(game.rows),
            "columns": str(game.columns),
            "payoff": term_text(game.payoff),
        }

    def summary(self, game: FormulaGame) -> str:
        return "a matrix game, by formula"

    def describe(self, game: FormulaGame) -> Document:
        sides = [("Rows: ", _shown(game.rows)), ("Columns: ", _shown(game.columns))]
        return [Bullets([*sides, ("Payoff to player 1, who picks the row: ", game.payoff)])]

    def convert(self, game: FormulaGame, form: str) -> Game:
        name = min(game.integers)
        raise InputError(f"the size of the matrix depends on {name}; set it, as in --set {name}=3")


def _shown(indices: IndexSet) -> Math:
    """The set as it is typed; and where it is typeset, as the inequalities of its indices."""
    bounds = (
        Expr("<=", sides)
        for each in indices.ranges
        for sides in ((each.first, symbol(each.name)), (symbol(each.name), each.last))
    )
    return Math(str(indices), all_of(*bounds, indices.filter))


def _index_set(field: Field) -> IndexSet:
    text = field.text()
    with located(field.place):
        indices = parse_index_set(text)
    return indices.map_terms(field.allowing(indices.indices).resolve)


KIND = FormulaKind()
