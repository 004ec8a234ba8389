"""A tree as a table of TOML or JSON: a flat table of named nodes, which refer to each other."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, Json, suggestion
from exactgame.games.tree import CHANCE, LEAF, MAX_NODES, Infoset, TreeGame
from exactgame.games.tree.chances import Unrounder, chance_domain, check_chances
from exactgame.games.tree.parts import NUMBERED
from exactgame.running import tick

KEYS = ("nodes", "constant", "players")
_NODE_KEYS = ("player", "infoset", "number", "actions", "next", "probabilities", "payoff")
_DEFAULT_PLAYERS = ["Player 1", "Player 2"]


class Node(NamedTuple):
    field: Field
    payoff: Term
    infoset: Infoset | None = None
    """Its number is -1 unless the table gives one."""
    children: Sequence[str | Term] = ()
    """The name of a node, or the payoff of a leaf."""
    shared: bool = False
    """Whether the table names its information set, so that other nodes may join it."""


class CircleError(InputError):
    """The actions run in a circle."""


def read_nodes(table: Field) -> dict[str, Node]:
    fields, unround = table["nodes"].entries(), Unrounder()
    return {name: _read_node(name, field, fields, unround) for name, field in fields.items()}


def read_tree(table: Field) -> TreeGame:
    """The tree under the keys `KEYS`. A node that is named twice stands for two copies."""
    nodes = read_nodes(table)
    sets = _Infosets(nodes)
    indices, payoffs, labels = [], [], {}
    waiting: list[str | Term] = [_root(table["nodes"], nodes)]
    while waiting:
        tick()
        if not isinstance(name := waiting.pop(), str):
            indices.append(LEAF)
            payoffs.append(name)
            continue
        if name and not NUMBERED.fullmatch(name):
            labels[len(indices)] = name
        indices.append(sets.index(nodes[name]))
        payoffs.append(nodes[name].payoff)
        waiting += reversed(nodes[name].children)
    first, second = (name.text() for name in table.get("players", _DEFAULT_PLAYERS).items(2))
    return TreeGame(
        tuple(sets.found),
        tuple(indices),
        tuple(payoffs),
        labels,
        table.get("constant", 0).term(),
        (first, second),
        where=chance_domain(p for infoset in sets.found for p in infoset.probabilities),
    )


def _read_node(name: str, field: Field, names: Collection[str], unround: Unrounder) -> Node:
    tick()
    field.only(*_NODE_KEYS)
    payoff = field["payoff"].term() if "payoff" in field else 0
    if field.entries().keys() == {"payoff"}:
        return Node(field, payoff)
    if field["player"].data not in (1, 2, "1", "2", "chance"):
        raise field["player"].error('the player must be 1, 2 or "chance"')
    mover = CHANCE if field["player"].data == "chance" else field["player"].player()
    actions, targets = _actions(field)
    children = [_child(target, names) for target in targets]
    if mover != CHANCE and "probabilities" in field:
        raise field.error('only a node whose player is "chance" has probabilities')
    chances = _chances(field, actions, unround) if mover == CHANCE else ()
    number = field["number"].integer() if "number" in field else -1
    if "number" in field and not 0 <= number < 10**18:
        raise field["number"].error("it must be a whole number from 0 to 18 digits")
    shared = "infoset" in field or "number" in field
    label = field.get("infoset", "" if shared or mover == CHANCE else name).label()
    return Node(field, payoff, Infoset(mover, number, label, actions, chances), children, shared)


def _child(target: Field, names: Collection[str]) -> str | Term:
    if type(target.data) is not str:
        return target.term()
    try:
        return target.data if target.data in names else target.term()
    except InputError as error:
        raise InputError(f"{error}; nor is it a node: {suggestion(target.data, names)}") from None


def _actions(field: Field) -> tuple[tuple[str, ...], list[Field]]:
    """The labels of a node's actions, and what each leads to."""
    if field["actions"].is_table:
        if "next" in field:
            raise field.error("'next' goes with a list of actions, and here they are a table")
        entries = field["actions"].entries()
        actions, targets = tuple(entries), list(entries.values())
    else:
        actions = tuple(action.label() for action in field["actions"].items())
        targets = field["next"].items(len(actions))
    if not actions:
        raise field.error("a node with a player needs at least one action")
    return actions, targets


