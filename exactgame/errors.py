"""The errors that the package raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class ExactGameError(Exception):
    """The base of every error that exactgame raises."""


class InputError(ExactGameError):
    """The input is wrong, or past a stated limit. The message gives the place and the cause."""


class UndefinedError(InputError):
    """A formula has no value at the given point, as when it divides by zero."""


class TooLargeError(InputError):
    """A number that was worked out, or a lazy tree, is too large to be written out."""


class UndecidedError(ExactGameError):
    """The question is sound, but no method here settles it. The message says why."""


class OutOfTimeError(UndecidedError):
    """The time limit passed before the question was settled."""


class CheckFailedError(UndecidedError):
    """The checker rejected what a solver found, so no answer is given."""

    def __str__(self) -> str:
        return f"the checker rejected the solver's answer, which is a bug: {self.args[0]}"


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any input error raised in the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def excerpt(text: str, width: int = 60) -> str:
    """Quote a user's text for a message: on one line, and cut short if it is long."""
    return repr(text if len(text) <= width else text[: width - 3] + "...")
