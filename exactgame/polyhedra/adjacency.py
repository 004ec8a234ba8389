"""Which extreme rays of a cone are adjacent, from the sets of facets that they lie on.

In a pointed cone in n coordinates, two rays are adjacent if no third lies on every facet that they
share. They must then share at least n - 2. That is also enough if either lies on only n - 1, since
those facets are independent; and a ray of that simple kind is never the third.
"""

from collections.abc import Iterator
from functools import reduce
from operator import iand
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactgame.running import tick

Bits: TypeAlias = NDArray[np.uint64]
"""One set for each row, as words of 64 bits."""

Indices: TypeAlias = NDArray[np.intp]

_BLOCK = 1 << 16
"""How many pairs are compared at once: few enough to stay in the processor's cache."""


def packed(members: NDArray[np.bool_]) -> Bits:
    padded = np.zeros((len(members), -(-members.shape[1] // 64) * 64), dtype=bool)
    padded[:, : members.shape[1]] = members
    return np.packbits(padded, axis=1, bitorder="little").view("<u8").astype(np.uint64)


def has_bit(sets: Bits, bit: int) -> NDArray[np.bool_]:
    return (sets[:, bit // 64] >> np.uint64(bit % 64) & np.uint64(1)).astype(bool)


def with_bit(sets: Bits, bit: int, members: NDArray[np.bool_]) -> Bits:
    """The sets, with a new last element put into some of them."""
    grown = np.zeros((len(sets), bit // 64 + 1), dtype=np.uint64)
    grown[:, : sets.shape[1]] = sets
    grown[members, bit // 64] |= np.uint64(1 << bit % 64)
    return grown


def adjacent_pairs(tight: Bits, inner: Indices, outer: Indices, size: int) -> Iterator[Indices]:
    """The adjacent pairs of an inner ray and an outer one, as arrays of two rows."""
    simple = np.bitwise_count(tight).sum(axis=1) == size - 1
    tables: dict[int, Bits] = {}
    for pairs in _close_pairs(tight, inner, outer, size - 2):
        sure = simple[pairs[0]] | simple[pairs[1]]
        yield pairs[:, sure]
        if not sure.all():
            tables = tables or _holders(tight[~simple])
            doubtful = pairs[:, ~sure]
            yield doubtful[:, _count_holders(tables, tight[doubtful[0]] & tight[doubtful[1]]) == 2]


def _close_pairs(tight: Bits, first: Indices, second: Indices, least: int) -> Iterator[Indices]:
    """The pairs that share at least so many facets."""
    left, right = tight[first], np.ascontiguousarray(tight[second].T)
    step = 1 + _BLOCK // len(second)
    found = []
    for start in range(0, len(first), step):
        tick()
        block = left[start : start + step]
        shared = np.bitwise_count(block[:, :1] & right[0])
        for word in range(1, len(right)):
            shared = shared + np.bitwise_count(block[:, word, None] & right[word]).astype(np.int32)
        found.append(np.flatnonzero(shared >= least) + start * len(second))
        if len(found) == 256 or start + step >= len(first):
            i, j = np.divmod(np.concatenate(found), len(second))
            yield np.stack([first[i], second[j]])
            found = []


def _holders(tight: Bits) -> dict[int, Bits]:
    """For each byte of a set of facets, and each value of it, the rays that lie on all of those."""
    octets = _octets(tight)
    tables = {}
    for place in np.flatnonzero(octets.any(axis=0)).tolist():
        tick()
        table = packed(np.ones((1, len(tight)), dtype=bool))
        for rays in packed(np.unpackbits(octets[None, :, place], axis=0, bitorder="little") > 0):
            table = np.concatenate([table, table & rays])
        tables[place] = table
    return tables


def _count_holders(tables: dict[int, Bits], shared: Bits) -> Indices:
    """How many rays lie on every facet of each set."""
    octets = _octets(shared)
    counts = np.empty(len(shared), dtype=np.intp)
    step = 1 + _BLOCK // next(iter(tables.values())).shape[1]
    for start in range(0, len(shared), step):
        tick()
        parts = (table[octets[start : start + step, place]] for place, table in tables.items())
        counts[start : start + step] = np.bitwise_count(reduce(iand, parts)).sum(axis=1)
    return counts


def _octets(sets: Bits) -> NDArray[np.uint8]:
    return np.ascontiguousarray(sets).view(np.uint8)
