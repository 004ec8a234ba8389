"""Regions in one parameter as people read them: intervals, with their irrational ends named."""

from collections.abc import Iterable, Sequence

from exactgame.exact.algebraic import Real, Root, real_term
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.terms import Expr, Term, free_names, symbol
from exactgame.report.decimals import about_real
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
        lines = [
            (name, " = ", real_term(end), about_real(end)) for end, name in self._names.items()
        ]
        if all(isinstance(end, Root) and len(end.coefficients) == 3 for end in self._names):
            return [Paragraph("Here:"), Bullets(lines)]
        return [
            Paragraph("Here root(p, k) is the k-th real root of p, from the least:"),
            Bullets(lines),
        ]


def _is_long(end: Root) -> bool:
    return len(end.coefficients) > 3 or len(repr(real_term(end))) > LONGEST_END


LONGEST_REGION = 50


def alternatives(region: Term) -> Sequence[Term]:
    """The region, or its alternatives if it is too long for one line."""
    long = isinstance(region, Expr) and region.op == "or" and len(repr(region)) > LONGEST_REGION
    return region.args if long and isinstance(region, Expr) else [region]


def readable_condition(region: Term) -> Term:
    """With one parameter, the region as intervals whose ends are written out."""
    if not is_univariate(region):
        return region
    return interval_condition(solution_set(region), min(free_names(region)), real_term)
