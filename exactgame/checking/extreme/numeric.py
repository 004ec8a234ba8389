"""Check a list of extreme optimal strategies of a game whose data are rational."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol

from exactgame.checking.base import Answered, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.extreme.enumeration import all_rays
from exactgame.checking.extreme.optimal_set import OptimalSet, Ray
from exactgame.checking.statements import Extreme, Misshapen, Vertices
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact import linear
from exactgame.exact.leaves import has_formulas
from exactgame.games.base import FiniteGame
from exactgame.games.matrix import MatrixGame
from exactgame.running import progress, tick

if TYPE_CHECKING:
    from exactgame.checking.finite import FiniteChecker

_BATCH = 1_000


class Search(Protocol):
    """The hint: a search through the optimal set. `region` checks any reply that it adds."""

    region: OptimalSet
    budget: int
    """How much work the checker's own enumeration may take."""

    def hints(self, strategy: Any) -> Iterable[Any]: ...
    def segment_through(self, ray: Ray) -> tuple[Ray, Ray] | None: ...
    def vertices(self) -> Iterator[list[Ray]]: ...


def optimal_set(checker: FiniteChecker[Any, Any], player: int, search: Search) -> OptimalSet:
    region = search.region
    if type(region) is not OptimalSet or (region.game, region.player) != (
        checker.constrained,
        player,
    ):
        raise CheckFailedError("the optimal set is another's")
    return region


class _List:
    def __init__(self, checker: FiniteChecker[Any, Any], player: int, search: Search) -> None:
        self.checker, self.game, self.player, self.search = checker, checker.game, player, search
        self.region = optimal_set(checker, player, search)
        self.is_matrix = isinstance(self.game, MatrixGame)
        """A matrix's inequalities are all its replies, so a point within them is optimal."""

    def strategy(self, ray: Ray) -> Any:
        *tops, bottom = self.region.points([ray])[0]
        return self.game.strategy_of(self.player, [Fraction(top, bottom) for top in tops])

    def fault(self, strategy: Any) -> Counterexample | None:
        """Why it is not optimal, on the game as it was given."""
        if isinstance(strategy, Misshapen):
            return Counterexample(flaw=strategy.cause)
        hints = self.search.hints(strategy)
        found = self.checker.secures(True, self.player, strategy, self.region.value, hints)
        return found if isinstance(found, Counterexample) else None

    def require_vertices(self, rays: Sequence[Ray]) -> None:
        closer = () if self.is_matrix else rays
        if not all(self.region.are_vertices(rays)) or any(
            self.fault(self.strategy(r)) for r in closer
        ):
            raise CheckFailedError("a point that was found is no vertex of the optimal set")

    def in_bulk(self, strategies: Sequence[Any]) -> Sequence[Ray | None]:
        """The mixtures that pass the vertex test at once. The others take a closer look."""
        if not self.is_matrix or any(
            not isinstance(each, tuple) or len(each) != self.game.shape[self.player]
            for each in strategies
        ):
            return [None] * len(strategies)
        rays = [ray or [0] * (self.region.dimension + 1) for ray in self.region.locate(strategies)]
        passed = self.region.are_vertices(rays)
        return [ray if good else None for ray, good in zip(rays, passed, strict=True)]

    def examine(self, strategy: Any) -> Ray | Counterexample:
        """The strategy's place in the optimal set if it is a vertex, and else its fault."""
        if fault := self.fault(strategy):
            return replace(fault, found={"value": self.region.value})
        if (ray := self.region.locate([self.game.vector_of(self.player, strategy)])[0]) is None:
            raise CheckFailedError("an optimal strategy lies outside the affine hull")
        if (ends := self.search.segment_through(ray)) is None:
            self.require_vertices([ray])
            return ray
        points = [
            [Fraction(top, z[-1]) for top in z[:-1]]
            for z in self.region.points([ends[0], ray, ends[1]])
        ]
        steps = {(b - a, c - a) for a, b, c in zip(*points, strict=True)} - {(0, 0)}
        shares = {part / whole if whole else 0 for part, whole in steps}
        between = list(map(self.strategy, ends))
        if len(shares) != 1 or not 0 < min(shares) < 1 or any(map(self.fault, between)):
            raise CheckFailedError("a point does not lie between two optimal ones")
        return Counterexample(found={"between": between})

    def require_all(self, listed: set[tuple[int, ...]]) -> None:
        found = all_rays(self.region.dimension + 1, self.region.inequalities, self.search.budget)
        if found is None:
            raise UndecidedError(
                "each entry is optimal and extreme, and the search finds no other; but the "
                "checker's own enumeration is past its budget, so completeness is not proved"
            )
        if found != listed:
            raise CheckFailedError("the two enumerations of the vertices differ")


def check_list(checker: FiniteChecker[Any, Any], fact: Extreme, search: Search) -> Answered:
    """A counterexample names the `entry`, from 1, or a strategy that is `missing`."""
    if has_formulas(fact.strategies):
        raise UndecidedError("the probabilities of a list must be rational numbers")
    listing, places = _List(checker, fact.player, search), dict[tuple[int, ...], int]()
    for start in range(0, len(fact.strategies), _BATCH):
        progress("strategies", start, len(fact.strategies))
        batch = fact.strategies[start : start + _BATCH]
        for entry, (strategy, ray) in enumerate(
            zip(batch, listing.in_bulk(batch), strict=True), start + 1
        ):
            tick()
            if isinstance(place := ray or listing.examine(strategy), Counterexample):
                return replace(place, found={"entry": entry, **place.found})
            if (first := places.setdefault(tuple(place), entry)) != entry and fact.distinct:
                return Counterexample(
                    cause=f"entry {entry} repeats entry {first}", found={"entry": entry}
                )
    if fact.complete:
        for ray in chain.from_iterable(search.vertices()):
            if tuple(ray := linear.primitive(ray)) not in places:
                listing.require_vertices([ray])
                return Counterexample(found={"missing": listing.strategy(ray)})
        listing.require_all(set(places))
    return Proof("vertex enumeration", len(places))


def check_vertices(
    checker: FiniteChecker[Any, Any], fact: Vertices, search: Search, rays: Sequence[Ray]
) -> Proof:
    """The second hint gives each point in the hull's own coordinates."""
    listing = _List(checker, fact.player, search)
    listing.require_vertices(rays)
    if tuple(map(tuple, listing.region.points(rays))) != fact.points:
        raise CheckFailedError("the points are not those that were checked")
    if fact.complete:
        listing.require_all(set(map(tuple, rays)))
    return Proof("vertex enumeration")


def is_symmetric(game: FiniteGame[Any]) -> bool:
    """Whether it is a matrix that is skew-symmetric once a constant, its value, is taken off."""
    if not isinstance(game, MatrixGame) or game.shape[0] != game.shape[1]:
        return False
    payoffs = game.numbers
    twice = 2 * payoffs[0][0]
    return all(
        row[j] + payoffs[j][i] == twice for i, row in enumerate(payoffs) for j in range(i + 1)
    )
