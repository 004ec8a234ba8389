"""Exact solves and products with a dense matrix of small integers, at the speed of BLAS.

A double holds any integer below 2^53 exactly, and here every sum of products stays below that.
So a long integer is split into short digits, and a product is worked out digit by digit.

A system is solved by lifting. An approximate inverse proposes the next digits of the solution,
and the remainder is kept exactly. Continued fractions then turn the digits into fractions, which
are multiplied back, so a poor inverse can only lead to no solution and never to a wrong one.

Source: Wan, An algorithm to solve integer linear systems exactly using numerical methods,
Journal of Symbolic Computation 41 (2006).
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpz
from numpy.typing import NDArray

from exactgame.running import tick

Array: TypeAlias = NDArray[Any]

MAX_NORM = 2**34
"""The bound on the sum of the absolute values in a row, under which 16-bit digits are safe."""


def multiply(matrix: Array, vector: Sequence[int]) -> list[int]:
    """The product with a vector of integers of any length."""
    length = max(entry.bit_length() for entry in vector) // 16 + 1
    packed = b"".join(abs(entry).to_bytes(2 * length, "little") for entry in vector)
    digits = np.frombuffer(packed, "<u2").reshape(len(vector), length)
    signs = np.array([[-1.0 if entry < 0 else 1.0] for entry in vector])
    return _join((digits * signs).T @ matrix.T, 16)


def solve(matrix: Array, inverse: Array, totals: Array) -> tuple[list[int], int] | None:
    """The numerators and the denominator of an x with Mx = `totals`; None if none is found."""
    norm = float(np.abs(matrix).sum(axis=1).max())
    # Hadamard's bound on the determinant, of which each denominator is a factor.
    size = math.ceil(np.log2(np.square(matrix).sum(axis=1).clip(1)).sum() / 2) + 1
    for width in (32, 24, 16):
        steps = (2 * size + 64) // width + 1
        digits = _lift(matrix, inverse, totals, width, steps, 2.0**52 / max(norm, 1))
        if digits is not None:
            tops, bottom = _fractions(_join(digits, width), width * steps, size)
            exact = multiply(matrix, tops) == [bottom * int(total) for total in totals]
            return (tops, bottom) if exact else None
    return None


def _lift(
    matrix: Array, inverse: Array, totals: Array, width: int, steps: int, limit: float
) -> Array | None:
    """The solution's signed digits, lowest first; None if one is too large to be safe."""
    digits = np.empty((steps + 1, len(totals)))
    rest = totals
    for step in range(steps, -1, -1):
        tick()
        digits[step] = digit = np.rint(inverse @ rest)
        if not np.abs(digit).max() < limit:
            return None
        rest = (rest - matrix @ digit) * 2.0**width
    return digits


def _join(digits: Array, width: int) -> list[int]:
    """For each column, the sum over k of `digits[k]` * 2^(`width` k), for whole bytes of width."""
    count, columns = digits.shape
    places = np.zeros((count + 64 // width, columns), "<i8")
    places[:count] = digits
    for k in range(len(places) - 1):
        places[k + 1] += places[k] >> width
    octets = places.view(np.uint8).reshape(len(places), columns, 8)[:, :, : width // 8]
    numbers = octets.transpose(1, 0, 2).reshape(columns, -1)
    return [int.from_bytes(number.tobytes(), "little", signed=True) for number in numbers]


def _fractions(scaled: Sequence[int], shift: int, size: int) -> tuple[list[int], int]:
    """The fractions close to `scaled` / 2^`shift`, over one denominator below 2^`size`."""
    one, bottom, limit = mpz(1) << shift, mpz(1), mpz(1) << size
    for number in scaled:
        bottom *= _denominator(number * bottom % one, one, limit // bottom)
    half = one >> 1
    return [int((number * bottom + half) >> shift) for number in scaled], int(bottom)


def _denominator(top: Any, bottom: Any, limit: Any) -> Any:
    """The last denominator within the limit, among the convergents of a proper fraction."""
    old, new = 0, 1
    while top:
        whole, rest = divmod(bottom, top)
        if (following := whole * new + old) > limit:
            break
        old, new, top, bottom = new, following, rest, top
    return new
