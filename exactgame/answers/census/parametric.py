"""The Shapley-Snow census of a small matrix with parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from exactgame.answers.boundaries import Boundaries
from exactgame.answers.census.base import Census
from exactgame.answers.extreme.display import numbered
from exactgame.answers.layout import Layout
from exactgame.answers.solution import Solution
from exactgame.answers.solving import checked, solve
from exactgame.checking.parametric_kernels import Submatrix, counts_by_order, ranks, submatrices
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.errors import UndecidedError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, Term, any_of, parts_of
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
    counted,
    prose,
    vector,
)
from exactgame.solvers.conditions import simplified_condition
from exactgame.solvers.options import Options


@dataclass(frozen=True, eq=False, repr=False)
class ParametricCensus(Census):
    _submatrices: Sequence[Submatrix]
    _ranks: Mapping[int, Term]

    @property
    def kernels(self) -> Mapping[tuple[tuple[int, ...], tuple[int, ...]], Any]:
        return {(k.rows, k.columns): self._sympy(k.case.where) for k in self._submatrices if k.case}

    def _at(self, point: Point) -> Census:
        return _census(self._solution_at(point))

    def _keys(self) -> dict[str, Json]:
        width = self.game.shape[1]
        return super()._keys() | {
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
                    "strategies": [self._written(p, each.case.strategies[p]) for p in PLAYERS],
                }
                for each in self._submatrices
                if each.case
            ],
        }

    def _body(self) -> Document:
        return _CensusLayout(self).blocks()


class _CensusLayout(Layout):
    def __init__(self, census: ParametricCensus) -> None:
        super().__init__(census._solution)
        self.census = census

    def regions(self) -> list[Term]:
        kernels = (each.case.where for each in self.census._submatrices if each.case)
        return [*super().regions(), *kernels, *self.census._ranks.values()]

    def strategy_blocks(self) -> Iterator[Block]:
        census, ends = self.census, self.ends
        yield Heading("Census", 2)
        count = counted(census.total, "square submatrix", "square submatrices")
        yield Paragraph(f"The matrix has {count}.")
        yield census._sheet()
        yield Paragraph(
            "Singular: the cofactors add up to zero throughout the domain. Optimal: somewhere the "
            "cofactor formulas give an optimal strategy for both players. "
            "Infeasible: all the others."
        )
        yield Heading("Kernels that solve the game", 2)
        yield Bullets([_kernel_line(each, ends) for each in census._submatrices if each.case])
        yield Heading("Rank and nullity", 2)
        yield Bullets(
            [
                (
                    Math("A − v"),
                    f" has rank {rank} and column nullity {census.game.shape[1] - rank}",
                    _scope(where, ends),
                    ".",
                )
                for rank, where in census._ranks.items()
            ]
        )

    def closing(self) -> Document:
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


def parametric_census(game: MatrixGame) -> ParametricCensus:
    found = submatrices(game, checker_of(game).domain)
    solution = solve(game, Options(floats=False))
    if solution.uncovered is not False:
        raise UndecidedError(f"the value is not known on the whole domain: {solution.reason}")
    return _census(solution, found)


def _census(solution: Solution, found: Sequence[Submatrix] = ()) -> ParametricCensus:
    game = cast("MatrixGame", solution.game)
    domain = checker_of(game).domain
    found = [
        replace(each, case=each.case and checked(game, _tidy(each.case)))
        for each in found or submatrices(game, domain)
    ]
    regions = ranks(game, solution.values)
    rank = min(regions) if len(regions) == 1 else None
    shown = {k: simplified_condition(w if rank is None else domain) for k, w in regions.items()}
    return ParametricCensus(solution, counts_by_order(found), rank, found, shown)


def _tidy(case: Piece) -> Piece:
    sides = map(simplified_condition, parts_of(case.where, "or"))
    return replace(case, where=simplified_condition(any_of(*sides)))
