"""Read a game tree, and its strategies."""

from collections.abc import Collection, Mapping, Sequence
from typing import cast

from exactgame.checking.base import NotAStrategyError
from exactgame.errors import excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, suggestion
from exactgame.games.tree import Strategy
from exactgame.games.tree.game import TreeGame
from exactgame.games.tree.parts import ONE, Infoset, WeightedPlan
from exactgame.kinds.reading import COMMON_KEYS
from exactgame.kinds.tree import nodes


def read(table: Field) -> TreeGame:
    table.only(*COMMON_KEYS, *nodes.KEYS)
    try:
        return nodes.read_tree(table)
    except nodes.CircleError:
        from exactgame.kinds.stochastic.tree_reading import read_returning

        return cast("TreeGame", read_returning(table))


class Names:
    """Finds a player's information sets by name, or by number."""

    def __init__(self, game: TreeGame, player: int) -> None:
        self._player = player
        self.sets = {name: game.infosets[k] for name, k in game.named_infosets[player].items()}
        self._numbered = {str(infoset.number): name for name, infoset in self.sets.items()}

    def by_number(self, field: Field) -> str:
        if (name := self._numbered.get(term_text(field.integer()))) is None:
            raise field.error(f"player {self._player + 1} has no information set of this number")
        return name

    def entries(self, table: Field) -> dict[str, Field]:
        """A table's fields, by the name of the information set that each key stands for."""
        found: dict[str, Field] = {}
        for key, field in table.entries().items():
            name = key if key in self.sets else self._numbered.get(key.removeprefix("#"))
            if name is None:
                raise table.error(
                    f"player {self._player + 1} has no information set named {excerpt(key)}; "
                    + _advice(key, self.sets, [infoset.label for infoset in self.sets.values()])
                )
            if found.setdefault(name, field) is not field:
                raise table.error(f"the information set {excerpt(name)} is given twice")
        return found


def _advice(key: str, names: Collection[str], labels: Sequence[str]) -> str:
    if key in labels:
        return "that label does not tell them apart, so give the number, as in '#2'"
    return suggestion(key, names)


def read_strategy(game: TreeGame, player: int, data: Field) -> Strategy:
    """A table by information set, a list of information sets, or a list of weighted plans."""
    names = Names(game, player)
    if data.is_table:
        given = {k: _read_row(names.sets[k], row) for k, row in names.entries(data).items()}
    elif not all(item.is_table for item in data.items()):
        raise data.error(
            "a strategy in a tree is a table by information set, such as "
            '{J = {bet = "1/3", pass = "2/3"}}, or a list of {weight, plan}'
        )
    elif any("plan" in item for item in data.items()):
        return tuple(_read_plan(names, item) for item in data.items())
    else:
        given = _read_listed(names, data)
    forced = {k: {s.choices[0]: ONE} for k, s in names.sets.items() if len(s.actions) == 1}
    return forced | given


def action_named(infoset: Infoset, key: str, place: Field) -> str:
    """The name of the action that a key stands for: its own, or its number, as in `#2`."""
    choices = infoset.choices
    if key in choices:
        return key
    numbered = {f"#{number}": name for number, name in enumerate(choices, 1)}
    if key not in numbered:
        raise place.error(
            f"no action is named {excerpt(key)}; {_advice(key, choices, infoset.actions)}"
        )
    return numbered[key]


def _read_row(infoset: Infoset, row: Field) -> Mapping[str, Term]:
    """The probabilities at one set: by action, in order, or as the one action that is taken."""
    if row.is_list:
        return _in_order(infoset.choices, row)
    if not row.is_table:
        return {action_named(infoset, row.label(), row): ONE}
    given = {action_named(infoset, key, row): field.term() for key, field in row.entries().items()}
    if len(given) < len(row.entries()):
        raise row.error("an action is given twice")
    return given


def _in_order(choices: Sequence[str], row: Field) -> dict[str, Term]:
    probabilities = row.terms()
    if len(probabilities) != len(choices):
        raise NotAStrategyError(
            f"{row.path} has length {len(probabilities)}, but the actions are {', '.join(choices)}"
        )
    return dict(zip(choices, probabilities, strict=True))


def _read_listed(names: Names, data: Field) -> dict[str, Mapping[str, Term]]:
    given: dict[str, Mapping[str, Term]] = {}
    for item in data.items():
        item.only("infoset", "label", "actions", "probabilities")
        name = names.by_number(item["infoset"])
        infoset = names.sets[name]
        if name in given:
            raise item.error(f"the information set {excerpt(name)} is given twice")
        if "label" in item and item["label"].label() != infoset.label:
            raise item["label"].error(f"this information set's label is {excerpt(infoset.label)}")
        choices = infoset.choices
        if "actions" in item and item["actions"].data != list(infoset.actions):
            listed = item["actions"].items(len(choices))
            choices = tuple(action_named(infoset, action.label(), action) for action in listed)
            if len(set(choices)) < len(choices):
                raise item["actions"].error("an action is given twice")
        given[name] = _in_order(choices, item["probabilities"])
    return given


def _read_plan(names: Names, item: Field) -> WeightedPlan:
    item.only("weight", "plan")
    forced = {k: s.choices[0] for k, s in names.sets.items() if len(s.actions) == 1}
    given = names.entries(item["plan"])
    plan = {
        name: action_named(names.sets[name], field.label(), field) for name, field in given.items()
    }
    return WeightedPlan(item["weight"].term(), forced | plan)
