"""Find what an induction needs: a closed set of states, a rank, amounts and a strategy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, permutations, product

from exactgame.checking.cases.feasible import possible
from exactgame.checking.stochastic.induction import (
    Induction,
    RecurrenceChecker,
    cases_of,
    cells_of,
    generic,
    stage_goals,
    worth,
)
from exactgame.checking.stochastic.shifts import Prover, is_possible
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    evaluate,
    free_names,
    make,
    negation,
    pinned,
    substitute,
    symbol,
)
from exactgame.games.stochastic.game import Mix
from exactgame.games.stochastic.policies import Clause, Policy
from exactgame.games.stochastic.recurrence import Recurrence
from exactgame.kinds.recurrence.search.fitting import guessed
from exactgame.kinds.recurrence.search.samples import Sample, samples_of
from exactgame.kinds.stochastic.search.arenas import field_at
from exactgame.kinds.stochastic.search.stages import solve_stage
from exactgame.solvers.whole_conditions import tidy

_MOST_EXCEPTIONS = 12
_TESTED = 20
"""How many states a formula is tried on, before a proof is attempted."""


class Search:
    """For one region of the parameters. All terms are in the indices of `generic`."""

    def __init__(self, game: Recurrence, region: Term) -> None:
        self.game, self.region, self.checker = game, region, RecurrenceChecker(game)
        self.prover, self.samples = Prover(self.checker.whole), dict[str, list[Sample]]()
        if game.criterion == "total":
            for sample in samples_of(game, region):
                self.samples.setdefault(sample.state.op, []).append(sample)
        self.states = {
            head: generic(head, len(own[0].state.args)) for head, own in self.samples.items()
        }

    def clause(self, head: str, when: Term, *terms: Term) -> Clause:
        return Clause(head, tuple(min(free_names(x)) for x in self.states[head].args), when, terms)

    @cached_property
    def sets(self) -> dict[str, Term]:
        """Of the plain bounds that the samples obey, the most that every move keeps (Houdini)."""
        bounds = {head: list(self._bounds(head)) for head in self.states}
        is_changed = True
        while is_changed:
            is_changed = False
            moves = [(self.region, self.game.start)] + [
                (all_of(self.region, *bounds[head], case, make(">", chance, 0)), following)
                for head, state in self.states.items()
                for case, rule in cases_of(self.game, state)
                if any(sample.rule is rule for sample in self.samples[head])
                for row in cells_of(self.game, rule, state)
                for _, chances in row
                for following, chance in chances.items()
            ]
            for given, state in dict.fromkeys(moves):
                whole = all_of(*bounds.get(state.op, ()))
                if state.op not in bounds or self._keeps(given, state, whole):
                    continue
                for bound in list(bounds[state.op]):
                    if not self._keeps(given, state, bound):
                        bounds[state.op].remove(bound)
                        is_changed = True
        return {head: tidy(all_of(*own), self.checker.whole) for head, own in bounds.items()}

    def _keeps(self, given: Term, state: Expr, bound: Term) -> bool:
        outside = negation(self.clause(state.op, bound).at(state)[0])
        return not is_possible(all_of(given, outside), self.checker.whole)

    def _bounds(self, head: str) -> Iterator[Term]:
        indices = self.states[head].args
        pairs = [
            *combinations(indices, 2),
            *product(indices, map(symbol, sorted(self.game.integers))),
        ]
        for form in [*indices, *(x - y for x, y in pairs), *(x + y for x, y in pairs)]:
            values = {evaluate(form, sample.point) for sample in self.samples[head]}
            yield from (make(">=", form, min(values)), make("<=", form, max(values)))
            if len(values) > 2 and len({value % 2 for value in values}) == 1:
                yield make("==", make("%", form, 2), min(values) % 2)

    @cached_property
    def skeleton(self) -> Induction | None:
        """An induction without amounts: the first rank with which play is proved to stop."""
        if not self.states:
            return None
        width, heads = max(len(state.args) for state in self.states.values()), list(self.states)
        size = make("+", 8, *(abs(symbol(name)) for name in sorted(self.game.integers)))
        weightings = sorted(
            product((0, 1, -1), repeat=min(width, 3)), key=lambda w: sum(map(abs, w))
        )
        orders = (
            list(permutations(heads)) if len(heads) <= 3 else [tuple(heads), tuple(heads[::-1])]
        )
        for reach, weights, order in product((None, 2 * size), weightings, orders):
            clauses = {}
            for head, state in self.states.items():
                level = make("+", *(w * x for w, x in zip(weights, state.args, strict=False)))
                rank = len(heads) * (level + 2 * size) * bool(state.args) + order.index(head)
                clauses[head] = self.clause(head, self.sets[head], 0, rank)
            proof = Induction(clauses, reach)
            try:
                goals = list(self.checker.closure(self.region, proof))
            except (InputError, KeyError):
                return None
            if all(self.prover.proves(*goal) for goal in reversed(goals)):
                return proof
        return None

    def _inner(self, head: str) -> list[Sample]:
        return [each for each in self.samples[head] if not self.game.is_final(each.rule)]

    @cached_property
    def formulas(self) -> dict[str, Term | None]:
        return {
            head: guessed(self.game, self._inner(head) or self.samples[head])
            for head in self.states
        }

    def from_start(self, amount: Term) -> Term | None:
        """The amount in the start's indices, if each of those is a parameter plus a constant."""
        start, values = self.game.start, {}
        for index, x in zip(start.args, self.states[start.op].args, strict=True):
            if len(names := free_names(index)) != 1 or min(names) in values:
                return None
            if isinstance(offset := simplified(index - symbol(min(names))), Expr):
                return None
            values[min(names)] = x - offset
        return substitute(amount, values)

    def _completed(self, head: str, formula: Term, exactly: bool) -> Term:
        """The formula, behind the base cases and the few early states that it does not give."""
        state, inside = self.states[head], all_of(self.region, self.sets[head])
        wrong = {
            pinned(
                {min(free_names(x)): k for x, k in zip(state.args, each.state.args, strict=True)}
            ): each.value
            for each in self._inner(head) * (exactly and len(state.args) == 1)
            if not holds_at(make("==", formula, each.value), each.point)
        }
        whole = formula
        for when, value in wrong.items() if len(wrong) <= _MOST_EXCEPTIONS else ():
            whole = make("if", when, value, whole)
        for case, rule in cases_of(self.game, state):
            if self.game.is_final(rule) and possible(all_of(inside, case), self.checker.whole):
                payoff = cells_of(self.game, rule, state)[0][0][0]
                if not self.prover.proves(all_of(inside, case), make("==", formula, payoff)):
                    whole = make("if", case, payoff, whole)
        return whole

    def inductions(self, amount: Term | None = None) -> Iterator[Induction]:
        """Without a strategy: from a claimed amount, and then from the guessed formulas."""
        start = self.game.start.op
        if not (skeleton := self.skeleton):
            return
        claimed = None if amount is None else self.from_start(amount)
        for own, exactly in [(claimed, False), (claimed, True)] * (claimed is not None) + [
            (None, True)
        ]:
            formulas = {
                h: own if own is not None and h == start else self.formulas[h] for h in self.states
            }
            try:
                amounts = {
                    h: self._completed(h, x, exactly or h != start)
                    for h, x in formulas.items()
                    if x is not None
                }
            except InputError:
                continue
            if len(amounts) == len(formulas):
                states = skeleton.states.items()
                yield replace(
                    skeleton,
                    states={h: c._replace(terms=(amounts[h], c.terms[1])) for h, c in states},
                )

    def policy(self, proof: Induction, player: int) -> Policy | None:
        """Formulas that secure the amounts in the sampled states; None if none are found."""
        clauses = []
        for head, state in self.states.items():
            stages = [
                (case, rule)
                for case, rule in cases_of(self.game, state)
                if not self.game.is_final(rule)
            ]
            for case, rule in stages:
                if not (samples := [each for each in self.samples[head] if each.rule is rule]):
                    continue
                matrix = [
                    [worth(cell, proof) for cell in row] for row in cells_of(self.game, rule, state)
                ]
                stage = _Stage(matrix, player, proof.states[head].terms[0], samples)
                if (mixes := stage.mixes(state)) is None:
                    return None
                if len(matrix[0] if player else matrix) > 1:
                    own = case if len(stages) > 1 else True
                    clauses += [
                        self.clause(head, all_of(when, own), *mix) for when, mix in mixes.items()
                    ]
        return Policy(tuple(clauses))


