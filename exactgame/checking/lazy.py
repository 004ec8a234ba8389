"""The plays of a lazy tree that a strategy allows. A best reply to it needs no others."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from exactgame.checking.base import BestReply, NotAStrategyError
from exactgame.checking.finite import FiniteChecker
from exactgame.checking.tree import TreeChecker
from exactgame.errors import InputError, excerpt
from exactgame.games.rules.lazy import LazyGame, action_names, set_name
from exactgame.games.rules.listing import list_tree
from exactgame.games.rules.states import after, mover_of, reward_of
from exactgame.games.tree import Behaviour, TreeGame


class LazyChecker(FiniteChecker[LazyGame, Behaviour]):
    def best_reply(self, player: int, strategy: Behaviour, hints: Iterable[Any] = ()) -> BestReply:
        tree, behaviour = allowed_tree(self.game, player, strategy)
        return TreeChecker(tree).best_reply(player, behaviour)


def allowed_tree(game: LazyGame, player: int, strategy: Behaviour) -> tuple[TreeGame, Behaviour]:
    """The tree without the actions that the player never takes, and the strategy in its names."""
    tree = list_tree(_Following(game.root, player, strategy))
    if not tree.is_numeric:
        raise InputError("a lazy tree needs rational numbers, and this one holds a formula")
    rows = {}
    for name, index in tree.named_infosets[player].items():
        infoset = tree.infosets[index]
        if row := strategy.get(set_name(infoset.label)):
            named = zip(infoset.choices, infoset.actions, strict=True)
            rows[name] = {choice: row.get(action, 0) for choice, action in named}
    return tree, rows


class _Following(NamedTuple):
    state: Any
    follower: int
    strategy: Behaviour

    def player(self) -> object:
        return self.state.player()

    def actions(self) -> object:
        offered = self.state.actions()
        if mover_of(self.state.player()) != self.follower:
            return offered
        actions, name = tuple(offered), set_name(self.state.information())
        names, row = action_names(actions), self.strategy.get(name, {})
        if row.keys() - names:
            raise NotAStrategyError(f"the actions at {excerpt(name)} are {', '.join(names)}")
        return [a for a, text in zip(actions, names, strict=True) if row.get(text)] or [_Stuck()]

    def play(self, action: object) -> object:
        if isinstance(action, _Stuck):
            return action
        return _Following(after(self.state, action), self.follower, self.strategy)

    def information(self) -> object:
        return self.state.information()

    def payoff(self) -> object:
        return self.state.payoff()

    def reward(self) -> object:
        return reward_of(self.state)


class _Stuck(NamedTuple):
    """Ends the play where the strategy has no action. The best reply refuses one that gets here."""

    def player(self) -> None:
        return None

    def payoff(self) -> int:
        return 0
