"""Join the spans of n on which one formula serves, for a short statement."""

import math
from collections.abc import Mapping, Sequence

from exactgame.errors import UndefinedError
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, substitute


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
