"""Solutions in which both players have a density on one interval, and perhaps atoms at 0 and 1.

Given the interval, the weights and the value solve linear equations. For each choice of atoms, and
of which ends of the interval are free, floats look for ends at which those equations agree. Exact
elimination then gives formulas. The checker decides.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product
from typing import Any

import numpy

from exactgame.errors import UndecidedError
from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import Normal, normal
from exactgame.exact.points import Branches
from exactgame.exact.terms import Expr, Point, Term, free_names, make, substitute, symbol
from exactgame.exact.tower import grouped
from exactgame.games.base import PLAYERS
from exactgame.games.square import Atom, Density, Distribution, SquareGame
from exactgame.kinds.square.search.closed_forms import shortened, solution_near
from exactgame.kinds.square.search.equalisers import Side, sides_of
from exactgame.kinds.square.search.floats import Program
from exactgame.kinds.square.search.solved import Solved
from exactgame.running import tick, unless_undecided

START, END, VALUE = map(symbol, ("#start", "#end", "#value"))
MARKS = (Fraction(13, 19), Fraction(18, 19), Fraction(2, 19))
"""Points near which the densities are sought."""
SCAN = 14
MAX_ROUNDS = 15
TINY = 1e-8


@dataclass(frozen=True)
class _Player:
    game: SquareGame
    number: int
    side: Side
    basis: Sequence[Term]
    primitives: dict[Term, Term] = field(default_factory=dict)

    @cached_property
    def weights(self) -> list[Expr]:
        """The unknown weights of the atoms at 0 and 1, and of each density of the basis."""
        return [symbol(f"#{self.number}_{k}") for k in range(2 + len(self.basis))]

    def _primitive(self, kernel: Term) -> Term:
        if kernel not in self.primitives:
            pairs = zip(self.weights[2:], self.basis, strict=True)
            parts = (weight * self.side.primitive(make("*", kernel, f)) for weight, f in pairs)
            self.primitives[kernel] = make("+", *parts)
        return self.primitives[kernel]

    def _integral(self, kernel: Term, low: Term, high: Term) -> Term:
        upper, lower = (
            substitute(self._primitive(kernel), {self.side.own.name: end}) for end in (high, low)
        )
        return upper - lower

    def equations(self, start: Term, end: Term) -> list[Term]:
        """The weights add up to 1, and each reply inside the interval earns the value."""
        side, (first, last) = self.side, self.weights[:2]
        own, reply = side.own.name, side.other
        earned = self._integral(side.before, start, reply) + self._integral(side.after, reply, end)
        earned += first * substitute(side.before, {own: 0}) + last * substitute(
            side.after, {own: 1}
        )
        form = Normal(earned - VALUE)
        moving = {k for k, atom in enumerate(form.atoms) if reply.name in atom.names}
        top, bottom = form.functions[0].numerator, form.functions[0].denominator
        scale = form.expanded(next(grouped(bottom, moving.__contains__))[1])
        rows = [make("/", form.expanded(c), scale) for _, c in grouped(top, moving.__contains__)]
        return [first + last + self._integral(1, start, end) - 1, *rows]

    def against(self, reply: int, start: Term, end: Term) -> Term:
        """The reply 0 or 1 earns the value."""
        side = self.side
        kernel = substitute(side.before if reply else side.after, {side.other.name: reply})
        payoffs = (
            substitute(self.game.payoff, {side.own.name: at, side.other.name: reply})
            for at in (0, 1)
        )
        atoms = (weight * payoff for weight, payoff in zip(self.weights, payoffs, strict=False))
        return make("+", *atoms, self._integral(kernel, start, end), -VALUE)

    def strategy(self, start: Term, end: Term) -> Distribution:
        formula = make("+", *(w * f for w, f in zip(self.weights[2:], self.basis, strict=True)))
        atoms = tuple(Atom((at,), self.weights[at]) for at in (0, 1))
        return Distribution(atoms, (Density(start, end, formula),))


class _System:
    """The equations for one kind of interval. The first four rows and columns go with the atoms."""

    def __init__(self, players: Sequence[_Player], start: Term, end: Term, point: Point) -> None:
        self.players, self.start, self.end, self.point = players, start, end, point
        self.ends = sorted(free_names(start, end), reverse=True)
        atoms = list(product(PLAYERS, (0, 1)))
        self.unknowns = [players[p].weights[at] for p, at in atoms]
        self.unknowns += [*(w for each in players for w in each.weights[2:]), VALUE]
        rows = [players[1 - p].against(at, start, end) for p, at in atoms]
        rows += [row for each in players for row in each.equations(start, end)]
        none = {each.name: 0 for each in self.unknowns}
        self.matrix = [
            [
                *(normal(derivative(row, u.name)) for u in self.unknowns),
                normal(-substitute(row, none)),
            ]
            for row in rows
        ]
        program = Program([substitute(e, point) for row in self.matrix for e in row], self.ends)
        self._floats = cache(lambda ends: numpy.reshape(program(ends), (len(rows), -1)))

    def _fit(self, ends: Any, unused: Sequence[int]) -> tuple[Any, Any]:
        """The weights that fit best, and what each equation misses by."""
        matrix = self._floats(tuple(ends)) if all(0 < end < 1 for end in ends) else None
        if matrix is None or not numpy.isfinite(matrix).all():
            return None, numpy.full(len(self.matrix) - len(unused), 1e3)
        matrix = numpy.delete(numpy.delete(matrix, unused, 0), unused, 1)
        weights, _, rank, _ = numpy.linalg.lstsq(matrix[:, :-1], matrix[:, -1], rcond=1e-12)
        return weights if rank == len(weights) else None, matrix[:, :-1] @ weights - matrix[:, -1]

    def ends_near(self, unused: Sequence[int]) -> Iterator[list[float]]:
        """Gauss-Newton, from the best points of a scan."""
        scan = combinations([(k + 0.5) / SCAN for k in range(SCAN)], len(self.ends))
        misses = {ends: numpy.linalg.norm(self._fit(ends, unused)[1]) for ends in scan}
        lows = [
            ends
            for ends, miss in misses.items()
            if all(miss <= misses[o] for o in misses if math.dist(ends, o) < 1.5 / SCAN)
        ]
        for first in sorted(lows, key=misses.__getitem__)[:2]:
            ends = numpy.array(first)
            for _ in range(MAX_ROUNDS if self.ends else 0):
                tick()
                miss = self._fit(ends, unused)[1]
                moved = [self._fit(ends + 1e-7 * way, unused)[1] for way in numpy.eye(len(ends))]
                step = numpy.linalg.lstsq((numpy.array(moved) - miss).T / 1e-7, miss, rcond=None)[0]
                tried = (ends - step / 2**k for k in range(4))
                norm = numpy.linalg.norm
                better = next(
                    (e for e in tried if norm(self._fit(e, unused)[1]) < 0.8 * norm(miss)), None
                )
                if better is None:
                    break
                ends = better
            weights, miss = self._fit(ends, unused)
            fits = (
                weights is not None
                and abs(miss).max() < TINY
                and (numpy.diff([0, *ends, 1]) > 1e-4).all()
            )
            if fits and (weights[: 4 - len(unused)] > TINY).all():
                yield list(ends)

    def solved(self, unused: Sequence[int], ends: Sequence[float]) -> Solved:
        """Gauss-Jordan elimination, with the pivots that the floats suggest."""
        rows, columns = (
            [k for k in range(n) if k not in unused] for n in self._floats(tuple(ends)).shape
        )
        floats = self._floats(tuple(ends))[numpy.ix_(rows, columns)]
        form = Normal(*(self.matrix[i][j] for i in rows for j in columns))
        size = len(columns)
        exact = [form.functions[k : k + size] for k in range(0, len(form.functions), size)]
        pivots: list[int] = []
        for j in range(size - 1):
            usable = (i for i in range(len(rows)) if i not in pivots and abs(floats[i, j]) > 1e-6)
            if (
                i := min(
                    usable, key=lambda i: sum(len(e.numerator) for e in exact[i]), default=None
                )
            ) is None:
                raise UndecidedError("a density's equations are singular")
            pivots.append(i)
            floats[i] /= floats[i, j]
            exact[i] = [form.reduced(entry / exact[i][j]) for entry in exact[i]]
            for k in (k for k in range(len(rows)) if k != i and exact[k][j]):
                floats[k] -= floats[k, j] * floats[i]
                exact[k] = [
                    form.reduced(a - exact[k][j] * b)
                    for a, b in zip(exact[k], exact[i], strict=True)
                ]
        near = {**self.point, **dict(zip(self.ends, map(Fraction, ends), strict=True))}
        last = [Branches(near).value(form.term(row[-1])) for row in exact]
        left = [each for i, each in enumerate(last) if i not in pivots]
        found = solution_near(left, self.ends, near)
        last = shortened(last, left, self.ends, near)
        values = {each.name: 0 for each in self.unknowns} | found
        for j, i in zip(columns, pivots, strict=False):
            values[self.unknowns[j].name] = substitute(last[i], found)

        def exactly(term: Term) -> Term:
            sample = self.players[0].side.sample
            return normal(Branches(sample).value(normal(substitute(term, values))))

        pair = (each.strategy(self.start, self.end).map_terms(exactly) for each in self.players)
        first, second = (replace(s, atoms=tuple(a for a in s.atoms if a.weight != 0)) for s in pair)
        return Solved(exactly(VALUE), (first, second))


def _candidates(players: Sequence[_Player], point: Point) -> Iterator[Solved]:
    for start, end in ((0, 1), (START, 1), (0, END), (START, END)):
        with unless_undecided():
            system = _System(players, start, end, point)
            for unused in (
                each for count in range(4, -1, -1) for each in combinations(range(4), count)
            ):
                for ends in system.ends_near(unused):
                    with unless_undecided():
                        yield system.solved(unused, ends)


def with_densities(game: SquareGame, point: Point) -> Iterator[Solved]:
    """Formulas in the parameters, which seem to solve the game at the point."""
    tried = []
    for mark in MARKS:
        with unless_undecided():
            sides = sides_of(game, point, mark) or ()
            bases = [side.solutions(side.equation() or ()) for side in sides]
            key = bases, [(side.before, side.after) for side in sides]
            if bases and all(bases) and key not in tried:
                tried.append(key)
                yield from _candidates(
                    [_Player(game, p, sides[p], bases[p]) for p in PLAYERS], point
                )
