"""A board whose number of rounds is free: theorems for all n, and conjectures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from exactgame import running
from exactgame.answers.all_n import MAX_DESCRIBED, AllNAnswer
from exactgame.answers.base import Answer, Options
from exactgame.answers.pieces import Piece
from exactgame.checking.board.guarantees import check_guarantee
from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import first_failure
from exactgame.errors import CheckFailedError, InputError, OutOfTimeError, UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.points import complement, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import Expr, Term, all_of, any_of, free_names, substitute
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.kinds.board.kind import KIND
from exactgame.kinds.board.search.fixed import MAX_WRITTEN_OUT
from exactgame.kinds.board.search.theorems import Part, Theorem, find_theorem
from exactgame.kinds.board.strategies import notation
from exactgame.report.document import Document, Line, Paragraph

MAX_SPELLED_ROUNDS = 100
"""With parameters, longer paths stay patterns, which the checker takes by induction."""


@dataclass(frozen=True, repr=False)
class BoardTheorem(AllNAnswer):
    """The value and optimal strategies of a board, for each number of rounds."""

    game: BoardGame

    def _write(self, player: int, strategy: Any) -> Json:
        return KIND.write_strategy(self.game, player, strategy)

    def _describe(self, player: int, strategy: Any) -> Document:
        return KIND.describe_strategy(self.game, player, strategy)

    def _weights(self, player: int, strategy: Any) -> Sequence[tuple[Line, Line]]:
        return KIND.weights(self.game, player, strategy)

    def _strategies_at(self, piece: Piece, point: Mapping[str, Term]) -> tuple[Any, Any]:
        board = self.game.substitute(point)
        assert isinstance(board, BoardGame)
        first, second = (_at(board, p, piece.strategies[p], point) for p in PLAYERS)
        return first, second

    def _closing(self) -> Document:
        if self._is_plain:
            return notation(self.game)
        proved = (
            "Proved: each strategy secures the value against every reply, by induction on the "
            "rounds. To read the proof, save this answer as JSON and verify it."
        )
        has_paths = self._mixed_pieces <= MAX_DESCRIBED
        return [*(notation(self.game) if has_paths else ()), Paragraph(proved)]


def _at(board: BoardGame, player: int, strategy: Strategy, point: Mapping[str, Term]) -> Mixture:
    if isinstance(strategy, FadingFlow):
        return strategy.mixture(board, player)
    mixture = {text: value_at(weight, point) for text, weight in strategy.items()}
    return mixture if board.length > MAX_WRITTEN_OUT else board.written_out(player, mixture)


def solve(game: BoardGame, options: Options) -> Answer:
    """Guess from small cases, look for strategies, and keep what the checker proves."""
    if not game.integers:
        return _solve_given(game, options)
    rounds = Rounds.of(game)
    if options.extreme:
        raise InputError(f"listing every extreme strategy needs a value for {rounds.name}")
    theorem = proved_theorem(game, options.floats)
    with running.unlimited():
        pieces = tuple(
            Piece(_where(game, part.span, part.region), part.value, part.strategies)
            for part in theorem.parts
        )
        uncovered = any_of(*(_where(game, span, region) for span, region in theorem.gaps))
        uncovered = uncovered if pieces else _where(game, rounds.span, True)
        excluded = _excluded(game)
    if uncovered is False:
        return BoardTheorem(game, pieces, False, excluded)
    guess, reason = theorem.guess, theorem.reason.strip()
    return BoardTheorem(game, pieces, uncovered, excluded, guess, theorem.checked, reason)


def _solve_given(game: BoardGame, options: Options) -> Answer:
    """A long game with parameters is one case of the theorem for all n, if there is one."""
    free = game.with_free_rounds()
    theorem = None if options.extreme else proved_theorem(free, options.floats)
    if theorem is None or theorem.gaps:
        from exactgame.answers import parametric

        return parametric.solve(game, options)
    at, pieces = {min(free.integers): game.length}, []
    for part in theorem.parts:
        first, second = (
            map_leaves(simplified, game.written_out(player, mixture))
            if game.length <= MAX_SPELLED_ROUNDS
            else mixture
            for player, mixture in enumerate(part.strategies)
        )
        where = substitute(_where(free, part.span, part.region), at)
        pieces.append(Piece(where, simplified(substitute(part.value, at)), (first, second)))
    return BoardTheorem(game, tuple(pieces), False, substitute(_excluded(free), at))


def check_domain(game: BoardGame) -> None:
    """Refuse a condition that nothing satisfies."""
    rounds = Rounds.of(game)
    if first_failure(domain_of(game), False, rounds.name, rounds.span) is None:
        raise InputError(
            f"nothing satisfies {all_of(game.where, game.requirement())}, "
            f"with a whole number for {rounds.name}"
        )


def proved_theorem(game: BoardGame, floats: bool = True) -> Theorem:
    """The parts that meet the domain, each confirmed by the checker, and the gaps that do."""
    check_domain(game)
    found = find_theorem(game, floats)
    theorem = replace(found, parts=[], gaps=[])
    for part in found.parts:
        try:
            if _meets(game, part.span, part.region):
                with running.overtime():
                    confirm(game, part)
                theorem.parts.append(part)
        except CheckFailedError:
            raise
        except (UndecidedError, KeyboardInterrupt) as error:
            found.gaps.append((part.span, part.region))
            theorem.reason = theorem.reason or f"The proof stopped: {str(error) or 'interrupted'}."
    with running.unlimited():
        theorem.gaps = [gap for gap in found.gaps if _meets(game, *gap)]
    return theorem


def _meets(game: BoardGame, span: Span, region: Term) -> bool:
    (name,) = game.integers
    with running.unlimited():
        return first_failure(all_of(domain_of(game), region), False, name, span) is not None


def confirm(game: BoardGame, part: Part) -> None:
    """Have the checker confirm both strategies. A small case is confirmed even out of time."""
    (name,) = game.integers
    there = game.restrict(all_of(part.span.condition(name), part.region))
    for player in PLAYERS:
        try:
            outcome = check_guarantee(there, player, part.strategies[player], part.value)
        except OutOfTimeError:
            if part.region is not True:
                raise
            with running.unlimited():
                outcome = check_guarantee(there, player, part.strategies[player], part.value)
        if outcome.failure is not None:
            raise CheckFailedError(f"a strategy fails at {point_text(outcome.failure)}")
        if outcome.obstacle is not None:
            raise UndecidedError(outcome.obstacle[1])


def _where(game: BoardGame, span: Span, region: Term) -> Term:
    """The condition for a span and a region, with what the domain adds to them."""
    (name,) = game.integers
    inside: Any = first_failure(all_of(domain_of(game), region), False, name, span)
    span = span.between(inside[name]) or span
    more = [
        condition
        for condition in _conjuncts(domain_of(game))
        if first_failure(region, condition, name, span) is not None
    ]
    return all_of(span.condition(name), region, *more)


def _excluded(game: BoardGame) -> Term:
    """Where a label has no value or a chance is wrong. Too few rounds go without saying."""
    rounds, broken = Rounds.of(game), []
    for rule in _conjuncts(domain_of(replace(game, where=True))):
        if free_names(rule) and first_failure(game.where, rule, rounds.name, rounds.span):
            broken.append(complement(rule))
    return all_of(game.where, any_of(*broken))


def _conjuncts(condition: Term) -> Iterator[Term]:
    yield from (
        condition.args if isinstance(condition, Expr) and condition.op == "and" else [condition]
    )
