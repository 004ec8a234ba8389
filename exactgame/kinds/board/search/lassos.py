"""The linear program for a strategy that serves every number of rounds.

The strategy is a flow on a lasso: a stem of rounds, then a loop of rounds that repeats, and
perhaps an ending that leaves the loop. The program's other unknowns are potentials h on the same
lasso, which are lower bounds on what a reply has cost so far, less c a round. No move of the reply
raises h by more than that, and h is at least b wherever the game may stop. So the strategy
secures c·n + b.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from exactgame.exact.terms import Term
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Steps
from exactgame.polyhedra.program import LinearProgram
from exactgame.running import tick

RISE = ("value", "rise")
"""The unknown c of a value that is c·n + b(n % period) in a game of n rounds."""


def intercept(residue: int) -> Hashable:
    """The unknown b(residue)."""
    return "value", residue


@dataclass(frozen=True, slots=True)
class Shape:
    """A lasso for the games of `first` rounds or more, with a value of the period `period`."""

    stem: int
    loop: int
    first: int
    period: int
    residue: int | None = None
    """If given, it serves only the numbers of rounds with this residue by `loop`."""
    ending: int = 0
    """With an ending, stem + ending has the residue."""


@dataclass
class System:
    """Linear conditions on named unknowns. The flows are not negative; the others are free."""

    columns: dict[Any, int] = field(default_factory=dict)
    rows: list[dict[int, Term]] = field(default_factory=list)
    bounds: list[Term] = field(default_factory=list)
    equalities: set[int] = field(default_factory=set)

    def column(self, unknown: Hashable) -> int:
        return self.columns.setdefault(unknown, len(self.columns))

    def add(self, parts: Sequence[tuple[Hashable, Term]], bound: Term, equal: bool = False) -> None:
        """Require that the sum of coefficient times unknown is at most the bound, or equals it."""
        row: dict[int, Term] = defaultdict(int)
        for unknown, coefficient in parts:
            row[self.column(unknown)] += coefficient
        if equal:
            self.equalities.add(len(self.rows))
        self.rows.append({j: entry for j, entry in row.items() if entry != 0})
        self.bounds.append(bound)

    def flows(self, player: int, number: int = 0) -> list[tuple[tuple[int, int, int], int]]:
        """Each (layer, displacement, step) of the player's flow, with its column."""
        own = "flow", (player, number)
        return [(name[2:], j) for name, j in self.columns.items() if name[:2] == own]

    def program(self, objective: Mapping[Hashable, int]) -> LinearProgram:
        goal = {self.column(unknown): weight for unknown, weight in objective.items()}
        free = {j for unknown, j in self.columns.items() if unknown[0] != "flow"}
        return LinearProgram(len(self.columns), goal, self.rows, self.bounds, self.equalities, free)


class Stop(NamedTuple):
    """A place on a lasso, after so many rounds of the first time round, or of the ending."""

    rounds: int
    in_ending: bool = False


def layers(stem: int, loop: int, ending: int) -> list[tuple[Stop, Stop]]:
    """Each round of a lasso, as the stop before it and the stop after it."""
    stops = [*map(Stop, range(stem + loop)), Stop(stem)]
    last = [Stop(stem), *(Stop(stem + k, True) for k in range(1, ending + 1))]
    return [*pairwise(stops), *pairwise(last)]


def _reached(rounds: Sequence[tuple[Stop, Stop]], moves: Steps, nodes: int) -> dict[Stop, set[int]]:
    """The displacements that some path has at each stop."""
    reached: dict[Stop, set[int]] = defaultdict(set, {Stop(0): {0}})
    size = 0
    while size < (size := sum(map(len, reached.values()))):
        for before, after in rounds:
            reached[after] |= {(d + step) % nodes for d in reached[before] for step in moves}
    return reached


def add_lasso(system: System, game: BoardGame, player: int, shape: Shape, number: int = 0) -> None:
    """Require that a flow of this shape secures the value c·n + b for the player.

    The unknown ("flow", (player, number), k, d, s) is the chance of the step s from d in the k-th
    layer. The number tells one player's lassos apart.
    """
    owner = player, number
    own = layers(shape.stem, shape.loop, shape.ending)
    places = _reached(own, game.moves[player], game.nodes)
    _add_flow(system, game, owner, own, places)
    # The potentials have a longer stem, if the value is not yet regular where the loop begins.
    laps = max(0, -((shape.stem + shape.ending - shape.first) // shape.loop))
    stem = shape.stem + (laps * shape.loop if shape.ending else max(0, shape.first - shape.stem))
    stem += shape.loop * (stem == 0)
    rounds = layers(stem, shape.loop, shape.ending)
    reached = _reached(rounds, game.moves[1 - player], game.nodes)
    sign = -1 if player else 1
    for before, after in rounds:
        tick()
        if after.in_ending:
            layer = shape.stem + shape.loop + before.rounds - stem
        else:
            layer = min(before.rounds, shape.stem + (before.rounds - shape.stem) % shape.loop)
        for d in sorted(reached[before]):
            for step in game.moves[1 - player]:
                parts: list[tuple[Hashable, Term]] = [
                    (("potential", owner, after, (d + step) % game.nodes), 1),
                    (("potential", owner, before, d), -1),
                    (RISE, sign),
                ]
                for a, s, payoff in round_payoffs(game, player, places[own[layer][0]], d, step):
                    parts.append((("flow", owner, layer, a, s), -sign * payoff))
                system.add(parts, 0)
    system.add([(("potential", owner, Stop(0), 0), 1)], 0, equal=True)
    for stop in _exits(shape, stem):
        for d in sorted(reached[stop]):
            value = intercept(stop.rounds % shape.period)
            system.add([(value, sign), (("potential", owner, stop, d), -1)], 0)


def _exits(shape: Shape, stem: int) -> list[Stop]:
    if shape.ending:
        return [Stop(stem + shape.ending, True)]
    stops = map(Stop, range(shape.first, stem + shape.loop))
    return [stop for stop in stops if shape.residue in (None, stop.rounds % shape.loop)]


def round_payoffs(
    game: BoardGame, player: int, places: Collection[int], d: int, step: int
) -> Iterator[tuple[int, int, Term]]:
    """Each own displacement and step, with the round's payoff against the reply's."""
    for a in sorted(places):
        for s in game.moves[player]:
            between, end = a + d + (step if player else s), a + d + s + step
            yield a, s, game.rewards[between % game.nodes] + game.rewards[end % game.nodes]


def _add_flow(
    system: System,
    game: BoardGame,
    owner: tuple[int, int],
    rounds: Sequence[tuple[Stop, Stop]],
    places: Mapping[Stop, set[int]],
) -> None:
    """Every round that leaves or enters a stop has the same chances of each displacement there."""
    moves = game.moves[owner[0]]
    sides: dict[tuple[Stop, int], list[list[Hashable]]] = defaultdict(list)
    for k, (before, after) in enumerate(rounds):
        for d in sorted(places[before]):
            sides[before, d].append([("flow", owner, k, d, s) for s in moves])
        for d in sorted(places[after]):
            sources = (((d - s) % game.nodes, s) for s in moves)
            entering = [("flow", owner, k, a, s) for a, s in sources if a in places[before]]
            sides[after, d].append(list(entering))
    for (stop, d), (first, *others) in sides.items():
        if stop == Stop(0):
            system.add([(unknown, 1) for unknown in first], int(d == 0), equal=True)
        for other in others:
            system.add([(x, 1) for x in first] + [(x, -1) for x in other], 0, equal=True)
