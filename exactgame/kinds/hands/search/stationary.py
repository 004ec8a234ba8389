"""Thresholds for any piecewise polynomial payoffs, from the equations of indifference.

The solution on a grid shows the order of the thresholds, and where play is mixed. With those as
unknowns, the expected payoff is a polynomial, and it is stationary at a solution. Newton's method
gives many digits of that point, from which lattice reduction gives exact numbers, and resultants
give formulas.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby, pairwise

import numpy as np

from exactgame.checking.hands.cells import Case, at_sample
from exactgame.checking.hands.replies import FlawError, best_reply, integral, meeting
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.leaves import map_leaves
from exactgame.exact.numbers import Rational, to_fmpq, to_rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.relations import recognised
from exactgame.exact.terms import Expr, Point, Term, free_names, make, substitute, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.hands import Decision, HandsGame, Row, Strategy, Stretch
from exactgame.kinds.hands.search.grids import Side
from exactgame.kinds.hands.search.strategies import Pair, joined_stretches, near, rounded, tidy
from exactgame.kinds.square.search.elimination import Elimination
from exactgame.kinds.square.search.equations import Sum, System, equation
from exactgame.kinds.square.search.newton import independent, pinned, refined
from exactgame.kinds.square.search.rounding import BITS
from exactgame.polyhedra.lifting import Array
from exactgame.running import unless_undecided

GRIDS = (16, 24, 32, 48, 64, 96, 128)
MAX_ENTRIES = 800_000
MAX_UNKNOWNS = 24
MAX_DEGREE = 16
MANY_BITS = 2_400


def attempts(game: HandsGame, sample: Point) -> Iterator[tuple[Pair, float]]:
    """Pairs of strategies, each with an estimate of its duality gap, which is 0 if it is exact."""
    sides = [Side(game, player, sample) for player in PLAYERS]
    walls = [{float(near(x, sample, 64)): x for x in sides[1 - player].walls} for player in PLAYERS]
    thresholds: list[float] = []
    gap, obstacles = 1.0, list[str]()
    for count, cells in enumerate(GRIDS):
        steps = np.outer([-1, 1], 3.0 ** -np.arange(count + 1) / cells).ravel()
        close = np.add.outer([0, 1, *thresholds[:MAX_UNKNOWNS]], steps).ravel().clip(0, 1)
        cuts = np.unique(
            [
                *np.linspace(0, 1, cells + 1).round(9),
                *close.round(6),
                *np.round([*walls[0], *walls[1]], 9),
            ]
        )
        if count and 2 * len(cuts) ** 2 * len(game.payoffs) > MAX_ENTRIES:
            break
        reward = min(max(gap / sides[0].scale, 1e-6), 1e-3)
        masses = [found for side in sides if (found := side.solved(cuts, reward)) is not None]
        if len(masses) < 2:
            break
        gap = -sum(side.secured(cuts, own) for side, own in zip(sides, masses, strict=True))
        unknowns: dict[str, Term] = {}
        first, second = (_shape(game.decisions[p], masses[p], walls[p], unknowns) for p in PLAYERS)
        ends = {each.end for own in (first, second) for row in own.values() for each in row}
        thresholds = sorted(float(near(x, {**sample, **unknowns}, 64)) for x in ends - {1})
        if len(unknowns) <= MAX_UNKNOWNS:
            with unless_undecided(obstacles):
                for pair, error in _stationary(game, (first, second), unknowns, sample):
                    yield pair, error
                    if 0 < error < 1e-9 * sides[0].scale:
                        return
        first, second = (rounded(*each, 9) for each in zip(game.decisions, masses, strict=True))
        yield (first, second), max(gap, 1e-12)
    if obstacles and sample:
        raise UndecidedError(obstacles[-1])


def _shape(
    decisions: Sequence[Decision],
    masses: Array,
    walls: Mapping[float, Term],
    unknowns: dict[str, Term],
) -> Strategy:
    """The strategy with a name for each threshold and probability. `unknowns` gets their values."""

    def unknown(start: float) -> Term:
        unknowns[name := f"?{len(unknowns)}"] = Fraction(round(start * 10**9), 10**9)
        return symbol(name)

    used, cuts = masses > 1e-6 * masses[:, :1], np.append(0, masses[:, 0].cumsum())
    runs = [list(run) for _, run in groupby(range(len(used)), lambda k: used[k].tolist())]
    # A short run of mixed play is where a threshold lies.
    kept = [
        run
        for run in runs
        if len(run) > 2
        or all(used[run[0], [*each.actions.values()]].sum() < 2 for each in decisions)
    ] or runs
    kept = [list(chain(*same)) for _, same in groupby(kept, lambda run: used[run[0]].tolist())]
    ends: list[Term] = []
    for before, after in pairwise(kept):
        low, high = before[-1] + 1, after[0]
        gone = np.flatnonzero(used[low - 1] != used[high])[0]
        share = masses[low:high, gone].sum() / (
            masses[low - 1, gone] / masses[low - 1, 0] + masses[high, gone] / masses[high, 0]
        )
        place = cuts[low] + share if used[low - 1, gone] else cuts[high] - share
        place = min(max(place, cuts[low]), cuts[high])
        wall = [term for at, term in walls.items() if abs(at - place) < 1e-8]
        ends.append(wall[0] if wall else unknown(place))
    strategy = {}
    for name, parent, actions in decisions:
        rows: list[Row] = []
        for run in kept:
            mass, taken = (
                masses[run].sum(axis=0),
                [a for a, k in actions.items() if used[run[0], k]],
            )
            free = {a: unknown(mass[actions[a]] / mass[parent]) for a in taken[:-1]}
            rows.append(free | dict.fromkeys(taken[-1:], 1 - make("+", *free.values())))
        strategy[name] = joined_stretches(map(Stretch, [*ends, 1], rows))
    return strategy


class _Indifference(System):
    """The equations that make a payoff stationary in the unknowns, for the square's solvers."""

    def __init__(self, payoff: Term, unknowns: Point, sample: Point) -> None:
        given = dict.fromkeys([*map(symbol, sample), *Ring.of(payoff).atoms])
        others = [atom for atom in given if atom.name not in unknowns]
        if free_names(*others) & unknowns.keys():
            raise UndecidedError("the payoff is no polynomial in the thresholds")
        self.size, self.ring = len(unknowns), Ring([*unknowns, *others])
        point = {**sample, **unknowns}
        self.start = [to_fmpq(near(atom, point, MANY_BITS + 64)) for atom in self.ring.atoms]
        self.value, self._slack = Sum((self.ring.quotient(payoff),)), to_fmpq(Fraction(1, 8))
        slopes = (Sum.of(self.value.derivative(k).parts) for k in range(self.size))
        self.equations = [factor for each in slopes for factor in self._nearest_factor(each)]

    def lean_on(self, conditions: Iterable[Term]) -> None:
        """Fix free unknowns where a condition becomes tight, as no constant may serve for long."""
        walls = []
        for each in conditions:
            if isinstance(each, Expr) and each.op == ">=":
                with unless_undecided():
                    bases = factors(self.ring.quotient(each.args[0]).numerator)[1]
                    walls += [equation(base) for base, _ in bases]
        self._slack = to_fmpq(1)
        far = {wall: d for wall in walls if (d := self._distance(wall)) is not None}
        for wall in sorted(far, key=lambda wall: far[wall] * wall.length[0] ** 2):
            chosen, free = independent(self.equations, self.start, self.size)
            if not free:
                return
            if len(independent([*chosen, wall], self.start, self.size)[1]) < len(free) and (
                point := refined([*self.equations, wall], self.start, self.size, BITS)
            ):
                self.equations, self.start = [*self.equations, wall], point


