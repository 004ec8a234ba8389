"""The kernel's statements, and their denials, as theorems of Lean."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    Bound,
    Extreme,
    Fact,
    Family,
    Holds,
    Misshapen,
    Optimal,
    Secures,
    Value,
)
from exactgame.exact.leaves import leaves
from exactgame.exact.points import two_valued
from exactgame.exact.terms import Term, all_of, free_names
from exactgame.games.base import PLAYERS, Game, point_text
from exactgame.kinds.registry import kind_of
from exactgame.lean.cases import Case, UnprovedError, require
from exactgame.lean.kinds.base import Model, applied, binders, secured
from exactgame.lean.kinds.extreme import Lists
from exactgame.lean.kinds.registry import model_of
from exactgame.lean.lemmas import Goal, implication, lemma
from exactgame.lean.source import Source, conjunction
from exactgame.lean.syntax import PLAYER, NotExportedError, Scope, lines

UNDEFINED_CLAIM = "the Lean library has no definition for a claim of this sort"


class Known(NamedTuple):
    """That a strategy secures an amount in a region, with the search's hint."""

    where: Term
    fact: Secures
    duals: Any = None


def known_in(pieces: Iterable[Piece]) -> list[Known]:
    return [
        Known(piece.where, Secures(p, piece.strategies[p], piece.amounts[p]), piece.hints[p])
        for piece in pieces
        for p in PLAYERS
        if piece.strategies[p] is not None
    ]


def strategies_in(facts: Iterable[Fact]) -> Iterator[Any]:
    for fact in facts:
        match fact:
            case Secures(_, Family()) | Optimal(_, Family()):
                raise NotExportedError("a family of strategies only comes near its amount")
            case Secures(_, Misshapen(cause)) | Optimal(_, Misshapen(cause)):
                raise NotExportedError(f"what is offered has not the shape of a strategy: {cause}")
            case Secures(_, strategy) | Optimal(_, strategy):
                yield strategy
            case Extreme(_, listed):
                yield from listed


def terms_in(fact: Fact) -> tuple[Term, ...]:
    amount = [fact.amount] if isinstance(fact, Secures | Bound | Value) else []
    conditions = fact.conditions if isinstance(fact, Holds) else ()
    return (*amount, *conditions, *leaves(list(strategies_in([fact]))))


def without_repeats(fact: Extreme) -> Extreme:
    """A claim's list is a set, but in Lean a repeated entry is a mixture of the others."""
    return replace(fact, strategies=tuple({repr(each): each for each in fact.strategies}.values()))


