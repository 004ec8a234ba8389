"""What a search is asked for."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any


@dataclass(frozen=True, slots=True)
class Options:
    extreme: bool = False
    """List every extreme optimal strategy."""
    floats: bool = True
    """Let floating point suggest where the exact solver starts."""
    tolerance: Fraction | None = None
    """How far apart proved bounds may be, where no exact value is found."""
    stated: tuple[tuple[Any, ...], tuple[Any, ...]] = ((), ())
    """Each player's strategies that a claims file states, which are worth a try."""
    for_claims: bool = False
    """Go on to any bounds that may settle a claim, though they would make no answer."""
    decimals: int | None = None
    """The places that will be shown. Bounds that narrow cheaply should settle them."""
