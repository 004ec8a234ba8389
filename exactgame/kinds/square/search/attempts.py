"""Try a step that may fail to settle anything, without hiding that the time is up."""

from collections.abc import Iterator
from contextlib import contextmanager

from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError


@contextmanager
def unless_undecided(reasons: list[str] | None = None, place: str = "") -> Iterator[None]:
    """Leave the block if it is undecided or meets a formula with no value, and record why."""
    try:
        yield
    except OutOfTimeError:
        raise
    except (UndecidedError, UndefinedError) as error:
        if reasons is not None:
            reasons.append(f"{place}, {error}")
