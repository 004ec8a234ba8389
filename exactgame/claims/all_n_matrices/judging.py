"""Judge each kind of claim about a formula matrix whose size is free."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from exactgame.answers.regimes import regime_of
from exactgame.checking.cases.templates import (
    Mixture,
    Outcome,
    Step,
    examine,
    expectation,
    game_steps,
    guarantee_steps,
    is_proved,
    mixture_steps,
    multiple_steps,
    reply_step,
    side,
    whole_names,
)
from exactgame.claims.all_n_matrices.settling import Settling, Wording, reals_at, strategy_wording
from exactgame.claims.all_n_matrices.values import Hints, known_values
from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names, make, substitute
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.mixtures import read_mixture
from exactgame.kinds.formula.proofs import guarantee_proof, scope, setting
from exactgame.kinds.formula.search.domains import Point, domain_of, gaps
from exactgame.report.document import Block, Document, Heading, Line, Paragraph

_RELATIONS = {
    "value": ("==", "", "not ", PLAYERS),
    "value_at_least": (">=", "at least ", "which is less than ", (0,)),
    "value_at_most": ("<=", "at most ", "which is more than ", (1,)),
}
"""The comparison, the words for it and for its failure, and whose strategies would prove it."""


def judge(claim: Claim) -> Finding:
    game = claim.game
    assert isinstance(game, FormulaGame)
    judge = _Judge(claim, game, domain_of(game))
    match claim.assertion:
        case "guarantees":
            return judge.guarantee()
        case "optimal":
            return judge.optimal()
        case "same_as":
            return judge.multiple()
        case "extreme":
            return judge.one_by_one("No template proves that a list is complete for every size.")
    return judge.value()


class _Judge:
    def __init__(self, claim: Claim, game: FormulaGame, domain: Term) -> None:
        self.claim, self.game, self.domain = claim, game, domain
        self.integers = whole_names(game)

    def check_at(self, point: Point) -> Finding:
        """The verdict on the same claim about the matrix of one size."""
        claim, table = self.claim, self.claim.table
        values = {name: substitute(term, point) for name, term in table.values.items()} | point
        known = (table.known or frozenset()) - point.keys()
        there = replace(
            claim,
            game=self.game.substitute(point),
            table=replace(table, values=values, known=known),
            load=lambda reference: claim.load(replace(reference, known=table.known)).substitute(
                point
            ),
        )
        finding: Finding = import_module(f"exactgame.claims.{regime_of(there.game, known)}").judge(
            there
        )
        return finding

    def settle(
        self,
        steps: Sequence[Step],
        wording: Wording,
        open: Sequence[Term] = (),
        obstacle: str = "",
    ) -> tuple[Finding | None, Document]:
        """What stands against the claim; and for its proof, the cases that were checked singly."""
        settling = Settling(self.game, steps, wording, self.check_at, open, obstacle)
        objection = settling.objection()
        cases = "; ".join(map(point_text, settling.cleared))
        return objection, [Paragraph(f"Checked singly: {cases}.")] if cases else []

    def one_by_one(self, obstacle: str) -> Finding:
        wording = strategy_wording(self.game, 0)
        objection, singly = self.settle((), wording, gaps(self.domain, (), self.integers), obstacle)
        return objection or proved("It holds in each of the finitely many cases.", details=singly)

    def guarantee(self) -> Finding:
        game, player, amount = self.game, self.claim.player, self.claim.stated.term()
        mixture = read_mixture(game, player, self.claim.table["strategy"])
        steps = guarantee_steps(game, self.domain, player, mixture, amount)
        objection, singly = self.settle(steps, strategy_wording(game, player))
        if objection:
            return objection
        proof = singly or guarantee_proof(game, self.domain, player, mixture, amount)
        verb = ("It earns at least ", "It concedes at most ")[player]
        reason = (verb, amount, " against every reply, ", scope(self.domain), ".")
        return proved(reason, details=[*setting(game), *proof])

    def optimal(self) -> Finding:
        game, player = self.game, self.claim.player
        mixture = read_mixture(game, player, self.claim.stated)
        known = known_values(game, self.hints())
        steps = [*game_steps(game, self.domain), *mixture_steps(game, self.domain, player, mixture)]
        steps += [reply_step(game, where, player, mixture, value) for where, value in known.values]
        wording = strategy_wording(game, player, optimal=True)
        objection, singly = self.settle(steps, wording, known.open, known.obstacle)
        if objection:
            return replace(objection, details=objection.details or known.optimal_strategies(player))
        proof: list[Block] = [*setting(game), *known.proof()]
        for where, value in () if singly else known.beyond(player, mixture):
            proof.append(Heading(("The stated strategy secures the value ", scope(where)), 3))
            proof += guarantee_proof(game, where, player, mixture, value)
        reason = ("It secures the value against every reply, ", scope(self.domain), ".")
        return proved(reason, details=[*proof, *singly])

    def value(self) -> Finding:
        op, words, contrary, players = _RELATIONS[self.claim.assertion]
        game, amount, hints = self.game, self.claim.stated.term(), self.hints()
        reason = ("The value is ", words, amount, " ", scope(self.domain), ".")
        if proof := self.secured(amount, {player: hints[player] for player in players}):
            return proved(reason, details=proof)
        known = known_values(game, hints)
        plain = {player: [*hints[player], *_plain(game, self.domain, player)] for player in players}
        if known.open and (proof := self.secured(amount, plain)):
            return proved(reason, details=proof)

        def wording(step: Step, result: Outcome, point: Point) -> Finding:
            take, at = reals_at(game, point)
            if result.verdict == "undefined":
                return refuted(take, f"The formula has no value there: {result.reason}.", at=at)
            sentence = ("The value there is ", result.left, ", ", contrary, result.right, ".")
            return refuted(take, sentence, at=at, value=term_text(result.left))

        steps = [Step("identity", where, value, op, amount) for where, value in known.values]
        objection, singly = self.settle(steps, wording, known.open, known.obstacle)
        if objection:
            return objection
        ending: Document = [Paragraph(("In each case, this value is ", words, amount, "."))]
        ending = () if all(value == amount for _, value in known.values) else ending
        return proved(reason, details=[*setting(game), *known.proof(), *singly, *ending])

    def secured(self, amount: Term, offers: Mapping[int, Sequence[Mixture]]) -> Document:
        """A proof that each of these players secures the amount; empty if one has none."""
        chosen = {}
        for player, mixtures in offers.items():
            for mixture in mixtures:
                steps = guarantee_steps(self.game, self.domain, player, mixture, amount)
                if is_proved(steps, self.integers):
                    chosen[player] = mixture
                    break
            else:
                return ()
        proofs = (guarantee_proof(self.game, self.domain, *each, amount) for each in chosen.items())
        ending = [Paragraph("The two bounds meet, so this is the value.")] * (len(chosen) == 2)
        return [*setting(self.game), *(block for proof in proofs for block in proof), *ending]

    def hints(self) -> Hints:
        """The strategies that the file states for this game. They are tried, and never trusted."""
        found: tuple[list[Mixture], list[Mixture]] = ([], [])
        for table in self.claim.siblings or [self.claim.table]:
            for key in ("optimal", "strategy"):
                with suppress(InputError):
                    player = table["player"].player()
                    data = replace(table[key], known=self.game.parameters)
                    found[player].append(read_mixture(self.game, player, data))
        first, second = (tuple(dict.fromkeys(each))[:4] for each in found)
        return first, second

    def multiple(self) -> Finding:
        game, other = self.game, self.claim.load(self.claim.stated)
        factor = self.claim.stated.get("factor", 1).term()
        if extra := other.parameters - (self.claim.table.known or frozenset()):
            raise self.claim.stated.error(f"the other game's {min(extra)} is free; set it")
        steps = (
            multiple_steps(game, self.domain, other, factor)
            if isinstance(other, FormulaGame)
            else None
        )
        if steps is None or not is_proved(steps[:-1], self.integers):
            return self.one_by_one("The two games' choices were not matched for every size.")

        def wording(step: Step, result: Outcome, point: Point) -> Finding:
            take, at = reals_at(game, point)
            cell = point_text({name: point[name] for name in sorted(game.variables)})
            fault: Line = ("the payoff is ", result.left, ", and not ", result.right)
            if result.verdict == "undefined":
                fault = "a payoff has no value"
            return refuted(take, f"At {cell} ", fault, ".", at=at)

        objection, singly = self.settle(steps[-1:], wording)
        reason = ("Every payoff is ", factor, " times the other game's, ", scope(self.domain), ".")
        return objection or proved(reason, details=singly)


def _plain(game: FormulaGame, domain: Term, player: int) -> Iterator[Mixture]:
    """The first choice, the last, and all alike."""
    over = side(game, player)
    for label in zip(*((each.first, each.last) for each in over.ranges), strict=True):
        if not free_names(*label) & game.variables:
            yield ((label, 1),)
    count = expectation(over, 1, 1)
    forms = {
        each.left for each in examine(Step("total", domain, count, ">=", 1), whole_names(game))
    }
    yield make("/", 1, forms.pop() if len(forms) == 1 and 0 not in forms else count)
