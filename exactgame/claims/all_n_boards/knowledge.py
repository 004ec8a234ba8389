"""What is proved of a board's value, for claims to be compared with."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from exactgame.answers.all_n_boards import confirm, proved_theorem
from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import first_failure
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, all_of, free_names
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.kinds.board.search.discovery import Discovery
from exactgame.kinds.board.search.theorems import Part, Theorem, solved_case, value_term
from exactgame.running import tick

MAX_SOLVED = 400
"""The most rounds for which a game is solved, to test a claim that no theorem settles."""
TESTS = (3, 64)
"""How many more cases are solved: of endlessly many, and of a number that may be finished."""


@dataclass(frozen=True, slots=True)
class Bound:
    """A strategy that may secure this amount. It has yet to be checked."""

    amount: Term
    mixture: Mixture


@lru_cache(maxsize=8)
def theorem_of(game: BoardGame) -> Theorem:
    """The theorem, with the first cases of its gaps solved too. Claims on one game share it."""
    theorem, rounds = proved_theorem(game), Rounds.of(game)
    tick()  # What a time limit cut short must not be kept for later claims.
    if free_names(*game.rewards) - game.integers:
        return theorem
    parts, gaps = list(theorem.parts), []
    for span, region in theorem.gaps:
        ends = first_member(game, span.between(MAX_SOLVED + 1), region) is None
        rest: Span | None = span
        for _ in range(TESTS[ends]):
            n = first_member(game, rest, region)
            if n is None or rounds.at(n) > MAX_SOLVED:
                break
            parts.append(solved_case(game, n))
            confirm(game, parts[-1])
            rest = span.between(n + 1)
        if (n := first_member(game, rest, region)) is not None:
            gaps.append((span.between(n) or span, region))
    return replace(theorem, parts=parts, gaps=gaps)


def first_member(game: BoardGame, span: Span | None, region: Term) -> int | None:
    """The least n of the span at which the domain meets the region."""
    name = min(game.integers)
    point: Any = span and first_failure(all_of(domain_of(game), region), False, name, span)
    return point and point[name]  # type: ignore[no-any-return]


def within(game: BoardGame, part: Part | tuple[Span, Term]) -> BoardGame:
    """The game on a part, or on a gap."""
    span, region = (part.span, part.region) if isinstance(part, Part) else part
    return game.restrict(all_of(span.condition(min(game.integers)), region))


def bounds_of(game: BoardGame) -> list[Bound]:
    """For each player, the best linear bound that a short repeating strategy gives; or none."""
    if free_names(*game.rewards):
        return []
    discovery, rounds = Discovery(replace(game, where=True)), Rounds.of(game)
    found = [discovery.bound(player) for player in PLAYERS]
    return [Bound(value_term(law, 0, rounds), plan[0][1]) for law, plan in found]
