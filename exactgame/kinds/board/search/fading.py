"""Look for a fading flow, where no mixture of repeating paths serves.

The ratio is read off the middle rounds of a solved game. Given the ratio, the coefficients of 1,
u, w and u·w in every chance and potential are the unknowns of a linear program.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from gmpy2 import iroot

from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.terms import Term, make, symbol
from exactgame.games.board.fading import FadingFlow
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.games.board.paths import parse_path
from exactgame.kinds.board.search.lassos import System, round_payoffs
from exactgame.polyhedra.program import Status
from exactgame.polyhedra.solving import solve_program

_Form = list[tuple[Hashable, Any]]
"""A linear form: unknowns with their coefficients."""
_Powers = tuple[tuple[int, int], ...]
_POWERS: tuple[_Powers, ...] = (
    ((0, 0), (1, 0)),
    ((0, 0), (0, 1)),
    ((0, 0), (1, 0), (0, 1), (1, 1)),
)
"""The powers of u and w that chances may hold: those of the simpler formulas first."""


def ratios(game: BoardGame, strategies: Sequence[Mixture], loop: int) -> list[Fraction]:
    """Ratios by which the chances of displacements seem to settle, the most frequent first."""
    votes: Counter[Fraction] = Counter()
    for mixture in strategies:
        places: dict[tuple[int, int], Any] = defaultdict(int)
        for text, weight in mixture.items():
            path = parse_path(text)
            for t in range(len(path.prefix) + 1):
                places[t, path.displacement(t) % game.nodes] += weight
        for t, d in [(t, d) for t, d in places if (t + 2 * loop, d) in places]:
            now, soon, late = (places.get((t + k * loop, d), 0) for k in range(3))
            if now != soon and (shrink := Fraction(late - soon) / (soon - now)) > 0 and shrink != 1:
                votes[min(shrink, 1 / shrink)] += 1
    roots = (
        [iroot(k, loop) for k in r.as_integer_ratio()] for r, n in votes.most_common(2) if n > 2
    )
    return [Fraction(int(top), int(bottom)) for (top, a), (bottom, b) in roots if a and b]


def find_flow(
    game: BoardGame,
    player: int,
    served: tuple[int, int],
    ratio: Fraction,
    value: tuple[Rational, Rational, Rational],
    floats: bool,
) -> FadingFlow | None:
    """A flow that secures c·n + b + a·ratio**n for n = first + k·loop; `value` is (c, b, a)."""
    first, loop = served
    for powers, stem in product(_POWERS, range(max(0, first - loop), first)):
        program = _Program(game, player, (stem, loop), ratio, powers)
        program.require(first, *value)
        solution = solve_program(program.system.program({}), floats=floats)
        if solution.status is Status.OPTIMAL:
            return program.flow(first, value[0], solution.primal)
    return None


class _Program:
    def __init__(
        self, game: BoardGame, player: int, shape: tuple[int, int], ratio: Fraction, powers: _Powers
    ) -> None:
        self.game, self.player, self.ratio = game, player, ratio
        self.stem, self.loop = shape
        self.powers = {"chance": powers, "potential": _POWERS[-1]}
        self.system = System()
        self.own, self.other = self._reached(player), self._reached(1 - player)

    def _layer(self, t: int) -> int:
        """The first round that has the same formulas as round t."""
        return t if t <= self.stem + self.loop else t - self.loop

    def _reached(self, player: int) -> dict[int, set[int]]:
        """The displacements that the player can have after each layer."""
        reached: dict[int, set[int]] = defaultdict(set, {0: {0}})
        for _, t in product(range(self.game.nodes), range(1, self.stem + self.loop + 2)):
            steps = product(reached[t - 1], self.game.moves[player])
            reached[self._layer(t)] |= {(d + step) % self.game.nodes for d, step in steps}
        return reached

    def _sources(self, t: int) -> list[int]:
        """The displacements from which round t may begin, in any lap."""
        laps = (self.stem, self.stem + self.loop) if self._layer(t) == self.stem + 1 else (t - 1,)
        return sorted({d for before in laps for d in self.own[before]})

    def _powers(self, kind: str, t: int) -> list[tuple[int, int]]:
        """The powers of u and w in a formula. Before the loop, u is a known number."""
        return [(i, j) for i, j in self.powers[kind] if t > self.stem or not i]

    def _form(self, kind: str, t: int, key: Hashable, u: Any, w: Any, scale: Any = 1) -> _Form:
        layer = self._layer(t)
        return [
            ((kind, layer, key, i, j), scale * u**i * w**j) for i, j in self._powers(kind, layer)
        ]

    def require(self, first: int, rise: Rational, constant: Rational, fading: Rational) -> None:
        ratio, sign = self.ratio, -1 if self.player else 1
        for t in range(1, self.stem + self.loop + 2):
            left = first - t if t <= first else (first - t) % self.loop
            us = (ratio**t, 0) if t > self.stem + 1 else (ratio**t,)
            for u, w in product(us, (ratio**left, 0)):
                self._conserve(t, u, w)
                self._bound_replies(t, u, w, rise)
        for d, u in product(sorted(self.other[first]), (ratio**first, Fraction(0))):
            self.system.add(
                self._form("potential", first, d, u, 1, -sign), -sign * (constant + fading * u)
            )

    def _conserve(self, t: int, u: Any, w: Any) -> None:
        moves, nodes = self.game.moves[self.player], self.game.nodes
        for d in self._sources(t):
            balance: _Form = []
            for step in moves:
                self.system.add(self._form("chance", t, (d, step), u, w, -1), 0)
                balance += self._form("chance", t, (d, step), u, w)
                if t > 1 and (source := (d - step) % nodes) in self._sources(t - 1):
                    earlier = u / self.ratio, w * self.ratio
                    balance += self._form("chance", t - 1, (source, step), *earlier, -1)
            self.system.add(balance, int(t == 1 and d == 0), equal=True)

    def _bound_replies(self, t: int, u: Any, w: Any, rise: Rational) -> None:
        game, sign = self.game, -1 if self.player else 1
        for d, step in product(sorted(self.other[t - 1]), game.moves[1 - self.player]):
            form = self._form("potential", t, (d + step) % game.nodes, u, w, sign)
            if t > 1:
                form += self._form("potential", t - 1, d, u / self.ratio, w * self.ratio, -sign)
            for a, s, payoff in round_payoffs(game, self.player, self._sources(t), d, step):
                form += self._form("chance", t, (a, s), u, w, -sign * payoff)
            self.system.add(form, -sign * rise)

    def flow(self, first: int, rise: Rational, solution: Sequence[Any]) -> FadingFlow:
        def formula(kind: str, t: int, key: Hashable) -> Term:
            columns = self.system.columns
            parts = (
                make("*", to_rational(solution[columns[kind, t, key, i, j]]), *_monomial(i, j))
                for i, j in self._powers(kind, t)
            )
            return make("+", *parts)

        layers, moves = range(1, self.stem + self.loop + 1), self.game.moves[self.player]
        chances = []
        for t in layers:
            table = {d: {s: formula("chance", t, (d, s)) for s in moves} for d in self._sources(t)}
            used = {d: {s: x for s, x in steps.items() if x != 0} for d, steps in table.items()}
            chances.append({d: steps for d, steps in used.items() if steps})
        potentials = tuple(
            {d: formula("potential", t, d) for d in sorted(self.other[t])} for t in layers
        )
        return FadingFlow(self.ratio, first, self.loop, tuple(chances), rise, potentials)


def _monomial(i: int, j: int) -> Iterator[Term]:
    yield from (symbol(name) for name, power in (("u", i), ("w", j)) if power)
