"""A matrix given by a formula, for every size: by closed forms of its sums, case by case."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from exactgame.checking.base import Answered, Checker, NotAStrategyError, Proof
from exactgame.checking.cases.algebra import normal
from exactgame.checking.cases.steps import (
    Failure,
    condition_step,
    examine,
    first_failure_of,
    is_proved,
)
from exactgame.checking.counterexamples import Counterexample, Words
from exactgame.checking.matrix import MatrixChecker
from exactgame.checking.mixtures import (
    MAX_CHOICES,
    Mixture,
    choices_at,
    game_steps,
    guarantee_steps,
    matrix_at,
    multiple_steps,
    playable,
    side,
    weights_at,
    whole_names,
)
from exactgame.checking.statements import Misshapen, Secures
from exactgame.checking.uniqueness import uniqueness
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    make,
    pinned_in,
    restricted,
    substitute,
    symbol,
    without_wholeness,
)
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.constrained import Vector
from exactgame.games.formula import FormulaGame
from exactgame.games.matrix import MatrixGame

MAX_WRITTEN = 100_000
"""How many entries, in all, the matrices may have on which a strategy is tried one by one."""


class FormulaChecker(Checker[FormulaGame, Mixture]):
    @cached_property
    def scope(self) -> Term:
        """The part of `game.where` in which each player has a choice."""
        game = self.game
        ends = [(each.first, each.last) for p in PLAYERS for each in side(game, p).ranges]
        if game.rows.filter is game.columns.filter is True and all(
            _is_whole(end, game.integers) for pair in ends for end in pair
        ):
            return all_of(without_wholeness(game.where), *(_in_order(*pair) for pair in ends))
        outcomes = examine(
            condition_step(without_wholeness(game.where), playable(game)), whole_names(game)
        )
        for each in outcomes:
            if each.verdict in ("unknown", "undefined"):
                raise UndecidedError(
                    f"no method here tells when each player has a choice: {each.reason}"
                )
        inside = [each.where for each in outcomes if each.verdict == "holds"]
        return without_wholeness(game.where) if len(inside) == len(outcomes) else any_of(*inside)

    @cached_property
    def validity(self) -> Term:
        """Nothing is excluded: a payoff that has no value is refused where it is met."""
        return True

    def secures(
        self, region: Term, player: int, strategy: Mixture, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        game, written = self.game, 0

        def on_matrix(point: Point) -> Counterexample | None:
            nonlocal written
            written += (choices := choices_at(game, point)) ** 2
            if choices > MAX_CHOICES or written > MAX_WRITTEN:
                raise UndecidedError("the matrix is too large to write out")
            if (there := restricted(region, point)) is False:
                return None
            checker = MatrixChecker(matrix_at(game, point))
            if lacking := checker.failure(there, checker.validity):
                raise InputError(
                    f"the game is not defined at {point_text({**point, **lacking.at})}"
                )
            weights = self._weights(checker.game, player, strategy, point)
            if isinstance(weights, Misshapen):
                found: Answered | None = checker.failure(there, False)
                found = (
                    replace(found, flaw=weights.cause)
                    if isinstance(found, Counterexample)
                    else None
                )
            else:
                found = checker.secures(there, player, weights, substitute(amount, point), ())
            return (
                replace(found, at={**point, **found.at})
                if isinstance(found, Counterexample)
                else None
            )

        point = pinned_in(region)
        if (
            point.keys() == game.parameters
            and restricted(region, point) is not False
            and choices_at(game, point) <= MAX_CHOICES
        ):
            return on_matrix(point) or Proof("best reply")
        steps = guarantee_steps(game, region, player, strategy, amount)
        found = first_failure_of(steps, whole_names(game), sorted(game.integers), on_matrix)
        return (
            self._refuted(player, found)
            if isinstance(found, Failure)
            else found or Proof("closed forms")
        )

    def _refuted(self, player: int, failure: Failure) -> Counterexample:
        game, step, result, point = self.game, failure.step, failure.outcome, failure.point
        at = {name: value for name, value in point.items() if name not in game.variables}
        if step.topic == "payoff":
            raise InputError(f"the game is not defined at {point_text(point)}: {result.reason}")
        found = Counterexample(at, failure.least)
        if result.verdict == "undefined":
            return replace(found, flaw=f"a formula has no value ({result.reason})")
        if step.topic == "total":
            return replace(found, flaw=("its probabilities add up to ", result.left, ", not 1"))
        whose = 1 - player if step.topic == "reply" else player
        label = step.label or tuple(map(symbol, side(game, whose).indices))
        choice = f"{('row', 'column')[whose]} {label_text([substitute(x, point) for x in label])}"
        if step.topic == "reply":
            return replace(found, reply=choice, payoff=result.left)
        if step.topic == "label":
            return replace(found, flaw=f"it gives weight to {choice}, which does not exist")
        return replace(found, flaw=(f"it gives {choice} the negative probability ", result.left))

    def ceiling(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """In a skew-symmetric matrix, any strategy earns 0 against itself."""
        game = self.game
        steps = multiple_steps(
            game, region, replace(game, rows=game.columns, columns=game.rows), -1
        )
        if (
            amount == 0
            and steps
            and is_proved([*game_steps(game, region), *steps], whole_names(game))
        ):
            return Proof("symmetry")
        return super().ceiling(region, player, amount, hints)

    def bound(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """A matrix has a value, by von Neumann's minimax theorem."""
        return self.ceiling(region, 1 - player, amount, hints)

    def unique(
        self, region: Term, player: int, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        if self.game.kind != "formula":
            return super().unique(region, player, solution, hints)
        return uniqueness(self, region, player, solution[0].amount, hints)

    def multiple(self, region: Term, other: Checker[Any, Any], factor: Term) -> Answered:
        game, theirs, integers = self.game, other.game, whole_names(self.game)
        steps = (
            multiple_steps(game, region, theirs, factor)
            if type(theirs) is type(game) and not (game.sequences or theirs.sequences)
            else None
        )
        if steps is None or not is_proved(steps[:-1], integers):
            raise UndecidedError("the two games' choices were not matched for every size")
        found = first_failure_of(steps[-1:], integers, sorted(game.integers))
        if not isinstance(found, Failure):
            return found or Proof("closed forms")
        cell = point_text({name: found.point[name] for name in sorted(game.variables)})
        result, at = (
            found.outcome,
            {k: v for k, v in found.point.items() if k not in game.variables},
        )
        cause: Words = (f"at {cell} the payoff is ", result.left, ", and not ", result.right)
        if result.verdict == "undefined":
            cause = f"at {cell} a payoff has no value"
        return Counterexample(at, found.least, cause=cause)

    def strategy_at(self, player: int, strategy: Mixture, point: Point) -> Any:
        if isinstance(strategy, Misshapen) or not self.game.integers <= point.keys():
            return super().strategy_at(player, strategy, point)
        return self._weights(matrix_at(self.game, point), player, strategy, point)

    @staticmethod
    def _weights(
        matrix: MatrixGame, player: int, mixture: Mixture, point: Point
    ) -> Vector | Misshapen:
        try:
            return weights_at(matrix, player, mixture, point)
        except UndefinedError as error:
            return Misshapen(f"it has no value ({error})")
        except NotAStrategyError as error:
            return Misshapen(str(error))


def _is_whole(term: Term, integers: frozenset[str]) -> bool:
    """Whether it is a polynomial in the integers, with whole coefficients."""
    if not isinstance(term, Expr):
        return term.denominator == 1
    return term.name in integers or (
        term.op in ("+", "*") and all(_is_whole(arg, integers) for arg in term.args)
    )


def _in_order(first: Term, last: Term) -> Term:
    return (
        make(">=", last, first)
        if isinstance(normal(last - first), Expr)
        else make(">=", normal(last - first), 0)
    )


def label_text(label: Sequence[Term]) -> str:
    listed = ", ".join(map(term_text, label))
    return listed if len(label) == 1 else f"({listed})"
