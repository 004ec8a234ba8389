"""A player's mixture of paths as a flow through the pairs (round, own displacement)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exactgame.errors import UndecidedError
from exactgame.exact.terms import Expr, Term, make
from exactgame.games.board_paths import Steps
from exactgame.games.constrained import Polytope
from exactgame.running import tick

MAX_SYMBOLIC_PATHS = 256


class Edge(NamedTuple):
    """A step in a round, counted from 0, and the player's displacement before and after it."""

    round: int
    source: int
    step: int
    target: int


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


def flow_paths(flow: Mapping[Edge, Term]) -> dict[Steps, Term]:
    """A mixture of paths that has this flow."""
    leaving: dict[tuple[int, int], dict[Edge, Any]] = defaultdict(dict)
    for edge, amount in flow.items():
        if amount != 0:
            leaving[edge.round, edge.source][edge] = amount
    rounds = 1 + max(edge.round for edge in flow)
    if any(isinstance(amount, Expr) for amount in flow.values()):
        return _proportional_paths(leaving, rounds)
    return _widest_paths(leaving, rounds)


def _widest_paths(
    leaving: Mapping[tuple[int, int], dict[Edge, Any]], rounds: int
) -> dict[Steps, Term]:
    """Take off the path whose least edge is greatest, again and again, which needs few paths."""
    weights: dict[Steps, Term] = {}
    while leaving[0, 0]:
        widths: dict[int, Any] = {0: 1}
        arrivals: list[dict[int, Edge]] = []
        for number in range(rounds):
            tick()
            before, widths = widths, {}
            arrivals.append({})
            for source, width in before.items():
                for edge, amount in leaving[number, source].items():
                    if (least := min(width, amount)) > widths.get(edge.target, 0):
                        widths[edge.target], arrivals[-1][edge.target] = least, edge
        end = max(widths, key=widths.__getitem__)
        weight, steps = widths[end], []
        for arrival in reversed(arrivals):
            edge = arrival[end]
            steps.append(edge.step)
            end, others = edge.source, leaving[edge.round, edge.source]
            others[edge] -= weight
            if others[edge] == 0:
                del others[edge]
        weights[tuple(reversed(steps))] = weight
    return weights


def _proportional_paths(
    leaving: Mapping[tuple[int, int], dict[Edge, Any]], rounds: int
) -> dict[Steps, Term]:
    """Split paths that meet in proportion to the edges that leave: formulas have no order."""
    arrived: dict[int, dict[Steps, Term]] = {0: {(): 1}}
    for number in range(rounds):
        before, arrived = arrived, defaultdict(dict)
        for source, paths in before.items():
            edges = leaving[number, source]
            total = make("+", *edges.values())
            for edge, amount in edges.items():
                for steps, weight in paths.items():
                    if len(paths) == 1 or len(edges) == 1:
                        share = amount if len(paths) == 1 else weight
                    else:
                        share = make(
                            "if", make("==", total, 0), 0, make("/", weight * amount, total)
                        )
                    arrived[edge.target][*steps, edge.step] = share
        if sum(map(len, arrived.values())) > MAX_SYMBOLIC_PATHS:
            raise UndecidedError(
                f"a strategy with parameters would mix more than {MAX_SYMBOLIC_PATHS} paths; "
                "leave the number of rounds free, or fix the parameters"
            )
    return {steps: weight for paths in arrived.values() for steps, weight in paths.items()}
