"""Share out the covering of a line among processes, which also check the cells that they find."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.theorems import check
from exactgame.errors import ExactGameError, UndecidedError
from exactgame.exact.terms import Term
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.running import note, seconds_left
from exactgame.solvers.options import Options, Pool
from exactgame.solvers.parametric.cells import Cover, Gap, limited

_GAPS_A_JOB = 3
_CLUSTER_GAPS = 24
_TURN = 10.0
"""After so many seconds a worker hands in what it has, and the rest is shared out again."""


@dataclass(frozen=True)
class _Task:
    gap: Gap
    seconds: float


@dataclass(frozen=True)
class _Job:
    game: FiniteGame[Any]
    domain: Term
    floats: bool

    @cached_property
    def _cover(self) -> Cover:
        return Cover(self.game, self.domain, self.floats)

    def __getstate__(self) -> dict[str, object]:
        return {"game": self.game, "domain": self.domain, "floats": self.floats}

    def solve(self, task: _Task) -> dict[str, Any]:
        """Some cells of the gap, and the gaps that they leave."""
        gaps, cells, end = [task.gap], [], time.monotonic() + task.seconds
        try:
            for cell in self._cover.on_line(gaps):
                cells.append(self._checked(cell))
                if time.monotonic() > end:
                    break
        except ExactGameError as error:
            return {"error": error}
        return {"cells": cells, "gaps": gaps}

    def _checked(self, cell: Piece) -> Piece:
        with suppress(UndecidedError):
            theorems = (check(cell.statement(self.game, p), [cell.hints[p]]) for p in PLAYERS)
            return replace(cell, theorems=tuple(theorems))
        return cell


def shared_cells(game: FiniteGame[Any], domain: Term, options: Options) -> Iterator[Piece]:
    """The cells of `Cover`, though perhaps in another order."""
    cover = Cover(game, domain, options.floats)
    if options.pool is not None:
        if (gaps := cover.gaps()) is not None:
            return limited(_in_turns(cover, _Job(game, domain, options.floats), gaps, options.pool))
        note(
            "the work is shared out only where the payoffs are rational functions of one parameter"
        )
    return iter(cover)


def _in_turns(cover: Cover, job: _Job, gaps: list[Gap], pool: Pool) -> Iterator[Piece]:
    """Split the oldest gaps here until there are enough, and then give each to a worker."""
    enough = _CLUSTER_GAPS if pool.scheduler else _GAPS_A_JOB * pool.jobs
    while gaps:
        if len(gaps) < enough:
            parts = [gaps.pop(0)]
            yield next(cover.on_line(parts))
            gaps += parts
            continue
        seconds = min(_TURN, (seconds_left() or 4 * _TURN) / 4)
        tasks, gaps = {k: _Task(gap, seconds) for k, gap in enumerate(gaps)}, []
        with closing(pool.solve(job, tasks)) as finished:
            for _, record in finished:
                if error := record.get("error"):
                    raise error if isinstance(error, Exception) else UndecidedError(error)
                gaps += record["gaps"]
                yield from record["cells"]
