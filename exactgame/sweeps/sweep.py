"""Run a sweep: share out its rows, save each as it comes, and put them in order."""

import os
from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass

from exactgame.errors import InputError
from exactgame.games.base import point_text
from exactgame.loading.family import Request
from exactgame.report.document import counted
from exactgame.running import STOPPED, keep_time_for, note, progress, tick, unlimited
from exactgame.sweeps.columns import Style, require_actions
from exactgame.sweeps.functions import ByFunction
from exactgame.sweeps.points import Point, sweep_points
from exactgame.sweeps.progress import Progress
from exactgame.sweeps.rows import Job, Record
from exactgame.sweeps.tables import Row, Sweep

MAX_JOBS = 1024
_MOST_NOTES = 5
_ROWS_A_SECOND = 20_000
"""About how fast a table is printed."""


@dataclass(frozen=True, slots=True)
class Workers:
    """Where rows are solved: in `jobs` local processes, or on a Dask cluster."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}")
        if self.scheduler is not None and self.jobs != 1:
            raise InputError("give a number of jobs or a scheduler, not both")

    def solve(
        self, job: Job, points: Mapping[int, Point]
    ) -> Generator[tuple[int, Record], None, None]:
        if self.scheduler is not None and points:
            from exactgame.sweeps.cluster import solve_on_cluster

            yield from solve_on_cluster(job, points, self.scheduler)
        elif self.jobs > 1:
            from exactgame.sweeps.processes import solve_in_processes

            yield from solve_in_processes(job, points, self.jobs)
        else:
            for number, point in points.items():
                tick()
                yield number, job.solve(point)


def sweep(
    request: Request,
    over: Mapping[str, object],
    style: Style,
    floats: bool,
    workers: Workers,
    output: str | None = None,
) -> Sweep:
    """The table. With an `output` file, progress is saved beside it until the table is whole."""
    if both := over.keys() & request.settings.keys():
        raise InputError(f"{min(both)} is both set and swept")
    request.check_names(over)
    every = list(sweep_points(over, request.rationalize))
    points = list(filter(request.admits, every))
    if not points:
        raise InputError(f"no row satisfies {request.where}")
    is_made = isinstance(request.family.build, ByFunction)
    job = Job(
        request, style.needs_strategies, "extreme" in style.columns, floats, style.decimals, is_made
    )
    is_file = output is not None and (os.path.isfile(output) or not os.path.exists(output))
    journal = Progress(output, job) if output is not None and is_file else None
    records = _resumed(journal, points)
    waiting = {number: point for number, point in enumerate(points) if number not in records}
    try:
        with closing(workers.solve(job, waiting)) as finished:
            for number, record in finished:
                records[number] = record
                if journal is not None and "error" not in record:
                    journal.add(points[number], record)
                progress("rows", len(records), len(points))
                if len(records) < len(points):
                    keep_time_for(len(records) / _ROWS_A_SECOND)
    except STOPPED:
        if not records:
            raise
        again = "; run the same command again to resume" if journal else ""
        note(f"stopped after {len(records):,} of {counted(len(points), 'row')}{again}")
    with unlimited():
        unreached = len(points) - len(records)
        if not unreached and all(record.get("bad_input") for record in records.values()):
            raise InputError(records[0]["error"])
        _note_failures(points, records)
        require_actions(records.values(), style.actions)
        symbols = request.family.origin.symbols
        rows = tuple(Row(points[number], records[number], symbols) for number in sorted(records))
        on_saved = journal.remove if journal and not unreached else None
        order = [point[style.across] for point in every] if style.across else []
        return Sweep(request, style, rows, unreached, on_saved, list(dict.fromkeys(order)))


def _resumed(journal: Progress | None, points: list[Point]) -> dict[int, Record]:
    if journal is None or not (saved := journal.saved()):
        return {}
    keys = map(point_text, points)
    records = {number: saved[key] for number, key in enumerate(keys) if key in saved}
    note(f"resuming with {counted(len(records), 'row')} from {journal.path}")
    return records


def _note_failures(points: list[Point], records: Mapping[int, Record]) -> None:
    failed = sorted(k for k, each in records.items() if "error" in each and "bounds" not in each)
    for number in failed[:_MOST_NOTES]:
        note(f"the row {point_text(points[number])} failed: {records[number]['error']}")
    if len(failed) > _MOST_NOTES:
        note(f"{counted(len(failed) - _MOST_NOTES, 'more row')} failed")
