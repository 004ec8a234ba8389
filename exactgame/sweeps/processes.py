"""Solve rows in local processes.

`concurrent.futures` cannot end a running worker, and loses every row in flight when one dies.
Here each worker has its own pipe, and a dead one costs at most its own row.
"""

import multiprocessing
import signal
from collections import Counter, deque
from collections.abc import Generator, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from exactgame.running import die_with_parent, tick
from exactgame.sweeps.points import Point
from exactgame.sweeps.rows import Job, Record

_ATTEMPTS = 2


def solve_in_processes(
    job: Job, points: Mapping[int, Point], count: int
) -> Generator[tuple[int, Record], None, None]:
    """Each row's number and record, as it is finished."""
    waiting, deaths = deque(points), Counter[int]()
    workers: dict[Any, Any] = {}
    busy: dict[Any, int] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                pipe = next((p for p in workers if p not in busy), None) or _start(job, workers)
                busy[pipe] = waiting.popleft()
                with suppress(OSError):  # A dead worker is noticed below.
                    pipe.send(points[busy[pipe]])
            tick()
            for pipe in wait(list(busy), timeout=0.1):
                number, record = busy.pop(pipe), _receive(pipe)
                if record is None:
                    workers.pop(pipe).join()
                    deaths[number] += 1
                    if deaths[number] < _ATTEMPTS:
                        waiting.appendleft(number)
                        continue
                yield number, record or {"error": "the process that was solving it died"}
    finally:
        for process in workers.values():
            process.kill()
            process.join()


def _start(job: Job, workers: dict[Any, Any]) -> Any:
    # A forked child can hang in a library whose threads the parent has started.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    workers[ours] = context.Process(target=_serve, args=(job, theirs), daemon=True)
    workers[ours].start()
    theirs.close()
    return ours


def _receive(pipe: Any) -> Record | None:
    try:
        record: Record = pipe.recv()
    except (EOFError, OSError):
        return None
    return record


def _serve(job: Job, pipe: "Connection[Any, Any]") -> None:
    die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(job.solve(pipe.recv()))
