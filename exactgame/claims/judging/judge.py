"""The one judge. It looks for a theorem of a statement, or of its denial, for any kind of game.

It settles the statement region by region: with the strategies that the file states, with the
search's pieces, with plain strategies, and at last size by size. The kernel joins the parts.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, cast

from exactgame.answers.solving import checked
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    Bound,
    Ceiling,
    Excludes,
    Extreme,
    Family,
    Holds,
    Misshapen,
    Multiple,
    Optimal,
    Secures,
    Statement,
    Unique,
    Value,
    covering,
)
from exactgame.checking.theorems import (
    Theorem,
    by_cases,
    check,
    compare,
    from_instance,
    instance,
    optimal,
    value,
)
from exactgame.claims.judging.knowledge import Knowledge, attempt, value_of
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.terms import Point, Term, all_of, any_of, restricted
from exactgame.games.base import PLAYERS, FiniteGame, Game, point_text
from exactgame.kinds.registry import kind_of
from exactgame.running import progress, unless_undecided

FIRST_POINTS = 3
MAX_POINTS = 300
MAX_COST = 100_000
"""How many numbers, in all, the games may have on which a statement is tried one by one."""


@dataclass
class Judge:
    statement: Statement
    """It is not a denial."""
    known: Knowledge
    given: Piece | None = None
    """A piece that comes with the statement, whose hints and strategies spare a search."""
    parts: list[Theorem] = field(default_factory=list)
    """The statement on some regions, or its denial there."""
    reasons: list[str] = field(default_factory=list)
    singly: list[Point] = field(default_factory=list)
    """The sizes that were settled one by one."""
    is_least: bool = False
    """Whether a denial's whole parameters are the least at which the statement fails."""

    @property
    def game(self) -> Game:
        return self.statement.game

    def theorem(self) -> Theorem | None:
        """The statement or its denial; None if it is undecided."""
        if self.game.integers and self._fails_early():
            return by_cases(self.statement, self._denials())
        for stage in (
            self._directly,
            self._by_symmetry,
            self._by_pieces,
            self._by_tries,
            self._at_a_point,
        ):
            before = len(self.parts)
            for part in filter(None, stage()):
                self.parts.append(part)
                is_whole = part.statement.where == self.statement.where
                if is_whole or (part.statement.denied and not self.game.integers):
                    break
            if len(self.parts) > before and (self._denials() or self._is_covered()):
                break
        if self.game.integers and not self._is_covered():
            with unless_undecided():
                self._one_by_one(MAX_POINTS)
        if denials := self._denials():
            first = min(denials, key=self._size)
            self.is_least = first.working.least and (self.is_least or self._is_covered())
            return by_cases(self.statement, [first])
        if not self.parts or not self._is_covered():
            return None
        whole = [part for part in self.parts if part.statement == self.statement]
        return whole[0] if whole else by_cases(self.statement, self.parts)

    def _fails_early(self) -> bool:
        """A look at the first few sizes may spare a long search."""
        if self.game.parameters == self.game.integers and isinstance(
            self.statement.fact, Value | Bound | Optimal
        ):
            with unless_undecided():
                self._one_by_one(FIRST_POINTS)
        if self._denials() and self.is_least:
            return True
        self.parts, self.singly, self.is_least = [], [], False
        return False

    def _denials(self) -> list[Theorem]:
        return [part for part in self.parts if part.statement.denied]

    def _size(self, denial: Theorem) -> tuple[Any, ...]:
        return _rank([denial.working.at.get(name, 0) for name in sorted(self.game.integers)])

    def _settled(self) -> list[Term]:
        """The parts' regions. A denial from one player's bound says nothing of the other points."""
        return [
            part.statement.where
            for part in self.parts
            if not part.statement.denied
            or all(p.statement.denied or isinstance(p.statement.fact, Value) for p in part.premises)
            or isinstance(part.statement.fact, Extreme)
        ]

    def _is_covered(self) -> bool:
        """Whether every point lies in a part, be that a proof or a denial."""
        regions = self._settled()
        if self.statement.where in regions or not regions:
            return bool(regions)
        cover = attempt(covering(self.game, regions, self.statement.where), self.reasons)
        return cover is not None and not cover.statement.denied

    def _on(self, where: Term) -> Statement:
        own = self.statement.where
        return replace(self.statement, where=own if where == own else all_of(own, where))

    def _rest(self) -> Statement:
        from exactgame.exact.points import complement

        return self._on(all_of(*(complement(part.statement.where) for part in self.parts)))

    def _directly(self) -> Iterator[Theorem | None]:
        match self.statement.fact:
            case Secures(player):
                yield attempt(self.statement, self.reasons, self.given and self.given.hints[player])
            case Optimal(_, Misshapen()):
                yield self._no_strategy()
            case Optimal(_, Family()):
                raise UndecidedError("a family of strategies is claimed under 'guarantees'")
            case Optimal() if not (isinstance(self.game, FiniteGame) or self.game.integers):
                yield self._no_strategy()
            case Value() | Bound() if not (
                isinstance(self.game, FiniteGame) and not self.game.integers
            ):
                yield self._by_hints() or self._secured(self.statement, self.known.stated)
            case Multiple() | Holds() | Excludes():
                yield attempt(self.statement, self.reasons)

    def _by_hints(self) -> Theorem | None:
        """A value or a bound that the checker proves without a strategy."""
        there, fact, found = self.statement, cast("Value | Bound", self.statement.fact), []
        for p in (fact.player,) if isinstance(fact, Bound) else PLAYERS:
            stored = [self.given.hints[p]] if self.given and self.given.hints[p] else []
            bound = Bound(p, fact.amount)
            if hints := stored or kind_of(self.game).bound_hints(self.game, there.where, bound):
                with unless_undecided(self.reasons):
                    found.append(check(replace(there, fact=bound), hints))
            if not found or found[-1].statement.fact != bound or found[-1].statement.denied:
                return None
        return found[0] if isinstance(fact, Bound) else value(there, *found)

    def _by_pieces(self) -> Iterator[Theorem | None]:
        fact = self.statement.fact
        if not isinstance(fact, Value | Bound | Optimal | Extreme | Unique):
            return
        for piece in self._pieces():
            there = self._on(piece.where)
            with unless_undecided(self.reasons):
                if isinstance(fact, Extreme | Unique):
                    yield from self._lists(fact, piece) if piece.value is not None else ()
                elif piece.value is not None:
                    yield self._from(there, value_of(self.game, piece))
                else:
                    is_open = bool(self.game.parameters)  # Else the piece's bounds say it all.
                    offers = [[x] * (is_open and x is not None) for x in piece.strategies]
                    found = (self._from(there, theorem) for theorem in piece.theorems)
                    yield next(filter(None, found), None) or self._secured(there, offers)

    def _pieces(self) -> Iterable[Piece]:
        if self.given and self.given.value is not None and None not in self.given.strategies:
            with suppress(CheckFailedError):
                return [checked(self.game, self.given)]
        return self.known.pieces()

    def _lists(self, fact: Extreme | Unique, piece: Piece) -> Iterator[Theorem]:
        if None in piece.strategies:
            return
        for where, hints in kind_of(self.game).lists(self.game, piece, fact.player):
            yield check(self._on(where), hints, *piece.theorems)

    def _from(self, there: Statement, known: Theorem) -> Theorem | None:
        """What a theorem on the value, or on what one player secures, makes of the statement."""
        fact, given = there.fact, known.statement.fact
        if not isinstance(fact, Optimal):
            return compare(there, known)
        assert isinstance(given, Value | Secures | Bound | Ceiling)
        secured = replace(there, fact=Secures(fact.player, fact.strategy, given.amount))
        tried = attempt(secured, self.reasons)
        return tried and optimal(there, tried, known)

    def _secured(self, there: Statement, offers: Sequence[Sequence[Any]]) -> Theorem | None:
        """A value or a bound, from strategies that secure just that amount."""
        fact, found = there.fact, []
        if not isinstance(fact, Value | Bound):
            return None
        for p in (fact.player,) if isinstance(fact, Bound) else PLAYERS:
            tried = (attempt(replace(there, fact=Secures(p, s, fact.amount))) for s in offers[p])
            if not (good := next((t for t in tried if t and not t.statement.denied), None)):
                return None
            found.append(good)
        return compare(there, *found) if isinstance(fact, Bound) else value(there, *found)

    def _by_tries(self) -> Iterator[Theorem | None]:
        """Where the search has failed: the file's guarantees, and plain strategies."""
        fact, game = self.statement.fact, self.game
        if not isinstance(fact, Value | Bound | Optimal):
            return
        rest, kind = self._rest(), kind_of(game)
        with unless_undecided():
            yield from (self._from(rest, known) for known in self.known.guarantees)
            if isinstance(fact, Optimal) and game.integers:
                yield self._no_strategy()
            offers = [[*self.known.stated[p], *kind.plain_strategies(game, p)] for p in PLAYERS]
            yield self._secured(self.statement, offers)
            for piece, player in product(self.known.found[-1:], PLAYERS):
                most = replace(self._on(piece.where), fact=Ceiling(player, piece.amounts[player]))
                if piece.bounds and (ceiling := attempt(most)) and not ceiling.statement.denied:
                    yield self._from(self._on(piece.where), ceiling)

    def _by_symmetry(self) -> Iterator[Theorem | None]:
        """In a symmetric game no player can secure more than 0, which may spare the search."""
        if self.game.integers or not isinstance(self.statement.fact, Value | Bound | Optimal):
            return
        for player in PLAYERS:
            if ceiling := attempt(replace(self.statement, fact=Ceiling(player, 0))):
                if ceiling.rule == "symmetry":
                    self.reasons[:0] = ["the game is symmetric, so its value is 0 if it has one"]
                with unless_undecided():
                    yield self._from(self.statement, ceiling) or self._mirrored(self.statement)

    def _mirrored(self, there: Statement) -> Theorem | None:
        """In a symmetric game, an optimal strategy serves the opponent too."""
        if not isinstance(fact := there.fact, Optimal):
            return None
        offers = [fact.strategy, *self.known.stated[1 - fact.player]]
        tried = (attempt(replace(there, fact=Secures(1 - fact.player, s, 0))) for s in offers)
        known = next((each for each in tried if each and not each.statement.denied), None)
        return known and self._from(there, known)

    def _no_strategy(self) -> Theorem | None:
        fact = cast("Optimal", self.statement.fact)
        tried = attempt(replace(self.statement, fact=Secures(fact.player, fact.strategy, 0)))
        return tried and optimal(self.statement, tried)

    def _at_a_point(self) -> Iterator[Theorem | None]:
        """With the real parameters fixed, a game may get bounds that refute the statement."""
        if self.game.integers or not self.game.parameters:
            return
        with unless_undecided():
            regions = [part.statement.where for part in self.parts]
            point = check(covering(self.game, regions, self.statement.where)).working.at
            point = dict.fromkeys(sorted(self.game.parameters), 0) | dict(point)
            if not has_formulas(point) and (found := self._at(point)):
                yield found if found.statement.denied else None

    def _at(self, point: Point) -> Theorem | None:
        there = instance(self.statement, point)
        theorem = Judge(there, Knowledge(there.game)).theorem()
        return theorem and from_instance(self.statement, point, theorem)

    def _one_by_one(self, most: int) -> None:
        """Settle the open sizes in rising order, until a failure is known to be the least."""
        from exactgame.checking.cases.feasible import points_of
        from exactgame.solvers.whole_conditions import gaps

        game, spent = self.game, 0
        if isinstance(self.statement.fact, Holds | Excludes):
            return
        domain = all_of(checker_of(game).domain, self.statement.where)
        left = gaps(domain, self._settled(), game.integers)
        for point in points_of(any_of(*left), sorted(game.integers), game.integers):
            if any(self._size(each) <= _rank(list(point.values())) for each in self._denials()):
                break
            progress(f"trying {point_text(point)}")
            spent += kind_of(game).cost(game, point) + MAX_COST // MAX_POINTS // 4
            if restricted(domain, point) is False and spent <= MAX_COST:
                continue
            if len(self.singly) >= most or spent > MAX_COST or not (found := self._at(point)):
                return
            self.parts.append(found)
            if found.statement.denied:
                break
            self.singly.append(point)
        self.is_least = True


def _rank(sizes: Sequence[Any]) -> tuple[Any, ...]:
    return sum(sizes), *sizes
