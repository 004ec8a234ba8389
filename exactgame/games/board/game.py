"""Lee's chip game, on any cycle.

The players move one chip in turn, and neither sees the other's moves. Player 0 is paid every
label that the chip lands on. Its position is the start plus the two players' displacements, so
a round's payoff depends on the earlier moves only through those two sums.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import TypeAlias

from exactgame.errors import InputError, excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, symbol
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.board.flows import Edge, edges_of, flow_paths, flow_polytope
from exactgame.games.board.paths import Path, Steps, parse_path
from exactgame.games.constrained import ConstrainedGame, Vector
from exactgame.games.matrix import MatrixGame
from exactgame.running import tick

Mixture: TypeAlias = Mapping[str, Term]
"""A strategy: the weight of each path, by its text."""

MAX_NODES = 1_000
MAX_FLOW_ENTRIES = 2_000_000
MAX_PATHS = 2_048
MAX_WRITTEN_OUT = 10_000
"""Longer paths are left as patterns."""
FEW_PATHS = 64
"""With at most this many paths a player, the constrained form is the normal form."""


@dataclass(frozen=True, repr=False)
class BoardGame(FiniteGame[Mixture]):
    """A cycle of labels, the chance that the chip starts on each, and each player's steps."""

    kind = "board"

    labels: Vector
    chances: Vector
    rounds: Term
    moves: tuple[Steps, Steps] = ((1, -1), (1, -1))

    def __post_init__(self) -> None:
        if not 1 <= self.nodes <= MAX_NODES:
            raise InputError(f"a board has from 1 to {MAX_NODES:,} labels, not {self.nodes:,}")
        if len(self.chances) != self.nodes:
            raise InputError(f"there are {len(self.chances)} chances for {self.nodes} labels")
        for position, chance in enumerate(self.chances, 1):
            if not isinstance(chance, Expr) and chance < 0:
                raise InputError(
                    f"the chip starts at position {position} with the negative chance "
                    + term_text(chance)
                )
        total = make("+", *self.chances)
        if not isinstance(total, Expr) and total != 1:
            raise InputError(f"the chances of the start add up to {term_text(total)}, not 1")
        if not isinstance(self.rounds, Expr) and (self.rounds < 1 or self.rounds % 1):
            raise InputError(
                f"the number of rounds must be a whole number from 1, not {term_text(self.rounds)}"
            )
        for player, moves in enumerate(self.moves, 1):
            if not moves or len(set(moves)) < len(moves):
                raise InputError(f"player {player} needs one or more steps, all different")

    @property
    def nodes(self) -> int:
        return len(self.labels)

    @property
    def length(self) -> int:
        """The number of rounds, for a method that needs it fixed."""
        if isinstance(self.rounds, Expr):
            name = min(self.rounds.names, default="it")
            raise InputError(f"this needs a number of rounds, not {self.rounds}; set {name}")
        return int(self.rounds)

    @property
    def integers(self) -> frozenset[str]:
        return free_names(self.rounds)

    @property
    def size(self) -> int:
        return 2 * self.nodes + sum(map(len, self.moves))

    def requirement(self) -> Term:
        """What the rules ask of the parameters: a round or more, and true chances of the start."""
        chances = (make(">=", chance, 0) for chance in self.chances)
        total = make("==", make("+", *self.chances), 1)
        return all_of(make(">=", self.rounds, 1), *chances, total)

    def terms(self) -> Iterator[Term]:
        yield from (*self.labels, *self.chances, self.rounds)

    def map_terms(self, change: Callable[[Term], Term]) -> BoardGame:
        labels, chances = (tuple(map(change, terms)) for terms in (self.labels, self.chances))
        return replace(self, labels=labels, chances=chances, rounds=change(self.rounds))

    @cached_property
    def rewards(self) -> Vector:
        """The expected label at each displacement from the start."""
        starts = [(start, chance) for start, chance in enumerate(self.chances) if chance != 0]
        return tuple(
            make("+", *(chance * self.labels[(start + d) % self.nodes] for start, chance in starts))
            for d in range(self.nodes)
        )

    def paths(self, player: int) -> list[Steps]:
        """Every path, in the order of a dictionary whose alphabet is the player's steps."""
        if not self._has_at_most(MAX_PATHS):
            raise InputError(f"the normal form is past the limit of {MAX_PATHS:,} paths a player")
        return list(product(self.moves[player], repeat=self.length))

    def normal_form(self, *, reduced: bool = False) -> MatrixGame:
        """The matrix with a row and a column for each path. No two paths are the same plan."""
        rows, columns = self.paths(0), self.paths(1)
        payoffs = []
        for row in rows:
            tick()
            payoffs.append(tuple(self.payoff(row, column) for column in columns))
        return MatrixGame(
            tuple(payoffs),
            tuple(Path(row).text(self.moves[0]) for row in rows),
            tuple(Path(column).text(self.moves[1]) for column in columns),
            title=self.title,
            where=self.where,
        )

    def payoff(self, row: Steps, column: Steps) -> Term:
        """What two paths of equal length pay."""
        visits, displacement = [0] * self.nodes, 0
        for steps in zip(row, column, strict=True):
            for step in steps:
                displacement = (displacement + step) % self.nodes
                visits[displacement] += 1
        return make("+", *(k * reward for k, reward in zip(visits, self.rewards, strict=True) if k))

    def edges(self, player: int) -> list[Edge]:
        """The coordinates of the player's flow."""
        entries = self.length * self.nodes**2 * len(self.moves[0]) * len(self.moves[1])
        if entries > MAX_FLOW_ENTRIES:
            raise InputError(
                f"rounds × positions² × both players' steps is past the limit of "
                f"{MAX_FLOW_ENTRIES:,} for solving a board round by round"
            )
        return edges_of(self.nodes, self.moves[player], self.length)

    def flow_form(self) -> ConstrainedGame:
        """The game on flows, whose size is linear in the number of rounds."""
        first, second = self.edges(0), self.edges(1)
        replies: list[list[tuple[int, Edge]]] = [[] for _ in range(self.length)]
        for j, edge in enumerate(second):
            replies[edge.round].append((j, edge))
        pays = {
            (d, step): make("+", self.rewards[d], self.rewards[(d + step) % self.nodes])
            for d in range(self.nodes)
            for step in self.moves[1]
        }
        payoffs = []
        for edge in first:
            tick()
            row = (
                (j, pays[(edge.target + reply.source) % self.nodes, reply.step])
                for j, reply in replies[edge.round]
            )
            payoffs.append({j: entry for j, entry in row if entry != 0})
        polytopes = flow_polytope(first), flow_polytope(second)
        return ConstrainedGame(tuple(payoffs), polytopes, title=self.title, where=self.where)

    @property
    def has_few_paths(self) -> bool:
        """Whether `constrained` is the normal form, whose vertices are the extreme mixtures."""
        return self._has_at_most(FEW_PATHS)

    @property
    def calls_for_induction(self) -> bool:
        """Whether it is best solved for all n: n is free, or is large beside free parameters."""
        return bool(self.integers or (self.parameters and not self.has_few_paths))

    def with_free_rounds(self, taken: frozenset[str] = frozenset()) -> BoardGame:
        """The same games, with a name for the number of rounds even if that is given."""
        if self.integers:
            return self
        n = symbol("n")
        while n.name in self.parameters | taken:
            n = symbol(n.name + "_")
        return replace(self, rounds=n, where=all_of(make("==", n, self.rounds), self.where))

    def _has_at_most(self, paths: int) -> bool:
        return self.length <= paths and all(
            len(self.moves[player]) ** self.length <= paths for player in PLAYERS
        )

    def constrained(self) -> ConstrainedGame:
        return self.normal_form().constrained() if self.has_few_paths else self.flow_form()

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Mixture:
        read = self.strategy_by_order if self.has_few_paths else self.strategy_by_flow
        return read(player, vector)

    def strategy_by_order(self, player: int, weights: Sequence[Term]) -> Mixture:
        """The mixture with a weight for each of `paths`."""
        paths = map(Path, self.paths(player))
        return self.mixture(player, dict(zip(paths, weights, strict=True)))

    def strategy_by_flow(self, player: int, flow: Sequence[Term]) -> Mixture:
        """A mixture with an amount for each of `edges`."""
        weights = flow_paths(dict(zip(self.edges(player), flow, strict=True)))
        return self.mixture(player, {Path(steps): weight for steps, weight in weights.items()})

    def mixture(self, player: int, weights: Mapping[Path, Term]) -> dict[str, Term]:
        """The paths that have weight, as a strategy, in the order of `paths`."""
        moves = self.moves[player]
        rank = {step: k for k, step in enumerate(moves)}

        def order(path: Path) -> list[int]:
            return [rank[step] for step in (*path.prefix, *path.tail * 8, *path.ending)]

        return {p.text(moves): weights[p] for p in sorted(weights, key=order) if weights[p] != 0}

    def written_out(self, player: int, strategy: Mixture) -> Mixture:
        """The strategy with each pattern as a whole path. Patterns may come to the same path."""
        weights: dict[Path, Term] = {}
        for text, weight in strategy.items():
            path = Path(parse_path(text).steps(self.length))
            weights[path] = make("+", weights.get(path, 0), weight)
        return self.mixture(player, weights)

    def vector_of(self, player: int, strategy: Mixture) -> Vector:
        choices = self.paths(player) if self.has_few_paths else self.edges(player)
        parts: dict[object, list[Term]] = {choice: [] for choice in choices}
        for text, weight in strategy.items():
            path = parse_path(text)
            if fault := self.fault(player, path):
                raise InputError(f"the path {excerpt(text)} {fault}")
            steps = path.steps(self.length)
            for choice in [steps] if self.has_few_paths else self._edges_along(steps):
                parts[choice].append(weight)
        return tuple(make("+", *weights) for weights in parts.values())

    def _edges_along(self, steps: Steps) -> Iterator[Edge]:
        source = 0
        for number, step in enumerate(steps):
            yield Edge(number, source, step, target := (source + step) % self.nodes)
            source = target

    def fault(self, player: int, path: Path) -> str:
        """Why the player cannot follow the path; empty if they can."""
        if illegal := {*path.prefix, *path.tail, *path.ending} - set(self.moves[player]):
            return f"has the step {min(illegal)}, which player {player + 1} cannot make"
        if not isinstance(self.rounds, Expr) and not path.fits(self.length):
            moves = len(path.ending or path.prefix)
            return f"has the length {moves}, but the number of rounds is {term_text(self.rounds)}"
        return ""
