"""Game trees, for the commands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, cast

from exactgame.checking.pieces import Piece
from exactgame.errors import excerpt
from exactgame.exact.terms import Term
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.games.tree import Strategy, TreeGame
from exactgame.games.tree.parts import WeightedPlan
from exactgame.games.tree.recall import forgetting, met_twice
from exactgame.kinds.base import Details, FiniteKind
from exactgame.kinds.tree import nodes, reading, strategies
from exactgame.report.document import Block, Document, Line, Paragraph, counted
from exactgame.running import note

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class TreeKind(FiniteKind[TreeGame, Strategy]):
    pictures: ClassVar = {"tree": "only a game tree can be drawn as a tree"}
    read = staticmethod(reading.read)
    read_strategy = staticmethod(reading.read_strategy)

    def write(self, game: TreeGame) -> dict[str, Json]:
        return {"kind": "tree", **nodes.write_tree(game)}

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

    def solve(self, game: TreeGame, floats: bool) -> Piece:
        from exactgame.kinds.tree.search.optimum import solve_tree

        return Piece(True, *solve_tree(game, floats))

    def completed(self, game: TreeGame, player: int, strategy: Any, earlier: Any) -> Strategy:
        if not game.perfect_recall:
            return cast("Strategy", strategy)
        reached = strategies.reached_sets(game, player, strategy)
        return {name: row if name in reached else earlier[name] for name, row in strategy.items()}

    def from_mixture(self, game: TreeGame, player: int, weights: Sequence[Term]) -> Any:
        form, names = game.reduced_form(), game.infoset_names
        return tuple(
            WeightedPlan(weight, {names[k]: game.infosets[k].choices[a] for k, a in plan.items()})
            for weight, plan in zip(weights, form.plans[player], strict=True)
            if weight
        )

    def finds_undominated(self, game: TreeGame) -> bool:
        from exactgame.kinds.tree.search.optimum import is_refined_whole

        return game.is_numeric and is_refined_whole(game)

    def caveat(self, game: TreeGame) -> str:
        return "" if game.perfect_recall else "This is in mixed strategies, as recall is imperfect."

    def picture(self, game: TreeGame, name: str, solved: Callable[[], Piece | None]) -> Figure:
        from exactgame.kinds.tree.pictures import tree_picture

        return tree_picture(game, solved)

    def write_strategy(self, game: TreeGame, player: int, strategy: Strategy) -> Json:
        return strategies.write_strategy(game, player, strategy)

    def describe_strategy(self, game: TreeGame, player: int, strategy: Strategy) -> Document:
        return strategies.describe_strategy(game, player, strategy)

    def choices(self, game: TreeGame, player: int) -> Sequence[str]:
        named = game.named_infosets[player].items() if game.perfect_recall else ()
        return [f"{name}: {each}" for name, k in named for each in game.infosets[k].choices]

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
