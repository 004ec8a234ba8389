"""A recurrence for all values of its whole parameters, by induction on a rank of the states.

A certificate names a set of states, and gives each an amount and a whole rank >= 0. The start lies
in the set, and no cell leads out of it. In each cell, play stops or the rank falls with a positive
chance. Finitely many states can be reached: each move lowers the rank, or keeps the indices and
does not raise it; or else the indices are bounded. So play stops with probability 1, whatever the
players do. If the strategy then secures each state's amount in the one-stage game where the next
states pay theirs, it secures that amount in the whole game (Shapley, 1953).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.statements import Misshapen, as_good
from exactgame.checking.stochastic.checker import StochasticChecker
from exactgame.checking.stochastic.shifts import Prover, is_possible, is_whole
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    negation,
    pinned_in,
    restricted,
    substitute,
    symbol,
)
from exactgame.games.stochastic.game import Mix, StochasticGame
from exactgame.games.stochastic.policies import Clause, Policy
from exactgame.games.stochastic.recurrence import Linear, Recurrence, Rule, linear

Goal = tuple[Term, Term]
"""What is given, and what must follow from it."""


@dataclass(frozen=True, slots=True)
class Induction:
    states: Mapping[str, Clause]
    """For each name of a state: `when` is the set, and the terms are the amount and the rank."""
    reach: Term | None = None
    """A bound on the size of each index, if moves may raise the rank."""
    policy: Policy = field(default_factory=Policy)
    """The strategy, where the statement names none."""


def generic(head: str, count: int) -> Expr:
    """The state whose indices are names that no file can use."""
    return Expr(head, tuple(symbol(f"i'{k}") for k in range(count)))


def first_of(conditions: Iterable[Term]) -> Iterator[Term]:
    """For each condition, that it is true and that those before it are false."""
    earlier: list[Term] = []
    for condition in conditions:
        yield all_of(*earlier, condition)
        earlier.append(negation(condition))


def cases_of(game: Recurrence, state: Expr) -> list[tuple[Term, Rule]]:
    """Where each rule defines a state."""
    rules = game.heads[state.op]
    whens = (Clause(rule.head, rule.indices, rule.when, ()).at(state)[0] for rule in rules)
    return list(zip(first_of(whens), rules, strict=True))


def cells_of(game: Recurrence, rule: Rule, state: Expr) -> list[list[Linear]]:
    """The rule's matrix at a state whose indices are formulas. The chances hold the discount."""
    if any(each.parameters for each in rule.over):
        raise UndecidedError("no template applies where the number of choices depends on the state")
    entries, _ = rule.matrix(dict(zip(rule.indices, state.args, strict=True)))
    cells = [[linear(entry, game.heads.keys()) for entry in row] for row in entries]
    return [[(x, {s: p * game.discount for s, p in ps.items()}) for x, ps in row] for row in cells]


def worth(cell: Linear, proof: Induction) -> Term:
    """The entry of the one-stage game. A state that has no chance needs no amount."""
    parts = []
    for state, chance in cell[1].items():
        part = chance * proof.states[state.op].at(state)[1]
        varies = any(name.startswith("i'") for name in free_names(chance))
        parts.append(make("if", make("!=", chance, 0), part, 0) if varies else part)
    return make("+", cell[0], *parts)


def stage_goals(matrix: Sequence[Sequence[Term]], player: int, mix: Mix, amount: Term) -> Term:
    """That the weights are a mixture, which secures the amount in the matrix game."""
    lines = matrix if player else list(zip(*matrix, strict=True))
    if len(mix) != len(lines[0]):
        return False
    payoffs = (make("+", *(w * x for w, x in zip(mix, line, strict=True))) for line in lines)
    return all_of(
        *(make(">=", weight, 0) for weight in mix),
        make("==", make("+", *mix), 1),
        *(as_good(player, payoff, amount) for payoff in payoffs),
    )


