"""The flow form of a game whose payoff is a sum over positions or edges.

The payoff is split into summands, each of which looks at a few slots of each player. It is then
bilinear in the two members' features, and so in the marginals of any two mixtures. Every summand is
worked out at every pair of its features, so a payoff that has no value somewhere is refused.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from exactgame.exact.numbers import common_denominator, to_mpq
from exactgame.exact.ranges import IndexSet
from exactgame.exact.tabulation import tabulated
from exactgame.exact.terms import Expr, Point, Term, free_names, make, substitute
from exactgame.games.base import PLAYERS
from exactgame.games.networks import (
    MAX_REMEMBERED,
    Group,
    Listed,
    Network,
    NoFlowError,
    Routes,
    network_of,
)
from exactgame.running import tick

MAX_LISTED = 20_000
"""The most members that the smaller set may have, if the payoff is no sum over its slots."""
MAX_TERMS = 5_000_000
MAX_SUMMANDS = 200_000

_Part: TypeAlias = Group | int
"""What a summand looks at on one side: a group of slots, or one member of a listed set."""


@dataclass(frozen=True, slots=True)
class FlowForm:
    networks: tuple[Network, Network]
    payoffs: Sequence[Mapping[int, int]]
    """For each feature of a row, what it is paid with each feature of a column, times `scale`."""
    scale: int


def flow_form(rows: IndexSet, columns: IndexSet, payoff: Term) -> FlowForm:
    """Spell out both sets if that will do, and else list the smaller. Raises `NoFlowError`."""
    sets = rows, columns
    try:
        return _form([network_of(over) for over in sets], payoff)
    except NoFlowError:
        sizes = [over.size() for over in sets]
        small = min(PLAYERS, key=lambda p: (not sizes[p].is_exact, sizes[p].number))
        if not sizes[small].is_exact or sizes[small].number > MAX_LISTED:
            raise
    return _form([(Listed if p == small else network_of)(sets[p]) for p in PLAYERS], payoff)


def summands(term: Term, names: frozenset[str]) -> list[Term]:
    """Terms that add up to this one. Where it has more than two of the names, it is opened up."""
    if not isinstance(term, Expr):
        return [term] * (term != 0)
    if term.op == "+":
        return [part for arg in term.args for part in summands(arg, names)]
    if len(term.names & names) <= 2 and term.op != "*":
        return [term]
    if term.op == "if":
        test, then, otherwise = term.args
        split = [make("if", test, part, 0) for part in summands(then, names)]
        return split + [make("if", test, 0, part) for part in summands(otherwise, names)] or [term]
    if term.op == "/":
        return [make("/", part, term.args[1]) for part in summands(term.args[0], names)] or [term]
    factors = term.args if term.op == "*" else ()
    if term.op == "**" and term.args[1] == 2:
        factors = term.args[:1] * 2
    products: list[Term] = [1] if factors else []
    for factor in factors:
        parts = summands(factor, names) or [factor]
        if len(products) * len(parts) > MAX_SUMMANDS:
            return [term]
        products = [product * part for product in products for part in parts]
    return products or [term]


def _blocks(networks: Sequence[Network], payoff: Term) -> Iterator[tuple[Term, _Part, _Part]]:
    pattern = networks[0].pattern | networks[1].pattern
    slots = frozenset(networks[0].slots | networks[1].slots)
    flat = next((each for each in networks if isinstance(each, Listed)), None)
    indices = frozenset(flat.members[0]) if flat else frozenset()
    for outer in summands(payoff, payoff.names if isinstance(payoff, Expr) else slots):
        members: Sequence[tuple[_Part, Point]] = [((), {})]
        if flat and free_names(outer) & indices:
            members = list(enumerate(flat.members))
        for own, member in members:
            tick()
            for part in summands(substitute(substitute(outer, member), pattern), slots):
                first, second = (own if each is flat else each.group(part) for each in networks)
                yield part, first, second


def _form(networks: Sequence[Network], payoff: Term) -> FlowForm:
    joined: dict[tuple[_Part, _Part], list[Term]] = defaultdict(list)
    for term, *parts in _blocks(networks, payoff):
        if any(isinstance(part, tuple) and len(part) > MAX_REMEMBERED + 1 for part in parts):
            raise NoFlowError("the payoff is no sum over positions or edges")
        joined[parts[0], parts[1]].append(term)
    for player, network in enumerate(networks):
        network.build({part for pair in joined if isinstance(part := pair[player], tuple)})
    points = {
        (p, part): _points(networks[p], part) for p in PLAYERS for part in {e[p] for e in joined}
    }
    if sum(len(points[0, a]) * len(points[1, b]) for a, b in joined) > MAX_TERMS:
        raise NoFlowError(f"its flow form has more than {MAX_TERMS:,} terms")

    payoffs: list[dict[int, Any]] = [defaultdict(int) for _ in range(networks[0].width)]
    for (first, second), terms in joined.items():
        rows, columns = points[0, first], points[1, second]
        table = tabulated(make("+", *terms), [r for r, _ in rows], [c for c, _ in columns])
        for (_, own), line in zip(rows, table, strict=True):
            for (_, other), entry in zip(columns, line, strict=True):
                if isinstance(entry, Expr):
                    cure = f"; set {min(entry.names)}" if entry.names else ""
                    raise NoFlowError(f"its flow form needs rational payoffs{cure}")
                for (f, sign), (g, other_sign) in product(own, other) if entry else ():
                    payoffs[f][g] += to_mpq(entry) * sign * other_sign
    scale = common_denominator(entry for row in payoffs for entry in row.values())
    whole = [{g: int(entry * scale) for g, entry in row.items() if entry} for row in payoffs]
    _refuse_gains(networks, whole)
    return FlowForm((networks[0], networks[1]), whole, scale)


def _points(network: Network, part: _Part) -> list[tuple[dict[str, Term], list[tuple[int, int]]]]:
    """The values that the slots may have, each with the signed features that add up to it."""
    if isinstance(part, int):
        return [({}, [(part, 1)])]
    found = [
        (dict(zip(part, values, strict=True)), [(feature, 1)])
        for values, feature in network.features[part].items()
    ]
    if isinstance(network, Routes) and part:
        used = network.features[part][1,]
        found.append(({part[0]: 0}, [(network.features[()][()], 1), (used, -1)]))
    return found


def _refuse_gains(networks: Sequence[Network], payoffs: Sequence[Mapping[int, int]]) -> None:
    """With a cycle that gains, the best simple path would be a longest path."""
    for player, network in enumerate(networks):
        if network.is_acyclic:
            continue
        other, shared = networks[1 - player], network.features[()][()]
        gains: dict[int, dict[int, int]] = defaultdict(dict)
        for f, row in enumerate(payoffs):
            for g, entry in row.items():
                gains[(f, g)[player]][(g, f)[player]] = -entry if player else entry
        gains.pop(shared, None)
        for gain in gains.values():
            base = gain.pop(other.features[()][()], 0)
            most = (
                max(gain.values(), default=0)
                if isinstance(other, Listed)
                else sum(max(each, 0) for each in gain.values())
            )
            if base + most > 0:
                raise NoFlowError("an edge may be a gain to the player whose path it is on")
