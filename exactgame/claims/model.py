"""Claims as they are typed, the statements that they make, and what is found of those."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from exactgame.checking.statements import Statement
from exactgame.checking.theorems import Theorem
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.report.document import Document, Line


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
    obstacle: str = ""
    """Why a verdict would not be about what was typed, if so. The claim is then undecided."""

    @property
    def stated(self) -> Field:
        """What stands under the assertion's key."""
        return self.table[self.assertion]

    @property
    def player(self) -> int:
        return self.table["player"].player()


@dataclass(frozen=True, slots=True)
class Step:
    """A condition that must hold, and the sentence that says how it fails."""

    condition: Term
    failure: Line
    sides: Sequence[Term] = ()
    """The formulas that the sentence compares, which a witness gives the values of."""


@dataclass(frozen=True, slots=True)
class Question:
    """A statement that needs a theorem. The rest only helps to find one, or to word it."""

    statement: Statement
    success: Line = ()
    """What to say if it is proved, where the statement does not tell."""
    steps: Sequence[Step] = ()
    """For `Holds`, each of its conditions."""
    stated: Sequence[Field] = ()
    """The file's claims about the same game, whose strategies are worth a try."""
    stored: Field | None = None
    """The piece of an answer that says this, which may hold hints."""


@dataclass(frozen=True, slots=True)
class Finding:
    """What the judge offers. Only its theorem bears on the verdict."""

    theorem: Theorem | None
    reason: Line
    """Whole sentences. A refutation names its witness, and the right answer where it is known."""
    details: Document = ()
    """What a referee reads below the reason, such as a proof by induction."""
    witness: Mapping[str, Json] = field(default_factory=dict)
    """The witness again, for programs: `at` (parameter values), `reply`, `payoff`, `value`."""


class Entry(NamedTuple):
    """A line of the report: a claim, or a part of a stored answer."""

    subject: Line
    asks: Sequence[Callable[[], Sequence[Question]]]
    """Each reads what one assertion says. It raises `UndecidedError` if that cannot be judged."""
    claims: Sequence[Claim] = ()


class Referee(Protocol):
    """The untrusted side of a verification."""

    def finding(self, question: Question) -> Finding: ...
    def wording(self, claims: Sequence[Claim]) -> Document: ...
    def working(self, game: Game, stored: Field) -> Mapping[str, Json]:
        """The explanatory keys that such an answer or row has, worked out afresh."""
