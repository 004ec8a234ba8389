"""Betting trees in which each player holds a private number, and their strategies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

from exactgame.errors import InputError
from exactgame.exact.points import defined
from exactgame.exact.terms import Term, all_of, any_of, free_names, make, parts_of, symbol
from exactgame.games.base import PLAYERS, Game
from exactgame.games.tree import CHANCE, TreeGame
from exactgame.games.tree.recall import forgetting

MAX_NODES = 5_000

Row: TypeAlias = Mapping[str, Term]
"""The probability of each action, by name, as a formula in the player's hand. Zeros may go."""


class Stretch(NamedTuple):
    """The hands from the end of the stretch before, or from 0, up to `end`."""

    end: Term
    row: Row
    """Empty if these hands never come to the information set."""


Strategy: TypeAlias = Mapping[str, tuple[Stretch, ...]]
"""For the name of each information set, stretches that end at 1. `formulas` gives their meaning."""


class Decision(NamedTuple):
    """An information set, in the sequence form."""

    name: str
    parent: int
    """The player's own sequence that leads to it."""
    actions: Mapping[str, int]
    """The sequence that each action makes."""


@dataclass(frozen=True, repr=False)
class HandsGame(Game):
    """Each player is dealt a hand, independent and uniform on [0, 1], and then the tree is played.

    A player sees their own hand, and what the tree's information sets show. Payoffs may depend on
    both hands. As usual in measure theory, what happens with probability 0 does not count.
    """

    kind = "hands"

    tree: TreeGame
    hands: tuple[str, str] = ("s", "t")

    def __post_init__(self) -> None:
        if self.hands[0] == self.hands[1]:
            raise InputError("the two hands must have different names")
        if self.tree.size > MAX_NODES:
            raise InputError(f"a tree with hands is past the limit of {MAX_NODES:,} nodes")
        chances = (p for infoset in self.tree.infosets for p in infoset.probabilities)
        if used := free_names(self.tree.constant, *chances) & self.variables:
            raise InputError(
                f"only payoffs may depend on the hand {min(used)}, and no chance or constant"
            )
        if used := free_names(self.where) & self.variables:
            raise InputError(f"'where' is for parameters, but {min(used)} is a hand")
        for player in PLAYERS:
            if lapse := forgetting(self.tree, player):
                raise InputError(f"a tree with hands needs perfect recall, but {lapse}")

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(self.hands)

    @property
    def size(self) -> int:
        return self.tree.size

    def terms(self) -> Iterator[Term]:
        return self.tree.terms()

    def map_terms(self, change: Callable[[Term], Term]) -> HandsGame:
        return replace(self, tree=self.tree.map_terms(change))

    def requirement(self) -> Term:
        """What the parameters alone must satisfy for the payoffs to have a value."""
        needs = parts_of(all_of(*map(defined, self.terms())), "and")
        return all_of(*(part for part in needs if not free_names(part) & self.variables))

    @cached_property
    def decisions(self) -> tuple[Sequence[Decision], ...]:
        """For each player, their information sets, each after the one that leads to it."""
        tree = self.tree
        return tuple(
            [
                Decision(
                    tree.infoset_names[k],
                    parent,
                    dict(zip(tree.infosets[k].choices, span, strict=True)),
                )
                for k, parent, span in tree.sequence_form().trees[player]
            ]
            for player in PLAYERS
        )

    def sequences(self, player: int) -> int:
        """How many sequences of own moves the player has, with the empty one, which is 0."""
        return self.tree.sequence_form().trees[player].size

    @cached_property
    def payoffs(self) -> Mapping[tuple[int, int], Term]:
        """What each pair of sequences pays player 1, times the probability of the chance moves."""
        form = self.tree.sequence_form()
        chance = form.trees[CHANCE]
        odds = chance.weights(self.tree.infosets[k].probabilities for k in chance.infosets)
        parts = defaultdict(list)
        for i, j, k, amount in zip(*form.places, form.amounts, strict=True):
            parts[i, j].append(make("*", odds[k], amount))
        return {pair: make("+", *amounts) for pair, amounts in parts.items()}


def formulas(stretches: Sequence[Stretch], hand: str) -> dict[str, Term]:
    """The probability of each action as one formula in the hand.

    Hands that never come to the information set play as the next ones that do.
    """
    played = [each for each in stretches if each.row]
    actions = dict.fromkeys(action for each in played for action in each.row)
    return {action: _formula(played, action, symbol(hand)) for action in actions}


def _formula(stretches: Sequence[Stretch], action: str, hand: Term) -> Term:
    runs = groupby(stretches, lambda each: each.row.get(action, 0))
    steps = [(list(run)[-1].end, probability) for probability, run in runs]
    if not 1 < len(steps) < 8 or {probability for _, probability in steps} != {0, 1}:
        return _bisected(steps, hand)
    spans = (
        all_of(
            k == 0
            or (
                make("<", steps[k - 1][0], hand)
                if k + 1 < len(steps)
                else make(">", hand, steps[k - 1][0])
            ),
            k + 1 == len(steps) or make("<=", hand, end),
        )
        for k, (end, probability) in enumerate(steps)
        if probability
    )
    return make("if", any_of(*spans), 1, 0)


def _bisected(steps: Sequence[tuple[Term, Term]], hand: Term) -> Term:
    """A step function as nested choices: in a chain if it is short, and else by halves."""
    if len(steps) == 1:
        return steps[0][1]
    half = len(steps) // 2 if len(steps) > 6 else 1
    below = make("<=", hand, steps[half - 1][0])
    return make("if", below, _bisected(steps[:half], hand), _bisected(steps[half:], hand))
