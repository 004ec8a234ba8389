"""Theorems that a claim is false, each by a witness at one point."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from exactgame.answers.extreme.numeric import list_extreme
from exactgame.answers.solving import solve
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Bound, Extreme, Fact, Holds, Optimal, Secures, Value
from exactgame.exact.points import two_valued
from exactgame.exact.terms import Expr, Term, all_of
from exactgame.games.base import PLAYERS, point_text
from exactgame.kinds.registry import kind_of
from exactgame.lean.cases import Case, UnprovedError, require
from exactgame.lean.kinds.base import Model, secured
from exactgame.lean.kinds.extreme import Lists
from exactgame.lean.lemmas import Goal, implication, lemma
from exactgame.lean.syntax import FIELD, PLAYER, NotExportedError, Scope
from exactgame.lean.theorems import Theorems, strategies_in, without_repeats
from exactgame.report.text import line_text
from exactgame.solvers.options import Options


class Refutation:
    def __init__(self, theorems: Theorems, at: Mapping[str, Term], flawed: bool) -> None:
        """`flawed` says that what the claim offers is no strategy at the point."""
        self.theorems, self.flawed = theorems, flawed
        point: dict[str, Any] = {name: at.get(name, 0) for name in sorted(theorems.names)}
        if any(isinstance(value, Expr) for value in point.values()):
            raise NotExportedError(f"the witness, {point_text(point)}, is not rational")
        self.scope = replace(theorems.scope, reals=(), values=point)
        self.witness = [f"It fails at {point_text(point)}."] * bool(point)

    @cached_property
    def _game(self) -> Any:
        return replace(self.theorems.game.substitute(self.scope.values), where=True)

    @cached_property
    def _solved(self) -> Piece:
        piece = solve(self._game, Options()).only_piece
        if None in piece.strategies:
            raise NotExportedError("no strategies are known at the witness")
        list(strategies_in(Secures(p, piece.strategies[p], 0) for p in PLAYERS))
        return piece

    def _best(self, model: Model[Any, Any], case: Case, player: int) -> str:
        """What the player can secure, a strategy that does, and the hint for that."""
        strategy, amount = self._solved.strategies[player], self._solved.amounts[player]
        hint = secured(model, case, Secures(player, strategy, amount))
        data = self.theorems.data(self.scope, player, strategy)
        return f"{self.scope.text(amount).data}, {data}, {hint}"

    def _fails(self, model: Model[Any, Any], case: Case, fact: Secures) -> str:
        player, game = fact.player, self._game
        model.exact(case.scope)
        if not model.is_strategy(case, player, fact.strategy):
            self.witness.append("What it offers is no strategy.")
            return "none"
        require(not self.flawed, "the strategy is not complete")
        reply = model.reply(case, player, fact.strategy, fact.amount)
        if brief := kind_of(game).brief(game, 1 - player, reply):
            self.witness.append(f"The witness is the reply {line_text(brief)}.")
        return f"(some {self.theorems.data(self.scope, 1 - player, reply)})"

    def _poor(self, model: Model[Any, Any], case: Case, player: int, strategy: Any) -> str:
        fails = self._fails(model, case, Secures(player, strategy, self._solved.amounts[player]))
        return f"({self._best(model, case, player)}, {fails})"

    def _is_beyond(self, case: Case, fact: Bound) -> bool:
        most = case.value(self._solved.amounts[1 - fact.player])
        return not case.is_as_good(fact.player, most, case.value(fact.amount))

    def _flaw(self, model: Model[Any, Any], case: Case, fact: Extreme) -> str:
        player, listed, value = fact.player, fact.strategies, self._solved.value
        self.flawed = False
        for k, strategy in enumerate(listed):
            try:
                secured(model, case, Secures(player, strategy, value))
            except UnprovedError:
                self.witness.append(f"Entry {k + 1} is not optimal.")
                return f"(.poor {k} {self._poor(model, case, player, strategy)})"
        if inner := Lists(model, fact).inner(case):
            self.witness.append("An entry is a mixture of the others.")
            return inner
        self.witness.append("An optimal strategy is no mixture of the list.")
        vertices = list_extreme(self._game, Options()).extreme[player]
        other = Secures(1 - player, self._solved.strategies[1 - player], value)
        return Lists(model, fact).missing(case, other, vertices)

    def _hint(self, fact: Fact, model: Model[Any, Any], case: Case) -> str:
        match fact:
            case Secures():
                return self._fails(model, case, fact)
            case Optimal(player, strategy) if self.flawed:
                return self._fails(model, case, Secures(player, strategy, 0)) and "()"
            case Optimal(player, strategy):
                return self._poor(model, case, player, strategy)
            case Bound(player):
                require(self._is_beyond(case, fact), "no strategy is known that refutes it")
                amount = self.scope.text(self._solved.amounts[1 - player]).shown
                self.witness.append(
                    f"The witness is a strategy of player {2 - player} that secures {amount}."
                )
                return f"({self._best(model, case, 1 - player)})"
            case Extreme():
                return self._flaw(model, case, fact)
        assert isinstance(fact, Holds)
        require(not case.holds(two_valued(all_of(*fact.conditions))), "it holds at the witness")
        return "()"

    def _rule(self, fact: Fact, model: Model[Any, Any], scope: Scope) -> str:
        data = partial(self.theorems.data, scope)
        match fact:
            case Secures(player, strategy, amount):
                arguments = f"{PLAYER[player]} {data(player, strategy)} {scope.text(amount).data}"
                return f"({model.exact(scope)}.notSecures {arguments})"
            case Optimal(player, strategy):
                rule = "notStrategy" if self.flawed else "notOptimal"
                return f"({model.exact(scope)}.{rule} {PLAYER[player]} {data(player, strategy)})"
            case Bound(player, amount):
                return f"({model.sound(scope)}.noBound {PLAYER[player]} {scope.text(amount).data})"
            case Extreme():
                return Lists(model, fact).rule(scope, denied=True)
        assert isinstance(fact, Holds)
        condition = scope.text(two_valued(all_of(*fact.conditions))).data
        return f"(Rule.condition {scope.env} (.not {condition}))"

    def prove(self, fact: Fact, *notes: str) -> None:
        own, scope = self.theorems, self.scope
        if isinstance(fact, Extreme) and not fact.distinct:
            fact = without_repeats(fact)
        body = implication(own.scope, own.given, own.shown(fact, own.scope))
        names = sorted(own.names, key=lambda name: (name in scope.integers, name))
        claimed = " ".join(["claim", *map(scope.argument, names)])
        if own.given is not True:
            claimed += " " + lemma(own.model, scope, True, own.goal(Holds((own.given,))))
        if isinstance(fact, Value):
            player = int(not self._is_beyond(Case(scope), Bound(0, fact.amount)))
            fact, claimed = Bound(player, fact.amount), f"({claimed}).can {PLAYER[player]}"
        denied = fact
        goal = Goal(
            lambda at: f"¬{own.shown(denied, at)}",
            partial(self._rule, fact),
            partial(self._hint, fact),
        )
        proof = f"fun {FIELD} claim => {lemma(own.model, scope, True, goal)} ({claimed})"
        every = f" ∀{own.bound.removeprefix(FIELD)}, " * bool(names)
        own.source.theorem(
            f"∀ {FIELD},\n    ¬{every}({body})", proof, *notes, *dict.fromkeys(self.witness)
        )
