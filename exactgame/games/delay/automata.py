"""A strategy on a board with a delay: a finite automaton that may draw lots.

In each state the player draws a step. By their next turn they have been told the opponent's step
just before that one, and these two steps select a lottery for the next state.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from exactgame.errors import excerpt
from exactgame.exact.terms import Term
from exactgame.games.board.paths import Steps

Lottery: TypeAlias = Mapping[str, Term]
"""The chance of each state, by its name."""


class State(NamedTuple):
    steps: Mapping[int, Term]
    """The chance of each of the player's steps."""
    next: Mapping[Steps, Lottery]
    """By the opponent's step and then the player's own; or by the latter alone; or by neither."""


@dataclass(frozen=True, slots=True)
class Automaton:
    start: Lottery
    states: Mapping[str, State]

    def __iter__(self) -> Iterator[Mapping[int, Term] | Lottery]:
        """Each table of chances, all of which must add up to 1."""
        yield self.start
        for state in self.states.values():
            yield state.steps
            yield from state.next.values()

    def after(self, name: str, told: int | None, step: int) -> Lottery:
        """The next state, by the closest rule. With none it stays. `told` is None in move 1."""
        rules = self.states[name].next
        for key in ((told, step), (step,), ()):
            if key in rules:
                return rules[key]  # type: ignore[index]
        return {name: 1}

    def fault(self, own: Steps) -> str:
        """Why a player with these steps cannot follow it, chances apart; empty if they can."""
        for name, state in self.states.items():
            if illegal := state.steps.keys() - own:
                return (
                    f"the state {excerpt(name)} has the step {min(illegal)}, which is not allowed"
                )
        return ""
