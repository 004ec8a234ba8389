"""What is proved about the value of a formula matrix, for the claims that depend on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from exactgame.checking.cases.templates import Mixture, is_proved, multiple_steps, whole_names
from exactgame.errors import CheckFailedError, OutOfTimeError
from exactgame.exact.terms import Term
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.mixtures import brief_mixture
from exactgame.kinds.formula.proofs import scope, theorem_proofs
from exactgame.kinds.formula.search.discovery import Discovery, Theorem
from exactgame.report.document import Block, Bullets, Document, Paragraph

Hints = tuple[tuple[Mixture, ...], tuple[Mixture, ...]]


@dataclass(frozen=True, slots=True)
class KnownValues:
    game: FormulaGame
    theorems: tuple[Theorem, ...]
    open: tuple[Term, ...]
    """Where the value is not known."""
    obstacle: str
    symmetric: Term = False
    """Where the value is 0 by symmetry."""

    @property
    def values(self) -> list[tuple[Term, Term]]:
        """Each region, with the value there."""
        listed = [(theorem.where, theorem.value) for theorem in self.theorems]
        return listed if self.symmetric is False else [(self.symmetric, 0)]

    def beyond(self, player: int, mixture: Mixture) -> list[tuple[Term, Term]]:
        """Those of `values` whose proof does not use this mixture."""
        used = [(t.where, t.value) for t in self.theorems if t.mixtures[player] == mixture]
        return [each for each in self.values if each not in used]

    def optimal_strategies(self, player: int) -> Document:
        """The right answer, where it is known."""
        plays = [
            (t.where, brief_mixture(self.game, player, t.mixtures[player])) for t in self.theorems
        ]
        listed = Bullets([("If ", where, ": ", play, ".") for where, play in plays])
        return (
            [Paragraph(f"It is optimal for player {player + 1} to play:"), listed] if plays else ()
        )

    def proof(self) -> Iterator[Block]:
        yield from theorem_proofs(self.game, self.theorems)
        if self.symmetric is not False:
            reason = "The matrix is skew-symmetric, so any strategy earns 0 against itself."
            yield Paragraph((reason, " Hence the value is 0 ", scope(self.symmetric), "."))


@lru_cache(maxsize=16)
def known_values(game: FormulaGame, hints: Hints) -> KnownValues:
    """Search for theorems, and have the checker confirm them."""
    search = Discovery(game, hints=hints).run()
    if search.stopped:
        raise OutOfTimeError("out of time")
    if search.unsolved and _is_skew_symmetric(game, search.domain):
        return KnownValues(game, (), (), "", search.domain)
    if not all(theorem.is_proved(game) for theorem in search.theorems):
        raise CheckFailedError("a strategy does not secure the value")
    return KnownValues(game, tuple(search.theorems), tuple(search.unsolved), search.obstacle)


def _is_skew_symmetric(game: FormulaGame, domain: Term) -> bool:
    transposed = replace(game, rows=game.columns, columns=game.rows)
    steps = multiple_steps(game, domain, transposed, -1)
    return steps is not None and is_proved(steps, whole_names(game))
