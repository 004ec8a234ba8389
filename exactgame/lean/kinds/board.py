"""Boards, stated by their rules. The hint is the table of a best reply's totals, round by round."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, Self

from exactgame.exact.terms import Expr, Term, symbol
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.games.board.paths import Path, Steps, parse_path, shortened
from exactgame.lean.cases import Case, Value, require
from exactgame.lean.kinds.base import Model, is_mixture
from exactgame.lean.syntax import (
    LAPS,
    ROUNDS,
    NotExportedError,
    Scope,
    Text,
    bracketed,
    by_player,
    lines,
)

SHORT = 48
"""The most rounds of a game that stands for longer ones."""
MAX_ROUNDS = 200
"""The most rounds that Lean plays out."""
MAX_LAP = 24

_NO_PATTERN = "the paths do not repeat soon enough"
_Row = dict[int, tuple[Value, Steps]]


def _steps(steps: Steps) -> str:
    return f"({bracketed(steps)} : List Int)" if len(steps) > 12 else bracketed(steps)


class BoardModel(Model[BoardGame, Mixture]):
    stated = "labels chances rounds moves"
    definitions = proofs = "mixed board"
    strategy_type, data_type = "List (K × List Int)", "List (Formula × Pattern)"

    short = 0
    lap = 0
    laps: Term = 0
    """The game has short + lap·laps rounds."""

    @property
    def notes(self) -> Sequence[str]:
        return ["The labels, clockwise; the chances of the start; the steps; and the rounds."]

    def _rounds(self, scope: Scope) -> str:
        if not isinstance(rounds := self.game.rounds, Expr):
            return str(rounds)
        return scope.shown.get(ROUNDS) or f"(Int.toNat {scope.whole(rounds)})"

    def _board(self, scope: Scope) -> tuple[Text, Text, str]:
        steps = by_player(*map(bracketed, self.game.moves))
        return (
            scope.row(self.game.labels),
            scope.row(self.game.chances),
            self.source.define("steps", f": Player → List Int := {steps[1:-1]}"),
        )

    def shown(self, scope: Scope) -> str:
        labels, chances, steps = self._board(scope)
        return f"boardGame {labels.shown} {chances.shown} {steps} {self._rounds(scope)}"

    def _data(self, scope: Scope) -> str:
        labels, chances, steps = self._board(scope)
        return (
            f"{scope.env} {self.source.data('Board', f'⟨{labels.data}, {chances.data}, {steps}⟩')}"
        )

    def exact(self, scope: Scope) -> str:
        require(not self.lap, "the game is too long to play out")
        return f"(Board.exact {self._data(scope)} {self.short})"

    def sound(self, scope: Scope) -> str:
        if not self.lap:
            return super().sound(scope)
        count = (
            "laps rfl" if scope.step else f"{self.laps} (Lean.Grind.Semiring.ofNat_eq_natCast _)"
        )
        laps = scope.text(self.laps).data
        return f"(Board.sound {self._data(scope)} {self.short} {self.lap} {laps} {count})"

    def size(self, scope: Scope) -> tuple[str, str]:
        return self._rounds(scope), f"{self.short} + {self.lap} * laps"

    def variants(self, scope: Scope) -> Iterator[Self]:
        rounds, lap = scope.affine(self.game.rounds)
        options: list[tuple[int, int, Term]] = [
            (max(rounds, 0), max(lap, 0), symbol(LAPS) if lap else 0)
        ]
        if not lap and rounds > SHORT:
            options = [
                (short, lap, (rounds - short) // lap)
                for short in range(1, SHORT + 1)
                for lap in range(1, min(short, MAX_LAP) + 1)
                if (rounds - short) % lap == 0
            ] + options * (rounds <= MAX_ROUNDS)
        for option in options:
            variant = copy(self)
            variant.short, variant.lap, variant.laps = option
            yield variant

    def strategy(self, scope: Scope, player: int, strategy: Mixture) -> Text:
        if not isinstance(strategy, dict):
            raise NotExportedError("the strategy's chances fade with the rounds left")
        shown, data = [], []
        for text, weight in strategy.items():
            path, share = self._path(text), scope.text(weight)
            parts = list(map(_steps, (path.prefix, path.tail, path.ending)))
            steps = f"repeating {' '.join(parts)} {self._rounds(scope)}" if path.tail else parts[0]
            shown.append(f"({share.shown}, {steps})")
            data.append(f"({share.data}, ⟨{', '.join(parts)}⟩)")
        return Text(
            lines(shown, [text if len(text) < 40 else "" for text in strategy]), bracketed(data)
        )

    def _path(self, text: str) -> Path:
        """A long game's path that is written out is read as a pattern, if it has one."""
        path = parse_path(text)
        is_long = not path.tail and SHORT < len(path.prefix) == self.game.rounds
        return shortened(path.prefix) if is_long else path

    def _is_allowed(self, player: int, path: Path) -> bool:
        if not path.fits(self.short):
            return False
        steps = (*path.prefix, *path.tail, *path.ending) if self.lap else path.steps(self.short)
        return set(steps) <= set(self.game.moves[player])

    def is_strategy(self, case: Case, player: int, strategy: Mixture) -> bool:
        if self.lap:
            self._mark([path for _, path in self._used(case, strategy)])
        allowed = (self._is_allowed(player, self._path(text)) for text in strategy)
        return is_mixture(case, case.values(strategy.values()), allowed)

    def _used(self, case: Case, strategy: Mixture) -> list[tuple[Value, Path]]:
        used = [(case.value(weight), self._path(text)) for text, weight in strategy.items()]
        require(all(path.fits(self.short) for weight, path in used if weight), _NO_PATTERN)
        return [(weight, path) for weight, path in used if weight]

    def _mark(self, paths: Sequence[Path]) -> int:
        """The last round from which the paths go through a whole lap."""
        if not self.lap:
            return 0
        mark = self.short - self.lap - max((len(path.ending) for path in paths), default=0)
        for path in paths:
            repeats = path.tail and len(path.prefix) <= mark and self.lap % len(path.tail) == 0
            turn = sum(path.tail) * self.lap // max(len(path.tail), 1)
            require(bool(repeats) and turn % self.game.nodes == 0, _NO_PATTERN)
        return mark

    def _table(self, case: Case, player: int, used: Sequence[tuple[Value, Path]]) -> list[_Row]:
        """For each round and displacement, the best total of a reply, and its steps."""
        size, labels = self.game.nodes, case.values(self.game.labels)
        chances = case.values(self.game.chances)
        rewards = [case.dot(chances, labels[d:] + labels[:d]) for d in range(size)]

        def expected(done: int) -> list[Value]:
            places = [(weight, path.displacement(done, self.short)) for weight, path in used]
            return [
                case.total(w * rewards[(at + d) % size] for w, at in places) for d in range(size)
            ]

        rows: list[_Row] = [{0: (case.constant(0), ())}]
        after = expected(0)
        for t in range(self.short):
            before, after = after, expected(t + 1)
            arrivals: dict[int, list[tuple[Value, Steps]]] = {}
            for d, (total, steps) in rows[-1].items():
                for step in self.game.moves[1 - player]:
                    e = (d + step) % size
                    paid = (before[e] if player else after[d]) + after[e]
                    arrivals.setdefault(e, []).append((total + paid, (*steps, step)))
            rows.append({e: _worst(case, player, ways) for e, ways in arrivals.items()})
        return rows

    def secures(self, case: Case, player: int, strategy: Mixture, amount: Term, duals: Any) -> str:
        used = self._used(case, strategy)
        mark = self._mark([path for _, path in used])
        rows = self._table(case, player, used)
        start, end = rows[mark], rows[mark + self.lap]
        require(end.keys() <= start.keys(), "the best reply does not repeat soon")
        rise, _ = _worst(case, player, [(end[d][0] - start[d][0], ()) for d in end])
        level = case.value(amount) - case.value(self.laps) * rise
        for total, _ in rows[-1].values():
            require(case.is_as_good(player, total, level), "the best reply does not repeat soon")
        table = (
            bracketed(f"(.ofNat {d}, {case.formula(x)})" for d, (x, _) in row.items())
            for row in rows
        )
        return f"⟨{mark}, {case.formula(rise)}, {bracketed(table)}⟩"

    def reply(self, case: Case, player: int, strategy: Mixture, amount: Term) -> Mixture:
        last = self._table(case, player, self._used(case, strategy))[-1]
        payoff, steps = _worst(case, player, list(last.values()))
        require(not case.is_as_good(player, payoff, case.value(amount)))
        return {Path(steps).text(self.game.moves[1 - player]): 1}


def _worst(case: Case, player: int, ways: Sequence[tuple[Value, Steps]]) -> tuple[Value, Steps]:
    worst = ways[case.worst(player, [total for total, _ in ways])]
    require(all(case.is_as_good(player, total, worst[0]) for total, _ in ways))
    return worst
