"""Backward induction, worked step by step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import cast

from exactgame.answers.explain.lesson import Explanation
from exactgame.answers.layout import value_paragraph
from exactgame.answers.solving import checked, concluded
from exactgame.checking.pieces import Piece
from exactgame.checking.tree import is_backward_induction
from exactgame.errors import CheckFailedError, InputError, excerpt
from exactgame.exact.numbers import Mpq, number_text, to_fraction
from exactgame.exact.terms import Expr
from exactgame.games.base import PLAYERS, Game
from exactgame.games.tree import CHANCE, LEAF, TreeGame
from exactgame.games.tree.parts import pure_row
from exactgame.kinds.registry import kind_of
from exactgame.kinds.tree.search.backward import backward_induction
from exactgame.kinds.tree.showing import MAX_DRAWN, drawing
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table, joined

MAX_STEPS = 200


@dataclass(frozen=True, eq=False, repr=False)
class BackwardInduction(Explanation):
    """The value, and pure strategies that are optimal in every subgame."""

    _values: Sequence[Mpq]
    _picks: Mapping[int, int]

    @property
    def game(self) -> TreeGame:
        return cast("TreeGame", self._solution.game)

    def _body(self) -> Document:
        game = self.game
        inner = [node for node, index in enumerate(game.nodes) if index != LEAF]
        blocks: list[Block] = [
            *kind_of(game).remarks(game).document,
            Paragraph(
                "Work back from the ends of the plays. A node is worth the most of what its "
                "actions lead to if player 1 moves, the least if player 2 does, and the average if "
                "chance does, plus what the node itself pays."
            ),
        ]
        if len(inner) > MAX_STEPS:
            blocks.append(Paragraph(f"These are the last {MAX_STEPS} of {len(inner):,} steps."))
        steps = [self._step(node) for node in reversed(inner[:MAX_STEPS])]
        if steps:
            blocks.append(Table(("node", "mover", "actions are worth", "choice", "worth"), steps))
        worth = {k: f", worth {number_text(self._values[k])}" for k in islice(inner, MAX_DRAWN)}
        blocks += [Heading("The tree", 2), *drawing(game, worth), value_paragraph(self.value)]
        for player in PLAYERS:
            blocks.append(Heading(f"A subgame-perfect strategy for player {player + 1}", 2))
            blocks += kind_of(game).describe_strategy(game, player, self.strategies[player])
        return [*blocks, Paragraph("Checked: each choice is a best one in its own subgame.")]

    def _step(self, node: int) -> tuple[Line, ...]:
        game = self.game
        infoset = game.infosets[index := game.nodes[node]]
        options = [to_fraction(self._values[child]) for child in game.children(node)]
        listed = joined((name, ": ", v) for name, v in zip(infoset.choices, options, strict=True))
        place = game.node_name(node).removeprefix("the ").removeprefix("node ")
        worth = to_fraction(self._values[node])
        if infoset.player == CHANCE:
            return place, "chance", listed, "", worth
        choice = infoset.choices[self._picks[index]]
        return place, f"player {infoset.player + 1}", listed, choice, worth

    def _sheet(self) -> None:
        return None


def explain(game: Game) -> BackwardInduction:
    """Solve a numeric tree with perfect information from its leaves up."""
    if not isinstance(game, TreeGame):
        raise InputError(
            f"backward induction needs a tree, and this is {kind_of(game).summary(game)}"
        )
    for term in game.terms():
        if isinstance(term, Expr):
            cure = f"; give {min(term.names)} a value" if term.names else ""
            raise InputError(f"backward induction needs rational numbers, not {term}{cure}")
    if not game.perfect_information:
        sizes = Counter(game.nodes)
        index = next(index for index in game.infoset_names if sizes[index] > 1)
        raise InputError(
            f"backward induction needs perfect information, but player "
            f"{game.infosets[index].player + 1}'s information set "
            f"{excerpt(game.infoset_names[index])} has {sizes[index]:,} nodes; use solve"
        )
    values, picks = backward_induction(game)
    if not is_backward_induction(game, values, picks):
        raise CheckFailedError("a node's value does not follow from those after it")
    first, second = (
        {name: pure_row(game.infosets[index], picks[index]) for name, index in named.items()}
        for named in game.named_infosets
    )
    piece = checked(game, Piece(True, to_fraction(values[0]), (first, second)))
    return BackwardInduction(concluded(game, [piece]), "backward", values, picks)
