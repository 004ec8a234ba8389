"""The region of the parameters in which formulas for a solution hold.

The checker is asked about the whole domain. Each point at which it objects is cut off by a wall:
the polynomial, among those at whose zeros something can change, on which the formulas first fail
on the way there from the sample.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

from exactgame.checking.reals import counterexample
from exactgame.checking.square.guarantees import beating_reply, expected, flaw_in
from exactgame.checking.square.piecewise import Place, piecewise_atoms
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import Real, rational_between, real_roots, sign_at
from exactgame.exact.intervals import comparisons
from exactgame.exact.numbers import to_fmpq
from exactgame.exact.points import defined, holds_at, real_at
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.quotients import Poly, RationalFunction, key_of
from exactgame.exact.relations import approximation
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    substitute,
    symbol,
)
from exactgame.games.base import PLAYERS
from exactgame.games.square import SquareGame
from exactgame.kinds.square.search.solved import Solved, is_solution
from exactgame.running import tick
from exactgame.solvers.inequalities import inequality

MAX_WALLS = 16
MAX_LENGTH = 400
"""A longer polynomial is not used in a resultant."""


def region_of(game: SquareGame, solved: Solved, sample: Point) -> Term:
    """A condition, true at the sample, under which the checker proves the solution."""
    if not holds_for(game, solved, sample):
        raise UndecidedError("the formulas that were found do not solve the game")
    region: Term = True
    for _ in range(MAX_WALLS):
        failure = _objection(game.restrict(region), solved)
        if failure is None:
            return region
        region = all_of(
            region, _wall(game, solved, sample, {n: failure.get(n, v) for n, v in sample.items()})
        )
    raise UndecidedError("the region in which a solution holds has too many sides")


def holds_for(game: SquareGame, solved: Solved, point: Point) -> bool:
    """Whether the formulas solve the game at one point, even one outside its domain."""
    try:
        there = replace(game, where=True).substitute(point)
        first, second = (
            s.map_terms(lambda term: substitute(term, point)) for s in solved.strategies
        )
        assert isinstance(there, SquareGame)
        return is_solution(there, Solved(substitute(solved.value, point), (first, second)))
    except InputError:
        return False


def _objection(game: SquareGame, solved: Solved) -> Point | None:
    if (at := counterexample(game.where, defined(solved.value))) is not None:
        return at
    for player in PLAYERS:
        if (flaw := flaw_in(game, player, solved.strategies[player])) is not None:
            return flaw.at
    replies = (beating_reply(game, p, solved.strategies[p], solved.value) for p in PLAYERS)
    return next((at for at in replies if at is not None), None)


def _wall(game: SquareGame, solved: Solved, sample: Point, failure: Point) -> Term:
    """A condition that holds at the sample, and not at the failure."""
    ring = Ring(sample)
    walls = _critical(
        game, solved, ring, [sample, _between(sample, failure, Fraction(1, 2)), failure]
    )
    if not any(isinstance(value, Expr) for value in failure.values()):
        line = Ring("s")
        way = [line.polynomial(each) for each in _between(sample, failure, symbol("s")).values()]
        crossed: dict[Real, Poly] = {}
        for wall in reversed(walls):
            along = wall.compose(*way)
            crossed |= {
                r: wall for r in ([] if along.is_zero() else real_roots(along)) if 0 < r < 1
            }
        stops: list[Real] = [0, *sorted(crossed), 1]
        for earlier, stop, later in zip(stops, stops[1:], stops[2:], strict=False):
            after = _between(sample, failure, rational_between(stop, later))
            if not holds_for(game, solved, after):
                before = _between(sample, failure, rational_between(earlier, stop))
                side = inequality(crossed[stop] * _sign(crossed[stop], before), ">=", ring)
                if holds_at(side, failure):
                    side = all_of(side, _short_of(sample, after))
                return side if holds_at(side, sample) else any_of(side, _short_of(sample, before))
    for wall in walls:
        if _sign(wall, failure) == 0 != _sign(wall, sample):
            return inequality(wall, "!=", ring)
    raise UndecidedError("the edge of the region in which a solution holds was not found")


def _between(start: Point, end: Point, share: Term) -> dict[str, Term]:
    return {n: make("+", v, make("*", share, make("+", end[n], -v))) for n, v in start.items()}


def _sign(polynomial: Poly, point: Point) -> int:
    return sign_at(polynomial, [real_at(value) for value in point.values()])


def _short_of(sample: Point, limit: Point) -> Term:
    """The sample's side of the limit, in the parameter in which they differ most."""
    name = max(sample, key=lambda name: real_at(abs(sample[name] - limit[name])))
    return make(
        "<" if real_at(sample[name]) < real_at(limit[name]) else ">", symbol(name), limit[name]
    )


