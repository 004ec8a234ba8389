"""What is known about a game's value, from the solver and from a file's own strategies."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product

from exactgame.answers.square.solving import solve_by_regions
from exactgame.checking.reals import BUDGET, find_point
from exactgame.checking.square.guarantees import beating_reply, expected, flaw_in
from exactgame.claims.model import Claim
from exactgame.claims.square.securing import parameters_of
from exactgame.errors import InputError, OutOfTimeError, UndecidedError
from exactgame.exact.numbers import Rational
from exactgame.exact.points import Point, complement
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, all_of, free_names, make, substitute, subterms, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.kind import read_strategy
from exactgame.kinds.square.search.attempts import unless_undecided
from exactgame.kinds.square.search.exact import Solved, is_solution
from exactgame.kinds.square.search.numeric import Bounded, solve_numeric
from exactgame.running import tick
from exactgame.solvers.conditions import implies, parts_of

MAX_STATED = 8
"""How many of a file's strategies are tried for each player."""

Case = tuple[Term, Solved]
"""A region, and a solution that the checker has proved there."""


class Evidence:
    """Each part is worked out when it is first needed."""

    def __init__(self, claim: Claim, game: SquareGame) -> None:
        self.claim, self.game = claim, game

    @cached_property
    def stated(self) -> list[list[Distribution]]:
        """Each player's strategies in the file's claims, and then the opponent's, mirrored."""
        found: list[dict[Distribution, None]] = [{}, {}]
        known = self.game.parameters | self.claim.for_all | self.game.variables
        tables = [self.claim.table, *self.claim.siblings]
        for mirrored, table, key in product((0, 1), tables, ("optimal", "strategy")):
            with suppress(InputError):
                player = table["player"].player() ^ mirrored
                strategy = read_strategy(self.game, player, table[key])
                if free_names(*strategy.terms()) <= known and len(found[player]) < MAX_STATED:
                    found[player][strategy] = None
        return [list(each) for each in found]

    @cached_property
    def cases(self) -> list[Case]:
        """Exact solutions, for as much of the domain as any were found."""
        dense = any(strategy.densities for own in self.stated for strategy in own)
        if dense and (solved := self._stated_solution()):
            return [(True, solved)]
        found = _solver_cases(self._bare)
        if (
            not dense
            and _uncovered_point(self.game, found) is not None
            and (solved := self._stated_solution())
        ):
            return [(True, solved)]
        return found

    @cached_property
    def open_point(self) -> Point | None:
        """Parameter values at which no exact solution is known; None if there are none."""
        point = _uncovered_point(self.game, self.cases)
        return None if point is None else parameters_of(self.game, point)

    @property
    def open_part(self) -> SquareGame:
        return self.game.restrict(all_of(*(complement(region) for region, _ in self.cases)))

    @property
    def _bare(self) -> SquareGame:
        """The game without the conditions on the claim's own names."""
        own = free_names(*self.game.terms())
        kept = (part for part in parts_of(self.game.where, "and") if free_names(part) <= own)
        return replace(self.game, where=all_of(*kept))

    def bounds_at(
        self, point: Point, tolerance: Rational | None = None
    ) -> tuple[tuple[Term, Term], tuple[Distribution, Distribution]]:
        """What each player can guarantee at a point, and how."""
        there = self._bare.map_terms(lambda term: substitute(term, point))
        found = _solver_result(replace(there, where=True), tolerance)
        return (
            found.bounds if isinstance(found, Bounded) else (found.value,) * 2
        ), found.strategies

    def secured(self, player: int, amount: Term, strategies: list[Distribution]) -> bool:
        """Whether one of the strategies secures the amount where no exact solution is known."""
        game = self.open_part
        for strategy in strategies:
            with unless_undecided():
                if (
                    flaw_in(game, player, strategy) is None
                    and beating_reply(game, player, strategy, amount) is None
                ):
                    return True
        return False

    def _stated_solution(self) -> Solved | None:
        for first, second in product(*self.stated):
            for value in _likely_values(self.game, first, second):
                if is_solution(self.game, solved := Solved(value, (first, second))):
                    return solved
        return None

    @cached_property
    def symmetric(self) -> bool:
        """Whether it is proved that swapping the players' choices negates the payoff."""
        game, (own, other) = self.game, self.game.names
        if len(own) != len(other):
            return False
        swap = dict(zip(own + other, map(symbol, other + own), strict=True))
        mine, theirs = game.constraints[0], substitute(game.constraints[1], swap)
        pairs = all_of(game.where, game.choices(0), game.choices(1))
        opposite = make("==", game.payoff, -substitute(game.payoff, swap))
        return mine == theirs and implies(pairs, opposite, BUDGET // 30)


def _likely_values(game: SquareGame, first: Distribution, second: Distribution) -> list[Term]:
    """If both strategies are optimal, each earns the value against a point that the other uses."""
    values = []
    for player, (own, other) in zip(PLAYERS, ((first, second), (second, first)), strict=True):
        inner = [(make("/", each.start + each.end, 2),) for each in other.densities]
        for choice in [*(atom.at for atom in other.atoms if atom.weight != 0), *inner][:1]:
            with unless_undecided():
                parts = expected(game, player, own, game.put(game.payoff, 1 - player, choice))
                value = make("+", *(make("*", *part) for part in parts))
                if not any(part.op == "log" for part in subterms(value)):
                    values.append(simplified(value))
    return list(dict.fromkeys(values))


def _uncovered_point(game: SquareGame, cases: list[Case]) -> Point | None:
    return find_point(all_of(game.where, *(complement(region) for region, _ in cases)))


@lru_cache(maxsize=32)
def _solver_result(game: SquareGame, tolerance: Rational | None) -> Solved | Bounded:
    return solve_numeric(game, tolerance, floats=True)


@lru_cache(maxsize=32)
def _solver_cases(game: SquareGame) -> list[Case]:
    try:
        if not game.parameters:
            found = _solver_result(replace(game, where=True), None)
            return [(True, found)] if isinstance(found, Solved) else []
        answer = solve_by_regions(game, floats=True)
    except OutOfTimeError:
        raise
    except (UndecidedError, InputError):  # Without the claim's own conditions it may be no game.
        return []
    tick()
    return [(piece.where, Solved(piece.value, piece.strategies)) for piece in answer._pieces]
