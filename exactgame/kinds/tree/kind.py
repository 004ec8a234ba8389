"""Game trees, for the commands."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from exactgame.checking.replies import BestReply
from exactgame.checking.tree import best_reply
from exactgame.errors import UndecidedError, excerpt
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.games.tree import Strategy, TreeGame
from exactgame.games.tree.recall import forgetting, met_twice
from exactgame.kinds.base import COMMON_KEYS, Details, FiniteKind, Found
from exactgame.kinds.tree import nodes as tree_table
from exactgame.kinds.tree import strategies
from exactgame.report.document import Block, Document, Line, Paragraph, counted
from exactgame.running import note


class TreeKind(FiniteKind[TreeGame, Strategy]):
    def read(self, table: Field) -> TreeGame:
        table.only(*COMMON_KEYS, *tree_table.KEYS)
        return tree_table.read_tree(table)

    def write(self, game: TreeGame) -> dict[str, Json]:
        return {"kind": "tree", **tree_table.write_tree(game)}

    def summary(self, game: TreeGame) -> str:
        first, second = map(len, game.named_infosets)
        return (
            f"a game tree of {counted(game.size, 'node')}, "
            f"with {first:,} and {second:,} information sets"
        )

    def describe(self, game: TreeGame) -> Document:
        from exactgame.kinds.tree.showing import describe_tree

        return [*self.remarks(game).document, *describe_tree(game)]

    def convert(self, game: TreeGame, form: str) -> MatrixGame:
        matrix = game.normal_form(reduced=form == "reduced-form")
        for player, named in enumerate(game.named_infosets, 1):
            if 1 < len(named) <= 20:
                note(f"player {player}'s labels give the actions at: {' / '.join(named)}")
        return matrix

    def solve(self, game: TreeGame, floats: bool) -> Found[Strategy]:
        from exactgame.kinds.tree.search.optimum import solve_tree

        return Found(*solve_tree(game, floats))

    def best_reply(
        self, game: TreeGame, player: int, strategy: Strategy, hint: Field | None = None
    ) -> BestReply:
        reply = best_reply(game, player, strategy)
        if reason := self.open_question(game, player, strategy):
            raise UndecidedError(reason)
        return reply

    def open_question(self, game: TreeGame, player: int, strategy: Strategy) -> str:
        if isinstance(strategy, Mapping) and (name := met_twice(game, player)):
            return (
                f"player {player + 1} is absent-minded, as one play meets the information set "
                f"{excerpt(name)} twice; their behaviour strategies may do better than any mixed "
                "strategy, and are not judged"
            )
        return ""

    def read_strategy(self, game: TreeGame, player: int, data: Field) -> Strategy:
        return strategies.read_strategy(game, player, data)

    def write_strategy(self, game: TreeGame, player: int, strategy: Strategy) -> Json:
        return strategies.write_strategy(game, player, strategy)

    def describe_strategy(self, game: TreeGame, player: int, strategy: Strategy) -> Document:
        return strategies.describe_strategy(game, player, strategy)

    def weights(self, game: TreeGame, player: int, strategy: Strategy) -> list[tuple[str, Line]]:
        return strategies.labelled_weights(strategy)

    def remarks(self, game: TreeGame) -> Details:
        blocks: list[Block] = []
        numbered = enumerate(game.players, 1)
        if all(name.lower() not in ("", f"{k}", f"player {k}") for k, name in numbered):
            blocks.append(Paragraph("Player 1 is {}, and player 2 is {}.".format(*game.players)))
        if game.constant:
            total = "The payoffs add up to ", game.constant, "; those shown are player 1's own."
            blocks.append(Paragraph(total))
        if game.perfect_recall:
            return Details(blocks, {"recall": "perfect"})
        lapses = "; and ".join(filter(None, (forgetting(game, player) for player in PLAYERS)))
        blocks.append(
            Paragraph(
                f"The game has imperfect recall: {lapses}. So it is solved in mixed strategies, on "
                "its reduced normal form. Behaviour strategies may secure less."
            )
        )
        absent = {player + 1: name for player in PLAYERS if (name := met_twice(game, player))}
        blocks += [
            Paragraph(
                f"Player {player} is absent-minded: one play meets the information set "
                f"{excerpt(name)} twice. They may do better than the value in mixed strategies "
                "with a behaviour strategy, which draws afresh at each visit."
            )
            for player, name in absent.items()
        ]
        return Details(blocks, {"recall": "imperfect", "absent_minded": list(absent)})

    def extreme_details(
        self, game: TreeGame, player: int, vertices: Sequence[Sequence[Fraction]]
    ) -> Details:
        from exactgame.kinds.tree.families import describe_family

        return describe_family(game, player, vertices) if game.perfect_recall else Details()


KIND = TreeKind()
