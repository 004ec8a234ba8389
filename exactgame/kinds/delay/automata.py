"""Automata and their potentials, as answers spell them and as people read them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any

from gmpy2 import mpq

from exactgame.checking.delay.endless import Potentials
from exactgame.checking.delay.process import Node
from exactgame.exact.numbers import Mpq, decimal_text, number_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, Json
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Path, Steps
from exactgame.games.delay.automata import Automaton, Lottery, State
from exactgame.report.document import Document, Line, Math, Paragraph, Table, counted, joined
from exactgame.running import tick

MAX_SHOWN = 24
"""The most states that a document lists."""
LONGEST = 10**40
_FRACTION = re.compile(r"(-?[0-9]{1,99})/([1-9][0-9]{0,99})")


def spelt(board: BoardGame, automaton: Automaton, convert: Callable[[Term], Any]) -> dict[str, Any]:
    """The table that a claim or a JSON answer has, with each chance converted."""
    text = cache(partial(steps_text, board))

    def lottery(chances: Lottery) -> Any:
        if list(chances.values()) == [1]:
            return min(chances)
        return {name: convert(chance) for name, chance in chances.items()}

    def state(own: State) -> dict[str, Any]:
        rules = {text(key): lottery(after) for key, after in own.next.items()}
        steps = {text((step,)): convert(chance) for step, chance in own.steps.items()}
        return {"step": steps} | ({"next": rules} if rules else {})

    states = {name: state(own) for name, own in automaton.states.items()}
    return {"start": lottery(automaton.start), "states": states}


def steps_text(board: BoardGame, steps: Steps) -> str:
    return ",".join(Path((step,)).text(sum(board.moves, ())) for step in steps) or "*"


def labelled_weights(board: BoardGame, automaton: Automaton) -> list[tuple[str, Line]]:
    text = cache(partial(steps_text, board))
    weights: list[tuple[str, Line]] = [(f"start in {s}", p) for s, p in automaton.start.items()]
    for name, state in automaton.states.items():
        weights += [(f"state {name}: step {text((k,))}", p) for k, p in state.steps.items()]
        for key, after in state.next.items():
            weights += [(f"state {name}: after {text(key)} to {s}", p) for s, p in after.items()]
    return [(label, weight) for label, weight in weights if weight != 0]


def readable(number: Term) -> Line:
    """A long fraction as a decimal, if that is exactly the same."""
    if not isinstance(number, Fraction) or number.denominator <= 100:
        return number
    places = next((k for k in range(40) if 10**k % number.denominator == 0), 0)
    return Math(decimal_text(number, places)) if places else number


def describe(board: BoardGame, automaton: Automaton) -> Document:
    def shown(steps: Steps) -> Line:
        return Math(steps_text(board, steps), tight=True) if steps else "any"

    def lottery(chances: Lottery) -> Line:
        if list(chances.values()) == [1]:
            return min(chances)
        return joined((name, " with ", readable(chance)) for name, chance in chances.items())

    count = len(automaton.states)
    listed = count if count <= MAX_SHOWN else MAX_SHOWN // 4
    opening = f"It has {counted(count, 'state')}"
    chances = (chance for own in automaton for chance in own.values())
    if count > MAX_SHOWN and any(getattr(x, "denominator", 1) > LONGEST for x in chances):
        return [Paragraph(f"{opening}, whose chances are long fractions. A JSON answer has them.")]
    rows: list[Sequence[Line]] = []
    for name, state in islice(automaton.states.items(), listed):
        lead = name
        for step, chance in state.steps.items():
            told = {key[:1]: after for key, after in state.next.items() if key[1:] == (step,)}
            if len(told) < max(map(len, board.moves)) and (
                other := state.next.get((step,)) or state.next.get(())
            ):
                told[()] = other
            if len(told) > 1 and all(after == next(iter(told.values())) for after in told.values()):
                told = {(): told.popitem()[1]}
            cells: Sequence[Line] = (lead, shown((step,)), readable(chance))
            for key, after in told.items() or [((), {})]:
                rows.append((*cells, shown(key) if after else "", lottery(after)))
                cells, lead = ("", "", ""), ""
    width = 5 if any(row[3] for row in rows) else 3
    header = ("state", "step", "probability", "told", "next state")
    rest = f" These are the first {listed}, and a JSON answer has them all." * (listed < count)
    return [
        Paragraph((f"{opening}, and starts in ", lottery(automaton.start), f".{rest}")),
        Table(header[:width], [row[:width] for row in rows]),
    ]


def write_potentials(potentials: Potentials) -> Json:
    """By state, and then by the displacement and the opponent's step: the gain and the bias."""
    table: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for node, gain in potentials.gains.items():
        key = f"{node.displacement}" + ("" if node.told is None else f",{node.told}")
        table[node.state][key] = [number_text(gain), number_text(potentials.biases[node])]
    return dict(table)


def read_potentials(data: Field) -> Potentials:
    gains, biases = {}, {}
    for state, nodes in data.entries().items():
        tick()
        for key, pair in nodes.entries().items():
            if not (match := re.fullmatch(r"([0-9]{1,9})(?:,(-?[0-9]{1,9}))?", key)):
                raise pair.error(
                    "a key is a displacement, and then a comma and the opponent's step"
                )
            node = Node(state, int(match[1]), int(match[2]) if match[2] else None)
            gains[node], biases[node] = map(_number, pair.items(2))
    return Potentials(gains, biases)


def _number(item: Field) -> Mpq:
    """Like `Field.number`, but quick on the plain fractions that fill a large certificate."""
    match = _FRACTION.fullmatch(item.data) if isinstance(item.data, str) else None
    return mpq(int(match[1]), int(match[2])) if match else item.number()
