"""Stochastic games, for the commands."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, cast

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family, Secures
from exactgame.checking.stochastic.certificates import Certificate, Limit
from exactgame.checking.theorems import Theorem
from exactgame.exact.leaves import map_leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, Term
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.games.stochastic.game import Cell, Stationary, StochasticGame
from exactgame.kinds import vectors
from exactgame.kinds.base import Kind
from exactgame.kinds.stochastic import reading, showing, strategy_reading
from exactgame.kinds.stochastic.search.hints import family_hints
from exactgame.kinds.stochastic.search.regions import without_needless
from exactgame.report.document import Document, Line, counted
from exactgame.solvers.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StochasticKind(Kind[StochasticGame, Stationary]):
    pictures: ClassVar = {"states": "this picture needs a game with every parameter set"}
    piece_keys = frozenset(["values", "state_bounds"])
    read = staticmethod(reading.read)  # type: ignore[assignment]
    read_strategy = staticmethod(strategy_reading.read_stationary)
    stored_statements = staticmethod(strategy_reading.stored_statements)
    describe = staticmethod(showing.describe)
    describe_strategy = staticmethod(showing.describe_strategy)

    def write(self, game: StochasticGame) -> dict[str, Json]:
        def cell(given: Cell) -> Json:
            following = {game.states[k].name: term_text(chance) for k, chance in given.moves}
            payoff = term_text(given.payoff)
            return {"payoff": payoff, "next": following} if following else payoff

        states = [
            {"label": state.name, "payoffs": [list(map(cell, row)) for row in state.cells]}
            | label_keys(state.given_labels)
            for state in game.states
        ]
        return common_keys(game.states[game.start].name, game.discount, game.criterion) | {
            "state": states
        }

    def write_strategy(self, game: StochasticGame, player: int, strategy: Stationary) -> Json:
        return {name: vectors.texts(mix) for name, mix in strategy.mixes.items()}

    def summary(self, game: StochasticGame) -> str:
        pay = showing.criterion_phrase(game.discount, game.criterion)
        return f"a stochastic game of {counted(len(game.states), 'state')}{pay}"

    def weights(
        self, game: StochasticGame, player: int, strategy: Stationary
    ) -> list[tuple[str, Line]]:
        return [
            (f"{name}: {label}", weight)
            for name, mix in strategy.mixes.items()
            for label, weight in zip(
                game.states[game.positions[name]].labels(player), mix, strict=False
            )
            if weight != 0
        ]

    def choices(self, game: StochasticGame, player: int) -> Sequence[str]:
        states = (state for state in game.states if state.choices(player) > 1)
        return [f"{state.name}: {label}" for state in states for label in state.labels(player)]

    def public(
        self,
        game: StochasticGame,
        player: int,
        strategy: Stationary,
        convert: Callable[[Term], Any],
    ) -> Any:
        return _by_key(game, map_leaves(convert, strategy.mixes))

    def at(self, game: StochasticGame, piece: Piece, point: Point) -> tuple[Game, Piece]:
        if not any(isinstance(each, Family) for each in piece.strategies):
            return super().at(game, piece, point)
        there = cast("StochasticGame", replace(game.substitute(point), where=True))
        return there, next(self.pieces(there, Options()))

    def state_values(self, game: StochasticGame, piece: Piece) -> Mapping[Hashable, Any]:
        return _by_key(game, showing.state_amounts(piece))

    def pieces(self, game: StochasticGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.stochastic.search.pieces import pieces_of

        return pieces_of(game, options)

    def shortened(
        self, game: StochasticGame, pieces: Sequence[Piece], covered: bool
    ) -> Sequence[Piece]:

        return without_needless(pieces)

    def hints(self, game: StochasticGame, where: Term, fact: Secures) -> Iterator[object]:
        from exactgame.kinds.stochastic.search.hints import hints_of

        if isinstance(fact.strategy, Family):
            return family_hints(game, where, fact)
        return hints_of(game, where, fact.player, fact.strategy, fact.amount)

    def write_hints(self, game: StochasticGame, piece: Piece) -> dict[str, Json]:
        """Each state's value, and what else a certificate holds."""
        by_state = map_leaves(term_text, showing.state_amounts(piece))
        keys: dict[str, Json] = {"values": by_state}
        if piece.bounds:
            keys = {"state_bounds": {name: list(pair) for name, pair in by_state.items()}}
        hints = list(map(_hint_table, piece.strategies, piece.hints))
        return keys | ({"hints": hints} if any(hints) else {})

    def read_hints(self, game: StochasticGame, player: int, piece: Field) -> object:
        if (hint := piece.get("hints", [None, None]).items(2)[player]).data is None:
            return None

        def by_state(key: str) -> dict[str, Term]:
            table = replace(hint, known=None).get(key, {}).entries()
            return {name: x.term() for name, x in table.items() if name in game.positions}

        if "small" not in hint:
            return Certificate(by_state("amounts"), by_state("biases"))
        mixes = strategy_reading.read_stationary(
            game, player, replace(hint["strategy"], known=None)
        ).mixes
        name, rate = hint["small"].name(), hint["rate"].integer()
        return Limit(name, mixes, by_state("amounts"), by_state("limits"), rate)

    def picture(
        self, game: StochasticGame, name: str, solved: Callable[[], Piece | None]
    ) -> Figure | None:
        from exactgame.kinds.stochastic.pictures import state_bars

        return None if game.parameters else state_bars(game, solved())

    def caveat(self, game: StochasticGame) -> str:
        return showing.stopping_caveat(game)

    def comments(self, game: StochasticGame, pieces: Sequence[Piece], covered: bool) -> Document:
        return showing.comments(game, pieces)

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        return showing.proof(theorems)


def _by_key(game: StochasticGame, by_name: Mapping[str, Any]) -> dict[Hashable, Any]:
    return {game.keys[game.positions[n]] if game.keys else n: x for n, x in by_name.items()}


def _hint_table(strategy: Any, hint: Any) -> Json:
    """None where the values by state are the whole certificate."""
    if hint is None or (
        isinstance(strategy, Stationary) and hint == Certificate(strategy.promises)
    ):
        return None
    table: dict[str, Json] = {"amounts": map_leaves(term_text, hint.amounts)}
    if isinstance(hint, Certificate):
        return table | ({"biases": map_leaves(term_text, hint.biases)} if hint.biases else {})
    mixes = {name: vectors.texts(mix) for name, mix in hint.mixes.items()}
    limits = map_leaves(term_text, hint.limits)
    return {"small": hint.name, "rate": hint.rate, "strategy": mixes, **table, "limits": limits}


def label_keys(labels: Sequence[Sequence[str]]) -> dict[str, Json]:
    return {key: list(own) for key, own in zip(reading.LABELS, labels, strict=True) if own}


def common_keys(start: str, discount: Term, criterion: str) -> dict[str, Json]:
    table: dict[str, Json] = {"kind": "stochastic", "start": start}
    table |= {"discount": term_text(discount)} if discount != 1 else {}
    return table | ({"criterion": criterion} if criterion != "total" else {})
