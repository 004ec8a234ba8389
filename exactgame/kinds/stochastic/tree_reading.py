"""Read a tree that returns to earlier nodes, as a game with states.

Each node that starts a subgame is a state. Its matrix is the normal form of the play from there up
to the next such nodes. The other nodes lie between an information set and the last node through
which all play to that set passes, and so play may not return to them.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import networkx as nx

from exactgame.errors import excerpt, located
from exactgame.exact.terms import Expr, Term, free_names, substitute
from exactgame.formats.fields import Field
from exactgame.games.stochastic.game import Cell, State, StochasticGame, checked_cell
from exactgame.games.stochastic.recurrence import linear
from exactgame.games.tree import CHANCE
from exactgame.games.tree.chances import chance_domain
from exactgame.kinds.tree.nodes import Node, read_nodes, read_tree
from exactgame.running import tick


def read_returning(table: Field) -> StochasticGame:
    """Play starts at the node to which nothing leads, or else at the first."""
    nodes = read_nodes(table)
    graph = nx.DiGraph(
        {n: [k for k in node.children if isinstance(k, str)] for n, node in nodes.items()}
    )
    root = next((name for name in nodes if not graph.in_degree(name)), next(iter(nodes)))
    if stray := nodes.keys() - nx.descendants(graph, root) - {root}:
        raise table["nodes"].error(
            f"play starts at {excerpt(root)}, and never reaches {excerpt(min(stray))}; "
            "is a name misspelt?"
        )
    inner = _inner_nodes(graph, root, nodes)
    positions = {name: k for k, name in enumerate(name for name in nodes if name not in inner)}
    states = []
    for name in positions:
        tick()
        below = (
            nx.descendants(graph.subgraph({name, *inner}), name) if inner & set(graph[name]) else ()
        )
        states.append(
            _stage(table, name, below, positions) if below else _step(name, nodes[name], positions)
        )
    chances = (p for node in nodes.values() if node.infoset for p in node.infoset.probabilities)
    return StochasticGame(tuple(states), positions[root], where=chance_domain(chances))


def _inner_nodes(graph: Any, root: str, nodes: Mapping[str, Node]) -> set[str]:
    sets: dict[object, list[str]] = {}
    for name, node in nodes.items():
        if node.shared and (own := node.infoset) and own.player != CHANCE:
            sets.setdefault((own.player, own.label if own.number < 0 else own.number), []).append(
                name
            )
    arcs = [
        (above, name)
        for name, above in nx.immediate_dominators(graph, root).items()
        if name != root
    ]
    dominators, inner = nx.DiGraph(arcs), set[str]()
    for members in (members for members in sets.values() if len(members) > 1):
        paths = [nx.shortest_path(dominators, root, member) for member in members]
        top = [step[0] for step in zip(*paths, strict=False) if len(set(step)) == 1][-1]
        rest = graph.subgraph(graph.nodes - {top})
        between = {top} & set(members) or set(members).union(
            *(nx.ancestors(rest, m) for m in members)
        )
        inner |= between
        if top in members or not nx.is_directed_acyclic_graph(graph.subgraph(inner)):
            name = top if top in members else nx.find_cycle(graph.subgraph(inner))[0][0]
            raise nodes[name].field.error(
                "in a tree that returns, this node would have to start a subgame, but the "
                f"information set of {excerpt(members[0])} reaches outside that"
            )
    return inner


def _step(name: str, node: Node, positions: Mapping[str, int]) -> State:
    """A node that starts a subgame, as do all that follow it."""
    cells = [
        Cell(node.payoff, ((positions[k], 1),)) if isinstance(k, str) else Cell(node.payoff + k)
        for k in node.children
    ]
    if node.infoset is None:
        return State(name, ((Cell(node.payoff),),))
    if node.infoset.player == CHANCE:
        payoff, chances = node.payoff, dict[int, Term]()
        for child, chance in zip(node.children, node.infoset.probabilities, strict=True):
            if isinstance(child, str):
                chances[positions[child]] = chances.get(positions[child], 0) + chance
            else:
                payoff += chance * child
        return State(name, ((checked_cell(payoff, chances.items()),),))
    if node.infoset.player == 0:
        return State(name, tuple((cell,) for cell in cells), (node.infoset.choices, ()))
    return State(name, (tuple(cells),), ((), node.infoset.choices))


def _stage(table: Field, name: str, below: set[str], positions: Mapping[str, int]) -> State:
    """The subtree as a tree of its own, whose leaves may pay a name that stands for a state."""
    fields = {n: field for n, field in table["nodes"].entries().items() if n in below or n == name}
    stem = "state" + "_" * len(repr(table.data))
    stem = next(
        stem[:k] for k in range(6, len(stem)) if stem[:k] not in repr((table.data, table.values))
    )

    def target(child: object) -> object:
        return f"{stem}{positions[child]}" if type(child) is str and child in positions else child

    data = {}
    for own, field in fields.items():
        data[own] = keys = {key: part.data for key, part in field.entries().items()}
        if "next" in keys:
            keys["next"] = [target(child.data) for child in field["next"].items()]
        elif "actions" in keys:
            keys["actions"] = {
                a: target(child.data) for a, child in field["actions"].entries().items()
            }
    with located(fields[name].place):
        matrix = read_tree(replace(table, data={"nodes": data})).normal_form(reduced=True)

    def cell(entry: Term) -> Cell:
        states = {x: Expr(x) for x in free_names(entry) if x.startswith(stem)}
        payoff, chances = linear(substitute(entry, states), states.keys())
        return checked_cell(payoff, ((int(s.op[len(stem) :]), p) for s, p in chances.items()))

    cells = tuple(tuple(map(cell, row)) for row in matrix.payoffs)
    return State(name, cells, (tuple(matrix.labels(0)), tuple(matrix.labels(1))))