def _chances(field: Field, actions: Sequence[str], unround: Unrounder) -> tuple[Term, ...]:
    if "probabilities" not in field:
        return (Fraction(1, len(actions)),) * len(actions)
    given = field["probabilities"]
    if given.is_table:
        given.only(*actions)
    items = [given[action] for action in actions] if given.is_table else given.items(len(actions))
    typed = [item.data if isinstance(item.data, str) else "" for item in items]
    chances = unround([item.term() for item in items], typed, lambda: field.place)
    with located(field.place):
        check_chances(chances)
    return chances


def _root(table: Field, nodes: Mapping[str, Node]) -> str:
    """The one node to which no action leads, once the nodes are seen to make a finite tree."""
    following = {n: [k for k in node.children if isinstance(k, str)] for n, node in nodes.items()}
    entering = Counter(child for children in following.values() for child in children)
    order = [name for name in nodes if name not in entering]
    if not nodes:
        raise table.error("a tree needs at least one node")
    if len(order) > 1:
        raise table.error(
            f"no action leads to {excerpt(order[0])}, and none to {excerpt(order[1])}, but only "
            "one node can be the root; is a name misspelt?"
        )
    for name in order:
        for child in following[name]:
            entering[child] -= 1
            if not entering[child]:
                order.append(child)
    if len(order) < len(nodes):
        stuck = next(name for name in nodes if entering[name])
        raise CircleError(
            f"{table.place}: the actions run in a circle, at or before the node {excerpt(stuck)}"
        )
    sizes: dict[str | Term, int] = {}
    for name in reversed(order):
        sizes[name] = 1 + sum(sizes.get(child, 1) for child in nodes[name].children)
        if sizes[name] > MAX_NODES:
            raise table.error(f"the tree is past the limit of {MAX_NODES:,} nodes")
    return order[0]


class _Infosets:
    """Gathers nodes into information sets, and numbers those in order of first visit."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.found: list[Infoset] = []
        self._first: dict[tuple[int, int | str], tuple[int, Field]] = {}
        self._taken = {node.infoset[:2] for node in nodes.values() if node.infoset}
        self._last = [0, 0, 0]

    def index(self, node: Node) -> int:
        if (infoset := node.infoset) is None:
            return LEAF
        key = infoset.player, infoset.label if infoset.number < 0 else infoset.number
        if node.shared and key in self._first:
            index, first = self._first[key]
            if (known := self.found[index])[2:] != infoset[2:]:
                same = known.actions == infoset.actions
                raise node.field.error(
                    f"it is in the same information set as {first.path}, so it must have the same "
                    + ("label and probabilities" if same else "actions, in the same order: ")
                    + ("" if same else ", ".join(known.actions))
                )
            return index
        if node.shared:
            self._first[key] = len(self.found), node.field
        self.found.append(infoset if infoset.number >= 0 else self._numbered(infoset))
        return len(self.found) - 1

    def _numbered(self, infoset: Infoset) -> Infoset:
        number = self._last[infoset.player] + 1
        while (infoset.player, number) in self._taken:
            number += 1
        self._last[infoset.player] = number
        return infoset._replace(number=number)


def write_tree(game: TreeGame) -> dict[str, Json]:
    """The keys that `read_tree` turns into this game. Leaves lose their labels."""
    text = cache(term_text)
    inner = [node for node, index in enumerate(game.nodes) if index != LEAF] or [0]
    uses = Counter([*game.node_labels.values(), *map(text, set(game.payoffs))])
    names = {}
    for node in inner:
        label = game.node_labels.get(node, "")
        names[node] = label if uses[label] == 1 and not NUMBERED.fullmatch(label) else f"#{node}"
    nodes: dict[str, Json] = {}
    for node, name in names.items():
        tick()
        entry = nodes[name] = {}
        if game.nodes[node] != LEAF:
            entry.update(_infoset_keys(game.infosets[game.nodes[node]]))
            entry["next"] = [names.get(k) or text(game.payoffs[k]) for k in game.children(node)]
        if game.payoffs[node] or not entry:
            entry["payoff"] = text(game.payoffs[node])
    table: dict[str, Json] = {"constant": text(game.constant)} if game.constant else {}
    if list(game.players) != _DEFAULT_PLAYERS:
        table["players"] = list(game.players)
    return table | {"nodes": nodes}


def _infoset_keys(infoset: Infoset) -> dict[str, Json]:
    chance = infoset.player == CHANCE
    keys: dict[str, Json] = {"player": "chance" if chance else infoset.player + 1}
    if infoset.label:
        keys["infoset"] = infoset.label
    keys |= {"number": infoset.number, "actions": list(infoset.actions)}
    if chance:
        keys["probabilities"] = list(map(term_text, infoset.probabilities))
    return keys
