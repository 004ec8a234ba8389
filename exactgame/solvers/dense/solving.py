"""The choice of method for a matrix game, from plain pivoting to guessed kernels.

Each guess is solved exactly. One that is not optimal is where the next, finer search starts, and
the rational simplex method has the last word, so a bad guess costs only time.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from exactgame.checking.kernels import Payoffs
from exactgame.exact.numbers import Mpq, common_denominator
from exactgame.polyhedra.program import Basis, LinearProgram
from exactgame.polyhedra.simplex import Simplex
from exactgame.solvers.dense.rounded import guess_kernel

Outcome: TypeAlias = tuple[Mpq, Sequence[Mpq], Sequence[Mpq]]
"""The value, and an optimal mixture of the rows and of the columns."""

PIVOT_WORK = 25**3
"""Up to this product of entries and shorter side, plain pivoting ends before FLINT would load."""
ROUNDED_ENTRIES = 64**2
"""Up to this many entries, rounded pivoting ends before NumPy would load."""

_SHORT_BITS = 300
_COARSE_BITS = 48
_DOUBLINGS = 5


def solve_payoffs(payoffs: Payoffs, floats: bool) -> Outcome:
    """The exact value of a matrix game, and a basic optimal mixture for each player."""
    height, width = len(payoffs), len(payoffs[0])
    minima = list(map(min, payoffs))
    i = minima.index(floor := max(minima))
    lowest = [j for j, entry in enumerate(payoffs[i]) if entry == floor]
    for j in lowest:
        if all(row[j] <= floor for row in payoffs):
            return floor, _pure(i, height), _pure(j, width)
    if _is_small(payoffs):
        return _ExactGame(payoffs, Basis((i,), (lowest[0],)), dense=False).finish()
    if floats and height * width > ROUNDED_ENTRIES:
        return _from_floats(payoffs)
    return _from_rounding(payoffs, Basis(), coarse=True)


def _is_small(payoffs: Payoffs) -> bool:
    """Whether plain pivoting is quick, given the length to which its numbers will grow."""
    side = min(len(payoffs), len(payoffs[0]))
    work = len(payoffs) * len(payoffs[0]) * side
    if work > PIVOT_WORK:
        return False
    top = max(entry.numerator.bit_length() for row in payoffs for entry in row)
    bottom = common_denominator(payoffs[0][:side]).bit_length()
    return work * (1 + side * (top + bottom) // _SHORT_BITS) <= PIVOT_WORK


def _pure(choice: int, count: int) -> list[int]:
    return [int(k == choice) for k in range(count)]


def _from_floats(payoffs: Payoffs) -> Outcome:
    from exactgame.solvers.dense.floats import FloatGame

    game, kernel = FloatGame(payoffs), Basis()
    for kernel in game.kernels():
        if outcome := game.settle(kernel):
            return outcome
        if (exact := _ExactGame(payoffs, kernel)).is_optimal():
            return exact.finish()
    return _from_rounding(payoffs, kernel, coarse=False)


def _from_rounding(payoffs: Payoffs, start: Basis, coarse: bool) -> Outcome:
    for kernel in _rounded_kernels(payoffs, start, coarse):
        if (exact := _ExactGame(payoffs, kernel)).is_optimal():
            break
    return exact.finish()


def _rounded_kernels(payoffs: Payoffs, kernel: Basis, coarse: bool) -> Iterator[Basis]:
    """Guesses at a precision that holds the payoffs' digits, and at its doubles.

    If that precision is too low, the game is ill-conditioned. Such games, as those made from
    Hilbert's matrix, often use every choice, which is cheap to try.
    """
    if coarse:
        yield (kernel := guess_kernel(payoffs, kernel, _COARSE_BITS))
    parts = (max(abs(n.numerator), n.denominator) for row in payoffs for n in row)
    bits = 2 * max(parts).bit_length() + 64
    yield (kernel := guess_kernel(payoffs, kernel, bits))
    if len(payoffs) == len(payoffs[0]):
        yield Basis(tuple(range(len(payoffs))), tuple(range(len(payoffs))))
    for _ in range(_DOUBLINGS):
        bits *= 2
        yield (kernel := guess_kernel(payoffs, kernel, bits))


class _ExactGame:
    """The program `max u, Ay + u <= 0, 1'y = 1, y >= 0`, at the basis of a kernel.

    Its value is the game's, negated, and its dual solution is the row player's mixture.
    """

    def __init__(self, payoffs: Payoffs, kernel: Basis, dense: bool = True) -> None:
        height, width = len(payoffs), len(payoffs[0])
        lines = [[*row, 1] for row in payoffs]
        lines.append([*[1] * width, 0])
        rows = [] if dense else [dict(enumerate(line)) for line in lines]
        program = LinearProgram(width + 1, {width: 1}, rows, [0] * height + [1], {height}, {width})
        start = Basis((*kernel.rows, height), (*kernel.columns, width))
        if dense:
            from exactgame.polyhedra.dense import DenseTableau

            self._simplex = Simplex(program, start, DenseTableau(lines))
        else:
            self._simplex = Simplex(program, start)

    def is_optimal(self) -> bool:
        return not any(self._simplex.flaws())

    def finish(self) -> Outcome:
        solution = self._simplex.maximise()
        return -solution.value, solution.dual[:-1], solution.primal[:-1]
