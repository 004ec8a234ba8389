"""Read the strategies of a lazy tree. No file holds its rules."""

from exactgame.errors import excerpt
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field
from exactgame.games.rules.lazy import LazyGame
from exactgame.games.tree.parts import ONE, Behaviour


def read(table: Field) -> LazyGame:
    raise table.error(
        "the game is a lazy tree, whose rules no file holds; "
        "pass it in Python, as in eg.verify(answer, game)"
    )


def read_strategy(game: LazyGame, player: int, data: Field) -> Behaviour:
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


def _read_row(row: Field) -> dict[str, Term]:
    if row.is_list:
        raise row.error('in a lazy tree, name the actions, as in {bet = "1/3", pass = "2/3"}')
    if not row.is_table:
        return {row.label(): ONE}
    return {action: field.term() for action, field in row.entries().items()}
