"""Solve a tree one subgame at a time, as Romanovskii's Remark 2 suggests."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactgame.answers.answer import Answer
from exactgame.answers.explain.lesson import Explanation
from exactgame.answers.solving import solve
from exactgame.errors import CheckFailedError, InputError
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, Game
from exactgame.games.tree import TreeGame
from exactgame.kinds.registry import kind_of
from exactgame.kinds.tree.search.subgames import subgame, subgame_roots
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table
from exactgame.solvers.options import Options

MAX_SUBGAMES = 200


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition(Explanation):
    """A solution, with that of each subgame, the innermost first."""

    _parts: Sequence[tuple[str, Answer]] = ()

    def _body(self) -> Document:
        if len(self._parts) < 2:
            lead = "Every smaller subtree cuts an information set, so none can be solved by itself."
            return [Paragraph(lead), *super()._body()]
        blocks: list[Block] = [
            Paragraph(
                "A subtree that cuts no information set can be solved by itself, and then "
                "replaced by its value. Each value counts only what is paid within its subtree."
            )
        ]
        for place, part in self._parts:
            blocks += _worked(place, part)
        return [*blocks, Heading("The whole game, solved at once", 2), *super()._body()]

    def _keys(self) -> dict[str, Json]:
        steps = [{"node": place, "value": number_text(part.value)} for place, part in self._parts]
        return super()._keys() | {"method": "subgames", "steps": steps}


def _worked(place: str, part: Answer) -> Document:
    kind = kind_of(part.game)
    rows: list[tuple[Line, ...]] = [
        (player + 1, label, weight)
        for player in PLAYERS
        for label, weight in kind.weights(part.game, player, part.strategies[player])
    ]
    return [
        Heading(f"The subgame at {place}", 2),
        Paragraph((f"This is {kind.summary(part.game)}. Its value is ", part.value, ".")),
        *([Table(("player", "choice", "probability"), rows)] if rows else []),
    ]


def explain(game: Game) -> Explanation:
    """Each subgame is solved and checked, and the last value must be that of the whole game."""
    if not isinstance(game, TreeGame):
        raise InputError(f"subgames need a game tree, and this is {kind_of(game).summary(game)}")
    if not game.is_numeric:
        cure = f"; give {min(game.parameters)} a value with --set" if game.parameters else ""
        raise InputError(f"a worked solution needs rational numbers{cure}")
    roots = subgame_roots(game)
    if len(roots) > MAX_SUBGAMES:
        raise InputError(
            f"the tree has {len(roots):,} subgames, and at most {MAX_SUBGAMES} are worked; "
            "`exactgame solve` has no such limit"
        )
    solved: dict[int, Answer] = {}
    for root in sorted(roots, key=lambda node: (game.ends[node], -node)):
        values = {node: part.value for node, part in solved.items()}
        solved[root] = Answer(solve(subgame(game, root, values)[0], Options()))
    whole = solve(game, Options())
    if solved and solved[0].value != whole.only_piece.value:
        raise CheckFailedError("the subgames do not give the value of the whole game")
    parts = [(game.node_name(root), part) for root, part in solved.items()]
    return Decomposition(whole, "subgames", parts)
