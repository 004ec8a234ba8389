"""The cases of a game on a domain, each confirmed by the checker."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exactgame import running
from exactgame.checking.regions import Case, RegionChecker, gap
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.intervals import is_univariate
from exactgame.exact.points import complement
from exactgame.exact.terms import Term, all_of
from exactgame.games.base import FiniteGame, point_text
from exactgame.solvers.parametric.cells import Cell, Cover
from exactgame.solvers.parametric.merging import in_order, joined_on_line, merged


@dataclass(frozen=True, slots=True)
class Cases:
    """Proved cases, which cover the domain but for `uncovered`."""

    cases: tuple[Case, ...]
    uncovered: Term = False
    reason: str = ""
    """Why the work stopped short: of covering the domain, or else of joining the cases."""


def solve_on(game: FiniteGame[Any], domain: Term, floats: bool = True) -> Cases:
    """Solve the game throughout a domain on which it is valid, or on as much as can be done."""
    checker, cover = RegionChecker(game), Cover(game, domain, floats)
    cells: list[Cell] = []
    uncovered: Term = False
    reason = ""
    try:
        for cell in checked_cells(cover, checker):
            cells.append(cell)
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        if not cells:
            raise
        reason = stop_reason(error)
        with running.unlimited():
            uncovered = cover.remainder.condition
    try:
        if reason:
            with running.overtime():
                cells = _confirmed(joined_on_line(cells), cells, checker)
        fewer = _confirmed(merged(cells, domain, checker), cells, checker)
        if uncovered is False:
            confirm_cover(domain, [cell.case.where for cell in fewer])
        cells = fewer
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        # Each cell is proved, and the remainder is by its definition all that they leave.
        reason = reason or stop_reason(error)
    with running.unlimited():
        cases = tuple(cell.case for cell in in_order(cells))
        if uncovered is not False and not is_univariate(uncovered):
            uncovered = all_of(domain, *(complement(case.where) for case in cases))
    return Cases(cases, uncovered, reason)


def stop_reason(error: BaseException) -> str:
    """Why a search ended. After Ctrl-C, any further search ends at once too."""
    if isinstance(error, KeyboardInterrupt):
        running.expire()
    return str(error) or "interrupted"


def _confirmed(cells: list[Cell], earlier: list[Cell], checker: RegionChecker) -> list[Cell]:
    """The cells, once the checker has proved those that are not among the earlier ones."""
    proved = {id(cell.case) for cell in earlier}
    for cell in cells:
        if id(cell.case) not in proved:
            confirm(cell.case, checker)
    return cells


def checked_cells(cover: Cover, checker: RegionChecker) -> Iterator[Cell]:
    for count, cell in enumerate(cover, 1):
        confirm(cell.case, checker)
        running.progress(f"regions found: {count:,}")
        yield cell


def confirm(case: Case, checker: RegionChecker) -> None:
    if (point := checker.flaw(case)) is not None:
        raise CheckFailedError(f"a piece is not proved at {point_text(point) or 'any point'}")


def confirm_cover(domain: Term, regions: list[Term]) -> None:
    if (point := gap(domain, regions)) is not None:
        raise CheckFailedError(f"no piece covers {point_text(point)}")
