"""Solve a game on the square for all values of its parameters, one region at a time."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product

from exactgame.checking.reals import find_point
from exactgame.checking.square.domain import require_game
from exactgame.checking.square.guarantees import expected
from exactgame.checking.square.primitives import coefficients
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import normal
from exactgame.exact.intervals import Cut, comparisons
from exactgame.exact.numbers import to_rational
from exactgame.exact.points import complement, defined, holds_at, real_at
from exactgame.exact.polynomials import Ring, factors, is_rational_function, simplified
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.relations import approximation
from exactgame.exact.terms import (
    Point,
    Term,
    all_of,
    any_of,
    is_transcendental,
    make,
    substitute,
    symbol,
)
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.square import SquareGame
from exactgame.kinds.square.search.exact import MAX_ATOMS, NEAR, Finisher
from exactgame.kinds.square.search.grids import Search
from exactgame.kinds.square.search.lifting import lifted
from exactgame.kinds.square.search.numeric import by_densities, exact_solution
from exactgame.kinds.square.search.optimality import holds_for, region_of
from exactgame.kinds.square.search.replies import is_piecewise_rational
from exactgame.kinds.square.search.rounding import Mixture, mean, merged
from exactgame.kinds.square.search.solved import Solved, is_solution
from exactgame.running import progress, unless_undecided
from exactgame.solvers.conditions import implies
from exactgame.solvers.inequalities import inequality, polynomial_condition

MAX_REGIONS = 40
MAX_FAILURES = 6


@dataclass
class Cover:
    """What is found so far, so that a run that is stopped still has its part of the answer."""

    floats: bool
    regions: dict[Solved, list[Term]] = field(default_factory=dict)
    """Where, within the game's domain, each solution is proved."""
    obstacles: list[str] = field(default_factory=list)
    """Why some points are not settled."""

    def extend(self, game: SquareGame, slab: Term = True) -> None:
        """Cover the game's domain, which is the part `slab` of the original one."""
        require_game(game)
        if not game.parameters:
            return self._settle_point(game, slab)
        rng, left = random.Random(0), game.where
        avoided: list[Term] = []
        for _ in range(MAX_REGIONS):
            if len(self.obstacles) >= MAX_FAILURES:
                return None
            sample = _inner_point(all_of(left, *avoided), sorted(game.parameters), rng)
            if sample is not None:
                settled = self._settle_around(game, sample, slab)
                avoided += [_away_from(sample)] if settled is False else []
            elif avoided or (point := find_point(left)) is None:
                return None
            else:
                settled = self._settle_edge(replace(game, where=left), point, slab)
            left = all_of(left, complement(settled))
        self.obstacles.append(f"there are more than {MAX_REGIONS} regions, which is the limit")

    def _exactly(self, game: SquareGame, point: Point) -> tuple[Solved, Finisher]:
        there = replace(game, where=True).substitute(point)
        assert isinstance(there, SquareGame)
        search = Search(there, self.floats, 5 * MAX_ATOMS // 2)
        finisher = Finisher(there, search)
        if (solved := exact_solution(finisher, search.scale)) is None:
            raise UndecidedError("no solution with finitely many atoms was found")
        return solved, finisher

    def _settle_point(self, game: SquareGame, slab: Term) -> None:
        with unless_undecided(self.obstacles, f"where {slab}"):
            solved = by_densities(game, {}) or self._exactly(game, {})[0]
            self.regions.setdefault(solved, []).append(slab)

    def _settle_around(self, game: SquareGame, sample: Point, slab: Term) -> Term:
        """Find a solution and its region round the sample, and return the region."""
        progress(f"solving at {point_text(sample)}")
        with unless_undecided(self.obstacles, f"at {point_text(sample)}"):
            known = (each for each in self.regions if holds_for(game, each, sample))
            solved = next(known, None) if slab is True else None
            solved = solved or by_densities(game, sample)
            if solved and solved.strategies[0].densities:
                region = _plain_region(game, solved)
            elif is_piecewise_rational(game) and not is_transcendental(game.payoff):
                solved = solved or lifted(game, sample, *self._exactly(game, sample))
                region = region_of(game, solved, sample)
            else:
                solved = solved or self._in_closed_form(game, sample)
                region = _plain_region(game, solved)
            self.regions.setdefault(solved, []).append(all_of(slab, game.where, region))
            return region
        return False

    def _in_closed_form(self, game: SquareGame, sample: Point) -> Solved:
        from exactgame.kinds.square.search.stationary import stationary

        there = replace(game, where=True).substitute(sample)
        assert isinstance(there, SquareGame)
        search = Search(there, self.floats, MAX_ATOMS)
        if len(game.variables) == 2 and any(
            search.gap <= NEAR * search.scale for _ in search.rounds
        ):
            kept = [merged(search.best[player].mixture, Fraction(1, 32)) for player in PLAYERS]
            options: list[list[Mixture]] = [[{mean(each): 1}, each] for each in kept]
            for guess in product(*options):
                with unless_undecided():
                    solved = stationary(game, guess, NEAR, sample)
                    if solved and holds_for(game, solved, sample):
                        return solved
        raise UndecidedError("no formulas in the parameters were found")

    def _settle_edge(self, game: SquareGame, point: Point, slab: Term) -> Term:
        """Cover the domain's part on a surface through the point, and return the surface."""
        names = sorted(game.parameters)
        point = dict.fromkeys(names, 0) | dict(point)
        if len(names) == 1:
            number = real_at(point[names[0]])
            surface = polynomial_condition(((Cut(0, number), Cut(0, number, True)),), names[0])
            self.extend(_fixed(replace(game, where=True), point), all_of(slab, surface))
            return surface
        surfaces = _surfaces(game.where, point)
        for surface, name in ((surface, name) for surface in surfaces for name in names):
            ring = Ring([name, *(other for other in names if other != name)])
            parts = coefficients(ring.polynomial(surface))
            if len(parts) == 2 and holds_at(regular := inequality(parts[1], "!=", ring), point):
                formula = ring.term(RationalFunction.of(-parts[0], parts[1]))
                on = all_of(regular, make("==", symbol(name), formula))
                self.extend(_fixed(game.restrict(regular), {name: formula}), all_of(slab, on))
                return on
        self.obstacles.append(
            f"the boundary through {point_text(point)} is curved in every parameter"
        )
        return any_of(*(make("==", surface, 0) for surface in surfaces))


def _plain_region(game: SquareGame, solved: Solved) -> Term:
    """Where the formulas give strategies, if the checker proves that they are optimal there."""
    rules = [defined(solved.value)]
    for strategy in solved.strategies:
        for atom in strategy.atoms:
            rules += (make(">=", each, 0) for each in (atom.weight, atom.at[0], 1 - atom.at[0]))
        for each in strategy.densities:
            rules += map(
                make, ("<=", "<", "<="), (0, each.start, each.end), (each.start, each.end, 1)
            )
    if not any(strategy.densities for strategy in solved.strategies):
        rules += _against_ends(game, solved)
    region = all_of(*(rule for rule in rules if not implies(game.where, rule)))
    if not is_solution(game.restrict(region), solved):
        raise UndecidedError("formulas were found, but not the region in which they are optimal")
    return region


def _against_ends(game: SquareGame, solved: Solved) -> Iterator[Term]:
    """No reply at an end gains, nor one just inside an end that the opponent uses."""
    for player, strategy in enumerate(solved.strategies):
        (name,), used = game.names[1 - player], solved.strategies[1 - player].atoms
        earned = make(
            "+", *(make("*", *part) for part in expected(game, player, strategy, game.payoff))
        )
        for end in (0, 1):
            with unless_undecided():
                gain = earned - solved.value
                if any(atom.at == (end,) for atom in used):
                    gain = (1 - 2 * end) * derivative(gain, name)
                yield as_good(player, normal(substitute(gain, {name: end})), 0)


def _away_from(sample: Point) -> Term:
    """Outside a box round a sample that failed, so that the next one is of another sort."""
    sides = []
    for name, value in sample.items():
        reach = abs(value) / Fraction(2) + Fraction(1, 16)
        sides += [make("<", symbol(name), value - reach), make(">", symbol(name), value + reach)]
    return any_of(*sides)


def _fixed(game: SquareGame, values: Point) -> SquareGame:
    changed = game.map_terms(lambda term: substitute(term, values))
    return replace(changed, where=substitute(game.where, values))


def _surfaces(condition: Term, point: Point) -> list[Term]:
    """The irreducible polynomials of the condition that vanish at the point, simplest first."""
    ring = Ring(sorted(point))
    gaps = (each.args[0] - each.args[1] for each in comparisons(condition))
    bases = (
        base
        for gap in gaps
        if is_rational_function(gap)
        for base, _ in factors(ring.quotient(gap).numerator)[1]
    )
    ordered = (ring.expanded(base) for base in sorted(bases, key=lambda base: base.total_degree()))
    return [each for each in dict.fromkeys(ordered) if real_at(each, point) == 0]


def _inner_point(region: Term, names: list[str], rng: random.Random) -> Point | None:
    """A rational point inside the region, moved at random so that no coincidence holds there."""
    sides = (make("!=", *each.args) for each in comparisons(region) if _varies(*each.args))
    inside = all_of(region, *sides)
    if (found := find_point(inside)) is None:
        return None
    centre = [approximation(real_at(found.get(name, 0)), 256) for name in names]
    for bits in range(-2, 200):
        for _ in range(3):
            moves = (Fraction(rng.randrange(-96, 97) or 1, 97) / Fraction(2) ** bits for _ in names)
            point = {
                n: to_rational(c + move) for n, c, move in zip(names, centre, moves, strict=True)
            }
            if holds_at(inside, point):
                return point
    return None


def _varies(left: Term, right: Term) -> bool:
    return is_rational_function(left, right) and simplified(left - right) != 0
