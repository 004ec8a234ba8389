"""What a search is asked for."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol


class Pool(Protocol):
    """Local processes or a cluster, which give the record that `job.solve` makes of each task."""

    @property
    def jobs(self) -> int: ...
    @property
    def scheduler(self) -> str | None: ...
    def solve(
        self, job: Any, tasks: Mapping[int, Any], /
    ) -> Generator[tuple[int, Any], None, None]: ...


@dataclass(frozen=True, slots=True)
class Options:
    extreme: bool = False
    """List every extreme optimal strategy."""
    floats: bool = True
    """Let floating point suggest where the exact solver starts."""
    tolerance: Fraction | None = None
    """How far apart proved bounds may be, where no exact value is found."""
    select: str = "any"
    """Which optimal strategy to give: `any`, `undominated`, `proper` or `centre`."""
    stated: tuple[tuple[Any, ...], tuple[Any, ...]] = ((), ())
    """Each player's strategies that a claims file states, which are worth a try."""
    for_claims: bool = False
    """Go on to any bounds that may settle a claim, though they would make no answer."""
    decimals: int | None = None
    """The places that will be shown. Bounds that narrow cheaply should settle them."""
    pool: Pool | None = None
    """Where to share out the covering of a parameter's line."""