class Theorems:
    """Writes theorems about one game, in which these facts occur."""

    def __init__(
        self,
        source: Source,
        game: Game,
        where: Term,
        facts: Sequence[Fact],
        known: Sequence[Known] = (),
        domain: Term | None = None,
    ) -> None:
        self.source, self.game, self.known = source, game, known
        self.model = model_of(game, source, list(strategies_in(facts)))
        self.given = two_valued(
            all_of(checker_of(game).domain if domain is None else domain, where)
        )
        terms = (term for fact in facts for term in terms_in(fact))
        self.names = game.parameters | free_names(self.given, *terms)
        self.scope = self._scope(self.names)
        self.bound = binders(self.names, game.integers)

    def _scope(self, names: frozenset[str]) -> Scope:
        return Scope(tuple(sorted(names - self.game.integers)), integers=self.game.integers)

    def _defined(
        self,
        scope: Scope,
        stem: str,
        names: frozenset[str],
        kind: str,
        body: Callable[[Scope], str],
        *notes: str,
    ) -> str:
        """A part of the statement that has a definition of its own."""
        if scope.shown:
            return f"({body(scope)} : {kind})"
        value = body(self._scope(names))
        gap = " " if value.startswith("[\n") else "\n  "
        text = f"{binders(names, scope.integers)} : {kind} :={gap}{value}"
        return applied(self.source.define(stem, text, *notes), names, scope)

    @cached_property
    def _title(self) -> str:
        game = self.game
        settings = f" ({point_text(game.origin.settings)})" * bool(game.origin.settings)
        return f"{game.title or 'The game'}{settings}: {kind_of(game).summary(game)}."

    def shown_game(self, scope: Scope) -> str:
        kind, model = f"Game K ({self.model.strategy_type})", self.model
        return self._defined(
            scope, "game", self.game.parameters, kind, model.shown, self._title, *model.notes
        )

    def shown_strategy(self, scope: Scope, player: int, strategy: Any) -> str:
        names = free_names(*leaves(strategy)) | self.game.integers
        return self._defined(
            scope,
            "strategy",
            names,
            self.model.strategy_type,
            lambda inner: self.model.strategy(inner, player, strategy).shown,
        )

    def data(self, scope: Scope, player: int, strategy: Any) -> str:
        return self.model.strategy(scope, player, strategy).data

    def shown(self, fact: Fact, scope: Scope) -> str:
        game = "" if isinstance(fact, Holds) else self.shown_game(scope)
        match fact:
            case Secures(player, strategy, amount):
                own = self.shown_strategy(scope, player, strategy)
                return f"Secures {game} {PLAYER[player]} {own} {scope.text(amount).within()}"
            case Bound(player, amount):
                return f"CanSecure {game} {PLAYER[player]} {scope.text(amount).within()}"
            case Value(amount):
                return f"HasValue {game} {scope.text(amount).within()}"
            case Optimal(player, strategy):
                own = self.shown_strategy(scope, player, strategy)
                return f"IsOptimal {game} {PLAYER[player]} {own}"
            case Extreme(player, listed, complete=True):
                Lists(self.model, fact)
                rows = lines([row.shown for row in scope.rows(listed)])
                return f"AreExtreme {game} {PLAYER[player]} {rows}"
            case Holds(conditions):
                return f"({scope.text(two_valued(all_of(*conditions))).shown})"
        raise NotExportedError(UNDEFINED_CLAIM)

    def _among_known(self, player: int, case: Case, hint: Callable[[Known], str]) -> str:
        """The hint from a strategy of the player whose region holds the case."""

        def attempt(known: Known) -> str | None:
            with case.unnoted():
                applies = case.holds(two_valued(known.where))
            return hint(known) if applies else None

        usable = (each for each in self.known if each.fact.player == player)
        if found := case.first(partial(attempt, each) for each in usable):
            return found
        raise UnprovedError(f"no strategy of player {player + 1} is known that shows it")

    def _hint(self, fact: Fact, model: Model[Any, Any], case: Case) -> str:
        scope = case.scope

        def bound(known: Known) -> str:
            assert isinstance(fact, Bound)
            hint = secured(model, case, replace(known.fact, amount=fact.amount), known.duals)
            return f"({self.data(scope, fact.player, known.fact.strategy)}, {hint})"

        def optimal(known: Known) -> str:
            assert isinstance(fact, Optimal)
            other = known.fact
            own = secured(model, case, Secures(fact.player, fact.strategy, other.amount))
            theirs = (
                self.data(scope, other.player, other.strategy),
                secured(model, case, other, known.duals),
            )
            return f"({scope.text(other.amount).data}, {own}, {', '.join(theirs)})"

        def extreme(known: Known) -> str:
            assert isinstance(fact, Extreme)
            return Lists(model, fact).census(case, known.fact, known.duals)

        match fact:
            case Secures():
                return secured(
                    model, case, fact, next((k.duals for k in self.known if k.fact == fact), None)
                )
            case Bound(player):
                return self._among_known(player, case, bound)
            case Optimal(player):
                return self._among_known(1 - player, case, optimal)
            case Extreme(player):
                return self._among_known(1 - player, case, extreme)
        assert isinstance(fact, Holds)
        require(case.holds(two_valued(all_of(*fact.conditions))), "the condition does not hold")
        return "()"

    def _rule(self, fact: Fact, model: Model[Any, Any], scope: Scope) -> str:
        match fact:
            case Secures(player, strategy, amount):
                own = self.source.data(model.data_type, self.data(scope, player, strategy))
                arguments = f"{PLAYER[player]} {own} {scope.text(amount).data}"
                return f"({model.sound(scope)}.secures {arguments})"
            case Bound(player, amount):
                return f"({model.sound(scope)}.bound {PLAYER[player]} {scope.text(amount).data})"
            case Optimal(player, strategy):
                own = self.data(scope, player, strategy)
                return f"({model.sound(scope)}.optimal {PLAYER[player]} {own})"
            case Extreme():
                return Lists(model, fact).rule(scope, denied=False)
        assert isinstance(fact, Holds)
        return (
            f"(Rule.condition {scope.env} {scope.text(two_valued(all_of(*fact.conditions))).data})"
        )

    def goal(self, fact: Fact) -> Goal:
        parts = partial(self.shown, fact), partial(self._rule, fact), partial(self._hint, fact)
        guides = (term for each in self.known for term in (each.where, *terms_in(each.fact)))
        return Goal(*parts, (*terms_in(fact), *(() if isinstance(fact, Secures) else guides)))

    def _proof(self, fact: Fact) -> str:
        if isinstance(fact, Value):
            return conjunction(self._proof(Bound(player, fact.amount)) for player in PLAYERS)
        proof = lemma(self.model, self.scope, self.given, self.goal(fact))
        return proof if self.given is True else f"({proof} given)"

    def _add(self, fact: str, proof: Callable[[], str], notes: Sequence[str]) -> None:
        claim = f"∀ {self.bound},\n    {implication(self.scope, self.given, fact)}"
        self.source.theorem(
            claim, f"fun {self.bound}{' given' * (self.given is not True)} =>\n  {proof()}", *notes
        )

    def prove(self, fact: Fact, *notes: str) -> None:
        self._add(self.shown(fact, self.scope), partial(self._proof, fact), notes)

    def solution(self, first: Secures, second: Secures, *notes: str) -> None:
        """That the amount of both facts is the value, and that the strategies secure it."""
        scope, game = self.scope, self.shown_game(self.scope)
        pair = " ".join(
            self.shown_strategy(scope, each.player, each.strategy) for each in (first, second)
        )
        fact = f"IsSolution {game} {scope.text(first.amount).within()} {pair}"
        self._add(fact, lambda: f"isSolution {self._proof(first)} {self._proof(second)}", notes)
