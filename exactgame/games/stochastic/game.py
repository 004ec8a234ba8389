"""A stochastic game (Shapley, 1953): each state is a matrix game that also picks the next state.

Let S(n) be the expected payoff of the first n stages; once play stops, stages pay nothing. Under
the criterion `total`, player 1 secures an amount if lim inf S(n) is at least that against every
strategy, and player 2 if lim sup S(n) is at most that. Under `average`, S(n)/n takes its place.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from exactgame.errors import InputError, located
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, make
from exactgame.games.base import Game
from exactgame.running import tick

MAX_STATES = 1_000_000
MAX_CELLS = 10_000_000
CRITERIA = ("total", "average")

Mix: TypeAlias = tuple[Term, ...]
Labels: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]


class Cell(NamedTuple):
    payoff: Term
    moves: tuple[tuple[int, Term], ...] = ()
    """Each next state's position, with its chance. With the remaining chance, play stops."""

    def conditions(self) -> Iterator[Term]:
        yield from (make(">=", chance, 0) for _, chance in self.moves)
        yield make("<=", make("+", *(chance for _, chance in self.moves)), 1)


class State(NamedTuple):
    name: str
    cells: tuple[tuple[Cell, ...], ...]
    given_labels: Labels = ((), ())

    def choices(self, player: int) -> int:
        """How many choices the player has here."""
        return len(self.cells[0] if player else self.cells)

    def labels(self, player: int) -> tuple[str, ...]:
        return self.given_labels[player] or tuple(map(str, range(1, self.choices(player) + 1)))

    def place(self, row: int, column: int) -> str:
        return f"state {self.name}, row {self.labels(0)[row]}, column {self.labels(1)[column]}"


@dataclass(frozen=True, slots=True)
class Stationary:
    """A mixture for each state, by name. It needs none where there is no choice, or no way in."""

    mixes: Mapping[str, Mix]
    promises: Mapping[str, Term] = field(default_factory=dict)
    """To say that it secures an amount is to say that it also secures these, from these states."""


@dataclass(frozen=True, repr=False)
class StochasticGame(Game):
    kind = "stochastic"

    states: tuple[State, ...]
    start: int = 0
    discount: Term = 1
    """It multiplies every chance."""
    criterion: str = "total"
    keys: tuple[Hashable, ...] = field(default=(), compare=False)
    """The caller's own states, for a game that was built in Python."""

    def __post_init__(self) -> None:
        check_criterion(self.criterion, self.discount)
        super().__post_init__()

    @cached_property
    def positions(self) -> dict[str, int]:
        return {state.name: k for k, state in enumerate(self.states)}

    def cells(self) -> Iterator[Cell]:
        return (cell for state in self.states for row in state.cells for cell in row)

    @cached_property
    def size(self) -> int:
        return sum(1 + len(cell.moves) for cell in self.cells())

    def terms(self) -> Iterator[Term]:
        yield self.discount
        for payoff, moves in self.cells():
            if type(payoff) is Expr:
                yield payoff
            for _, chance in moves:
                if type(chance) is Expr:
                    yield chance

    def map_terms(self, change: Callable[[Term], Term]) -> StochasticGame:
        def changed(state: State, i: int, j: int) -> Cell:
            payoff, moves = state.cells[i][j]
            with located(state.place(i, j)):
                return checked_cell(change(payoff), ((k, change(p)) for k, p in moves))

        states = []
        for state in self.states:
            rows, columns = range(state.choices(0)), range(state.choices(1))
            cells = tuple(tuple(changed(state, i, j) for j in columns) for i in rows)
            states.append(state._replace(cells=cells))
        return replace(self, states=tuple(states), discount=change(self.discount))

    def requirement(self) -> Term:
        open_cells = (c for c in self.cells() if any(type(p) is Expr for _, p in c.moves))
        chances = (each for cell in open_cells for each in cell.conditions())
        return all_of(make("<=", 0, self.discount), make("<=", self.discount, 1), *chances)


def is_false(condition: Term) -> bool:
    """Whether it has no name, and is not true."""
    if not isinstance(condition, Expr) or condition.names:
        return not condition
    from exactgame.exact.points import holds_at

    return not holds_at(condition)


def checked_cell(payoff: Term, moves: Iterable[tuple[int, Term]]) -> Cell:
    """The cell without moves that never happen. Chances that plainly are none are refused."""
    cell = Cell(payoff, tuple((k, chance) for k, chance in moves if chance != 0))
    if not cell.moves or (len(cell.moves) == 1 and cell.moves[0][1] == 1):
        return cell
    for _, chance in cell.moves:
        if is_false(make(">=", chance, 0)):
            raise InputError(
                f"a next state has the negative chance {term_text(chance)}; if the players swap "
                "roles there, give each player's turn a state of its own, with player 1's payoffs"
            )
    if is_false(make("<=", total := make("+", *(chance for _, chance in cell.moves)), 1)):
        raise InputError(f"the chances of the next states add up to {term_text(total)}, above 1")
    return cell


def check_criterion(criterion: str, discount: Term) -> None:
    if criterion not in CRITERIA:
        raise InputError(f"the criterion must be 'total' or 'average', not {criterion!r}")
    if is_false(all_of(make("<=", 0, discount), make("<=", discount, 1))):
        raise InputError(f"the discount must be from 0 to 1, not {term_text(discount)}")
    if criterion == "average" and discount != 1:
        raise InputError("the criterion 'average' takes no discount")


class Listing:
    """Numbers the states in the order in which they are met, and holds them to the limits."""

    def __init__(self, first: Iterable[Hashable]) -> None:
        self.keys = list(first)
        self.states: list[State] = []
        self._positions, self._cells = {key: k for k, key in enumerate(self.keys)}, 0

    def position(self, key: Hashable) -> int:
        if (found := self._positions.setdefault(key, len(self.keys))) == len(self.keys):
            self.keys.append(key)
        return found

    def add(self, state: State) -> None:
        self.states.append(state)
        if len(self.states) % 64 == 0:
            tick()
        self._cells += state.choices(0) * state.choices(1)
        if len(self.keys) > MAX_STATES or self._cells > MAX_CELLS:
            raise InputError(
                f"play goes on to {state.name}, past the limit of {MAX_STATES:,} states "
                f"and {MAX_CELLS:,} cells"
            )
