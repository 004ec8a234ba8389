"""The time limit, notes and progress of the computation that is running.

Long loops call `tick`. A search that can return part of its answer catches `STOPPED`, which
covers both the time limit and Ctrl-C; every other caller lets it pass.
"""

import logging
import math
import numbers
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

from exactgame.errors import (
    InputError,
    OutOfTimeError,
    TooLargeError,
    UndecidedError,
    UndefinedError,
)

STOPPED = (OutOfTimeError, KeyboardInterrupt)

LOG = logging.getLogger("exactgame")

_LEAST_SHARE = 0.25
_OVERTIME = 0.9

SIGNAL_AFTER = 0.6
KILL_AFTER = 1.3
"""How long past its limit a worker process is sent a signal, and then killed."""
DELIVERY_TIME = 30.0
"""How long it may take to deliver a result that is ready."""

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Make `tick` raise once `seconds` have passed. An earlier outer limit still holds."""
    if seconds is not None and (not isinstance(seconds, numbers.Real) or math.isnan(seconds)):
        raise InputError(f"a timeout is a number of seconds, not {seconds!r}")
    ends = [_deadline.get(), None if seconds is None else time.monotonic() + seconds]
    token = _deadline.set(min((end for end in ends if end is not None), default=None))
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def share_of_time(parts: float) -> Iterator[None]:
    """Give work that can be done without only a part of the time that remains, if that is limited.

    When its share is up, the block is left without an error.
    """
    left = seconds_left()
    if left is None:
        yield
        return
    share = min(left, max(left / parts, _LEAST_SHARE))
    with _moved(time.monotonic() + share), suppress(OutOfTimeError):
        yield
    tick()


@contextmanager
def overtime(share: float = 1) -> Iterator[None]:
    """Run on for a moment past the time limit or Ctrl-C, to check what has been found.

    Steps that follow each other take rising shares of that moment, so that each has some of it.
    """
    deadline = _deadline.get()
    with _moved(None if deadline is None else deadline + share * _OVERTIME):
        yield


@contextmanager
def _moved(deadline: float | None) -> Iterator[None]:
    """Another deadline for a block. If `expire` is called there, that lasts beyond it."""
    before = _deadline.get()
    _deadline.set(deadline)
    try:
        yield
    finally:
        if _deadline.get() == deadline:
            _deadline.set(before)


def seconds_left() -> float | None:
    """The time that remains, for a library's own time limit; None if there is no limit."""
    deadline = _deadline.get()
    return None if deadline is None else max(deadline - time.monotonic(), 0.0)


def expire() -> None:
    """End the time limit now, so that work after an interruption stops at its next `tick`."""
    if seconds_left() != 0:
        _deadline.set(time.monotonic())


def tick() -> None:
    """Raise `OutOfTimeError` if the time limit has passed."""
    deadline = _deadline.get()
    if deadline is not None and time.monotonic() >= deadline:
        raise OutOfTimeError("out of time")


def keep_time_for(seconds: float) -> None:
    """Raise `OutOfTimeError` early, if printing what is found would run well past the limit."""
    left = seconds_left()
    if left is not None and left + 0.5 < seconds:
        raise OutOfTimeError("out of time")


@contextmanager
def unlimited() -> Iterator[None]:
    """Lift the time limit, for the short work of presenting a partial answer."""
    token = _deadline.set(None)
    try:
        yield
    finally:
        _deadline.reset(token)


def note(message: str) -> None:
    """Tell the user something that is not part of the answer, such as how a file was read."""
    LOG.warning("%s", message)


def progress(message: str, done: int = 0, total: int = 0) -> None:
    """Say how far a long run has come. With a total, the message names what is counted."""
    if LOG.isEnabledFor(logging.INFO):
        text = f"{done:,} of {total:,} {message}" if total else message
        LOG.info("%s", text, extra={"counted": (message, done, total)})


def die_with_parent() -> None:
    """On Linux, have this process killed when its parent ends, so that none is left behind."""
    if sys.platform == "linux":
        import ctypes
        import signal

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


@contextmanager
def unless_undecided(reasons: list[str] | None = None, place: str = "") -> Iterator[None]:
    """Leave the block if it is undecided or meets a formula with no value, and record why."""
    try:
        yield
    except OutOfTimeError:
        raise
    except (UndecidedError, UndefinedError, TooLargeError) as error:
        if reasons is not None:
            reasons.append(f"{place}, {error}" if place else str(error))


_listener: ContextVar[Callable[[Callable[[], object]], None] | None] = ContextVar(
    "listener", default=None
)


def checkpoint(partial_result: Callable[[], object]) -> None:
    """Hand over what makes the result so far, in case the work has to be killed. It must pickle."""
    if (listener := _listener.get()) is not None:
        listener(partial_result)


@contextmanager
def checkpoints(listener: Callable[[Callable[[], object]], None] | None) -> Iterator[None]:
    """Send the block's checkpoints to the listener, or with None to no one."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _applied(change: Callable[[Any], object], partial_result: Callable[[], object]) -> object:
    return change(partial_result())


def checkpoints_as(change: Callable[[Any], object]) -> AbstractContextManager[None]:
    """Pass the block's checkpoints on, as parts of a larger result that `change` makes of them."""
    outer = _listener.get()
    return checkpoints(outer and (lambda made: outer(partial(_applied, change, made))))
