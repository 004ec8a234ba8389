"""A guess at a matrix game's kernel, by pivoting in integers that are rounded to a fixed point.

The precision is the caller's choice, so this sees differences that floats cannot, and it needs
neither floats nor NumPy. With the payoffs moved into [1, 2], the game is the program
`max 1'y, Ay <= 1, y >= 0`. Random multiples of a parameter are added to its bounds and taken
from its costs, so that any basis is optimal when the parameter is large, and no ties arise.
Each pivot lets the parameter fall, until it is lost in the rounding.

Source: Dantzig's self-dual method, as in Vanderbei, Linear Programming, chapter 7.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from gmpy2 import f_mod_2exp, mpz, pack, unpack

from exactgame.exact.numbers import Rational
from exactgame.polyhedra.program import Basis
from exactgame.running import tick


def guess_kernel(payoffs: Sequence[Sequence[Rational]], start: Basis, bits: int) -> Basis:
    """The rows and the columns of a kernel that is optimal to about half of `bits` places."""
    tableau = _RoundedTableau(_fixed_point(payoffs, bits), bits)
    tableau.enter(start)
    tableau.optimise()
    return tableau.basis


def _fixed_point(payoffs: Sequence[Sequence[Rational]], bits: int) -> list[list[int]]:
    """The payoffs, moved into [1, 2] and multiplied by 2^bits."""
    low, high = min(map(min, payoffs)), max(map(max, payoffs))
    span = (high - low) or 1
    places = bits + span.denominator.bit_length() + 2
    least, whole = ((n.numerator << places) // n.denominator for n in (low, span))
    rows = []
    for row in payoffs:
        tick()
        shifted = ((entry.numerator << places) // entry.denominator - least for entry in row)
        rows.append([((entry + whole) << bits) // whole for entry in shifted])
    return rows


class _Side:
    """The basic variables, or the nonbasic: their levels, and how the parameter raises those."""

    def __init__(self, names: range, level: int) -> None:
        self.names = list(names)
        self.levels: list[Any] = [mpz(level)] * len(names)
        self.slopes: list[Any] = [mpz(0)] * len(names)

    def critical(self, noise: int, bits: int) -> tuple[Any, int]:
        """The parameter at which a level first turns negative, and which one does."""
        pairs = enumerate(zip(self.levels, self.slopes, strict=True))
        turns = (((-z << bits) // s, k) for k, (z, s) in pairs if z < -noise and s > 0)
        return max(turns, default=(0, -1))

    def blocking(self, falls: Sequence[Any], parameter: Any, noise: int, bits: int) -> int:
        """Which level first falls to zero, at the given rates; -1 if none does."""
        levels, slopes = self.levels, self.slopes
        ratios = (
            (((levels[k] << bits) + parameter * slopes[k]) // fall, k)
            for k, fall in enumerate(falls)
            if fall > noise
        )
        return min(ratios, default=(0, -1))[1]

    def move(self, position: int, falls: Sequence[Any], bits: int) -> None:
        """Trade the variable at `position` for one whose rise makes the levels fall so."""
        for line in (self.levels, self.slopes):
            step = (line[position] << bits) // falls[position]
            line[:] = [z - (step * fall >> bits) for z, fall in zip(line, falls, strict=True)]
            line[position] = step


class _PackedMatrix:
    """A matrix in fixed point, each of whose rows is one long integer with a slot for each entry.

    A row operation is then one product and one difference. Entries are kept to twice the places
    with which they are read, so that a product of two needs no division. An entry that outgrows
    its slot spoils the guess, and nothing else.
    """

    def __init__(self, rows: Sequence[Sequence[int]], bits: int) -> None:
        self._bits, self._width = bits, len(rows[0])
        self._slot = 2 * bits + bits // 2 + 16
        self._half = mpz(1) << self._slot - 1
        self._halves = pack([self._half] * self._width, self._slot)
        self._rows = [(self._packed(row) << bits) + self._halves for row in rows]

    def _packed(self, line: Sequence[Any]) -> Any:
        half, slot = self._half, self._slot
        return pack([f_mod_2exp(entry + half, slot) for entry in line], slot) - self._halves

    def row(self, i: int) -> list[Any]:
        end = self._slot * self._width
        slots = unpack(f_mod_2exp(self._rows[i], end).bit_set(end), self._slot)[:-1]
        half, bits = self._half, self._bits
        return [entry - half >> bits for entry in slots]

    def column(self, j: int) -> list[Any]:
        start, end, half = (
            self._slot * j + self._bits,
            self._slot * (j + 1),
            self._half >> self._bits,
        )
        return [(f_mod_2exp(row, end) >> start) - half for row in self._rows]

    def pivot(self, i: int, j: int, row: Sequence[Any], column: Sequence[Any]) -> None:
        bits, entry = self._bits, row[j]
        scaled = [(above << bits) // entry for above in row]
        scaled[j] = (mpz(1) << 2 * bits) // entry
        packed = self._packed(scaled)
        # The further 1 in column j clears that column's old entries.
        taken = packed + (mpz(1) << self._slot * j + bits)
        self._rows = [
            line - factor * taken for line, factor in zip(self._rows, column, strict=True)
        ]
        self._rows[i] = (packed << bits) + self._halves


class _RoundedTableau:
    def __init__(self, rows: list[list[int]], bits: int) -> None:
        self._height, self._width = height, width = len(rows), len(rows[0])
        self._bits = bits
        self._noise = 1 << bits // 2
        self._entries = _PackedMatrix(rows, bits)
        self._basic = _Side(range(width, width + height), 1 << bits)
        self._nonbasic = _Side(range(width), -1 << bits)

    @property
    def basis(self) -> Basis:
        rows = sorted(k - self._width for k in self._nonbasic.names if k >= self._width)
        return Basis(tuple(rows), tuple(sorted(k for k in self._basic.names if k < self._width)))

    def enter(self, basis: Basis) -> None:
        """From the first basis, pivot to a well-conditioned part of the given one."""
        rows = set(basis.rows)
        for j in basis.columns:
            column = self._entries.column(j)
            size, i = max(((abs(column[i]), i) for i in rows), default=(0, -1))
            if size > self._noise:
                rows.remove(i)
                self._pivot(i, j, self._entries.row(i), column)

    def optimise(self) -> None:
        """Pivot until the basis seems optimal, or the rounding has led astray."""
        basic, nonbasic, noise, bits = self._basic, self._nonbasic, self._noise, self._bits
        random = Random(0)
        for side in (basic, nonbasic):
            side.slopes = [mpz(random.randrange(2**20, 2**21) << bits - 20) for _ in side.names]
        for _ in range(20 * (self._height + self._width)):
            (primal, i), (dual, j) = basic.critical(noise, bits), nonbasic.critical(noise, bits)
            if i < 0 and j < 0:
                return
            if primal > dual:
                row = self._entries.row(i)
                j = nonbasic.blocking([-entry for entry in row], primal, noise, bits)
                if j < 0:
                    return
                column = self._entries.column(j)
            else:
                column = self._entries.column(j)
                i = basic.blocking(column, dual, noise, bits)
                if i < 0:
                    return
                row = self._entries.row(i)
            self._pivot(i, j, row, column)

    def _pivot(self, i: int, j: int, row: list[Any], column: list[Any]) -> None:
        tick()
        basic, nonbasic, bits = self._basic, self._nonbasic, self._bits
        basic.move(i, column, bits)
        nonbasic.move(j, [-entry for entry in row], bits)
        basic.names[i], nonbasic.names[j] = nonbasic.names[j], basic.names[i]
        self._entries.pivot(i, j, row, column)
