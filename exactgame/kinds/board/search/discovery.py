"""Find the value of a board for every number of rounds, and strategies that secure it.

Small cases suggest that the value is c·n + b(n % p) from some n on. For each player, a linear
program then looks for a strategy of a lasso's shape that secures just that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from exactgame.exact.numbers import to_rational
from exactgame.exact.spans import Span
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.kinds.board.search.fading import find_flow, ratios
from exactgame.kinds.board.search.lassos import RISE, Shape, System, add_lasso, intercept
from exactgame.kinds.board.search.patterns import patterns
from exactgame.kinds.board.search.quasipolynomials import (
    MAX_PERIOD,
    QuasiPolynomial,
    fit_geometric,
    fit_linear,
)
from exactgame.polyhedra.program import Solution, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.running import progress
from exactgame.solvers.optimum import solve_constrained

CASES = (8, 16, 32, 64)
"""After so many small cases, a theorem is tried."""
PATIENCE, FLAT = 32, 10**9
"""After so many, they end if the value bends by less than this part of the labels' range."""
MAX_ENTRIES = 12_000
"""Small cases end, after the first few, when the flow form has this many payoffs."""
FADING_LOOPS = (2, 1, 3, 4)
LOOPS = (1, 2, 3, 4, 6, 12)
"""The loops that are tried, as multiples of the value's period."""


Plan = list[tuple[Span, Any]]
"""One player's mixtures or fading flows, each with the numbers of rounds that it serves."""


@dataclass
class Discovery:
    """What is known so far of a board with numbers for labels. None of it is checked."""

    game: BoardGame
    floats: bool = True
    may_fade: bool = False
    """Whether a fading flow will do, where no mixture of paths is found."""
    cases: dict[int, tuple[Fraction, tuple[Mixture, Mixture]]] = field(default_factory=dict)
    """The value and optimal strategies, by the number of rounds."""
    form: QuasiPolynomial | None = None
    """What the last cases follow."""
    shapes: list[list[Shape]] = field(default_factory=lambda: [[], []])
    plans: list[Plan] = field(default_factory=lambda: [[], []])
    """For each player, strategies that secure the form; empty if none was found."""

    @property
    def is_complete(self) -> bool:
        return all(self.plans)

    def case(self, rounds: int) -> tuple[Fraction, tuple[Mixture, Mixture]]:
        if rounds not in self.cases:
            self.cases[rounds] = solve_flows(replace(self.game, rounds=rounds), self.floats)
        return self.cases[rounds]

    def search(self, most: int = CASES[-1]) -> None:
        """Solve ever more small cases, until both players have strategies for their form."""
        game = self.game
        width = game.nodes**2 * len(game.moves[0]) * len(game.moves[1])
        for count in (count for count in CASES if count <= most):
            if count > CASES[0] and count * width > MAX_ENTRIES:
                return
            progress(f"solving the board for 1 to {count} rounds")
            if not self._solve_up_to(count):
                return
            earlier, self.form = self.form, fit_linear([self.case(n + 1)[0] for n in range(count)])
            if self.form != earlier:
                self.shapes, self.plans = [[], []], [[], []]
            for player in PLAYERS:
                if self.form is not None and not self.plans[player]:
                    self._find(player, self.form, count)
            if self.may_fade and not self.is_complete and count > CASES[0]:
                self._find_fading(count)
            if self.is_complete or (self.form is not None and self.form == earlier and count >= 32):
                return

    def _solve_up_to(self, count: int) -> bool:
        """Solve the small cases; false if they are given up, as the value only tends to a line."""
        rewards: Any = self.game.rewards
        spread = max(rewards) - min(rewards)
        for n in range(1, count + 1):
            self.case(n)
            if n > PATIENCE:
                bend = self.cases[n][0] - 2 * self.cases[n - 2][0] + self.cases[n - 4][0]
                if 0 < abs(bend) * FLAT < spread:
                    self.form = None
                    return False
        return True

    def _find(self, player: int, form: QuasiPolynomial, longest: int) -> None:
        def works(shape: Shape) -> bool:
            return self._solve(player, form, shape)[1].status is Status.OPTIMAL

        self.shapes[player] = shapes = _shapes(works, form, longest)
        for shape in shapes:
            system, solution = self._solve(player, form, shape)
            self.plans[player] += plan_of(self.game, player, shape, system, solution.primal)

    def _find_fading(self, count: int) -> None:
        values = [self.cases[n + 1][0] for n in range(count)]
        for loop in FADING_LOOPS:
            for ratio in ratios(self.game, self.cases[count][1], loop):
                if (form := fit_geometric(values, ratio, loop)) is not None:
                    kept = self.plans if self.form and not any(form.geometric) else [[], []]
                    plans = [kept[player] or self._flows(player, form) for player in PLAYERS]
                    if all(plans):
                        self.form, self.plans = form, plans
                        return

    def _flows(self, player: int, form: QuasiPolynomial) -> Plan:
        """A fading flow for each residue of the number of rounds; none, unless there are all."""
        plan: Plan = []
        for start in range(form.first, form.first + form.period):
            residue = start % form.period
            value = form.rise, form.intercepts[residue], form.geometric[residue]
            flows = (
                find_flow(
                    self.game,
                    player,
                    (first, form.period),
                    Fraction(form.ratio),
                    value,
                    self.floats,
                )
                for first in range(start, start + 3 * form.period, form.period)
            )
            if (flow := next(filter(None, flows), None)) is None:
                return []
            plan.append((flow.served, flow))
        return plan

    def _solve(self, player: int, form: QuasiPolynomial, shape: Shape) -> tuple[System, Solution]:
        system = System()
        add_lasso(system, self.game, player, shape)
        system.add([(RISE, 1)], form.rise, equal=True)
        for residue, amount in enumerate(form.intercepts):
            system.add([(intercept(residue), 1)], amount, equal=True)
        return system, solve_program(system.program({}), floats=self.floats)

    def bound(self, player: int, stem: int = 8, loop: int = 2) -> tuple[QuasiPolynomial, Plan]:
        """The best c·n + b that a strategy of one small shape secures: first by c, then by b."""
        shape, sign = Shape(stem, loop, stem, 1), -1 if player else 1
        system = System()
        add_lasso(system, self.game, player, shape)
        best = []
        for unknown in (RISE, intercept(0)):
            solution = solve_program(system.program({unknown: sign}), floats=self.floats)
            best.append(to_rational(sign * solution.value))
            system.add([(unknown, 1)], best[-1], equal=True)
        plan = plan_of(self.game, player, shape, system, solution.primal)
        return QuasiPolynomial(stem, best[0], (best[1],)), plan


