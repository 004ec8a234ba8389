"""Read a board with a delay, and its automata."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.terms import Expr, Term, free_names
from exactgame.formats.fields import Field, suggestion
from exactgame.games.board.paths import Path, Steps, parse_path
from exactgame.games.delay.automata import Automaton, Lottery, State
from exactgame.games.delay.game import ENDLESS, DelayedBoard, DelayGame, EndlessGame
from exactgame.kinds.board.reading import read_board

MAX_WRITTEN_OUT = 10_000
"""The most rounds in which a path may have an ending."""

K = TypeVar("K")
T = TypeVar("T")


def read(table: Field) -> DelayedBoard:
    delay, rounds = table["delay"], table["rounds"]
    if isinstance(delay.data, bool) or delay.data not in (1, "1"):
        raise delay.error("the only delay is 1; without the key, no move is ever told")
    word = rounds.data.strip().removeprefix("+") if isinstance(rounds.data, str) else ""
    if word not in {*ENDLESS, "∞"}:
        board = read_board(table)
        with located(rounds.place):
            return DelayGame(board)
    board = read_board(table, 1)
    settings = (name for key in ("let", "defaults", "set") for name in table.get(key, {}).entries())
    if word in {*settings, *free_names(table.get("where", True).condition(), *board.terms())}:
        raise rounds.error(
            f"with a delay, {word} means that there is no last round, but the game also uses "
            f"{word} as a name; call that something else"
        )
    return EndlessGame(board)


def read_strategy(game: DelayedBoard, player: int, data: Field) -> Automaton:
    """An automaton; or, as on any board, a path or weights by path."""
    if not (data.is_table and data.entries().keys() & {"states", "start"}):
        return _following(game, data)
    data.only("start", "states")
    tables = data["states"].entries()
    if not tables:
        raise data["states"].error("an automaton needs a state")

    def known(name: str, place: Field) -> str:
        if name not in tables:
            raise place.error(f"there is no state {excerpt(name)}; {suggestion(name, tables)}")
        return name

    def lottery(field: Field) -> Lottery:
        return _chances(field, known)

    def state(table: Field) -> State:
        table.only("step", "next")
        steps = _chances(table["step"], lambda text, place: _steps(text, place, 1)[0])
        rules = table.get("next", {})
        return State(
            steps, _keyed(rules, rule, lottery) if rules.is_table else {(): lottery(rules)}
        )

    def rule(text: str, place: Field) -> Steps:
        if text in tables and text.strip("*+-,0123456789"):
            raise place.error('the keys here are steps; a lottery goes under one, or under "*"')
        key = () if text == "*" else _steps(text, place, 2)
        for step, mover in zip(reversed(key), (player, 1 - player), strict=False):
            if step not in game.board.moves[mover]:
                raise place.error(
                    f"player {mover + 1} has no step {step}; a key is the opponent's step and "
                    "then the player's own, or the latter alone"
                )
        return key

    start = lottery(data.get("start", next(iter(tables))))
    return Automaton(start, {name: state(table) for name, table in tables.items()})


def _chances(data: Field, key: Callable[[str, Field], K]) -> dict[K, Term]:
    """A table of chances, or the one outcome that is certain."""
    return _keyed(data, key, Field.term) if data.is_table else {key(data.label(), data): 1}


def _keyed(table: Field, key: Callable[[str, Field], K], read: Callable[[Field], T]) -> dict[K, T]:
    entries = table.entries()
    found = {key(text, field): read(field) for text, field in entries.items()}
    if len(found) < len(entries):
        raise table.error("two keys mean the same")
    return found


_parsed = lru_cache(maxsize=256)(parse_path)


def _steps(text: str, place: Field, most: int) -> Steps:
    with suppress(InputError):
        if not (path := _parsed(text)).tail and len(path.prefix) <= most:
            return path.prefix
    wanted = "a step, such as '+' or '-2'" if most == 1 else "'*', a step, or two such as '+,-'"
    raise place.error(f"expected {wanted}, and found {excerpt(text)}")


def _following(game: DelayedBoard, data: Field) -> Automaton:
    """The automaton that draws one of the paths, and keeps to it whatever it is told."""
    start, states = {}, {}
    for text, weight in _chances(data, lambda text, _: text).items():
        with located(data.place):
            path = _fitted(game, parse_path(text), text)
        steps = path.prefix + path.tail
        names = [f"step {k} of {text}" for k in range(1, len(steps) + 1)]
        after = [*names[1:], names[len(path.prefix)] if path.tail else names[-1]]
        for name, step, target in zip(names, steps, after, strict=True):
            states[name] = State({step: 1}, {(): {target: 1}})
        start[names[0]] = weight
    return Automaton(start, states)


def _fitted(game: DelayedBoard, path: Path, text: str) -> Path:
    """The path without an ending."""
    rounds = game.board.rounds
    if path.tail and not path.ending:
        return path
    if isinstance(game, EndlessGame) or isinstance(rounds, Expr) or rounds > MAX_WRITTEN_OUT:
        raise InputError(
            f"here a path must end in a bracket, which repeats, and {excerpt(text)} does not; "
            "to draw each step afresh, write an automaton with one state"
        )
    if not path.fits(int(rounds)):
        raise InputError(f"the path {excerpt(text)} does not fit {rounds} rounds")
    return Path(path.steps(int(rounds)))