def _critical(game: SquareGame, solved: Solved, target: Ring, points: list[Point]) -> list[Poly]:
    """Irreducible polynomials in the parameters, simplest first, by Collins's projection."""
    found: dict[str, Poly] = {}
    for player in PLAYERS:
        strategy, replier = solved.strategies[player], game.names[1 - player]
        payoff = (make("*", *part) for part in expected(game, player, strategy, game.payoff))
        edges = [game.choices(1 - player)]
        edges += [game.put(game.choices(player), player, atom.at) for atom in strategy.atoms]
        terms = [make("+", *payoff, -solved.value), *strategy.terms(), solved.value]
        terms += [edge.args[0] - edge.args[1] for each in edges for edge in comparisons(each)]
        radicals = _radicals(terms)
        ring = Ring([*replier, *target.atoms, *radicals])
        places = [
            atom.at
            for each in solved.strategies
            for atom in each.atoms
            if len(atom.at) == len(replier)
        ]
        polynomials = _bases(
            p for point in points for p in _parts(terms, ring, replier, places, point)
        )
        for k in range(len(replier)):
            polynomials = _bases(_projection(polynomials, k))
        for k in reversed(range(len(ring.atoms) - len(radicals), len(ring.atoms))):
            polynomials = _bases(_norms(polynomials, ring, k))
        images = [target.zero] * len(replier) + [*target.generators] + [target.zero] * len(radicals)
        found |= {key_of(each): each for each in (p.compose(*images) for p in polynomials)}
    return sorted(found.values(), key=lambda each: (each.total_degree(), len(each), key_of(each)))


def _radicals(terms: list[Term]) -> list[Expr]:
    """The square roots and other irrational leaves, each after those that stand within it."""
    outer = [leaf for leaf in piecewise_atoms(*terms) if leaf.op != "name"]
    inner = _radicals([leaf.args[0] for leaf in outer if leaf.op == "sqrt"]) if outer else []
    return list(dict.fromkeys([*inner, *outer]))


def _parts(
    terms: list[Term],
    ring: Ring,
    replier: tuple[str, ...],
    places: list[tuple[Term, ...]],
    point: Point,
) -> Iterator[Poly]:
    """The numerators and denominators of the formulas and comparisons that are met at the point."""
    steps = {1: 48, 2: 8}.get(len(replier), 3)
    grid = product([Fraction(k, steps) for k in range(steps + 1)], repeat=len(replier))
    met: list[RationalFunction] = []
    at: list[object] = []

    def sign(function: RationalFunction) -> int:
        met.append(function)
        level = (function.numerator * function.denominator)(*at) * 2**96
        return int(level > 1) - int(level < -1)

    for place in [*places, *grid]:
        tick()
        with suppress(UndefinedError):
            values = [*place, *ring.atoms[len(replier) :]]
            at[:] = [to_fmpq(approximation(real_at(value, point), 128)) for value in values]
            met.extend([Place(ring, sign, {}).value(term) for term in terms])
    return (part for function in set(met) for part in (function.numerator, function.denominator))


def _bases(polynomials: Iterator[Poly]) -> list[Poly]:
    distinct = {key_of(each): each for each in polynomials}.values()
    return list({key_of(base): base for each in distinct for base, _ in factors(each)[1]}.values())


def _projection(polynomials: list[Poly], k: int) -> Iterator[Poly]:
    """What must vanish for the roots in generator k to appear, to meet or to run off."""
    yield from (each for each in polynomials if each.degrees()[k] <= 0)
    moving = [each for each in polynomials if each.degrees()[k] > 0 and len(each) <= MAX_LENGTH]
    for each in moving:
        tick()
        yield each.resultant(each.derivative(k), k)
    for first, second in combinations(moving, 2):
        tick()
        yield first.resultant(second, k)


def _norms(polynomials: list[Poly], ring: Ring, k: int) -> Iterator[Poly]:
    """The polynomials times their conjugates in the square root or `root` that is generator k."""
    radical, x = ring.atoms[k], ring.generators[k]
    if radical.op == "sqrt":
        square = ring.quotient(radical.args[0])
        minimal = x * x * square.denominator - square.numerator
        yield from (square.numerator, square.denominator)
    elif radical.op == "root":
        minimal = ring.polynomial(
            substitute(radical.args[0], dict.fromkeys(free_names(radical.args[0]), radical))
        )
    else:
        raise UndecidedError(f"no method here finds the regions of a game with {radical}")
    for each in polynomials:
        tick()
        if len(each) <= MAX_LENGTH:
            yield each.resultant(minimal, k) if each.degrees()[k] > 0 else each
