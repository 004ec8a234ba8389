"""A player's mixture of paths as a flow through the pairs (round, own displacement)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from exactgame.errors import UndecidedError
from exactgame.exact.arithmetic import divide
from exactgame.exact.numbers import to_integers
from exactgame.exact.terms import Expr, Term, make
from exactgame.games.board.paths import Steps
from exactgame.games.constrained import Polytope
from exactgame.running import tick

MAX_SYMBOLIC_PATHS = 256
WIDEST_PATHS = 16
"""After so many, a mixture is long anyway, and a quicker rule picks its paths."""


class Edge(NamedTuple):
    """A step in a round, counted from 0, and the player's displacement before and after it."""

    round: int
    source: int
    step: int
    target: int


_Leaving: TypeAlias = dict[tuple[int, int], dict[Edge, Any]]
"""The amount on each edge, by the round and the displacement that it leaves."""


def edges_of(nodes: int, moves: Steps, rounds: int) -> list[Edge]:
    """The edges that some path uses, round by round."""
    edges: list[Edge] = []
    reached = [0]
    for number in range(rounds):
        tick()
        layer = [Edge(number, d, step, (d + step) % nodes) for d in reached for step in moves]
        reached = sorted({edge.target for edge in layer})
        edges += layer
    return edges


def flow_polytope(edges: Sequence[Edge]) -> Polytope:
    """The flows of total 1: what enters a displacement in one round leaves it in the next."""
    rows: dict[tuple[int, int], dict[int, Term]] = defaultdict(dict)
    for k, edge in enumerate(edges):
        rows[edge.round, edge.source][k] = 1
        if edge.round < edges[-1].round:
            rows[edge.round + 1, edge.target][k] = -1
    labels = [f"round {e.round + 1}, step {e.step} from displacement {e.source}" for e in edges]
    return Polytope(labels, tuple(rows.values()), tuple(int(node == (0, 0)) for node in rows))


def flow_paths(flow: Mapping[Edge, Any]) -> dict[Steps, Term]:
    """A mixture of paths that has this flow."""
    used = {edge: amount for edge, amount in flow.items() if amount != 0}
    rounds = 1 + max(edge.round for edge in flow)
    if any(isinstance(amount, Expr) for amount in used.values()):
        return _proportional_paths(_by_source(used), rounds)
    amounts, scale = to_integers(list(used.values()))
    leaving = _by_source(dict(zip(used, amounts, strict=True)))
    weights: dict[Steps, Term] = {}
    while leaving[0, 0]:
        tick()
        edges = (_widest_path if len(weights) < WIDEST_PATHS else _greedy_path)(leaving, rounds)
        weight = min(leaving[edge.round, edge.source][edge] for edge in edges)
        for edge in edges:
            others = leaving[edge.round, edge.source]
            others[edge] -= weight
            if not others[edge]:
                del others[edge]
        weights[tuple(edge.step for edge in edges)] = divide(weight, scale)
    return weights


def _by_source(flow: Mapping[Edge, Any]) -> _Leaving:
    leaving: _Leaving = defaultdict(dict)
    for edge, amount in flow.items():
        leaving[edge.round, edge.source][edge] = amount
    return leaving


def _widest_path(leaving: _Leaving, rounds: int) -> list[Edge]:
    """The path whose least amount is greatest. Taking such paths off first needs few of them."""
    widths = {0: sum(leaving[0, 0].values())}
    arrivals: list[dict[int, Edge]] = []
    for number in range(rounds):
        before, widths = widths, {}
        arrivals.append({})
        for source, width in before.items():
            for edge, amount in leaving[number, source].items():
                if (least := min(width, amount)) > widths.get(edge.target, 0):
                    widths[edge.target], arrivals[-1][edge.target] = least, edge
    edges = [arrivals.pop()[max(widths, key=widths.__getitem__)]]
    while arrivals:
        edges.append(arrivals.pop()[edges[-1].source])
    return edges[::-1]


def _greedy_path(leaving: _Leaving, rounds: int) -> list[Edge]:
    edges: list[Edge] = []
    for number in range(rounds):
        choices = leaving[number, edges[-1].target if edges else 0]
        edges.append(max(choices, key=choices.__getitem__))
    return edges


def _proportional_paths(leaving: _Leaving, rounds: int) -> dict[Steps, Term]:
    """Split paths that meet in proportion to the edges that leave: formulas have no order.

    A weight has no value where nothing at all arrives at such a meeting.
    """
    from exactgame.exact.polynomials import simplified

    arrived: dict[int, dict[Steps, Term]] = {0: {(): 1}}
    for number in range(rounds):
        tick()
        before, arrived = arrived, defaultdict(dict)
        for source, paths in before.items():
            edges = {edge: simplified(x) for edge, x in leaving[number, source].items()}
            # A path that fills an edge exactly need not be split.
            for edge, amount in list(edges.items()):
                if steps := next((s for s, weight in paths.items() if weight == amount), None):
                    arrived[edge.target][*steps, edge.step] = paths.pop(steps)
                    del edges[edge]
            total = simplified(make("+", *edges.values()))
            for (edge, amount), (steps, weight) in product(edges.items(), paths.items()):
                share = weight if len(edges) == 1 else make("/", weight * amount, total)
                arrived[edge.target][*steps, edge.step] = simplified(share)
        if sum(map(len, arrived.values())) > MAX_SYMBOLIC_PATHS:
            raise UndecidedError(
                f"a strategy with parameters would mix more than {MAX_SYMBOLIC_PATHS} paths; "
                "leave the number of rounds free, or fix the parameters"
            )
    return {steps: weight for paths in arrived.values() for steps, weight in paths.items()}
