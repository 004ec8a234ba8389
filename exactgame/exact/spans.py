"""Evenly spaced whole numbers, with or without an end."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from exactgame.exact.terms import Term, all_of, make, symbol


@dataclass(frozen=True, slots=True)
class Span:
    """The numbers first, first + step and so on, up to `last` if there is one. Never empty."""

    first: int
    last: int | None = None
    step: int = 1

    def __iter__(self) -> Iterator[int]:
        if self.last is None:
            return count(self.first, self.step)
        return iter(range(self.first, self.last + 1, self.step))

    @property
    def is_single(self) -> bool:
        return self.last is not None and self.last < self.first + self.step

    def between(self, low: int, high: int | None = None) -> Span | None:
        """The members from `low` to `high`; None if there are none."""
        first = self.first + max(0, -((self.first - low) // self.step)) * self.step
        last = min((end for end in (self.last, high) if end is not None), default=None)
        if last is None:
            return Span(first, None, self.step)
        return Span(first, last - (last - first) % self.step, self.step) if first <= last else None

    def classes(self, modulus: int) -> list[Span]:
        """The members by their residue."""
        step = math.lcm(self.step, modulus)
        firsts = range(self.first, self.first + step, self.step)
        parts = (Span(first, None, step).between(first, self.last) for first in firsts)
        return [part for part in parts if part]

    def meet(self, other: Span) -> Span | None:
        """The numbers in both."""
        for part in self.classes(other.step):
            if (part.first - other.first) % other.step == 0:
                return part.between(other.first, other.last)
        return None

    def preimage(self, slope: int, offset: int) -> Span | None:
        """The n for which slope·n + offset is a member. The slope is positive."""
        part = self.meet(Span(self.first + (offset - self.first) % slope, None, slope))
        if part is None:
            return None
        last = None if part.last is None else (part.last - offset) // slope
        return Span((part.first - offset) // slope, last, part.step // slope)

    def condition(self, name: str) -> Term:
        """Such as `n >= 2 and n % 2 == 0`."""
        n = symbol(name)
        if self.is_single:
            return make("==", n, self.first)
        residue = make("==", make("%", n, self.step), self.first % self.step)
        if self.last is None:
            return all_of(make(">=", n, self.first), self.step == 1 or residue)
        ends = make("<=", self.first, n), make("<=", n, self.last)
        return all_of(*ends, self.step == 1 or residue)
