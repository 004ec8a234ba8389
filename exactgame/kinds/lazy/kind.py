"""Lazy trees, for the commands."""

from exactgame.checking.lazy import allowed_tree
from exactgame.checking.replies import BestReply
from exactgame.errors import excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, Json
from exactgame.games.rules.lazy import LazyGame
from exactgame.games.tree import Behaviour
from exactgame.games.tree.parts import ONE
from exactgame.kinds.base import FiniteKind, Found
from exactgame.kinds.tree import kind as tree
from exactgame.kinds.tree.strategies import labelled_weights
from exactgame.report.document import Document, Line, Paragraph, Table, counted


class LazyKind(FiniteKind[LazyGame, Behaviour]):
    def read(self, table: Field) -> LazyGame:
        raise table.error(
            "the game is a lazy tree, whose rules no file holds; "
            "pass it in Python, as in eg.verify(answer, game)"
        )

    def write(self, game: LazyGame) -> dict[str, Json]:
        return {"kind": "lazy"}

    def summary(self, game: LazyGame) -> str:
        count = f" of {counted(game.node_count, 'node')}" if game.node_count else ""
        return f"a lazy game tree{count}"

    def describe(self, game: LazyGame) -> Document:
        return [Paragraph("It is held as its rules, and is never built whole.")]

    def convert(self, game: LazyGame, form: str) -> LazyGame:
        raise game.not_built()

    def solve(self, game: LazyGame, floats: bool) -> Found[Behaviour]:
        from exactgame.kinds.lazy.search import solve_lazily

        return Found(*solve_lazily(game, floats))

    def best_reply(
        self, game: LazyGame, player: int, strategy: Behaviour, hint: Field | None = None
    ) -> BestReply:
        part, behaviour = allowed_tree(game, player, strategy)
        return tree.KIND.best_reply(part, player, behaviour)

    def read_strategy(self, game: LazyGame, player: int, data: Field) -> Behaviour:
        if data.is_table:
            return {name: _read_row(row) for name, row in data.entries().items()}
        rows: dict[str, dict[str, Term]] = {}
        for item in data.items():
            item.only("label", "actions", "probabilities")
            actions = [action.label() for action in item["actions"].items()]
            row = dict(zip(actions, item["probabilities"].terms(len(actions)), strict=True))
            if len(row) < len(actions):
                raise item["actions"].error("an action is given twice")
            if rows.setdefault(name := item["label"].label(), row) is not row:
                raise item.error(f"the information set {excerpt(name)} is given twice")
        return rows

    def write_strategy(self, game: LazyGame, player: int, strategy: Behaviour) -> Json:
        return [
            {"label": name, "actions": list(row), "probabilities": [*map(term_text, row.values())]}
            for name, row in strategy.items()
        ]

    def describe_strategy(self, game: LazyGame, player: int, strategy: Behaviour) -> Document:
        rows: list[tuple[Line, ...]] = []
        for name, row in strategy.items():
            used = [pair for pair in row.items() if pair[1]]
            rows += [("" if k else name, *pair) for k, pair in enumerate(used)]
        if not rows:
            return [Paragraph(f"Player {player + 1} never moves.")]
        return [
            Table(("information set", "action", "probability"), rows),
            Paragraph("Its own moves, or chance, rule out every other information set."),
        ]

    def weights(self, game: LazyGame, player: int, strategy: Behaviour) -> list[tuple[str, Line]]:
        return labelled_weights(strategy)


def _read_row(row: Field) -> dict[str, Term]:
    if row.is_list:
        raise row.error('in a lazy tree, name the actions, as in {bet = "1/3", pass = "2/3"}')
    if not row.is_table:
        return {row.label(): ONE}
    return {action: field.term() for action, field in row.entries().items()}


KIND = LazyKind()
