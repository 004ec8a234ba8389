"""Solve rows on a Dask cluster, which reruns the rows of a worker that dies."""

import logging
import pkgutil
import queue
import time
from collections.abc import Generator, Mapping
from typing import Any

from exactgame.errors import InputError
from exactgame.running import note, tick
from exactgame.sweeps.points import Point
from exactgame.sweeps.rows import Job, Record

_CONNECTION_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 1


def solve_on_cluster(
    job: Job, points: Mapping[int, Point], address: str
) -> Generator[tuple[int, Record], None, None]:
    """Each row's number and record, as it is finished."""
    with _connect(address) as client:
        from dask import delayed

        _check_installed(client, address)
        watch = _Watch(client, address)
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
                watch.look()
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


def _check_installed(client: Any, address: str) -> None:
    """The scheduler unpacks the tasks too, so it needs this package as much as the workers do."""
    probe = pkgutil.resolve_name, f"{Job.__module__}:__name__"
    for who, run in (("the scheduler", client.run_on_scheduler), ("a worker", client.run)):
        try:
            run(*probe)
        except ImportError as error:
            raise InputError(
                f"{address}: {who} cannot import exactgame ({error}); "
                "install it on the scheduler and on every worker, at one version"
            ) from None
        except OSError:
            continue  # One that is dying costs at most its own rows.


class _Watch:
    """Says so when no worker is left. Waiting is right, as a cluster may start them on demand."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._next, self._had_workers = time.monotonic(), True

    def look(self) -> None:
        if time.monotonic() < self._next or self._client.status != "running":
            return
        try:
            has_workers = bool(self._client.nthreads())
        except OSError:
            return  # The rows fail by themselves when the scheduler is gone.
        if self._had_workers and not has_workers:
            note(
                f"{self._address} has no workers, so the table waits; "
                f"start one with: dask worker {self._address}"
            )
        self._next, self._had_workers = time.monotonic() + _SECONDS_BETWEEN_LOOKS, has_workers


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
