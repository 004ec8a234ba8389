"""Graphs as terms: `graph` or `digraph` of a list of edges and a list of nodes.

An edge of a graph is a set of two nodes, and an arc of a digraph is a list of two.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import Any

from exactgame.errors import InputError, excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.exact.values import label_of, listed, outline
from exactgame.running import tick


def make_graph(op: str, edges: Term, nodes: Term = Expr("list")) -> Expr:  # noqa: B008
    """The graph in one form: with each node listed, and whole ones in rising order."""
    if not all(isinstance(e, Expr) and e.op in ("list", "set") for e in (edges, nodes)):
        raise InputError("a graph is a list of edges, such as [[1, 2], [2, 3]]")
    assert isinstance(edges, Expr)
    assert isinstance(nodes, Expr)
    pairs = []
    for edge in edges.args:
        if not isinstance(edge, Expr) or edge.op not in ("list", "set") or len(edge.args) != 2:
            raise InputError(f"an edge is a pair of nodes, and {excerpt(term_text(edge))} is none")
        if edge.args[0] == edge.args[1]:
            raise InputError(
                f"the edge {label_of(edge)} is a loop; a walk may stay put without one"
            )
        pairs.append(edge.args)
    every: list[Any] = [*dict.fromkeys([*nodes.args, *(node for pair in pairs for node in pair)])]
    if None in map(outline, every):
        raise InputError("a node is a number, a text in quotes, or a tuple of those")
    order = sorted(every) if not any(isinstance(node, Expr) for node in every) else every
    rank = {node: k for k, node in enumerate(order)}
    made = Counter(
        Expr("set", tuple(sorted(pair, key=rank.__getitem__))) if op == "graph" else listed(pair)
        for pair in pairs
    )
    if twice := [edge for edge, count in made.items() if count > 1]:
        raise InputError(
            f"the edge {excerpt(label_of(twice[0]))} is given twice; give it once, "
            "or put a node of its own on each of two parallel edges"
        )
    return Expr(op, (listed(made), listed(order)))


class Graph:
    def __init__(self, term: Expr) -> None:
        edges, nodes = term.args
        assert isinstance(edges, Expr)
        assert isinstance(nodes, Expr)
        self.edges, self.nodes = edges.args, nodes.args
        self.out: dict[Term, dict[Term, Term]] = {node: {} for node in self.nodes}
        """The edge that leads from each node to each of its neighbours."""
        for edge in self.edges:
            assert isinstance(edge, Expr)
            tail, head = edge.args
            self.out[tail][head] = edge
            if term.op == "graph":
                self.out[head][tail] = edge

    @cached_property
    def steps(self) -> dict[Term, list[Term]]:
        """Where a walk may be next: at the same node, or at a neighbour."""
        rank = {node: k for k, node in enumerate(self.nodes)}
        return {u: sorted([u, *self.out[u]], key=rank.__getitem__) for u in self.nodes}

    @cached_property
    def network(self) -> Any:
        import networkx

        return networkx.DiGraph({u: list(heads) for u, heads in self.out.items()})

    def paths(self, start: Term, end: Term) -> Iterator[Expr]:
        """The simple paths, depth first. No step is taken from which the end is cut off."""
        before: dict[Term, list[Term]] = {node: [] for node in self.nodes}
        for tail, heads in self.out.items():
            for head in heads:
                before[head].append(tail)
        waiting = [[start]]
        while waiting:
            tick()
            if (route := waiting.pop())[-1] == end:
                yield Expr("set", tuple(self.out[u][v] for u, v in pairwise(route)))
                continue
            used, reach, stack = set(route), {end}, [end]
            while stack:
                new = [u for u in before[stack.pop()] if u not in reach and u not in used]
                reach.update(new)
                stack += new
            waiting += [[*route, v] for v in reversed(self.out[route[-1]]) if v in reach]

    def fewest_paths(self, start: Term, end: Term) -> int:
        """A lower bound on their number: those that rise in the order of a search."""
        import networkx

        rest, counts = networkx.restricted_view(self.network, [end], []), []
        far = networkx.shortest_path_length(self.network, target=end)
        away = partial(sorted, key=lambda node: -far.get(node, 0))
        winding = networkx.dfs_preorder_nodes(rest, start, sort_neighbors=away)
        for order in (networkx.bfs_tree(rest, start), networkx.dfs_tree(rest, start), winding):
            ways = dict.fromkeys([*order, end], 0) | {start: 1}
            for node in list(ways)[:-1]:
                here = ways.pop(node)
                ways.update({v: ways[v] + here for v in self.out[node] if v in ways})
            counts.append(ways[end])
        return max(counts)


@lru_cache(maxsize=16)
def graph_of(term: Term) -> Graph:
    if not isinstance(term, Expr) or term.op not in ("graph", "digraph"):
        raise InputError(f"{excerpt(term_text(term))} is no graph; give it under 'graphs'")
    return Graph(term)
