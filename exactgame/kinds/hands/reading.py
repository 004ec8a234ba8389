"""Read a tree with hands, and its strategies."""

from dataclasses import replace

from exactgame.errors import InputError, located
from exactgame.exact.parser import parse_condition
from exactgame.exact.terms import Term, free_names, make
from exactgame.formats.fields import Field
from exactgame.games.hands import HandsGame, Row, Strategy, Stretch
from exactgame.games.tree.parts import Infoset
from exactgame.kinds.reading import COMMON_KEYS
from exactgame.kinds.tree import nodes
from exactgame.kinds.tree.reading import Names, action_named


def read(table: Field) -> HandsGame:
    table.only(*COMMON_KEYS, *nodes.KEYS, "hands")
    first, second = (each.name() for each in table["hands"].items(2))
    for key in ("let", "set", "defaults"):
        if clash := table.get(key, {}).entries().keys() & {first, second}:
            raise table[key][min(clash)].error("this is the name of a hand")
    if clash := table["nodes"].entries().keys() & {first, second}:
        raise table["nodes"][min(clash)].error("a node cannot have the name of a hand")
    tree = nodes.read_tree(table.allowing((first, second)))
    with located(table.place):
        return HandsGame(replace(tree, where=True), (first, second), where=tree.where)


def read_strategy(game: HandsGame, player: int, data: Field) -> Strategy:
    """A table by information set. Whether its rows are distributions is left to the checker."""
    own, other = game.hands[player], game.hands[1 - player]
    if not data.is_table:
        raise data.error(
            "a strategy in a tree with hands is a table by information set, such as "
            f'{{start = {{bet = "{own} > 1/2", check = "{own} <= 1/2"}}}}'
        )
    names, data = Names(game.tree, player), data.allowing(game.hands)
    rows: dict[str, Row] = {
        k: {s.choices[0]: 1} for k, s in names.sets.items() if len(s.actions) == 1
    }
    for name, row in names.entries(data).items():
        rows[name] = _read_row(names.sets[name], row)
        if other in free_names(*rows[name].values()):
            raise row.error(f"player {player + 1} holds {own}, and cannot see the hand {other}")
    return {name: (Stretch(1, row),) for name, row in rows.items()}


def _read_row(infoset: Infoset, row: Field) -> Row:
    """The probabilities at one set: by action, in order, or as the one action that is taken."""
    if row.is_list:
        return dict(
            zip(infoset.choices, map(_probability, row.items(len(infoset.choices))), strict=True)
        )
    if not row.is_table:
        return {action_named(infoset, row.label(), row): 1}
    given = {
        action_named(infoset, key, row): _probability(field) for key, field in row.entries().items()
    }
    if len(given) < len(row.entries()):
        raise row.error("an action is given twice")
    return given


def _probability(field: Field) -> Term:
    """A formula, or a condition, which stands for 1 where it holds and 0 elsewhere."""
    if isinstance(field.data, bool):
        return int(field.data)
    try:
        parse_condition(field.text())
    except InputError:
        return field.term()
    return make("if", field.condition(), 1, 0)
