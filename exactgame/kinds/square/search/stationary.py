"""A few atoms in closed form, where a variable stands under a root, an exp or a log.

Each player's atoms earn the same, and one that is inside the interval lies at a stationary point.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy

from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import normal
from exactgame.exact.numbers import Rational
from exactgame.exact.points import Branches, bounds_at
from exactgame.exact.terms import Point, Term, free_names, make, substitute, symbol
from exactgame.games.square import Atom, Distribution, SquareGame
from exactgame.kinds.square.search.closed_forms import solution_near
from exactgame.kinds.square.search.equalisers import smooth
from exactgame.kinds.square.search.floats import Program
from exactgame.kinds.square.search.rounding import Mixture
from exactgame.kinds.square.search.solved import Solved

MAX_UNKNOWNS = 4
MAX_STEPS = 12


def stationary(
    game: SquareGame, guess: Sequence[Mixture], slack: Rational, sample: Point
) -> Solved | None:
    """Formulas in the parameters for a solution near the guess, which is for the sample."""
    near: dict[str, Term] = {}

    def unknown(start: Rational) -> Term:
        near[name := f"#{len(near)}"] = start
        return symbol(name)

    strategies = []
    for mixture in guess:
        places = [0 if at <= slack else 1 if at >= 1 - slack else unknown(at) for (at,) in mixture]
        weights = list(map(unknown, list(mixture.values())[1:]))
        atoms = map(Atom, zip(places), [1 - make("+", *weights), *weights])
        strategies.append(Distribution(tuple(atoms)))
    if len(names := list(near)) > MAX_UNKNOWNS:
        return None
    branches, equations = Branches({**sample, **near}), []
    for player, (own, other) in enumerate((strategies, strategies[::-1])):
        levels: list[Term] = []
        for atom in own.atoms:
            against = game.put(game.payoff, player, atom.at)
            parts = (each.weight * game.put(against, 1 - player, each.at) for each in other.atoms)
            levels.append(smooth(branches.value(make("+", *parts))))
            equations += [
                levels[-1] - levels[0],
                *(derivative(levels[-1], x) for x in free_names(*atom.at)),
            ]
    equations = [each for each in map(normal, equations) if each != 0]
    if (ends := _refined([substitute(each, sample) for each in equations], near)) is None:
        return None
    found = solution_near(equations, names, point := {**sample, **ends})

    def exactly(term: Term) -> Term:
        return normal(Branches(point).value(normal(substitute(term, found))))

    first, second = (each.map_terms(exactly) for each in strategies)
    return Solved(exactly(levels[0]), (first, second))


def _refined(equations: Sequence[Term], start: Point) -> dict[str, Term] | None:
    """Newton's method, in floats."""
    if not start:
        return {}
    slopes = [derivative(each, name) for each in equations for name in start]
    program = Program([*equations, *slopes], list(start))
    point = numpy.array([float(bounds_at(each, Fraction(1, 2**50))[0]) for each in start.values()])
    for _ in range(MAX_STEPS if equations else 0):
        levels, rows = numpy.split(numpy.array(program(list(point))), [len(equations)])
        if not numpy.isfinite([*levels, *rows]).all():
            break
        if abs(levels).max() < 1e-12:
            return dict(zip(start, map(Fraction, point), strict=True))
        point -= numpy.linalg.lstsq(rows.reshape(len(levels), -1), levels, rcond=None)[0]
    return None
