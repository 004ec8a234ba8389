"""Lemmas: a fact under a condition, for all values of the names, from one of Lean's rules."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from exactgame.exact.terms import Expr, Term, subterms
from exactgame.lean.cases import Case, UnprovedError
from exactgame.lean.kinds.base import Model, applied, binders
from exactgame.lean.syntax import (
    LAPS,
    ROUNDS,
    NotExportedError,
    Scope,
    alternating,
    identifier,
    period_of,
)

MAX_SMALL_CASES = 40
MAX_PERIOD = 24


@dataclass(frozen=True)
class Goal:
    """A fact, and the way to it."""

    fact: Callable[[Scope], str]
    rule: Callable[[Model[Any, Any], Scope], str]
    """Lean's `Rule` for it."""
    hint: Callable[[Model[Any, Any], Case], str]
    terms: tuple[Term, ...] = ()
    """The formulas in the fact."""


def _nowhere(*_: object) -> str:
    raise UnprovedError("the condition holds")


_ABSURD = Goal(lambda _: "False", lambda _, scope: f"(Rule.condition {scope.env} .no)", _nowhere)


def implication(scope: Scope, given: Term, fact: str) -> str:
    return fact if given is True else f"{scope.text(given).shown} →\n    {fact}"


def _proof(model: Model[Any, Any], scope: Scope, given: Term, goal: Goal) -> tuple[Any, str]:
    """The checker that serves, and the certificate for it."""
    failure = UnprovedError("the game is too long to play out")
    for variant in model.variants(scope):
        try:
            return variant, Case(scope).certificate(given, lambda case: goal.hint(variant, case))  # noqa: B023
        except UnprovedError as error:
            failure = error
    raise failure


def _written(
    model: Model[Any, Any], scope: Scope, given: Term, goal: Goal, certificate: str, claim: str
) -> str:
    """Add the lemma. Lean sees by computation that the data stand for the claim."""
    source, condition = model.source, scope.text(given).data
    bound = binders(set(scope.reals) - {LAPS}, frozenset()) + " (laps : Nat)" * bool(scope.step)
    rule = goal.rule(model, scope)
    if not scope.reals and certificate.startswith("(.done "):
        proof = f"{rule}.compute {certificate.removeprefix('(.done ')[:-1]} (by decide +kernel)"
        proof = proof if given is True else f"fun _ : Cond.Holds {scope.env} {condition} => {proof}"
    else:
        source.need(proofs="polynomials certificates")
        if scope.step:
            condition = f"(.and (.le (.num 0) (.var {scope.reals.index(LAPS)})) {condition})"
        proof = f"{rule}.use {condition}\n  {certificate}\n  (by decide +kernel)"
        if scope.step:
            holds = f"Cond.Holds {scope.env} {scope.text(given).data}"
            proof = f"fun given : {holds} => {proof} ⟨laps_nonneg laps, given⟩"
        elif given is True:
            proof += " trivial"
    return source.lemma(
        f"∀ {bound}, {claim}", f"cast (by with_unfolding_all eq_refl) fun {bound} =>\n  {proof}"
    )


def lemma(model: Model[Any, Any], scope: Scope, given: Term, goal: Goal) -> str:
    """A proof of `given → fact`, where the scope's names are bound."""
    if scope.integers - scope.values.keys():
        return _for_all_sizes(model, scope, given, goal)
    variant, certificate = _proof(model, scope, given, goal)
    claim = implication(scope, given, goal.fact(scope))
    return applied(_written(variant, scope, given, goal, certificate, claim), scope.reals, scope)


def _whole_parts(scope: Scope, term: Term) -> Iterator[Expr]:
    for part in subterms(term):
        if part.op == "**" and part.args[0] == -1 and isinstance(part.args[1], Expr):
            yield from _whole_parts(scope, alternating(part.args[1]))
        elif scope.is_whole(part):
            yield part