class RecurrenceChecker(Checker[Recurrence, Policy]):
    @property
    def validity(self) -> Term:
        """That each state is defined, and each cell lawful, is a part of every proof."""
        return self.game.requirement()

    def secures(
        self, region: Term, player: int, strategy: Policy, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        point = {name: x for name, x in pinned_in(region).items() if name in self.game.integers}
        first = list(islice(hints := iter(hints), 1))
        hints = chain(first, hints)
        if point.keys() != self.game.integers or Induction in map(type, first):
            return self._by_induction(region, player, strategy, amount, hints)
        game = self.game.substitute(point)
        assert isinstance(game, StochasticGame)
        checker, stationary = StochasticChecker(game), self.strategy_at(player, strategy, point)
        if checker.failure(there := restricted(region, point), checker.validity):
            raise UndecidedError("the game is not defined throughout the region")
        found = checker.secures(there, player, stationary, substitute(amount, point), hints)
        return (
            Proof("one size")
            if isinstance(found, Proof)
            else replace(found, at={**point, **found.at})
        )

    def bound(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        return self._by_induction(region, player, None, amount, hints)

    def strategy_at(self, player: int, strategy: Policy, point: Mapping[str, Term]) -> Any:
        if isinstance(strategy, Misshapen):
            return strategy
        game, policy = self.game.substitute(point), strategy.substitute(point)
        return policy.stationary(game, player) if isinstance(game, StochasticGame) else policy

    def _by_induction(
        self, region: Term, player: int, policy: Policy | None, amount: Term, hints: Iterable[Any]
    ) -> Proof:
        for hint in hints if self.game.criterion == "total" else ():
            if isinstance(hint, Induction) and self.is_inductive(
                region, player, policy or hint.policy, amount, hint
            ):
                return Proof("induction", hint)
        raise UndecidedError("no induction was found that proves it for all sizes")

    @property
    def whole(self) -> frozenset[str]:
        most = max(len(rule.indices) for rule in self.game.rules)
        return self.game.integers | free_names(generic("", most))

    def is_inductive(
        self, region: Term, player: int, policy: Policy, amount: Term, proof: Induction
    ) -> bool:
        game, prover = self.game, Prover(self.whole)
        for clause in (*proof.states.values(), *policy.clauses):
            names = free_names(clause.when, *clause.terms) - set(clause.indices)
            if not all(name.isidentifier() for name in names):
                return False  # It might capture an index, or an unknown of the prover.
        try:
            _, secured, _ = proof.states[game.start.op].at(game.start)
            goals = [*self.closure(region, proof), (region, as_good(player, secured, amount))]
            goals += self._stages(region, player, policy, proof)
        except (InputError, KeyError, ValueError):
            return False
        return all(prover.proves(given, goal) for given, goal in goals)

    def _matrices(
        self, region: Term, proof: Induction
    ) -> Iterator[tuple[Term, Expr, list[list[Linear]]]]:
        for head, clause in proof.states.items():
            state = generic(head, len(self.game.heads[head][0].indices))
            for case, rule in cases_of(self.game, state):
                if is_possible(given := all_of(region, clause.at(state)[0], case), self.whole):
                    yield given, state, cells_of(self.game, rule, state)

    def _inside(self, state: Expr, proof: Induction) -> Term:
        is_state = all(is_whole(index, self.whole) for index in state.args)
        has_indices = (make("==", index, index) for index in state.args)
        return is_state and all_of(*has_indices, proof.states[state.op].at(state)[0])

    def closure(self, region: Term, proof: Induction) -> Iterator[Goal]:
        """That play stays in the set, is defined there, and stops."""
        game, reach = self.game, proof.reach
        yield region, self._inside(game.start, proof)
        for head, clause in proof.states.items():
            state = generic(head, len(game.heads[head][0].indices))
            inside, _, rank = clause.at(state)
            covered = any_of(*(case for case, _ in cases_of(game, state)))
            ranked = is_whole(rank, self.whole) and make(">=", rank, 0)
            yield all_of(region, inside), all_of(covered, ranked)
            if reach is not None:
                bounded = all_of(*(make("<=", abs(index), reach) for index in state.args))
                yield all_of(region, inside), free_names(reach) <= game.parameters and bounded
        for given, state, cells in self._matrices(region, proof):
            for payoff, chances in (cell for row in cells for cell in row):
                yield given, make("==", payoff, payoff)
                yield from self._moves(given, state, chances, proof)

    def _moves(
        self, given: Term, state: Expr, chances: Mapping[Expr, Term], proof: Induction
    ) -> Iterator[Goal]:
        rank, staying = proof.states[state.op].at(state)[2], []
        for following, chance in chances.items():
            later = proof.states[following.op].at(following)[2]
            falls = make("<", later, rank)
            keeps = following.args == state.args and make("<=", later, rank)
            is_finite = proof.reach is not None or any_of(falls, keeps)
            yield given, make(">=", chance, 0)
            yield (
                all_of(given, make(">", chance, 0)),
                all_of(self._inside(following, proof), is_finite),
            )
            staying.append(make("if", falls, 0, chance))
        yield given, make("<=", make("+", *chances.values()), self.game.discount)
        yield given, make("<", make("+", *staying), 1)

    def _stages(
        self, region: Term, player: int, policy: Policy, proof: Induction
    ) -> Iterator[Goal]:
        for given, state, cells in self._matrices(region, proof):
            matrix = [[worth(cell, proof) for cell in row] for row in cells]
            clauses = [clause.at(state) for clause in policy.clauses if clause.head == state.op]
            if len(matrix[0] if player else matrix) == 1:
                clauses = [(True, 1)]
            cases = list(first_of(clause[0] for clause in clauses))
            yield given, any_of(*cases)
            amount = proof.states[state.op].at(state)[1]
            for case, clause in zip(cases, clauses, strict=True):
                yield all_of(given, case), stage_goals(matrix, player, clause[1:], amount)
