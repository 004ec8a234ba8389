"""Evenly spaced whole numbers, with or without an end."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from exactgame.errors import UndefinedError
from exactgame.exact.terms import Term, all_of, make, substitute, symbol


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


def joined_spans(parts: Sequence[tuple[Span, Term]], name: str) -> list[tuple[Span, Term]]:
    """Formulas on spans, in order, with spans joined where one formula in `name` serves both."""
    groups: dict[Term, list[Span]] = {}
    for span, formula in sorted(parts, key=lambda part: (part[0].last is not None, part[0].first)):
        if span.is_single:
            formula = substitute(formula, {name: span.first})
            fitting = (other for other in groups if _gives(other, {name: span.first}, formula))
            span, formula = Span(span.first, span.first), next(fitting, formula)
        groups.setdefault(formula, []).append(span)
    joined = [
        (span, substitute(formula, {name: span.first}) if span.is_single else formula)
        for formula, spans in groups.items()
        for span in _union(spans)
    ]
    return sorted(joined, key=lambda part: part[0].first)


def _gives(formula: Term, point: Mapping[str, Term], value: Term) -> bool:
    try:
        return substitute(formula, point) == value
    except UndefinedError:
        return False


def _union(spans: Sequence[Span]) -> list[Span]:
    """The same numbers, in fewer spans where that is easy."""
    endless = [span for span in spans if span.last is None]
    period = math.lcm(*(span.step for span in endless))
    start = max((span.first for span in endless), default=0)
    joined: list[Span] = []
    for step in (step for step in range(1, period + 1) if period % step == 0):
        for first in range(start, start + step):
            members = range(first, first + period, step)
            if all(_has(endless, n) for n in members) and not _has(joined, first):
                while _has(spans, first - step):
                    first -= step
                joined.append(Span(first, None, step))
    early = (span.between(span.first, start - 1) if span in endless else span for span in spans)
    for span in sorted(filter(None, early), key=lambda span: span.first):
        if any(other.meet(span) == span for other in joined) or (
            span.is_single and _has(joined, span.first)
        ):
            continue
        if joined and joined[-1].last == span.first - 1 and joined[-1].step == span.step == 1:
            span = Span(joined.pop().first, span.last)
        joined.append(span)
    return joined


def _has(spans: Sequence[Span], n: int) -> bool:
    return any(span.between(n, n) for span in spans)
