"""Choose the sizes at which to sample a set of parameter values that is still unsolved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from exactgame.checking.cases.feasible import some_point
from exactgame.checking.mixtures import whole_names
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.linear import rank
from exactgame.exact.points import holds_at
from exactgame.exact.terms import Expr, Point, Term, all_of, substitute
from exactgame.games.formula import FormulaGame
from exactgame.running import tick

ATTEMPTS = (
    *((8, 1), (8, 2), (4, 1), (4, 2), (15, 3), (16, 1), (16, 2)),
    *((20, 4), (25, 5), (24, 6), (28, 2), (28, 7), (32, 8)),
)
"""How far to go beyond the least point, and the period in n that is tried there."""

FAR = 16

_NUDGES = tuple(Fraction(*pair) for pair in ((7, 23), (-7, 23), (1, 37), (-1, 37), (1, 997)))


@dataclass(frozen=True, slots=True)
class Frame:
    """A base point, its neighbours one period away in each free direction, and a point beyond."""

    points: tuple[Point, ...]
    beyond: Point
    far: Point
    """An unsolved point far along, or aside. A pattern that fails there was an accident."""
    period: int

    @property
    def base(self) -> Point:
        return self.points[0]


def frames(game: FormulaGame, unsolved: Term, corner: Point) -> Iterator[Frame]:
    """Frames within the unsolved set that start from the corner; else the corner by itself.

    Only those with the most directions are given, as the others would cover too little.
    """
    names = list(corner)
    found = []
    for distance, period in ATTEMPTS:
        for directions in _cones(len(names)):
            sizes = _sizes(corner, directions, distance, period)
            reals = _reals(game, unsolved, sizes)
            if reals is not None:
                *points, beyond = ({**size, **reals} for size in sizes)
                far = _far(points[0], beyond, list(corner), period)
                far = far if holds_at(unsolved, far) else beyond
                found.append(Frame(tuple(points), beyond, far, period))
                break
    most = max((len(frame.points) for frame in found), default=0)
    yield from (frame for frame in found if len(frame.points) == most)
    if not found and (reals := _reals(game, unsolved, [corner])) is not None:
        point = {**corner, **reals}
        yield Frame((point,), point, point, 1)


def _far(base: Point, beyond: Point, sizes: Sequence[str], period: int) -> Point:
    """With one parameter, a much larger size; with more, slightly different real values."""
    if len(base) == 1:
        return {name: k + -(-FAR // period) * period for name, k in base.items()}
    return {
        x: v if x in sizes else v + Fraction(1, 10**5 + k)
        for k, (x, v) in enumerate(beyond.items())
    }


def _cones(dimension: int) -> Iterator[Sequence[tuple[int, ...]]]:
    """Independent directions, the most and the simplest first."""
    steps = (0, 1, 2) if dimension == 2 else (0, 1)
    lines = sorted((d for d in product(steps, repeat=dimension) if 1 in d), key=sum)
    for count in range(dimension, 0, -1):
        yield from (cone for cone in combinations(lines, count) if rank(cone) == count)


def _sizes(
    corner: Point, cone: Sequence[tuple[int, ...]], distance: int, period: int
) -> list[Point]:
    def moved(steps: Sequence[int]) -> Point:
        return {
            name: value
            + period * sum(step * line[k] for step, line in zip(steps, cone, strict=True))
            for k, (name, value) in enumerate(corner.items())
        }

    far = distance // period
    base = [far + k * -(-6 // period) for k in range(len(cone))]
    neighbours = [[step + (j == k) for j, step in enumerate(base)] for k in range(len(cone))]
    return [moved(steps) for steps in (base, *neighbours, [step + 2 for step in base])]


def _reals(game: FormulaGame, unsolved: Term, sizes: Sequence[Point]) -> Point | None:
    """Rational values of the real parameters that suit all the sizes, and are not special."""
    try:
        condition = all_of(*(substitute(unsolved, size) for size in sizes))
        found = some_point(condition, whole_names(game))
    except (UndefinedError, UndecidedError):
        tick()
        return None
    if found is None or any(isinstance(value, Expr) for value in found.values()):
        return None
    point = {name: found.get(name, 1) for name in sorted(game.parameters - game.integers)}
    for k, name in enumerate(point):
        nudged = (
            point | {name: point[name] + nudge * Fraction(7 + k, 7 + 4 * k)} for nudge in _NUDGES
        )
        point = next((each for each in nudged if holds_at(condition, each)), point)
    return point
