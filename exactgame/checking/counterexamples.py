"""How a checker says that a fact is false."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from exactgame.exact.terms import Term

Words: TypeAlias = "str | Term | tuple[Words, ...]"
"""Running text, whose formulas a report sets as mathematics."""


@dataclass(frozen=True, slots=True)
class Counterexample:
    """A point at which a fact is false, and what is known of how."""

    at: Mapping[str, Term] = field(default_factory=dict)
    least: bool = True
    """Whether the whole parameters are the least for which it is."""
    flaw: Words = ()
    """Why what was offered is no strategy there. It must be empty if it may be one."""
    reply: str = ""
    payoff: Term | None = None
    """What the strategy gets against the reply."""
    cause: Words = ()
    """What else is wrong, as a clause."""
    found: Mapping[str, Any] = field(default_factory=dict)
    """What the checker found that belongs in a witness, such as the `entry` of a list."""
