"""Games whose strategy sets are too large to list."""

from collections.abc import Callable, Iterator
from typing import Any

from exactgame.checking.mixtures import Entries
from exactgame.checking.pieces import Piece
from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.sets import count_text
from exactgame.exact.terms import Point, Term
from exactgame.exact.values import listed, python_value
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.games.formula import SetGame, member_label
from exactgame.kinds.base import Kind
from exactgame.kinds.formula import reading as formula_reading
from exactgame.kinds.formula.kind import FormulaKind
from exactgame.kinds.sets import reading
from exactgame.report.document import Document, Line, Table
from exactgame.solvers.options import Options


class SetKind(Kind[SetGame, Entries]):
    read_strategy = staticmethod(reading.read_strategy)

    def read(self, table: Field) -> SetGame:
        return formula_reading.read(table).recast(SetGame)

    def write(self, game: SetGame) -> dict[str, Json]:
        return FormulaKind().write(game)

    def summary(self, game: SetGame) -> str:
        if game.integers:
            return "a matrix game, by formula"
        sizes = [over.size() for over in (game.rows, game.columns)]
        height, width = (count_text(s.number) if s.is_exact else "many" for s in sizes)
        return f"a matrix game with {height} rows and {width} columns, in its flow form"

    def describe(self, game: SetGame) -> Document:
        return FormulaKind().describe(game)

    def pieces(self, game: SetGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.sets.search import solve_flows

        yield solve_flows(game.form, options.floats)

    def cost(self, game: SetGame, sizes: Point) -> int:
        return 10**9

    def write_strategy(self, game: SetGame, player: int, strategy: Entries) -> Json:
        return {
            term_text(label[0] if len(label) == 1 else listed(label)): term_text(weight)
            for label, weight in strategy
        }

    def weights(self, game: SetGame, player: int, strategy: Entries) -> list[tuple[str, Line]]:
        return [(member_label(label), weight) for label, weight in strategy]

    def describe_strategy(self, game: SetGame, player: int, strategy: Entries) -> Document:
        header = (("row", "column")[player], "probability")
        return [Table(header, self.weights(game, player, strategy))]

    def public(
        self, game: SetGame, player: int, strategy: Entries, convert: Callable[[Term], Any]
    ) -> Any:
        """A dictionary from the members that are used, as tuples and frozen sets."""
        return {
            python_value(label[0] if len(label) == 1 else listed(label)): convert(weight)
            for label, weight in strategy
        }

    def convert(self, game: SetGame, form: str) -> Game:
        raise InputError(
            f"the sets depend on {min(game.integers)}; set it"
            if game.integers
            else game.too_large()
        )
