"""Make the time limit and Ctrl-C work even inside a library call that Python cannot interrupt.

The work runs in a forked child. At the limit the child first stops by itself, at its next `tick`;
then it is sent a signal, which raises there; and at last it is killed, and its last checkpoint
is delivered. The fork comes before any library has started a thread.
"""

import os
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeAlias

from exactgame.running import (
    DELIVERY_TIME,
    KILL_AFTER,
    SIGNAL_AFTER,
    checkpoints,
    die_with_parent,
    expire,
    tick,
)

Work: TypeAlias = Callable[[Callable[[], None]], int]
"""Returns an exit code. It calls its argument once it has a partial result to deliver."""

_UNDECIDED = 3


def supervise(
    work: Work, timeout: float | None, output: str | None, salvage: Callable[[Any], int]
) -> int:
    """Run the work and return its exit code. `output` is the file that it writes, if any.

    If the work has to be killed, `salvage` delivers what makes its partial result.
    """
    if not hasattr(os, "fork"):
        return work(lambda: None)
    stops = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGALRM}
    signal.pthread_sigmask(signal.SIG_BLOCK, stops)
    reader, writer = os.pipe()
    journal = _journal() if timeout else None
    child = os.fork()
    if child == 0:
        os.close(reader)
        _listen()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, stops)
        with checkpoints(journal and journal[0]):
            _work_and_exit(work, writer)
    os.close(writer)
    watch = _Watch(child, timeout)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, stops)
    status = watch.wait(reader)
    if os.WIFEXITED(status):
        return os.WEXITSTATUS(status)
    if output:
        from exactgame.formats.files import temporary_path

        with suppress(OSError):
            temporary_path(output, child).unlink()
    if journal and not watch.delivered and (made := journal[1]()):
        return salvage(made)
    cause = watch.cause or f"the work was ended by signal {os.WTERMSIG(status)}; is memory short?"
    _say(f"undecided: {cause}")
    return _UNDECIDED


def _journal() -> tuple[Callable[[object], None], Callable[[], object]]:
    """A file for checkpoints: what writes one, and what reads the last."""
    from tempfile import TemporaryFile

    from exactgame.isolation import received, sender

    file = TemporaryFile()  # noqa: SIM115 - It lasts as long as the process.

    def last() -> object:
        file.seek(0)
        return [None, *received(file)][-1]

    return sender(file), last


def _say(message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr)


def _listen() -> None:
    def interrupt(*_: object) -> None:
        expire()
        raise KeyboardInterrupt

    die_with_parent()
    # The parent passes Ctrl-C on as another signal, because z3 would swallow this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGUSR1, interrupt)
    signal.signal(signal.SIGALRM, lambda *_: tick())
    # A signal that lands in a finalizer is lost, and the next `tick` raises in its place.
    sys.unraisablehook = lambda _: None


def _work_and_exit(work: Work, writer: int) -> NoReturn:
    def ready() -> None:
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        os.write(writer, b".")

    code = _UNDECIDED
    try:
        code = work(ready)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)


class _Watch:
    """The parent's side: waits for the child, and ends it when its time is up."""

    def __init__(self, child: int, timeout: float | None) -> None:
        self.child = child
        self.cause = ""
        self.interrupted = self.delivered = False
        limit = float("inf") if timeout is None else time.monotonic() + timeout
        self.signal_at, self.kill_at = limit + SIGNAL_AFTER, limit + KILL_AFTER
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
            if not under_nohup:
                signal.signal(number, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        self._send(signal.SIGKILL if self.interrupted else signal.SIGUSR1)
        self._send(signal.SIGINT)  # This one ends a call to z3, which listens for no other.
        self.cause, self.interrupted = "interrupted", True
        self.kill_at = min(self.kill_at, time.monotonic() + KILL_AFTER)

    def _send(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.child, number)

    def wait(self, reader: int) -> int:
        """The child's wait status. Its end of the pipe closes when it exits."""
        delivering = False
        while True:
            if select.select([reader], [], [], 0.05)[0]:
                if not os.read(reader, 1):
                    return os.waitpid(self.child, 0)[1]
                self.signal_at, delivering, self.delivered = float("inf"), True, True
            now = time.monotonic()
            if now >= self.kill_at and delivering:
                _say("note: writing what was found; press Ctrl-C to give that up")
                self.kill_at, delivering, self.interrupted = now + DELIVERY_TIME, False, True
            if now >= self.kill_at:
                self.cause = self.cause or "out of time"
                self._send(signal.SIGKILL)
                return os.waitpid(self.child, 0)[1]
            if now >= self.signal_at:
                self.signal_at = float("inf")
                self._send(signal.SIGALRM)
