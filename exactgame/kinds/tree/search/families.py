"""What the extreme optimal plans of a player have in common: ranges and linear relations."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactgame.exact.numbers import Mpq, to_fraction, to_mpq
from exactgame.games.tree.sequences import InformationTree
from exactgame.running import tick

Vertices = Sequence[Sequence[Fraction]]


def probability_ranges(
    tree: InformationTree, vertices: Vertices
) -> dict[int, tuple[Fraction, Fraction]]:
    """The least and greatest probability of each sequence's last action, where it is reached.

    That probability is a ratio of two weights. In a mixture of plans it lies between the ratios of
    those that reach the decision, so both ends are found at vertices.
    """
    ranges = {}
    for _, parent, span in tree:
        tick()
        for sequence in span:
            pairs = {(plan[sequence], plan[parent]) for plan in vertices if plan[parent]}
            if ratios := [Fraction(weight, reach) for weight, reach in pairs]:
                ranges[sequence] = min(ratios), max(ratios)
    return ranges


@dataclass(frozen=True, slots=True)
class Family:
    """The affine hull of some plans, with the weights of a few sequences as its parameters."""

    free: tuple[int, ...]
    forms: tuple[tuple[Fraction, ...], ...]
    """For each sequence, its weight: a constant, and then the coefficient of each parameter."""


def family(vertices: Vertices, preference: Sequence[int]) -> Family:
    """The hull of the vertices, whose parameters are the first independent ones of `preference`."""
    origin = list(map(to_mpq, vertices[0]))
    directions: dict[int, list[Mpq]] = {}  # In reduced echelon form, by pivot.
    for vertex in vertices[1:]:
        tick()
        step = [to_mpq(weight) - start for weight, start in zip(vertex, origin, strict=True)]
        for pivot, direction in directions.items():
            step = _cleared(step, direction, pivot)
        new = next((sequence for sequence in preference if step[sequence]), None)
        if new is not None:
            step = [entry / step[new] for entry in step]
            directions = {k: _cleared(old, step, new) for k, old in directions.items()}
            directions[new] = step
    for pivot, direction in directions.items():
        origin = _cleared(origin, direction, pivot)
    free = tuple(sequence for sequence in preference if sequence in directions)
    columns = zip(origin, *(directions[sequence] for sequence in free), strict=True)
    return Family(free, tuple(tuple(map(to_fraction, column)) for column in columns))


def _cleared(row: list[Mpq], direction: list[Mpq], pivot: int) -> list[Mpq]:
    factor = row[pivot]
    return [a - factor * b for a, b in zip(row, direction, strict=True)] if factor else row
