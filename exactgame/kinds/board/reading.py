"""Read a board game, and its strategies."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from exactgame.errors import located
from exactgame.exact.terms import Expr, Term, make
from exactgame.formats.fields import Field
from exactgame.games.board.fading import FADES, FadingFlow, Strategy
from exactgame.games.board.game import MAX_NODES, BoardGame
from exactgame.games.board.paths import Steps, parse_path
from exactgame.games.delay.game import ENDLESS
from exactgame.kinds.reading import COMMON_KEYS
from exactgame.running import note

MAX_STEP = 999_999_999


MAX_LAYERS = 1_000


T = TypeVar("T")


def read(table: Field) -> BoardGame:
    """A board on which no move is told. One with the key `delay` is read by `kinds.delay`."""
    board = read_board(table)
    if named := board.integers & ENDLESS:
        note(
            f"{table['rounds'].place}: only a board with delay = 1 can have no last round; "
            f"here {min(named)} can only be a parameter, which the game must declare"
        )
    return board


def read_board(table: Field, rounds: Term | None = None) -> BoardGame:
    table.only(*COMMON_KEYS, "labels", "start", "rounds", "moves", "delay")
    labels = table["labels"].terms()
    if not 1 <= len(labels) <= MAX_NODES:
        raise table["labels"].error(f"a board has from 1 to {MAX_NODES:,} labels")
    chances = _read_start(table.get("start", 1), len(labels))
    first, second = map(_read_moves, table.get("moves", [[1, -1], [1, -1]]).items(2))
    rounds = table["rounds"].term() if rounds is None else rounds
    with located(table.place):
        return BoardGame(labels, chances, rounds, (first, second))


def read_strategy(game: BoardGame, player: int, data: Field) -> Strategy:
    """Weights by path; a path alone; or a list with a weight for each path, in order."""
    if data.is_table and "ratio" in data:
        return read_flow(data)
    if data.is_list:
        with located(data.place):
            count = len(game.paths(player))
        return game.strategy_by_order(player, data.terms(count))
    weights: dict[str, Term] = (
        {text: field.term() for text, field in data.entries().items()}
        if data.is_table
        else {data.text(): 1}
    )
    with located(data.place):
        for text in weights:
            parse_path(text)
    return weights


def _read_start(start: Field, nodes: int) -> tuple[Term, ...]:
    """The chance of each position. A position that is a formula gives chances of 0 or 1."""
    if start.is_list:
        return start.terms(nodes)
    position = start.term()
    if not isinstance(position, Expr) and position not in range(1, nodes + 1):
        raise start.error(f"a position counts the labels, from 1 to {nodes}")
    return tuple(make("if", make("==", position, k + 1), 1, 0) for k in range(nodes))


def _read_moves(moves: Field) -> Steps:
    steps = tuple(step.integer() for step in moves.items())
    if any(abs(step) > MAX_STEP for step in steps):
        raise moves.error(f"a step is past the limit of {MAX_STEP:,}")
    return steps


def read_flow(data: Field) -> FadingFlow:
    data = replace(data, values={}, known=frozenset(FADES))
    data.only("ratio", "first", "loop", "chances", "rise", "potentials")
    layers, loop = data["chances"].items(), data["loop"].integer()
    if not 1 <= loop <= len(layers) <= MAX_LAYERS:
        raise data.error(f"it needs a loop of one round or more, among at most {MAX_LAYERS:,}")
    chances = tuple(
        _by_number(layer, lambda steps: _by_number(steps, Field.term)) for layer in layers
    )
    potentials = tuple(_by_number(x, Field.term) for x in data["potentials"].items(len(layers)))
    ratio, rise = data["ratio"].number(), data["rise"].number()
    return FadingFlow(ratio, data["first"].integer(), loop, chances, rise, potentials)


def _by_number(table: Field, read: Callable[[Field], T]) -> dict[int, T]:
    entries = table.entries()
    found = {replace(field, data=key).integer(): read(field) for key, field in entries.items()}
    if len(found) < len(entries):
        raise table.error("two keys are the same number")
    return found
