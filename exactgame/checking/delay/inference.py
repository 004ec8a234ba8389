"""The behavioural form of an automaton (Kuhn 1953).

Its states are what the opponent can infer about the true state, by Bayes's rule, from the moves. It
gives every play the same chance, and the opponent can follow its states exactly.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any

from exactgame.errors import UndecidedError
from exactgame.exact.numbers import Mpq, to_mpq
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Steps
from exactgame.games.delay.automata import Automaton, Lottery, State
from exactgame.running import tick

MAX_INFERRED = 50_000
"""The most states of a behavioural form."""


def behavioural(
    board: BoardGame,
    player: int,
    automaton: Automaton,
    rounds: int | None,
    limit: int = MAX_INFERRED,
) -> Automaton:
    """An automaton that plays alike for so many rounds, or for ever, and draws no state."""
    names: dict[frozenset[tuple[str, Mpq]], str] = {}
    waiting: list[tuple[Mapping[str, Mpq], int]] = []

    def named(weights: Mapping[str, Any], number: int) -> dict[str, int]:
        total = sum(map(to_mpq, weights.values()))
        belief = {name: to_mpq(weight) / total for name, weight in weights.items() if weight}
        if (key := frozenset(belief.items())) not in names:
            names[key] = str(len(names))
            waiting.append((belief, number))
        return {names[key]: 1}

    start, states = named(automaton.start, 1), {}
    for k, (belief, number) in enumerate(waiting):
        tick()
        if k > limit:
            raise UndecidedError(
                f"what the opponent can infer about its states is past the limit of {limit:,} cases"
            )
        joint: dict[int, dict[str, Mpq]] = defaultdict(dict)
        for name, weight in belief.items():
            for step, chance in automaton.states[name].steps.items():
                if chance:
                    joint[step][name] = weight * to_mpq(chance)
        rules: dict[Steps, Lottery] = {}
        first = [None] * (k == player == 0)
        for told, step in product([*first, *board.moves[1 - player]], joint):
            after: dict[str, Mpq] = defaultdict(int)
            for name, weight in joint[step].items():
                for target, chance in automaton.after(name, told, step).items():
                    after[target] += weight * to_mpq(chance)
            if rounds is None or number < rounds:
                rules[(step,) if told is None else (told, step)] = named(after, number + 1)
        states[str(k)] = State({step: sum(own.values()) for step, own in joint.items()}, rules)
    return Automaton(start, states)
