"""Hold a time limit even inside a library call that Python cannot interrupt.

The work runs in a worker process, which reports its notes and checkpoints as it goes. At the limit
it first stops by itself. If it does not, it is killed, and its last checkpoint is the result.
A user's own function or class is worked on in place: the worker could only import it afresh by
name, and that may be another function than the caller holds.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from queue import Empty, SimpleQueue
from traceback import walk_stack
from types import FrameType, FunctionType
from typing import IO, Any, TypeVar, cast

from exactgame.errors import OutOfTimeError, UndecidedError
from exactgame.running import (
    DELIVERY_TIME,
    KILL_AFTER,
    LOG,
    SIGNAL_AFTER,
    checkpoints,
    tick,
    unlimited,
)

T = TypeVar("T")

_LIBRARIES = {"exactgame", "gmpy2", "mpmath", "networkx", "numpy", "pandas", "polars", "sympy"}

_idle: dict[int, list["subprocess.Popen[bytes]"]] = {}
"""The workers that wait for a call, by the process that started them."""


class _DataPickler(pickle.Pickler):
    """Refuses the functions and classes that a fresh process might not have in the same state."""

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, type | FunctionType):
            package = part.__module__.partition(".")[0]
            if package not in _LIBRARIES and package not in sys.stdlib_module_names:
                raise pickle.PicklingError(package)
        return NotImplemented


def sender(stream: IO[bytes]) -> Callable[[object], None]:
    """Writes messages. What an earlier one held, such as the game, is not written again."""
    pickler = pickle.Pickler(stream)

    def send(message: object) -> None:
        with unlimited():
            pickler.dump(message)
            stream.flush()

    return send


def received(stream: IO[bytes]) -> Iterator[Any]:
    """The messages of a `sender`. One that was cut short is dropped."""
    unpickler = pickle.Unpickler(stream)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield unpickler.load()


def call_isolated(
    function: Callable[..., T], arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> T:
    """Call a function of the public interface, whose keyword `timeout` is set."""
    local: Callable[[], T] = partial(cast("Any", function).__wrapped__, *arguments, **keywords)
    end = time.monotonic() + DELIVERY_TIME
    try:
        _DataPickler(call := BytesIO()).dump((function, arguments, keywords))
    except (pickle.PicklingError, TypeError, AttributeError):
        return local()
    worker = _worker()
    messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
    threading.Thread(
        target=_relay, args=(worker, (os.getcwd(), call.getvalue()), messages), daemon=True
    ).start()
    so_far: Callable[[], T] | None = None
    try:
        while True:
            match messages.get(timeout=min(max(end - time.monotonic(), 0), threading.TIMEOUT_MAX)):
                case "log", (level, text):
                    LOG.log(level, "%s", text)
                case "checkpoint", so_far:
                    pass
                case "started", _:
                    end = time.monotonic() + keywords["timeout"] + KILL_AFTER
                case "ready", _:
                    end += DELIVERY_TIME
                case "ended", _:
                    raise UndecidedError("the worker process ended early; is memory short?")
                case outcome, content:
                    break
    except BaseException as error:
        worker.kill()
        worker.wait()
        if so_far is not None and isinstance(error, Empty | KeyboardInterrupt):
            with unlimited():
                return so_far()
        raise (OutOfTimeError("out of time") if isinstance(error, Empty) else error) from None
    _idle[os.getpid()].append(worker)
    if outcome == "error":
        raise content
    return local() if outcome == "unreadable" else cast("T", content)


def _worker() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (worker := _idle.setdefault(os.getpid(), []).pop()).poll() is not None:
            pass
        return worker
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={
            "OPENBLAS_NUM_THREADS": "1",
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        },
        start_new_session=True,
    )


def _relay(
    worker: "subprocess.Popen[bytes]", job: object, messages: SimpleQueue[tuple[str, Any]]
) -> None:
    assert worker.stdin and worker.stdout
    with suppress(OSError):
        sender(worker.stdin)(job)
        for message in received(worker.stdout):
            messages.put(message)
            if message[0] in ("result", "error", "unreadable"):
                return
    messages.put(("ended", None))


class _Forward(logging.Handler):
    def __init__(self, send: Callable[[object], None]) -> None:
        super().__init__()
        self.send = send

    def emit(self, record: logging.LogRecord) -> None:
        self.send(("log", (record.levelno, record.getMessage())))


def _tagged(send: Callable[[object], None], partial_result: object) -> None:
    send(("checkpoint", partial_result))


def serve() -> None:
    """The worker's side: answer calls until the caller's process ends."""
    jobs, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    LOG.setLevel(logging.INFO)
    while job := next(received(jobs), None):
        send = sender(output)
        LOG.handlers = [_Forward(send)]
        os.chdir(job[0])
        try:
            function, arguments, keywords = pickle.loads(job[1])
        except (AttributeError, ImportError):
            send(("unreadable", None))
            continue
        send(("started", None))
        try:
            with checkpoints(partial(_tagged, send)), _alarm(keywords["timeout"]):
                outcome = "result", function.__wrapped__(*arguments, **keywords)
        except Exception as error:
            outcome = "error", error
        send(("ready", None))
        send(outcome)


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Soon after the limit, stop Python code that does not `tick`. Windows has no such signal."""
    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGALRM, _stop_unless_importing)
    signal.setitimer(signal.ITIMER_REAL, min(max(seconds, 0) + SIGNAL_AFTER, 10**8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _stop_unless_importing(_: int, frame: FrameType | None) -> None:
    """The worker is used again, so it must not keep a module that is half loaded."""
    if any("importlib._bootstrap" in each.f_code.co_filename for each, _ in walk_stack(frame)):
        signal.setitimer(signal.ITIMER_REAL, SIGNAL_AFTER / 10)
    else:
        tick()