class _Stage:
    """One rule's one-stage game, as formulas, and the states at which they are tried."""

    def __init__(
        self, matrix: Sequence[Sequence[Term]], player: int, amount: Term, samples: Sequence[Sample]
    ) -> None:
        self.matrix, self.player, self.amount = matrix, player, amount
        samples = sorted(samples, key=lambda each: evaluate(sum(each.state.args), {}))
        least = list({each.state: each for each in samples}.values())[: _MOST_EXCEPTIONS + 4]
        self.samples = least + samples[:: len(samples) // _TESTED + 1]

    def _mix_at(self, sample: Sample, exactly: bool = False) -> Mix | None:
        try:
            matrix = [
                [substitute(x, sample.point if exactly else {}) for x in row] for row in self.matrix
            ]
            field = field_at([x for row in matrix for x in row], sample.point)
            outcome = solve_stage([list(map(field.number, row)) for row in matrix], kernel=True)
        except (InputError, UndecidedError, ZeroDivisionError):
            return None
        return tuple(map(field.term, outcome.mixes[self.player]))

    def _fails(self, mix: Mix | None, samples: Sequence[Sample]) -> list[Sample]:
        return [each for each in samples if mix is None or not self._secures(mix, each.point)]

    def _secures(self, mix: Mix, point: Point) -> bool:
        try:
            matrix = [[substitute(x, point) for x in row] for row in self.matrix]
            amount, *weights = (substitute(x, point) for x in (self.amount, *mix))
        except UndefinedError:
            return False
        return holds_at(stage_goals(matrix, self.player, tuple(weights), amount))

    def mixes(self, state: Expr) -> Mapping[Term, Mix] | None:
        """One formula, or one for each residue of the first index, behind some early states."""
        for period in (1, 2, 3) if state.args else (1,):
            general, early = dict[Term, Mix](), dict[Term, Mix]()
            for residue in range(period):
                when = period == 1 or make("==", make("%", state.args[0], period), residue)
                if not (own := [each for each in self.samples if holds_at(when, each.point)]):
                    continue
                offers = dict.fromkeys(self._mix_at(each) for each in own[::-4][:3])
                mix, failing = min(
                    ((m, self._fails(m, own)) for m in offers), key=lambda x: len(x[1])
                )
                exceptions = [(each, self._mix_at(each, True)) for each in failing]
                if (
                    mix is None
                    or len(failing) > len(own) // 3
                    or any(self._fails(m, [s]) for s, m in exceptions)
                ):
                    break
                general[when] = mix
                early |= {
                    pinned({x: s.point[x] for x in sorted(state.names)}): m
                    for s, m in exceptions
                    if m
                }
            else:
                return early | general
        return None