def _stationary(
    game: HandsGame, shapes: Pair, unknowns: Point, sample: Point
) -> Iterator[tuple[Pair, float]]:
    """The stationary point near these values: exact, or else rounded, with its duality gap."""

    def payoff(case: Case) -> Term:
        parts = (integral(worth, 1, a, b) for a, b, worth in meeting(case, game, 0, *shapes))
        return case.term(sum(parts, case.zero))

    if not unknowns:
        yield shapes, 0
        return
    point = {**sample, **unknowns}
    try:
        system = _Indifference(at_sample(game.hands, point, payoff), unknowns, sample)
        if not (start := refined(system.equations, system.start, system.size, BITS)):
            return
        system.start = start
        if sample and independent(system.equations, start, system.size)[1]:
            replies = (best_reply(game, player, shapes[player], point) for player in PLAYERS)
            system.lean_on(each for reply in replies for each in reply.conditions)
    except FlawError:
        return
    if not (square := pinned(system, system.start, Fraction(1, 1000), MANY_BITS)):
        return
    digits = dict(zip(unknowns, map(to_rational, square[1]), strict=False))
    values = _recognised(digits)
    if sample:
        if not values or any(isinstance(x, Expr) and x.op == "root" for x in values.values()):
            raise UndecidedError("a threshold solves an equation of degree 3 or more")
        formulas = Elimination(system, *square)
        values = {name: formulas.of(Sum((system.ring.quotient(symbol(name)),))) for name in values}
    if values:
        yield _filled(shapes, values), 0
        return
    pair = _filled(shapes, {name: to_rational(round(x, 10)) for name, x in digits.items()})
    ends = (
        [Fraction(0), *(near(x.end, {}, 64) for x in row)] for own in pair for row in own.values()
    )
    if all(each == sorted(each) for each in ends):
        with suppress(FlawError):
            low, high = (near(best_reply(game, p, pair[p], {}).payoff, {}, 200) for p in PLAYERS)
            yield pair, float(high - low)


def _recognised(digits: Mapping[str, Rational]) -> dict[str, Term]:
    """The algebraic numbers that have these digits; none, unless all are of a low degree."""
    values = {}
    for name, number in digits.items():
        tries = (recognised(number, 150 * degree, degree) for degree in (2, 8, MAX_DEGREE))
        if (found := next((each for each in tries if each is not None), None)) is None:
            return {}
        values[name] = real_term(found)
    return values


def _filled(shapes: Pair, values: Point) -> Pair:
    solved = map_leaves(lambda term: tidy(substitute(term, values)), shapes)
    first, second = ({name: joined_stretches(row) for name, row in own.items()} for own in solved)
    return first, second
