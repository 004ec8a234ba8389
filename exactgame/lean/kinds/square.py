"""The square, with strategies of finitely many points. The hint is a certificate for any reply."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from exactgame.checking.reals import find_point
from exactgame.checking.statements import as_good
from exactgame.exact.points import complement, two_valued
from exactgame.exact.terms import Expr, Term, all_of, make, substitute, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import Atom, Distribution, SquareGame
from exactgame.lean.cases import Case, require
from exactgame.lean.kinds.base import Model, is_mixture
from exactgame.lean.syntax import (
    NotExportedError,
    Scope,
    Text,
    bracketed,
    by_player,
    identifier,
    lines,
)


class SquareModel(Model[SquareGame, Distribution]):
    stated = "payoff names constraints intervals"
    definitions, proofs = "mixed square", "polynomials certificates quantifiers mixed square"
    strategy_type, data_type = "List (K × List K)", "List (Formula × List Formula)"

    @property
    def notes(self) -> Sequence[str]:
        return [
            "The number of each player's variables, their constraints, and the payoff.",
            "A strategy mixes finitely many points, since core Lean has no integrals.",
        ]

    def _text(self, scope: Scope, term: Term, *players: int) -> Text:
        """A term as a function of the players' lists of variables."""
        lists, names = ("first", "second"), self.game.names
        if taken := self.game.variables & {*scope.reals, *scope.values}:
            raise NotExportedError(f"{min(taken)} names both a parameter and a player's variable")
        text = scope.behind(name for p in players for name in names[p]).text(term)
        lets = "".join(
            f"let {identifier(name)} := nth {lists[p]} {k}; "
            for p in players
            for k, name in enumerate(names[p])
            if isinstance(term, Expr)
        )
        return Text(f"fun {' '.join(lists[p] for p in players)} => {lets}{text.shown}", text.data)

    def _parts(self, scope: Scope) -> tuple[str, list[Text], Text]:
        game = self.game
        size = self.source.define(
            "variables", f": Player → Nat := {by_player(*map(len, game.names))[1:-1]}"
        )
        constraints = [self._text(scope, two_valued(game.choices(p)), p) for p in PLAYERS]
        return size, constraints, self._text(scope, game.payoff, *PLAYERS)

    def shown(self, scope: Scope) -> str:
        size, constraints, payoff = self._parts(scope)
        allowed = " ".join(f"({each.shown})" for each in constraints)
        return f"squareGame {size} {allowed}\n    {payoff.shown}"

    def exact(self, scope: Scope) -> str:
        size, constraints, payoff = self._parts(scope)
        parts = ", ".join([size, *(each.data for each in constraints), payoff.data])
        return f"(Square.exact {scope.env} {self.source.data('Square', f'⟨{parts}⟩')})"

    def strategy(self, scope: Scope, player: int, strategy: Distribution) -> Text:
        if strategy.densities:
            raise NotExportedError("a strategy has a density, and core Lean has no integrals")
        atoms = [(scope.text(atom.weight), scope.row(atom.at)) for atom in strategy.atoms]
        shown = lines([f"({weight.shown}, {at.shown})" for weight, at in atoms])
        return Text(shown, bracketed(f"({weight.data}, {at.data})" for weight, at in atoms))

    def _bound(self, case: Case, player: int, at: Sequence[Term]) -> dict[str, Any]:
        return dict(zip(self.game.names[player], case.values(at), strict=False))

    def is_strategy(self, case: Case, player: int, strategy: Distribution) -> bool:
        choices, size = two_valued(self.game.choices(player)), len(self.game.names[player])
        allowed = (
            len(atom.at) == size and case.holds(choices, self._bound(case, player, atom.at))
            for atom in strategy.atoms
        )
        return is_mixture(case, case.values(atom.weight for atom in strategy.atoms), allowed)

    def _is_secured(
        self, case: Case, player: int, strategy: Distribution, amount: Term, reply: Sequence[Term]
    ) -> bool:
        theirs = self._bound(case, 1 - player, reply)
        paid = (
            case.value(self.game.payoff, self._bound(case, player, atom.at) | theirs)
            for atom in strategy.atoms
        )
        weights = case.values(atom.weight for atom in strategy.atoms)
        return case.is_as_good(player, case.dot(weights, list(paid)), case.value(amount))

    def secures(
        self, case: Case, player: int, strategy: Distribution, amount: Term, duals: Any
    ) -> str:
        names, region = self.game.names[1 - player], case.region

        def goal(inner: Case) -> str:
            require(self._is_secured(inner, player, strategy, amount, list(map(symbol, names))))
            return "()"

        given = all_of(region, two_valued(self.game.choices(1 - player)))
        certificate = Case(case.scope.behind(names)).certificate(given, goal)
        return f"({case.scope.text(region).data}, {certificate})"

    def reply(self, case: Case, player: int, strategy: Distribution, amount: Term) -> Distribution:
        game, there = self.game, partial(substitute, values=case.scope.values)
        paid = make("+", *(a.weight * game.put(game.payoff, player, a.at) for a in strategy.atoms))
        short = complement(as_good(player, there(paid), there(amount)))
        point = find_point(all_of(there(game.choices(1 - player)), short)) or {}
        at = tuple(point.get(name, 0) for name in game.names[1 - player])
        require(not self._is_secured(case, player, strategy, amount, at))
        return Distribution((Atom(at),))