class _Sizes:
    """The values of the one whole name: those too small, some singly, and the rest by residue."""

    def __init__(self, model: Model[Any, Any], scope: Scope, given: Term, goal: Goal) -> None:
        if len(scope.integers) > 1:
            raise NotExportedError("more than one whole number is free")
        self.model, self.scope, self.given, self.goal = model, scope, given, goal
        (self.name,) = scope.integers
        terms = (given, *goal.terms, *model.game.terms())
        self.parts = list(dict.fromkeys(p for term in terms for p in _whole_parts(scope, term)))
        self.period = math.lcm(*map(period_of, self.parts))

    def along(self, first: int, step: int) -> Scope:
        return replace(self.scope.behind([LAPS]), values={self.name: first}, step=step)

    def certify(self, first: int, step: int, goal: Goal) -> tuple[Any, str]:
        laps = Expr(">=", (Expr("name", name=LAPS), 0))
        return _proof(self.model, self.along(first, step), Expr("and", (laps, self.given)), goal)

    def lowest(self) -> tuple[int, list[tuple[Any, str]]]:
        """A number below which the condition is false, and the certificates for that."""

        numbers = {
            int(a) for part in subterms(self.given) for a in part.args if not isinstance(a, Expr)
        }
        for low in sorted({0, 1, *numbers, *(n + 1 for n in numbers)}, reverse=True):
            try:
                firsts = range(low - self.period, low)
                return low, [self.certify(n, -self.period, _ABSURD) for n in firsts]
            except UnprovedError:
                continue
        raise NotExportedError(f"no lower limit was found for {self.name}")

    def classes(self, low: int) -> tuple[int, int, list[tuple[Any, str]]]:
        """The least threshold and period with which each residue has a certificate."""
        periods = range(self.period, max(MAX_PERIOD, self.period) + 1, self.period)
        options = [(small, period) for small in range(MAX_SMALL_CASES + 1) for period in periods]
        failure = ""
        for small, period in sorted(options, key=sum):
            try:
                firsts = range(low + small, low + small + period)
                return low + small, period, [self.certify(n, period, self.goal) for n in firsts]
            except UnprovedError as error:
                failure = str(error)
        raise NotExportedError(f"no induction was found on {self.name}: {failure}")

    def residue(self, first: int, step: int, found: tuple[Any, str]) -> tuple[str, str]:
        """The condition for one class, and the tactic that proves the fact from it."""
        scope, n = self.along(first, step), identifier(self.name)
        (variant, certificate), goal = found, self.goal if step > 0 else _ABSURD
        slots: dict[Term, str] = {part: f"whole{k}" for k, part in enumerate(self.parts)}
        open_scope = replace(self.scope, shown={**slots, ROUNDS: "size"})
        body = implication(open_scope, self.given, goal.fact(open_scope))
        bound = binders(self.scope.reals, frozenset())
        bound += f" (size : Nat) ({' '.join(slots.values())} : K)"
        motive = applied(
            self.model.source.function(f"{bound} : Prop", body), self.scope.reals, self.scope
        )
        size = variant.size(self.scope) if step > 0 else ("0", "0")
        amounts = list(map(scope.affine, self.parts))
        arguments = " ".join(
            f"((({a} : Int) : K) + (({b} : Int) : K) * (laps : K))" for a, b in amounts
        )
        step_name = _written(
            variant, scope, self.given, goal, certificate, f"{motive} ({size[1]}) {arguments}"
        )
        same = f"(congrArg {motive} (show {size[0]} = {size[1]} by omega))"
        for part, (a, b) in zip(self.parts, amounts, strict=True):
            whole = self.scope.whole(part)
            same = f"(congr {same} (affine (K := K) (e := {whole}) ({a}) ({b}) laps (by omega)))"
        proof = f"{same}.mpr ({applied(step_name, self.scope.reals, self.scope)} laps)"
        proof = proof if step > 0 else f"fun given => ({proof} given).elim"
        condition = (
            f"{n} {'≥' if step > 0 else '≤'} {first} ∧ {n} % {abs(step)} = {first % abs(step)}"
        )
        return condition, (
            f"obtain ⟨laps, _⟩ : ∃ laps : Nat, {n} = {first} + ({step}) * laps := "
            f"⟨(({n} - ({first})) / ({step})).toNat, by omega⟩\n"
            f"      exact {proof}"
        )


def _for_all_sizes(model: Model[Any, Any], scope: Scope, given: Term, goal: Goal) -> str:
    sizes = _Sizes(model, scope, given, goal)
    n, (low, below) = identifier(sizes.name), sizes.lowest()
    start, period, above = sizes.classes(low)
    cases = [
        sizes.residue(k, -sizes.period, each) for k, each in enumerate(below, low - sizes.period)
    ]
    for k in range(low, start):
        proof = lemma(model, replace(scope, values={sizes.name: k}), given, goal)
        cases.append((f"{n} = {k}", f"subst which; exact {proof}"))
    cases += [sizes.residue(k, period, each) for k, each in enumerate(above, start)]
    names = [*scope.reals, sizes.name]
    bound = binders(names, scope.integers)
    proof = (
        f"fun {bound} => by\n"
        f"    obtain {' | '.join('which' for _ in cases)} :\n"
        f"      {' ∨ '.join(f'({condition})' for condition, _ in cases)} := by omega"
    ) + "".join(f"\n    · {tactic}" for _, tactic in cases)
    claim = f"∀ {bound}, {implication(scope, given, goal.fact(scope))}"
    return applied(model.source.lemma(claim, proof), names, scope)
