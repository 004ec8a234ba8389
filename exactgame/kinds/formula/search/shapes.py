"""Describe the weights of one strategy as a few blocks, each with a simple form.

A block is a single choice, a run of choices along one index, or all the choices that satisfy
some linear equations. Its `form` stays the same as n grows, while its `numbers` move.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, islice, product

from exactgame.exact.linear import nullspace
from exactgame.exact.numbers import Rational, to_rational
from exactgame.kinds.formula.search.samples import Member, Weights
from exactgame.solvers.guessing import interpolants

MAX_UNKNOWNS = 14
MAX_RUN_UNKNOWNS = 5
MAX_BLOCKS = 8
MAX_STRIDE = 7
SPARE = 2
"""A run is longer, by this much, than it takes to fit its form."""


@dataclass(frozen=True, slots=True)
class Single:
    """One choice. Its numbers are its label."""


@dataclass(frozen=True, slots=True)
class Run:
    """Along the index `axis`, a polynomial times powers of `ratio`, over linear factors.

    Its numbers are its first label, the last value of that index, and the factors' roots.
    """

    axis: int
    stride: int
    degree: int
    ratio: Rational = 1
    poles: int = 0


@dataclass(frozen=True, slots=True)
class Flat:
    """Equal weights on the choices that solve some equations. Its numbers are their right sides."""

    equations: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Diagonal:
    """All the choices, each in inverse proportion to what it gains by meeting its like."""


Form = Single | Run | Flat | Diagonal


@dataclass(frozen=True, slots=True)
class Block:
    form: Form
    numbers: tuple[Rational, ...]


Shape = tuple[Block, ...]


def unknowns(shape: Shape) -> int:
    """How many coefficients it takes to give the weights."""
    return sum(block.form.degree + 1 if isinstance(block.form, Run) else 1 for block in shape)


def shapes(weights: Weights, members: Sequence[Member]) -> dict[object, Shape]:
    """Each short description of the weights, under a key that says how it was made."""
    found: dict[object, Shape] = {"singles": tuple(Block(Single(), label) for label in weights)}
    if flat := _flat(weights, members):
        found["flat"] = (flat,)
    for axis, stride in product(range(len(members[0])), range(1, MAX_STRIDE + 1)):
        if len(weights) > SPARE:
            blocks = sorted(islice(_blocks(weights, axis, stride), MAX_BLOCKS + 1), key=_place)
            if len(blocks) <= MAX_BLOCKS and any(isinstance(block.form, Run) for block in blocks):
                found[axis, stride] = tuple(blocks)
    return {key: shape for key, shape in found.items() if unknowns(shape) <= MAX_UNKNOWNS}


def _place(block: Block) -> tuple[bool, tuple[Rational, ...]]:
    return isinstance(block.form, Run), block.numbers


def _flat(weights: Weights, members: Sequence[Member]) -> Block | None:
    if len(set(weights.values())) > 1 or len(weights) < 2:
        return None
    if len(weights) == len(members):
        return Block(Flat(()), ())
    laws = nullspace([[*label, -1] for label in weights], len(members[0]) + 1)
    solutions = [
        member
        for member in members
        if all(sum(a * b for a, b in zip(law, (*member, -1), strict=True)) == 0 for law in laws)
    ]
    if len(solutions) != len(weights):
        return None
    origin = next(iter(weights))
    moves = [[a - b for a, b in zip(label, origin, strict=True)] for label in weights]
    equations = tuple(map(tuple, nullspace(moves, len(origin))))
    sides = (sum(a * b for a, b in zip(law, origin, strict=True)) for law in equations)
    return Block(Flat(equations), tuple(sides))


def _blocks(weights: Weights, axis: int, stride: int) -> Iterator[Block]:
    lines: dict[Member, list[Member]] = {}
    for label in weights:
        line = (*label[:axis], label[axis] % stride, *label[axis + 1 :])
        lines.setdefault(line, []).append(label)
    for labels in lines.values():
        for _, group in groupby(enumerate(labels), lambda pair: pair[1][axis] - stride * pair[0]):
            stretch = [label for _, label in group]
            while stretch:
                points = [(label[axis], weights[label]) for label in stretch]
                fits = _fits(points, axis, stride) if _is_tame(points) else ()
                length, run, roots = max(fits, key=lambda fit: fit[0], default=(1, None, ()))
                if run is None:
                    yield Block(Single(), stretch[0])
                else:
                    yield Block(run, (*stretch[0], points[length - 1][0], *roots))
                stretch = stretch[length:]


def _is_tame(points: Sequence[tuple[int, Rational]]) -> bool:
    """A quick test that most irregular weights fail: the first two have a ratio of few digits."""
    ratio = Fraction(points[min(1, len(points) - 1)][1]) / points[0][1]
    return ratio.numerator * ratio.denominator < 10**12


def _fits(
    points: Sequence[tuple[int, Rational]], axis: int, stride: int
) -> Iterator[tuple[int, Run, tuple[Rational, ...]]]:
    """The forms that fit the first points, simplest first: how many, the form, and its poles."""
    for count in range(1, min(MAX_RUN_UNKNOWNS, len(points) - SPARE) + 1):
        for top, bottom in interpolants(points[:count]):
            wrong = (
                k
                for k, (x, w) in enumerate(points)
                if not bottom(x) or top(x) * w.denominator != bottom(x) * w.numerator
            )
            length = next(wrong, len(points))
            if length < count + SPARE:
                continue
            roots = sorted(
                to_rational(root) for root, times in bottom.roots() for _ in range(times)
            )
            if len(roots) == bottom.degree():
                yield length, Run(axis, stride, top.degree(), poles=len(roots)), tuple(roots)
                if length == len(points):
                    return
    if len(points) >= 2 + SPARE:
        ratio = to_rational(Fraction(points[1][1]) / points[0][1])
        wrong = (k for k, (_, w) in enumerate(points) if w != points[0][1] * ratio**k)
        if (length := next(wrong, len(points))) >= 2 + SPARE:
            yield length, Run(axis, stride, 0, ratio), ()
