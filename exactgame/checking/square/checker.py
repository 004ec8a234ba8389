"""The checker of a game on the square. Such a game may have no value."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.counterexamples import Counterexample, Words
from exactgame.checking.reals import BUDGET, counterexample, find_point
from exactgame.checking.square.domain import require_game, requirement
from exactgame.checking.square.guarantees import beating_reply, expected, flaw_in
from exactgame.checking.statements import Extreme, Secures
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.leaves import leaves
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.terms import (
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    pinned,
    substitute,
    symbol,
)
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.square import Atom, Choice, Distribution, SquareGame


class SquareChecker(Checker[SquareGame, Distribution]):
    @cached_property
    def validity(self) -> Term:
        return requirement(self.game)

    @cached_property
    def domain(self) -> Term:
        require_game(self._on(domain := super().domain))
        return domain

    def _on(self, region: Term) -> SquareGame:
        """The game on a region. One without names holds, or it would have no point."""
        return replace(self.game, where=region if free_names(region) else holds_at(region))

    def _parameters(self, point: Point, *terms: Term) -> dict[str, Term]:
        """The point's values of the parameters. One that the point leaves open may be anything."""
        names = (self.game.parameters | point.keys() | free_names(*terms)) - self.game.variables
        return {name: point.get(name, 0) for name in sorted(names)}

    def secures(
        self, region: Term, player: int, strategy: Distribution, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        game = self._on(region)
        fixed = [
            *leaves(strategy.atoms),
            *(end for d in strategy.densities for end in (d.start, d.end)),
        ]
        densities = free_names(*(density.formula for density in strategy.densities))
        if free_names(amount, *fixed) & game.variables or densities & {*game.names[1 - player]}:
            raise UndecidedError("a strategy or an amount cannot depend on what a player picks")
        if game.where is False:
            return Proof("real algebra")
        if flaw := flaw_in(game, player, strategy):
            return Counterexample(self._parameters(flaw.at, *strategy.terms()), flaw=flaw.cause)
        if (point := beating_reply(game, player, strategy, amount)) is None:
            return Proof("real algebra")
        at = self._parameters(point, amount, *strategy.terms())
        found = Counterexample(at, reply=point_text({x: point[x] for x in game.names[1 - player]}))
        with suppress(InputError, UndecidedError):
            found = replace(found, payoff=value_at(_mean(game, player, strategy), {**point, **at}))
        return found

    def ceiling(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """If swapping the choices negates the payoff, a strategy earns 0 against itself."""
        game, (own, other) = self.game, self.game.names
        if amount == 0 and len(own) == len(other):
            swap = dict(zip(own + other, map(symbol, other + own), strict=True))
            pairs = all_of(region, game.choices(0), game.choices(1))
            opposite = make("==", game.payoff, -substitute(game.payoff, swap))
            alike = game.choices(0) == substitute(game.choices(1), swap)
            if alike and counterexample(pairs, opposite, budget=BUDGET // 30) is None:
                return Proof("symmetry")
        return super().ceiling(region, player, amount, hints)

    def extreme(
        self, region: Term, fact: Extreme, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        """An optimal strategy uses only best replies to any optimal strategy of the opponent.

        So if those are just the listed pure strategies, these are all the extreme optimal ones.
        """
        game, player, value = self._on(region), fact.player, solution[0].amount
        for entry, strategy in enumerate(fact.strategies, 1):
            if isinstance(
                found := self.secures(region, player, strategy, value, ()), Counterexample
            ):
                return replace(found, found={"entry": entry, "value": value})
        places = [atom.at for each in fact.strategies for atom in each.atoms]
        if (
            fact.complete
            and not fact.distinct
            and not any(each.densities for each in fact.strategies)
        ):
            known = solution[player].strategy
            new = (all_of(make(">", a.weight, 0), _differs(a.at, places)) for a in known.atoms)
            if (point := find_point(all_of(region, any_of(*new)))) is not None:
                cause = "the list is not complete: an optimal strategy uses a point that it lacks"
                return Counterexample(self._parameters(point), cause=cause)
            if len(places) == len(fact.strategies):
                tie = make("==", _mean(game, 1 - player, solution[1 - player].strategy), value)
                other = _differs(list(map(symbol, game.names[player])), places)
                if (point := find_point(all_of(region, game.choices(player), other, tie))) is None:
                    return Proof("best replies")
                at, pure = (
                    self._parameters(point),
                    Distribution((Atom(tuple(point[x] for x in game.names[player])),)),
                )
                if isinstance(
                    self.secures(all_of(region, pinned(at)), player, pure, value, ()), Proof
                ):
                    return Counterexample(at, found={"missing": pure})
        raise UndecidedError(
            "what is listed is optimal; that nothing else is can be proved here only for pure "
            "strategies that are the only best replies to an optimal strategy of the opponent"
        )

    def multiple(self, region: Term, other: Checker[Any, Any], factor: Term) -> Answered:
        """The players' variables are matched in order, whatever their names."""
        game, theirs = self.game, other.game
        if not isinstance(theirs, SquareGame) or list(map(len, theirs.names)) != list(
            map(len, game.names)
        ):
            point = self.failure(region, False)
            return (
                replace(point, cause="the players have other choices in the other game")
                if point
                else Proof("real algebra")
            )
        if (theirs.parameters | free_names(factor)) & game.variables:
            raise UndecidedError("a variable of this game is a parameter of the other")
        names = game.names[0] + game.names[1]
        renaming = dict(zip(theirs.names[0] + theirs.names[1], map(symbol, names), strict=True))
        for player in PLAYERS:
            own, its = game.choices(player), substitute(theirs.choices(player), renaming)
            if point := self.failure(all_of(region, own), its) or self.failure(
                all_of(region, its), own
            ):
                return replace(
                    point, cause=f"only one of the games allows player {player + 1}'s choice"
                )
        wanted = make("*", factor, substitute(theirs.payoff, renaming))
        pairs = all_of(region, game.choices(0), game.choices(1))
        if not (point := self.failure(pairs, make("==", game.payoff, wanted))):
            return Proof("real algebra")
        try:
            ending: Words = (", and not ", value_at(wanted, point.at))
        except UndefinedError:
            ending = ", and the other game's has no value"
        return replace(point, cause=("the payoff is ", value_at(game.payoff, point.at), ending))


def _mean(game: SquareGame, player: int, strategy: Distribution) -> Term:
    return make("+", *(make("*", *part) for part in expected(game, player, strategy, game.payoff)))


def _differs(choice: Sequence[Term], places: Sequence[Choice]) -> Term:
    return all_of(
        *(
            any_of(*(make("!=", a, b) for a, b in zip(choice, place, strict=True)))
            for place in places
        )
    )
