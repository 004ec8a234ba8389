"""Write an .efg file that Gambit reads as the same game."""

from functools import cache

from exactgame.exact.numbers import number_text
from exactgame.exact.terms import Term
from exactgame.formats import gambit
from exactgame.formats.gambit import Labeller
from exactgame.games.tree import CHANCE, LEAF, TreeGame


def efg_text(game: TreeGame) -> str:
    """The game as an .efg file. Player 2 is paid the game's constant at the leaves."""
    gambit.require_numbers(game, ".efg")
    labeller = Labeller()
    sets = _infoset_texts(game, labeller)
    labels = labeller.distinct(game.node_labels.values(), blanks=True)
    names = dict(zip(game.node_labels, labels, strict=True))
    outcomes: dict[tuple[Term, bool], str] = {(0, False): "0"}
    lines = [labeller.header("EFG 2", game.title, game.players), '""', ""]
    for node, (index, payoff) in enumerate(zip(game.nodes, game.payoffs, strict=True)):
        leaf = index == LEAF
        if (outcome := outcomes.get((payoff, leaf))) is None:
            name = f"pays {number_text(payoff)}{'' if leaf else ' on the way'}"
            pair = gambit.pair_text(payoff, game.constant if leaf else 0)
            outcome = outcomes[payoff, leaf] = f'{len(outcomes)} "{name}" {{ {pair} }}'
        word, details = ("t", "") if leaf else sets[index]
        label = names.get(node, '""')
        lines.append(f"{word} {label} {details}{outcome}")
    return "\n".join(lines) + "\n"


def _infoset_texts(game: TreeGame, labeller: Labeller) -> dict[int, tuple[str, str]]:
    """For each information set, the word that starts its nodes, and what follows their names."""
    texts = {}
    distinct = cache(labeller.distinct)
    for mover in (0, 1, CHANCE):
        own = {k: infoset for k, infoset in enumerate(game.infosets) if infoset.player == mover}
        names = labeller.distinct((infoset.label for infoset in own.values()), blanks=True)
        for (index, infoset), name in zip(own.items(), names, strict=True):
            actions = distinct(infoset.actions)
            if mover == CHANCE:
                pairs = zip(actions, infoset.probabilities, strict=True)
                actions = [f"{action} {number_text(chance)}" for action, chance in pairs]
            details = f"{infoset.number} {name} {{ {' '.join(actions)} }} "
            texts[index] = ("c", details) if mover == CHANCE else ("p", f"{mover + 1} {details}")
    return texts
