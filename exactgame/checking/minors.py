"""The minors of a matrix game with parameters, and the cases into which they split all points.

By Shapley and Snow's theorem (Basic solutions of discrete games, 1950), every matrix game has a
square submatrix whose cofactors do not add up to zero, and whose equalising mixtures are optimal.
So the conditions under which each submatrix is such a kernel leave out no point. A question about
all points may be asked in each of these cases, and is then small: to show that regions cover the
domain, each case must be empty or lie within them, which is mostly plain from the signs alone.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from typing import TypeAlias

from exactgame.exact.polynomials import Ring, dot
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import Term, all_of, make
from exactgame.running import tick

Lines: TypeAlias = tuple[int, ...]


class Minors:
    """The minors of a matrix of rational functions, each expanded from smaller ones."""

    def __init__(self, payoffs: Sequence[Sequence[Term]]) -> None:
        self.ring = Ring.of(*(entry for row in payoffs for entry in row))
        self.entries = [list(map(self.ring.quotient, row)) for row in payoffs]
        self.zero = self.ring.quotient(0)
        self._known: dict[tuple[Lines, Lines], RationalFunction] = {((), ()): self.ring.quotient(1)}

    def places(self, order: int) -> Iterator[tuple[Lines, Lines]]:
        height, width = len(self.entries), len(self.entries[0])
        return product(combinations(range(height), order), combinations(range(width), order))

    def minor(self, rows: Lines, columns: Lines) -> RationalFunction:
        if (rows, columns) not in self._known:
            tick()
            top = (self.entries[rows[0]][j] for j in columns)
            cofactors = (self.cofactor(rows, columns, 0, k) for k in range(len(columns)))
            self._known[rows, columns] = dot(zip(top, cofactors, strict=True), self.zero)
        return self._known[rows, columns]

    def cofactor(self, rows: Lines, columns: Lines, i: int, j: int) -> RationalFunction:
        minor = self.minor(rows[:i] + rows[i + 1 :], columns[:j] + columns[j + 1 :])
        return -minor if (i + j) % 2 else minor


def kernel_cases(payoffs: Sequence[Sequence[Term]]) -> dict[Term, tuple[Lines, Lines]]:
    """Conditions of which one or more hold at each point, each with its kernel's rows and columns.

    The payoffs must be polynomials. A kernel is bordered by a row and a column of ones, with 0 in
    the corner. Its weights are the cofactors of the border, over the determinant. What another
    column pays above the value is the determinant with that column for the border, over the same;
    and likewise, negated, for a row.
    """
    height, width = len(payoffs), len(payoffs[0])
    minors = Minors([*([*row, 1] for row in payoffs), [1] * width + [0]])

    @cache
    def compared(rows: Lines, columns: Lines, op: str) -> Term:
        return make(op, spelt(rows, columns), 0)

    @cache
    def spelt(rows: Lines, columns: Lines) -> Term:
        return minors.ring.expanded(minors.minor(rows, columns).numerator)

    cases = {}
    for order in range(1, min(height, width) + 1):
        for rows, columns in product(*(combinations(range(n), order) for n in (height, width))):
            tick()
            down, across = (*rows, height), (*columns, width)
            signed = [(down[:k] + down[k + 1 :], columns, k + order) for k in range(order)]
            signed += [(rows, across[:k] + across[k + 1 :], k + order) for k in range(order)]
            signed += [(down, *_with(columns, j)) for j in range(width) if j not in columns]
            for more, swaps in (_with(rows, i) for i in range(height) if i not in rows):
                signed.append((more, across, swaps + 1))
            for side in (0, 1):
                weak = (compared(i, j, (">=", "<=")[(swaps + side) % 2]) for i, j, swaps in signed)
                cases[all_of(compared(down, across, "><"[side]), *weak)] = rows, columns
    cases.pop(False, None)
    return cases


def _with(lines: Lines, last: int) -> tuple[Lines, int]:
    """The lines and one more, in order, and the exchanges that bring it there from the end."""
    return tuple(sorted((*lines, last))), sum(line > last for line in lines)
