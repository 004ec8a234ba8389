"""Seeded random trees as nested tuples, with their normal forms worked out by plain recursion."""

import itertools
import random
from fractions import Fraction
from typing import NamedTuple

from exactgame.formats.efg import read_efg


class Node(NamedTuple):
    payoff: Fraction
    mover: object = None  # 0, 1, "chance", or None at a leaf
    infoset: int = 0
    children: tuple = ()
    chances: tuple = ()


def random_tree(seed, recall=True, depth=4, most_sets=4):
    """Players see random signals of what happens. Without recall they forget at random."""
    rng = random.Random(seed)
    sets = ({}, {})
    sight = rng.choice([0, 0, 0, 0.3, 0.6, 1])

    def grow(left, seen, turn):
        payoff = Fraction(rng.randint(-4, 4), rng.choice([1, 1, 2]))
        mover = rng.choice([*[turn] * 8, 1 - turn, "chance", "chance"])
        if not left or (left < depth and rng.random() < 0.1):
            return Node(payoff)
        count, number, chances = rng.choice([1, 2, 2, 2, 2, 2, 3, 3]), 0, ()
        if mover == "chance":
            odds = [rng.randint(0, 3) for _ in range(count - 1)] + [1]
            chances = tuple(Fraction(k, sum(odds)) for k in odds)
        else:
            key = seen[mover] if recall else rng.randrange(most_sets - 1 - seed % 2)
            if key not in sets[mover] and len(sets[mover]) == most_sets:
                return Node(payoff)
            number, count = sets[mover].setdefault(key, (len(sets[mover]) + 1, count))
        told = [p == mover or rng.random() < sight for p in (0, 1)]
        views = [
            [(*seen[p], (mover, number, k)) if told[p] else seen[p] for p in (0, 1)]
            for k in range(count)
        ]
        children = tuple(grow(left - 1, view, turn ^ (mover == turn)) for view in views)
        return Node(payoff * (rng.random() < 0.2), mover, number, children, chances)

    return grow(depth, [(), ()], rng.randrange(2))


def nodes(node):
    yield node
    for child in node.children:
        yield from nodes(child)


def efg(tree):
    lines = ['EFG 2 R "" { "Player 1" "Player 2" }']
    for k, node in enumerate(nodes(tree), 1):
        outcome = f'{k} "" {{ {node.payoff}, {-node.payoff} }}'
        if node.mover is None:
            lines.append(f't "" {outcome}')
        elif node.mover == "chance":
            actions = " ".join(f'"a{j}" {p}' for j, p in enumerate(node.chances))
            lines.append(f'c "" {k} "" {{ {actions} }} {outcome}')
        else:
            actions = " ".join(f'"a{j}"' for j in range(len(node.children)))
            where = f'{node.mover + 1} {node.infoset} "s{node.infoset}"'
            lines.append(f'p "" {where} {{ {actions} }} {outcome}')
    return "\n".join(lines) + "\n"


def game_of(tree):
    return read_efg(efg(tree), "random.efg")


def action_counts(tree, player):
    return dict(
        sorted({n.infoset: len(n.children) for n in nodes(tree) if n.mover == player}.items())
    )


def pure_strategies(tree, player):
    """Each as a behaviour strategy, by the names that `efg` gives."""
    counts = action_counts(tree, player)
    return [
        {f"s{number}": {f"a{action}": 1} for number, action in zip(counts, actions, strict=True)}
        for actions in itertools.product(*map(range, counts.values()))
    ]


def expected(node, pair):
    """The payoff when both play behaviour strategies."""
    chances = node.chances
    if node.mover in (0, 1):
        row = pair[node.mover].get(f"s{node.infoset}", {})
        chances = [row.get(f"a{k}", 0) for k in range(len(node.children))]
    pairs = zip(chances, node.children, strict=True)
    return node.payoff + sum(p * expected(child, pair) for p, child in pairs if p)


def normal_form(tree):
    columns = pure_strategies(tree, 1)
    return [[expected(tree, (x, y)) for y in columns] for x in pure_strategies(tree, 0)]


def secured(tree, player, strategy):
    """What a behaviour strategy or a mixture earns against the best pure reply."""
    if isinstance(strategy, dict):
        parts = [(1, strategy)]
    else:
        parts = [(w, {name: {a: 1} for name, a in plan.items()}) for w, plan in strategy]
    return (min, max)[player](
        sum(w * expected(tree, (own, reply) if player == 0 else (reply, own)) for w, own in parts)
        for reply in pure_strategies(tree, 1 - player)
    )


def random_behaviour(rng, tree, player):
    behaviour = {}
    for number, count in action_counts(tree, player).items():
        odds = [rng.randint(0, 2) for _ in range(count)]
        odds[rng.randrange(count)] += 1
        behaviour[f"s{number}"] = {f"a{j}": Fraction(k, sum(odds)) for j, k in enumerate(odds)}
    return behaviour