def plan_of(
    game: BoardGame, player: int, shape: Shape, system: System, solution: Sequence[Any]
) -> Plan:
    """The strategies in a solution of a lasso's program."""
    flow = {edge: to_rational(solution[j]) for edge, j in system.flows(player) if solution[j]}
    return [
        (span, game.mixture(player, {path: to_rational(w) for path, w in weights.items()}))
        for span, weights in patterns(flow, shape, game.nodes)
    ]


def _shapes(works: Callable[[Shape], bool], form: QuasiPolynomial, longest: int) -> list[Shape]:
    """Small shapes that work, and that together serve every large number of rounds."""
    loops = [
        k * form.period for k in LOOPS if k <= 2 or k * form.period <= min(longest, MAX_PERIOD)
    ]
    for loop in loops:
        if works(shape := Shape(longest, loop, longest, form.period)):
            return [_smallest(works, shape, form.first)]
    if longest == CASES[0]:
        return []
    shapes = []
    for residue in range(period := max(2, form.period)):
        found = next(filter(works, _shapes_for(residue, period, form, longest)), None)
        if found is None:
            return []
        shapes.append(_smallest(works, found, form.first))
    return shapes


def _shapes_for(residue: int, loop: int, form: QuasiPolynomial, longest: int) -> Iterator[Shape]:
    """Shapes for one residue of the number of rounds: without an ending, and then with one."""
    yield Shape(longest, loop, longest, form.period, residue)
    ending = longest // 2
    stem = ending + (residue - 2 * ending) % loop
    yield Shape(stem, loop, stem + ending, form.period, residue, ending)


def _smallest(works: Callable[[Shape], bool], shape: Shape, first: int) -> Shape:
    """Cut a shape that works down by bisection, so that it starts early and has short paths."""
    if not shape.ending:
        first = _least(lambda n: works(replace(shape, first=n)), first, shape.first)
        stem = _least(lambda n: works(replace(shape, first=first, stem=n)), 0, shape.stem)
        return replace(shape, first=first, stem=stem)

    def with_ending(ending: int, laps: int) -> Shape:
        stem = (shape.stem + shape.ending - ending) % shape.loop + laps * shape.loop
        return replace(shape, stem=stem, ending=ending, first=max(first, stem + ending))

    most = shape.stem // shape.loop + 1
    ending = _least(lambda n: works(with_ending(n, most)), 1, shape.ending)
    smaller = with_ending(ending, _least(lambda n: works(with_ending(ending, n)), 0, most))
    return smaller if works(smaller) else shape


def _least(works: Callable[[int], bool], low: int, high: int) -> int:
    """The least number that works, given that `high` does."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle + 1, high)
    return high


def solve_flows(game: BoardGame, floats: bool = True) -> tuple[Fraction, tuple[Mixture, Mixture]]:
    """The value, and a short optimal mixture for each player."""
    optimum = solve_constrained(game.flow_form(), floats=floats)
    first, second = (game.strategy_by_flow(player, optimum.vectors[player]) for player in PLAYERS)
    return optimum.value, (first, second)
