"""Solve a flow form on the few arcs that matter: a double oracle whose replies are routes.

The program on the arcs so far is solved, and each player's best replies add their arcs. Routes that
meet at a node can be crossed there, so few rounds are needed. The rounds run in floats while they
can, and end in exact arithmetic. Each flow is then split into routes.

The double oracle is that of McMahan, Gordon and Blum (2003).
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from exactgame.checking.flows import distances, losses, route_to
from exactgame.checking.mixtures import Entries
from exactgame.checking.pieces import Piece
from exactgame.exact.numbers import to_rational
from exactgame.exact.terms import Expr
from exactgame.games.flows import FlowForm
from exactgame.games.networks import Arc, Network
from exactgame.polyhedra.program import Basis, LinearProgram
from exactgame.polyhedra.solving import solve_program
from exactgame.running import progress, tick

TOLERANCE = 1e-7
ROUTES_A_ROUND = 120
MAX_FLOAT_ROUNDS = 2_000

Flow = Mapping[Arc, Any]


class Restricted:
    """Player 1's program: the potential of player 2's source, over player 1's flows.

    It only grows, so that a basis stays one. The duals of player 2's arcs are their flow.
    """

    def __init__(self, form: FlowForm) -> None:
        self.form = form
        self.columns: dict[Hashable, int] = {("potential", 0): 0}
        self.free = {0}
        self.rows: list[dict[int, int]] = []
        self.equations: dict[Hashable, int] = {}
        self.arcs: tuple[dict[Arc, int], dict[Arc, int]] = {}, {}
        """The column of each arc of player 1, and the row of each arc of player 2."""
        self._marginals: dict[int, int] = {}
        self._prices: dict[int, int] = {}
        self._earlier, self._payoffs = _differences(form)

    def _column(self, *key: Hashable, free: bool = True) -> int:
        column = self.columns.setdefault(key, len(self.columns))
        self.free.update([column] * free)
        return column

    def _equation(self, *key: Hashable) -> dict[int, int]:
        if self.equations.setdefault(key, len(self.rows)) == len(self.rows):
            self.rows.append({})
        return self.rows[self.equations[key]]

    def add(self, player: int, arcs: Sequence[Arc]) -> bool:
        """Whether any of the arcs is new."""
        new = [arc for arc in dict.fromkeys(arcs) if arc not in self.arcs[player]]
        for arc in new:
            (self._add_reply if player else self._add_own)(arc)
        return bool(new)

    def _add_own(self, arc: Arc) -> None:
        column = self.arcs[0][arc] = self._column("flow", arc, free=False)
        self._equation("node", arc.tail)[column] = 1
        if arc.head != 1:
            self._equation("node", arc.head)[column] = -1
        for f in arc.features:
            if payoffs := self._payoffs[f]:
                if f not in self._marginals:
                    marginal = self._marginals[f] = self._column("marginal", f)
                    self._equation("marginal", f)[marginal] = -1
                    for g in payoffs.keys() & self._prices.keys():
                        self._equation("price", g)[marginal] = payoffs[g]
                self._equation("marginal", f)[column] = 1

    def _add_reply(self, arc: Arc) -> None:
        row = {self._column("potential", arc.tail): 1}
        if arc.head != 1:
            row[self._column("potential", arc.head)] = -1
        row |= dict.fromkeys(map(self._price, arc.features), -1)
        self.arcs[1][arc] = len(self.rows)
        self.rows.append(row)

    def _price(self, feature: int) -> int:
        g: int | None = feature
        while g is not None and g not in self._prices:
            self._prices[g] = self._column("price", g)
            paid = ((m, self._payoffs[f].get(g)) for f, m in self._marginals.items())
            equation = self._equation("price", g)
            equation |= {m: entry for m, entry in paid if entry} | {self._prices[g]: -1}
            if (g := self._earlier.get(g)) is not None:
                equation[self._column("price", g)] = 1
        return self._prices[feature]

    def program(self) -> LinearProgram:
        bounds = [int(k == self.equations["node", 0]) for k in range(len(self.rows))]
        equalities = frozenset(self.equations.values())
        return LinearProgram(len(self.columns), {0: 1}, self.rows, bounds, equalities, self.free)

    def flows(self, primal: Sequence[Any], dual: Sequence[Any], least: Any = 0) -> list[Flow]:
        return [
            {arc: levels[k] for arc, k in arcs.items() if levels[k] > least}
            for arcs, levels in zip(self.arcs, (primal, dual), strict=True)
        ]


def _differences(form: FlowForm) -> tuple[dict[int, int], list[dict[int, int]]]:
    """Features whose prices are best counted from the one before, and the payoffs if they are.

    A payoff such as `sign(x - y)` changes in few places from y to y + 1, so its rows become sparse.
    """
    columns: dict[int, dict[int, int]] = defaultdict(dict)
    for f, row in enumerate(form.payoffs):
        for g, entry in row.items():
            columns[g][f] = entry
    earlier, changed = {}, dict(columns)
    for features in form.networks[1].features.values():
        if not any(isinstance(value, Expr) for values in features for value in values):
            for before, g in pairwise(features[values] for values in sorted(features)):
                old, new = columns[before], columns[g]
                steps = {f: d for f in old | new if (d := new.get(f, 0) - old.get(f, 0))}
                if len(steps) + 1 < len(new):
                    earlier[g], changed[g] = before, steps
    payoffs: list[dict[int, int]] = [{} for _ in form.payoffs]
    for g, column in changed.items():
        for f, entry in column.items():
            payoffs[f][g] = entry
    return earlier, payoffs


def solve_flows(form: FlowForm, floats: bool) -> Piece:
    restricted = Restricted(form)
    for player, network in enumerate(form.networks):
        _, last = distances(network.arcs, [0] * network.width)
        restricted.add(player, route_to(1, last))
    basis = _in_floats(restricted) if floats else None
    while True:
        progress(f"solving exactly on {sum(map(len, restricted.arcs)):,} arcs")
        solution = solve_program(restricted.program(), start=basis, floats=floats)
        flows, basis = restricted.flows(solution.primal, solution.dual), solution.basis
        if not _add_replies(restricted, flows, solution.value, 0):
            first, second = map(mixture_of, form.networks, flows)
            return Piece(True, to_rational(solution.value / form.scale), (first, second))


def _in_floats(restricted: Restricted) -> Basis | None:
    """The programs are so degenerate that an interior method beats a warm start, six times over."""
    import numpy as np

    from exactgame.polyhedra.highs import basic_variables, basis_of

    largest = max((abs(x) for row in restricted.form.payoffs for x in row.values()), default=1)
    basis = None
    for count in range(MAX_FLOAT_ROUNDS if largest < 10**12 else 0):
        program = restricted.program()
        size, rows = program.size, program.rows
        matrix = (
            np.cumsum([0, *map(len, rows)]),
            np.fromiter(chain.from_iterable(rows), np.int32),
            np.fromiter(chain.from_iterable(row.values() for row in rows), float),
        )
        costs, upper = np.eye(1, size)[0], np.array(program.bounds, float)
        lower, floors = np.full(len(rows), -np.inf), np.zeros(size)
        lower[list(program.equalities)] = upper[list(program.equalities)]
        floors[list(program.free)] = -np.inf
        primal, dual = np.zeros(size), np.zeros(len(rows))
        limits = floors, np.full(size, np.inf)
        basic = basic_variables(
            costs, limits, matrix, (lower, upper), None, primal, dual, solver="ipm"
        )
        if basic is None:
            break
        basis = basis_of(basic, size)
        progress(f"round {count + 1}: about {primal[0] / restricted.form.scale:.6g}")
        flows = restricted.flows(primal.tolist(), abs(dual).tolist(), TOLERANCE / 1000)
        if not _add_replies(restricted, flows, float(primal[0]), TOLERANCE * largest):
            break
    return basis


def _add_replies(restricted: Restricted, flows: Sequence[Flow], value: Any, slack: Any) -> bool:
    """Add routes that do better than the value. Whether there was one."""
    form, grown = restricted.form, False
    for player, flow in enumerate(flows):
        marginals: dict[int, Any] = defaultdict(int)
        for arc, amount in flow.items():
            for feature in arc.features:
                marginals[feature] += amount
        network, prices = form.networks[1 - player], losses(form, player, marginals)
        if slack and not network.is_acyclic:
            shared = network.features[()][()]
            prices = [p if k == shared else max(p, 0) for k, p in enumerate(prices)]
        for route in _better_routes(network, prices, (-value if player else value) - slack):
            grown |= restricted.add(1 - player, route)
    return grown


def _better_routes(network: Network, prices: Sequence[Any], limit: Any) -> list[list[Arc]]:
    """The shortest route through each feature, for the best of those that are below the limit."""
    ahead, last = distances(network.arcs, prices)
    if ahead[1] >= limit:
        return []
    turned = [Arc(arc.head, arc.tail, arc, arc.features) for arc in reversed(network.arcs)]
    behind, onward = distances(turned, prices, source=1)
    best: dict[tuple[int, ...], tuple[Any, Arc]] = {}
    for arc in network.arcs:
        if arc.tail in ahead and arc.head in behind:
            length = ahead[arc.tail] + behind[arc.head] + sum(prices[f] for f in arc.features)
            if length < best.get(arc.features, (limit,))[0]:
                best[arc.features] = length, arc
    ranked = [arc for _, arc in sorted(best.values(), key=lambda pair: pair[0])]
    stride = -(-len(ranked) // ROUTES_A_ROUND) or 1
    return [route_to(1, last)] + [
        [*route_to(arc.tail, last), arc, *(back.letter for back in route_to(arc.head, onward))]
        for arc in ranked[::stride]
    ]


def mixture_of(network: Network, flow: Flow) -> Entries:
    """Split a flow into routes, the widest step first. A cycle gains nothing, and is dropped."""
    left: dict[int, dict[Arc, Any]] = defaultdict(dict)
    for arc, amount in flow.items():
        left[arc.tail][arc] = amount
    entries = []
    while left[0]:
        tick()
        route: list[Arc] = []
        reached, node = {0: 0}, 0
        while node != 1:
            route.append(max(left[node], key=left[node].__getitem__))
            if (node := route[-1].head) in reached:
                route = route[reached[node] :]
                break
            reached[node] = len(route)
        amount = min(left[arc.tail][arc] for arc in route)
        for arc in route:
            left[arc.tail][arc] -= amount
            if not left[arc.tail][arc]:
                del left[arc.tail][arc]
        entries += [(network.label(route), to_rational(amount))] if node == 1 else []
    return tuple(sorted(entries, key=lambda entry: -entry[1]))
