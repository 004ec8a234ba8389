"""Large square systems (A + tB)x = b, solved modulo primes and joined by Chinese remainders.

With N = A^-1·B, the determinant d is det A times det(I + tN), which is read off the characteristic
polynomial of N. Then z = d·x has A·z[k] = d[k]·b - B·z[k - 1], power by power.
"""

from collections.abc import Sequence
from functools import cache
from itertools import count
from math import prod
from typing import Any

from flint import fmpz, fmpz_mat, fmpz_poly, nmod_mat

from exactgame.running import tick

_PRIME_BITS = 59


def solve_pencil(
    constant: Any, slope: Any, right: Sequence[int], left: Sequence[int], bits: int
) -> list[Any] | None:
    """For M = A + tB: d = det M, then d·x where Mx = `right`, then d·y where M'y = `left`.

    A and B are `fmpz_mat`. The results are `fmpz_poly`, whose coefficients must be below half of
    2^bits. None if A is singular modulo a prime.
    """
    size, primes = len(right), [_prime(k) for k in range(bits // _PRIME_BITS + 1)]
    modulus, table = prod(primes), fmpz_mat(size + 1, 2 * size + 1)
    for prime in primes:
        tick()
        a, b = nmod_mat(constant, prime), nmod_mat(slope, prime)
        if not (lead := a.det()):
            return None
        inverse = a.inv()
        steps = -inverse * b, -(b * inverse).transpose()
        x = inverse * nmod_mat(size, 1, list(right), prime)
        y = inverse.transpose() * nmod_mat(size, 1, list(left), prime)
        tops, residues = [x * 0, y * 0], []
        for coefficient in (steps[0].charpoly() * lead).coeffs()[::-1]:
            tops = [x * coefficient + steps[0] * tops[0], y * coefficient + steps[1] * tops[1]]
            residues += [coefficient, *tops[0].entries(), *tops[1].entries()]
        others = modulus // prime
        unit = others * pow(others, -1, prime)
        table += fmpz_mat(size + 1, 2 * size + 1, list(map(int, residues))) * unit
    half, whole = fmpz(modulus // 2), fmpz(modulus)
    return [
        fmpz_poly([(n + half) % whole - half for n in row]) for row in table.transpose().tolist()
    ]


@cache
def _prime(index: int) -> int:
    start = _prime(index - 1) + 2 if index else 2**_PRIME_BITS + 1
    return next(n for n in count(start, 2) if fmpz(n).is_prime())
