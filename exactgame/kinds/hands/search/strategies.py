"""From masses on cells to strategies."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import Any, TypeAlias

import numpy as np

from exactgame.exact.numbers import to_fmpq, to_fraction, to_rational
from exactgame.exact.points import real_at, value_at
from exactgame.exact.polynomials import Ring, atoms_of, simplified
from exactgame.exact.relations import approximation
from exactgame.exact.terms import Expr, Point, Term, free_names
from exactgame.games.hands import Decision, Strategy, Stretch
from exactgame.polyhedra.lifting import Array

Pair: TypeAlias = tuple[Strategy, Strategy]


def strategy_of(
    decisions: Sequence[Decision], masses: Sequence[Sequence[Any]], term: Callable[[Any], Term]
) -> Strategy:
    """The masses are by cell and sequence, in any field, and `term` writes its members."""
    masses = [mass for mass in masses if mass[0]]
    ends = [*map(term, accumulate(mass[0] for mass in masses[:-1])), 1]
    strategy = {}
    for name, parent, actions in decisions:
        rows = ({a: term(m[k] / m[parent]) for a, k in actions.items() if m[k]} for m in masses)
        strategy[name] = joined_stretches(map(Stretch, ends, rows))
    return strategy


def joined_stretches(stretches: Iterable[Stretch]) -> tuple[Stretch, ...]:
    """Without empty stretches, and without the ends at which nothing changes."""
    steps = pairwise([Stretch(0, {}), *stretches])
    filled = (each for before, each in steps if each.end != before.end)
    return tuple(list(run)[-1] for _, run in groupby(filled, lambda each: each.row))


def rounded(decisions: Sequence[Decision], masses: Array, places: int) -> Strategy:
    """A strategy near these masses in floats, with decimals as thresholds and probabilities."""
    unit = 10**places
    cuts = np.rint(np.append(0, masses[:, 0].clip(0).cumsum()).clip(0, 1) * unit).astype(int)
    cuts[-1] = unit
    exact = []
    for mass, length in zip(masses.clip(0), np.diff(cuts).tolist(), strict=True):
        cell = {0: Fraction(length, unit)}
        for _, parent, actions in decisions:
            own = list(actions.values())
            odds = np.rint(mass[own] / (mass[own].sum() or 1) * unit).astype(int).tolist()
            odds[odds.index(max(odds))] += unit - sum(odds)
            cell |= {k: cell[parent] * odd / unit for k, odd in zip(own, odds, strict=True)}
        exact.append([cell[k] for k in range(len(cell))])
    return strategy_of(decisions, exact, to_rational)


def tidy(term: Term) -> Term:
    """A formula in lowest terms, or a number in its usual form if that is quickly found."""
    return simplified(term) if free_names(term) or len(set(atoms_of(term))) > 2 else value_at(term)


def erring(decisions: Sequence[Decision], regrets: Array) -> Array:
    """Weights by sequence and hand that take every action, the more rarely the more it loses."""
    weights = np.ones(regrets.shape)
    for _, parent, actions in decisions:
        own = list(actions.values())
        odds = (1 + np.array(own)[:, None] * 0.618034 % 1 / 8) / (regrets[own] + 1 / 32) ** 2
        weights[own] = weights[parent] * odds / odds.sum(axis=0)
    return weights


def near(term: Term, sample: Point, bits: int) -> Fraction:
    """The term at the sample, with each of its irrational parts rounded to so many bits."""
    if not isinstance(term, Expr):
        return Fraction(term)
    ring = Ring.of(term)
    function = ring.quotient(term)
    point = [to_fmpq(approximation(real_at(atom, sample), bits)) for atom in ring.atoms]
    return to_fraction(function.numerator(*point) / function.denominator(*point))
