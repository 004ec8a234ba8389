"""What the checkers of all games that reduce to the constrained game have in common.

With rational numbers, a strategy meets an exact best reply on the game as it was given. With
formulas, `regions` proves what it secures by weak duality, in the constrained game.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from exactgame.checking.base import Answered, BestReply, Checker, NotAStrategyError, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.statements import Extreme, Secures, as_good
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.terms import Term, all_of, free_names, make, parts_of
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame, Vector
from exactgame.running import tick, unless_undecided

if TYPE_CHECKING:
    from exactgame.checking.regions import Regions

F = TypeVar("F", bound=FiniteGame[Any])
S = TypeVar("S")

Cases: TypeAlias = Mapping[Term, tuple[Sequence[int], Sequence[int]]]
"""Conditions, each with the two players' supports that are optimal under it."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A hint: a point of the opponent's polytope, the parameters that it is for, and a dual."""

    vector: Vector
    dual: Vector = ()
    at: Mapping[str, Term] = field(default_factory=dict)


class FiniteChecker(Checker[F, S]):
    """A hint is a `Reply`, or a list of duals of which one or another serves at each point."""

    @cached_property
    def constrained(self) -> ConstrainedGame:
        return self.game.constrained()

    @cached_property
    def regions(self) -> Regions:
        from exactgame.checking.regions import Regions

        return Regions(self.game, self.constrained)

    @abstractmethod
    def best_reply(self, player: int, strategy: S, hints: Iterable[Any] = ()) -> BestReply:
        """The opponent's best reply, where all is rational. Raises `NotAStrategyError`."""

    def cases(self, regions: int) -> Cases:
        """Cases that leave out no point, if they help to tell whether so many regions cover."""
        return {}

    def failure(self, region: Term, condition: Term) -> Counterexample | None:
        """Many alternatives are compared with the region case by case, where that settles it."""
        others = parts_of(condition, "or")
        if len(others) > 1 and (cases := self.cases(len(others))):
            from exactgame.checking.reals import point_outside

            names = free_names(region, condition) | self.game.parameters
            with unless_undecided():
                points = (point_outside(all_of(region, case), others, names) for case in cases)
                return next((Counterexample(point) for point in points if point is not None), None)
        return super().failure(region, condition)

    def require_shape(self, player: int, strategy: S) -> None:
        """Raise `NotAStrategyError` if it cannot stand for a point of the player's polytope."""
        try:
            length = len(self.game.vector_of(player, strategy))
        except InputError as error:
            raise NotAStrategyError(str(error)) from None
        if length != (size := self.constrained.polytopes[player].size):
            raise NotAStrategyError(f"its length is {length}, and should be {size}")

    def secures(
        self, region: Term, player: int, strategy: S, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        try:
            if region is True and self.game.is_numeric and not has_formulas(strategy):
                best = self.best_reply(player, strategy, hints)
                point = self.failure(True, as_good(player, best.payoff, amount))
                return (
                    replace(point, reply=best.reply, payoff=best.payoff)
                    if point
                    else Proof("best reply", best)
                )
            self.require_shape(player, strategy)
        except NotAStrategyError as error:
            point = self.failure(region, False)
            return replace(point, flaw=str(error)) if point else Proof("real algebra")
        return self.regions.secures(region, player, strategy, amount, hints)

    def extreme(
        self, region: Term, fact: Extreme, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        for hint in hints:
            if isinstance(hint, Mapping):
                from exactgame.checking.extreme.parametric import check_list_near

                return check_list_near(self, region, fact, solution, hint)
            from exactgame.checking.extreme.numeric import check_list

            if region is True and self.game.is_numeric:
                return check_list(self, fact, hint)
        return super().extreme(region, fact, solution, ())

    def multiple(self, region: Term, other: Checker[Any, Any], factor: Term) -> Answered:
        """Compare the games entry by entry, in their constrained or else their normal forms."""
        if not isinstance(other, FiniteChecker):
            raise UndecidedError("the other game is not a finite game of a fixed size")
        own, theirs = self.constrained, other.constrained
        sets = [[(p.size, p.equations, p.totals) for p in g.polytopes] for g in (own, theirs)]
        if sets[0] == sets[1] and not self._difference(region, own, theirs, factor):
            return Proof("real algebra")
        first, second = self.game.normal_form(), other.game.normal_form()
        if first is None or second is None:
            raise UndecidedError(
                "the constraints or the payoffs differ, which may not matter in play"
            )
        if first.shape != second.shape and (point := self.failure(region, False)):
            sizes = *first.shape, *second.shape
            cause = "the game's matrix is {}×{}, and the one that is claimed is {}×{}".format(
                *sizes
            )
            return replace(point, cause=cause)
        if found := self._difference(region, first.constrained(), second.constrained(), factor):
            from exactgame.exact.points import value_at

            i, j, point = found
            payoffs = first.payoffs[i][j], factor * second.payoffs[i][j]
            at = dict.fromkeys(free_names(*payoffs), 0) | dict(point.at)
            true, stated = (value_at(payoff, at) for payoff in payoffs)
            place = f"the payoff for {first.choice_name(0, i)} and {first.choice_name(1, j)} is "
            return Counterexample(at, cause=(place, true, ", and not ", stated))
        return Proof("real algebra")

    def _difference(
        self, region: Term, game: ConstrainedGame, other: ConstrainedGame, factor: Term
    ) -> tuple[int, int, Counterexample] | None:
        for i, (row, other_row) in enumerate(zip(game.payoffs, other.payoffs, strict=False)):
            tick()
            for j in sorted(row.keys() | other_row.keys()):
                same = make("==", row.get(j, 0), factor * other_row.get(j, 0))
                if point := self.failure(region, same):
                    return i, j, point
        return None
