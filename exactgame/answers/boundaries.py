"""Regions in one parameter as people read them: intervals, with their irrational ends named."""

from collections.abc import Iterable
from fractions import Fraction

from exactgame.exact.algebraic import Real, Root, enclosure, real_term
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.numbers import decimal_text
from exactgame.exact.points import real_at
from exactgame.exact.terms import Expr, Term, free_names, symbol
from exactgame.report.document import Bullets, Document, Paragraph
from exactgame.solvers.inequalities import interval_condition

LONGEST_END = 24
"""An irrational end that takes more characters is given a name."""


class Boundaries:
    """The ends of some regions. The long ones are named t_1, t_2 and so on, in rising order."""

    def __init__(self, regions: Iterable[Term]) -> None:
        regions = list(regions)
        names = free_names(*regions)
        self._name = min(names) if len(names) == 1 else None
        sets = [solution_set(each) for each in regions if self._name and is_univariate(each)]
        ends = {cut.number for found in sets for interval in found for cut in interval}
        long = sorted(end for end in ends if isinstance(end, Root) and _is_long(end))
        self._names: dict[Real, Expr] = {
            end: symbol(f"{self._name}_{k}") for k, end in enumerate(long, 1)
        }

    def readable(self, region: Term) -> Term:
        """The region as intervals, if there is one parameter."""
        if self._name is None or not is_univariate(region):
            return region
        found = solution_set(region)
        if not any(isinstance(cut.number, Root) for interval in found for cut in interval):
            return region
        return interval_condition(found, self._name, lambda x: self._names.get(x) or real_term(x))

    def legend(self) -> Document:
        """What each name stands for."""
        if not self._names:
            return ()
        lines = [(name, " = ", real_term(end), _about(end)) for end, name in self._names.items()]
        if all(isinstance(end, Root) and len(end.coefficients) == 3 for end in self._names):
            return [Paragraph("Here:"), Bullets(lines)]
        return [
            Paragraph("Here root(p, k) is the k-th real root of p, from the least:"),
            Bullets(lines),
        ]


def _is_long(end: Root) -> bool:
    return len(end.coefficients) > 3 or len(repr(real_term(end))) > LONGEST_END


def about(constant: Term) -> str:
    """A rounded decimal to set beside an irrational number; empty for a rational."""
    return _about(real_at(constant))


def _about(number: Real) -> str:
    if not isinstance(number, Root):
        return ""
    width = Fraction(1, 10**7)
    while len(texts := {decimal_text(end, 6) for end in enclosure(number, width)}) > 1:
        width /= 1000
    return f" (about {texts.pop()})"
