"""Solve rows on a Dask cluster, which reruns the rows of a worker that dies."""

import logging
import queue
from collections.abc import Generator, Mapping
from typing import Any

from exactgame.errors import InputError
from exactgame.running import tick
from exactgame.sweeps.points import Point
from exactgame.sweeps.rows import Job, Record

_CONNECTION_SECONDS = 10


def solve_on_cluster(
    job: Job, points: Mapping[int, Point], address: str
) -> Generator[tuple[int, Record], None, None]:
    """Each row's number and record, as it is finished."""
    with _connect(address) as client:
        from dask import delayed

        # As one task, the game is sent once, and is made again if its worker dies.
        shared = client.compute(delayed(job, traverse=False))
        futures = client.map(_solve, list(points.values()), job=shared, pure=False)
        numbers = {future.key: number for future, number in zip(futures, points, strict=True)}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        while numbers:
            tick()
            try:
                future = finished.get(timeout=0.1)
            except queue.Empty:
                continue
            yield numbers.pop(future.key), _outcome(future)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'dask[distributed]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None


def _solve(point: Point, job: Job) -> Record:
    return job.solve(point)


def _outcome(future: Any) -> Record:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        record: Record = future.result()
    except KilledWorker:
        return {"error": "every worker that tried it died"}
    except (CancelledError, OSError, ImportError) as error:
        return {"error": f"the cluster failed: {error}"}
    return record
