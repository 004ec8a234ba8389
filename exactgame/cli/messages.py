"""What a command says on standard error: notes, and progress for someone who is watching."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from exactgame.running import LOG

_QUIET_SECONDS = 1.5


def say(message: str) -> None:
    from exactgame.report.text import printable

    text = printable(message)
    with suppress(OSError, ValueError):
        print(text if len(text) <= 1000 else f"{text[:600]} ... {text[-300:]}", file=sys.stderr)


class _Messages(logging.Handler):
    """Shows each note once. Once a run is long, a bar counts whatever first had a total."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: set[str] = set()
        self.start, self.counted = time.monotonic(), ""
        self.bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            self._advance(message, *getattr(record, "counted", ("", 0, 0)))
        elif message not in self.shown:
            self.shown.add(message)
            if self.bar is not None:
                self.bar.clear()
            say(f"note: {message}")

    def _advance(self, message: str, noun: str, done: int, total: int) -> None:
        self.counted = self.counted or noun * (total > 1)
        if time.monotonic() < self.start + _QUIET_SECONDS:
            return
        if self.bar is None:
            from tqdm import tqdm

            self.bar = tqdm(leave=False, miniters=0, bar_format="{desc} [{elapsed}]")
        if noun == self.counted and total:
            self.bar.total, self.bar.unit, self.bar.desc = total, noun, ""
            self.bar.bar_format = (
                "{bar:30} {n_fmt} of {total_fmt} {unit} [{elapsed}<{remaining}] {desc}"
            )
            self.bar.update(done - self.bar.n)
        else:
            self.bar.desc = message
            self.bar.update(0)


@contextmanager
def messages() -> Iterator[None]:
    handler, level = _Messages(), LOG.level
    LOG.addHandler(handler)
    LOG.setLevel(
        logging.INFO if sys.stderr is not None and sys.stderr.isatty() else logging.WARNING
    )
    try:
        yield
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)
        if handler.bar is not None:
            handler.bar.close()
