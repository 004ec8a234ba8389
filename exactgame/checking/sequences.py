"""A formula matrix with arbitrary sequences, such as `d[i] if i == j else 0`.

For a proof, each term of a sequence is an unknown of which only its condition is known. For a
refutation the sizes are fixed, and each term that is used becomes a real parameter.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.cases.feasible import points_of
from exactgame.checking.cases.steps import Step, condition_step, examine
from exactgame.checking.conditions import failure
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.formula import FormulaChecker
from exactgame.checking.matrix import MatrixChecker
from exactgame.checking.mixtures import (
    Mixture,
    expectation,
    guarantee_steps,
    matrix_at,
    side,
    whole_names,
    with_conditions,
)
from exactgame.checking.statements import Misshapen
from exactgame.errors import UndecidedError
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    free_names,
    is_algebraic,
    parts_of,
    restricted,
    substitute,
    substitute_branch,
)
from exactgame.games.formula import FormulaGame, terms_meet

MAX_SIZES = 5


class SequenceChecker(FormulaChecker):
    def failure(self, region: Term, condition: Term) -> Counterexample | None:
        if not any(name in free_names(region, condition) for name, _ in self.game.sequences):
            return super().failure(region, condition)

        def at(point: Point, met: Term) -> Answered | None:
            there = all_of(restricted(region, point), met)
            return failure(there, restricted(condition, point), frozenset())

        step = condition_step(region, condition)
        if isinstance(condition, Expr) and condition.op in ("==", ">=", "<="):
            step = Step("identity", region, condition.args[0], condition.op, condition.args[1])
        return self._first_failure([with_conditions(self.game, step)], [region, condition], at)

    def secures(
        self, region: Term, player: int, strategy: Mixture, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        def at(point: Point, met: Term) -> Answered | None:
            checker = MatrixChecker(matrix_at(self.game, point))
            there = all_of(restricted(region, point), met)
            if checker.failure(there, checker.validity):
                raise UndecidedError("a payoff has no value for some terms of the sequence")
            weights = self._weights(checker.game, player, strategy, point)
            if isinstance(weights, Misshapen):
                found = checker.failure(there, False)
                return found and replace(found, flaw=weights.cause)
            return checker.secures(there, player, weights, substitute(amount, point), ())

        steps = guarantee_steps(self.game, region, player, strategy, amount)
        terms = [region, amount, expectation(side(self.game, player), strategy, 1)]
        return self._first_failure(steps, terms, at) or Proof("closed forms")

    def _first_failure(
        self,
        steps: Sequence[Step],
        terms: Sequence[Term],
        settle: Callable[[Point, Term], Answered | None],
    ) -> Counterexample | None:
        """None proves the steps. Otherwise `settle` is asked at the first few sizes."""
        game, whole = self.game, whole_names(self.game)
        doubts = [e for step in steps for e in examine(step, whole) if e.verdict != "holds"]
        if not doubts:
            return None
        sizes = all_of(*(part for part in parts_of(self.scope, "and") if is_algebraic(part)))
        for point in islice(points_of(sizes, sorted(game.integers), whole), MAX_SIZES):
            fixed = game.map_terms(partial(substitute, values=point))
            tables = fixed.sequence_symbols(substitute_branch(term, point) for term in terms)
            met = all_of(*(terms_meet(each, tables[name]) for name, each in game.sequences))
            if isinstance(found := settle({**point, **tables}, met), Counterexample):
                names = free_names(*tables.values())
                values = dict.fromkeys(names, 0) | dict(found.at)
                at = {name: substitute(table, values) for name, table in tables.items()}
                others = {name: x for name, x in found.at.items() if name not in names}
                return replace(found, at={**point, **at, **others})
        reasons = [each.reason for each in doubts if each.reason]
        raise UndecidedError(
            f"no template applies: {(reasons or ['an inequality was not settled'])[0]}"
        )

    def ceiling(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        return Checker.ceiling(self, region, player, amount, hints)

    def strategy_at(self, player: int, strategy: Mixture, point: Point) -> Any:
        raise UndecidedError("a game with a sequence is not judged point by point")


def formula_checker(game: FormulaGame) -> FormulaChecker:
    return (SequenceChecker if game.sequences else FormulaChecker)(game)
