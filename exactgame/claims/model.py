"""Claims, and verdicts on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.report.document import Document, Line

ASSERTIONS = (
    "value",
    "value_at_least",
    "value_at_most",
    "optimal",
    "guarantees",
    "extreme",
    "same_as",
)
"""The keys of a `[[claim]]` that each regime judges. `claims.further` has the others."""


@dataclass(frozen=True, slots=True)
class Claim:
    """One assertion of a `[[claim]]` table. A table with several holds if they all do."""

    assertion: str
    """The key that makes the assertion."""
    game: Game
    """The game, after the claim's `set`, and with the claim's `where` joined to its own."""
    table: Field
    """The `[[claim]]` table. Its formulas are read with `let` and `set` put in."""
    for_all: frozenset[str]
    """The claim's own real names. `game.where` may constrain them."""
    load: Callable[[Field], Game]
    """Loads another game that the claim names, such as `same_as.game`, with its `set` put in."""
    siblings: Sequence[Field] = ()
    """The file's `[[claim]]` tables about this same game: untrusted sources of strategies."""

    @property
    def stated(self) -> Field:
        """What stands under the assertion's key."""
        return self.table[self.assertion]

    @property
    def player(self) -> int:
        return self.table["player"].player()


@dataclass(frozen=True, slots=True)
class Finding:
    """The outcome of judging one assertion. A proof step that fails refutes nothing."""

    verdict: Literal["proved", "refuted", "undecided"]
    reason: Line
    """Whole sentences. A refutation names its witness, and the right answer where it is known."""
    details: Document = ()
    """What a referee reads below the reason, such as a proof by induction."""
    witness: Mapping[str, Json] = field(default_factory=dict)
    """The witness again, for programs: `at` (parameter values), `reply`, `payoff`, `value`."""


def proved(*reason: Line, details: Document = ()) -> Finding:
    return Finding("proved", reason, details)


def refuted(*reason: Line, details: Document = (), **witness: Json) -> Finding:
    return Finding("refuted", reason, details, witness)


def undecided(*reason: Line, details: Document = ()) -> Finding:
    return Finding("undecided", reason, details)
