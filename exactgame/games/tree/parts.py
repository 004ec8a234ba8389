"""Information sets, strategies, and the names by which strategies refer to sets and actions."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from exactgame.exact.terms import Term

CHANCE = 2
"""Stands beside the players 0 and 1 as the one who moves."""
LEAF = -1
"""Stands for the information set of a node that ends the play."""
MAX_NODES = 20_000_000

ZERO, ONE = Fraction(0), Fraction(1)
NUMBERED = re.compile(r"#[0-9]+")


class Infoset(NamedTuple):
    """The nodes that their mover cannot tell apart. Chance has such sets too."""

    player: int
    number: int
    """Tells the player's sets apart, as labels may be empty or repeat."""
    label: str
    actions: tuple[str, ...]
    probabilities: tuple[Term, ...] = ()
    """For chance, one for each action."""

    @property
    def choices(self) -> tuple[str, ...]:
        """The names of the actions."""
        return _action_names(self.actions)


Behaviour: TypeAlias = Mapping[str, Mapping[str, Term]]
"""For the name of each information set, the probability of each action, by name."""

Plan: TypeAlias = Mapping[str, str]
"""A pure strategy: the action at each information set that its own moves do not rule out."""


class WeightedPlan(NamedTuple):
    weight: Term
    plan: Plan


Mixture: TypeAlias = tuple[WeightedPlan, ...]
Strategy: TypeAlias = Behaviour | Mixture


def pure_row(infoset: Infoset, action: int) -> dict[str, Term]:
    """The probabilities that make sure of one action."""
    choices = infoset.choices
    row: dict[str, Term] = dict.fromkeys(choices, ZERO)
    row[choices[action]] = ONE
    return row


def distinct_names(labels: Sequence[str], numbers: Iterable[int]) -> tuple[str, ...]:
    """Each label where it identifies its bearer, and else the bearer's number, as in `#3`."""
    counts = Counter(labels)
    return tuple(
        label
        if label and counts[label] == 1 and not (label[0] == "#" and NUMBERED.fullmatch(label))
        else f"#{number}"
        for label, number in zip(labels, numbers, strict=True)
    )


@lru_cache(maxsize=4096)
def _action_names(actions: tuple[str, ...]) -> tuple[str, ...]:
    return distinct_names(actions, range(1, len(actions) + 1))
