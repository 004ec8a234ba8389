"""How a result is to be shown: in brief, with rounded figures, or as a fragment of LaTeX."""

import re
from dataclasses import dataclass

from exactgame.errors import InputError

MAX_DECIMALS = 10_000


@dataclass(frozen=True, slots=True)
class View:
    brief: bool = False
    decimals: int | None = None
    fragment: bool = False
    caption: str = ""
    label: str = ""

    def __post_init__(self) -> None:
        require_places(self.decimals)
        if not re.fullmatch(r"[A-Za-z0-9:._-]*", self.label):
            raise InputError("a label may have only letters, digits and the signs : . _ -")

    @property
    def is_fragment(self) -> bool:
        return self.fragment or bool(self.caption or self.label)


def require_places(decimals: int | None) -> None:
    if decimals is not None and not (isinstance(decimals, int) and 0 <= decimals <= MAX_DECIMALS):
        raise InputError(f"the number of decimals must be from 0 to {MAX_DECIMALS:,}")
