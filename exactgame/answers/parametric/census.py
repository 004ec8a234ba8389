"""The Shapley-Snow census of a small matrix with parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from exactgame.answers.base import Options
from exactgame.answers.boundaries import Boundaries
from exactgame.answers.extreme.display import numbered
from exactgame.answers.parametric.solution import ParametricSolution, solve_once
from exactgame.checking.regions import RegionChecker
from exactgame.errors import UndecidedError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    counted,
    prose,
    vector,
)
from exactgame.solvers.conditions import simplified_condition
from exactgame.solvers.parametric.domain import domain_of
from exactgame.solvers.parametric.kernels import Submatrix, ranks, submatrices
from exactgame.solvers.parametric.solution import confirm

_COLUMNS = ("order", "total", "singular", "infeasible", "optimal")


@dataclass(frozen=True, repr=False)
class ParametricCensus(ParametricSolution):
    """What the cofactor formulas make of each square submatrix, and where they solve the game."""

    game: MatrixGame
    _submatrices: Sequence[Submatrix] = ()
    _ranks: Mapping[int, Term] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return len(self._submatrices)

    @property
    def by_order(self) -> tuple[Mapping[str, int], ...]:
        """As in a numeric census; `singular` means everywhere, and `optimal` somewhere."""
        return counts_by_order(self._submatrices)

    @property
    def kernels(self) -> Mapping[tuple[tuple[int, ...], tuple[int, ...]], Any]:
        """For the rows and columns, from 0, of each kernel, the region where it solves the game."""
        return {(k.rows, k.columns): self._sympy(k.case.where) for k in self._submatrices if k.case}

    @property
    def rank(self) -> int | None:
        """The rank of A - v; None if it is not the same throughout the domain."""
        return min(self._ranks) if len(self._ranks) == 1 else None

    @property
    def nullity(self) -> int | None:
        return None if self.rank is None else self.game.shape[1] - self.rank

    def at(self, /, **values: object) -> Self:
        """The census at one point."""
        there = super().at(**values)
        found = ranks(there.game, there._values)
        return replace(there, _submatrices=submatrices(there.game, True), _ranks=found)

    def _keys(self) -> dict[str, Json]:
        width = self.game.shape[1]
        return super()._keys() | {
            "total": self.total,
            "by_order": list(map(dict, self.by_order)),
            "rank": self.rank,
            "nullity": self.nullity,
            "ranks": [
                {"where": term_text(where), "rank": rank, "nullity": width - rank}
                for rank, where in self._ranks.items()
            ],
            "kernels": [
                {
                    "rows": [i + 1 for i in each.rows],
                    "columns": [j + 1 for j in each.columns],
                    "determinant": term_text(each.determinant),
                    "cofactor_sum": term_text(each.cofactor_sum),
                    "where": term_text(each.case.where),
                    "value": term_text(each.case.value),
                    "strategies": [self._write(p, each.case.strategies[p]) for p in PLAYERS],
                }
                for each in self._submatrices
                if each.case
            ],
        }

    def _sheet(self) -> Table:
        return Table(_COLUMNS, [[counts[key] for key in _COLUMNS] for counts in self.by_order])

    def _regions(self) -> list[Term]:
        kernels = (each.case.where for each in self._submatrices if each.case)
        return [*super()._regions(), *kernels, *self._ranks.values()]

    def _strategy_blocks(self, ends: Boundaries) -> Iterator[Block]:
        yield Heading("Census", 2)
        count = counted(self.total, "square submatrix", "square submatrices")
        yield Paragraph(f"The matrix has {count}.")
        yield self._sheet()
        yield Paragraph(
            "Singular: the cofactors add up to zero throughout the domain. Optimal: somewhere the "
            "cofactor formulas give an optimal strategy for both players. "
            "Infeasible: all the others."
        )
        yield Heading("Kernels that solve the game", 2)
        yield Bullets([_kernel_line(each, ends) for each in self._submatrices if each.case])
        yield Heading("Rank and nullity", 2)
        yield Bullets(
            [
                (
                    Math("A − v"),
                    f" has rank {rank} and column nullity {self.game.shape[1] - rank}",
                    _scope(where, ends),
                    ".",
                )
                for rank, where in self._ranks.items()
            ]
        )

    def _closing(self) -> Document:
        return [
            Paragraph("Checked: each kernel's strategies secure the value throughout its region.")
        ]


def _scope(where: Term, ends: Boundaries) -> Line:
    return () if where is True else (", if ", ends.readable(where))


def _kernel_line(found: Submatrix, ends: Boundaries) -> Line:
    assert found.case is not None
    x, y = map(vector, found.case.strategies)
    return (
        (
            f"Rows {numbered(found.rows)} and columns {numbered(found.columns)}",
            _scope(found.case.where, ends),
        ),
        (": determinant ", found.determinant, ", cofactor sum ", found.cofactor_sum),
        (prose(", $X =$ "), x, prose(" and $Y =$ "), y, "."),
    )


def counts_by_order(found: Sequence[Submatrix]) -> tuple[dict[str, int], ...]:
    rows = []
    for order in sorted({len(each.rows) for each in found}):
        same = [each for each in found if len(each.rows) == order]
        singular = sum(each.singular for each in same)
        optimal = sum(each.case is not None for each in same)
        numbers = order, len(same), singular, len(same) - singular - optimal, optimal
        rows.append(dict(zip(_COLUMNS, numbers, strict=True)))
    return tuple(rows)


def take_census(game: MatrixGame) -> ParametricCensus:
    domain, checker = domain_of(game), RegionChecker(game)
    found = submatrices(game, domain.kept)
    for each in found:
        if each.case:
            confirm(each.case, checker)
    solution = solve_once(game, Options(floats=False))
    if solution._uncovered is not False:
        raise UndecidedError(f"the value is not known on the whole domain: {solution._reason}")
    regions = ranks(game, solution._values)
    shown = {
        rank: domain.kept if len(regions) == 1 else simplified_condition(where)
        for rank, where in regions.items()
    }
    return ParametricCensus(game, solution._pieces, False, domain.excluded, "", found, shown)
