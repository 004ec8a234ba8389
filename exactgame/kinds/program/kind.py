"""Constrained games by formula, until their sizes are set."""

from collections.abc import Iterator

from exactgame.checking.pieces import Piece
from exactgame.exact.printing import term_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.programs import ProgramGame
from exactgame.kinds.base import Kind
from exactgame.kinds.constrained import reading
from exactgame.report.document import Block, Bullets, Document, Line, Paragraph
from exactgame.solvers.options import Options


class ProgramKind(Kind[ProgramGame, None]):
    read = staticmethod(reading.read_program)
    read_strategy = staticmethod(reading.read_unsized)

    def write(self, game: ProgramGame) -> dict[str, Json]:
        keys = (*reading.VARIABLE_KEYS, *reading.CONSTRAINT_KEYS)
        lines = (list(map(str, own)) for own in (*game.unknowns, *game.constraints))
        table = dict(zip(keys, lines, strict=True))
        return {"kind": "constrained", **table, "payoff": term_text(game.payoff)}

    def summary(self, game: ProgramGame) -> str:
        return "a constrained game, by formula"

    def describe(self, game: ProgramGame) -> Document:
        blocks: list[Block] = []
        for p in PLAYERS:
            variables = "; ".join(map(str, game.unknowns[p]))
            blocks.append(Paragraph(f"Player {p + 1} picks {variables}, at least 0, such that"))
            blocks.append(Bullets(list(map(str, game.constraints[p]))))
        return [*blocks, Paragraph(("Payoff to player 1: ", game.payoff))]

    def pieces(self, game: ProgramGame, options: Options) -> Iterator[Piece]:
        """The checker has refused such a game before any search."""
        yield from ()

    def write_strategy(self, game: ProgramGame, player: int, strategy: None) -> Json:
        return None

    def describe_strategy(self, game: ProgramGame, player: int, strategy: None) -> Document:
        return ()

    def weights(self, game: ProgramGame, player: int, strategy: None) -> list[tuple[str, Line]]:
        return []
