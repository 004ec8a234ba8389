"""A game's states as matrices of moves, in whichever numbers a search works with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from exactgame.checking.stochastic.certificates import field_of
from exactgame.checking.stochastic.processes import (
    Amounts,
    Move,
    Stage,
    end_components,
    mixed,
    replies,
    stage_of,
)
from exactgame.errors import UndecidedError
from exactgame.exact.ordered import Number, Rationals
from exactgame.exact.points import holds_at
from exactgame.exact.terms import Point, Term
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.graphs import parts

Arena: TypeAlias = Mapping[int, Stage]
Play: TypeAlias = Mapping[int, Sequence[Number]]
"""A mixture for each state."""

SMALL = "t'"
"""The name of a small positive number. No parameter can have it."""


def field_at(terms: Sequence[Term], point: Point) -> Rationals:
    """A field for the terms, whose comparisons say what holds at the point."""
    return field_of(terms, partial(holds_at, point=point), SMALL)


def arena_of(game: StochasticGame, field: Rationals) -> Arena:
    discount = field.number(game.discount)
    return {k: stage_of(state, field, discount) for k, state in enumerate(game.states)}


def moves_of(arena: Arena) -> dict[int, list[Move]]:
    return {state: [move for row in stage for move in row] for state, stage in arena.items()}


def changed(arena: Arena, change: Callable[[Move], Move]) -> Arena:
    return {s: [list(map(change, row)) for row in stage] for s, stage in arena.items()}


def converted(arena: Arena, convert: Callable[[Number], Number]) -> Arena:
    return changed(
        arena, lambda m: Move(convert(m.reward), {t: convert(p) for t, p in m.chances.items()})
    )


def discounted(arena: Arena, loss: Number, mean: bool = False) -> Arena:
    """With the further discount 1 - loss. For the `mean`, rewards are multiplied by the loss."""
    kept, scale = 1 - loss, loss if mean else 1
    return changed(
        arena, lambda m: Move(m.reward * scale, {t: p * kept for t, p in m.chances.items()})
    )


def numbers_in(arena: Arena) -> Iterator[Number]:
    for moves in moves_of(arena).values():
        for move in moves:
            yield from (move.reward, *move.chances.values())


def arena_parts(arena: Arena) -> Iterator[tuple[list[int], bool]]:
    """The strongly connected parts, the last first, and whether play can return within each."""
    arcs = {s: {t for row in stage for m in row for t in m.chances} for s, stage in arena.items()}
    return ((part, len(part) > 1 or part[0] in arcs[part[0]]) for part in parts(arcs))


def folded(arena: Arena, part: Sequence[int], values: Amounts) -> Arena:
    """A part alone, in which a move out of it pays the value of where it leads."""
    inside = set(part)

    def fold(move: Move) -> Move:
        later = Move(move.reward, {t: p for t, p in move.chances.items() if t not in inside})
        return Move(later.worth(values), {t: p for t, p in move.chances.items() if t in inside})

    return changed({state: arena[state] for state in part}, fold)


def surely_stops(arena: Arena) -> bool:
    """Whether play stops with probability 1, whatever both players do."""
    return not end_components(moves_of(arena))


def takes_turns(arena: Arena) -> bool:
    return all(len(stage) == 1 or len(stage[0]) == 1 for stage in arena.values())


def against(arena: Arena, player: int, play: Play) -> dict[int, list[Move]]:
    """The opponent's decision process, with the player's own rewards."""
    return {state: replies(stage, player, play[state]) for state, stage in arena.items()}


def chain_of(arena: Arena, first: Play, second: Play) -> dict[int, Move]:
    return {state: mixed(moves, second[state]) for state, moves in against(arena, 0, first).items()}


class NotExactError(UndecidedError):
    """No exact value was found, though bounds may be."""
