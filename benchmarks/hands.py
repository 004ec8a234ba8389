"""How many seeded betting trees are solved exactly, and how they compare with a grid of hands.

Usage: python -m benchmarks.hands [COUNT [HANDS]]
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import highspy
import numpy as np

import exactgame as eg
from exactgame.drawing.floats import evaluate_floats
from exactgame.exact.parser import parse_term

Nodes = dict[str, dict[str, Any]]


def betting_tree(seed: int) -> Nodes:
    """One round with an ante of 1 and up to three bets. The first bet may have two sizes."""
    rng = random.Random(seed)
    nodes: Nodes = {}
    most = rng.choice([1, 2, 2, 3, 3, 3])

    def size() -> Fraction:
        return Fraction(rng.choice([1, 2, 3, 4, 5, 6, 8]), rng.choice([1, 1, 2]))

    def node(name: str, player: int, stakes: list[Fraction], bets: int, checked: bool) -> str:
        actions: dict[str, str] = {}
        nodes[name] = {"player": player + 1, "actions": actions}
        showdown, fold = f"({max(stakes)})*sign(s - t)", str(stakes[1] if player else -stakes[0])
        if stakes[player] < max(stakes):
            actions |= {"fold": fold, "call": showdown}
        elif checked or rng.random() < 0.15:
            actions["check"] = showdown
        elif rng.random() < 0.15:
            actions["fold"] = fold
        else:
            actions["check"] = node(f"{name}k", 1 - player, stakes, bets, True)
        if bets < most and (bets == 0 or rng.random() < 0.85):
            sizes = {size() for _ in range(1 if bets else rng.choice([1, 1, 2]))}
            for k, bet in enumerate(sorted(sizes)):
                raised = list(stakes)
                raised[player] = max(stakes) + bet
                actions[f"bet {bet}"] = node(f"{name}b{k}", 1 - player, raised, bets + 1, checked)
        return name

    node("n", 0, [Fraction(1)] * 2, 0, False)
    return nodes


def grid_value(nodes: Nodes, hands: int) -> float:
    """The value with so many evenly spaced hands, in floats. The first node is the root.

    It shares no code with the solver. Player 1 picks weights for each hand and sequence, and each
    hand of player 2 is worth no more than any of its replies leaves.
    """
    solver: Any = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    s, t = np.meshgrid(*[(np.arange(hands) + 0.5) / hands] * 2)
    columns = 0

    def unknowns(low: float, high: float, cost: float = 0) -> Any:
        nonlocal columns
        for _ in range(hands):
            solver.addCol(cost, low, high, 0, [], [])
        columns += hands
        return np.arange(columns - hands, columns)

    def rows(parts: list[tuple[Any, Any]], high: float) -> None:
        matrix = np.zeros((hands, columns))
        for own, block in parts:
            matrix[:, own] += block
        for row in matrix:
            (used,) = row.nonzero()
            solver.addRow(0, high, len(used), used, row[used])

    def earned(name: str, weights: Any) -> Iterator[tuple[Any, Any]]:
        """What player 1 gets from this node on, by player 2's hand, as blocks of coefficients."""
        if name not in nodes:
            yield weights, evaluate_floats(parse_term(name), {"s": s, "t": t}) / hands
            return
        following = [str(each) for each in nodes[name]["actions"].values()]
        if nodes[name]["player"] == "chance":
            for each in following:
                yield from ((own, block / len(following)) for own, block in earned(each, weights))
        elif nodes[name]["player"] == 1:
            shares = [unknowns(0, 1) for _ in following]
            rows([(weights, -np.eye(hands)), *((each, np.eye(hands)) for each in shares)], 0)
            for each, share in zip(following, shares, strict=True):
                yield from earned(each, share)
        else:
            worth = unknowns(-np.inf, np.inf)
            for each in following:
                rows([(worth, -np.eye(hands)), *earned(each, weights)], np.inf)
            yield worth, np.eye(hands)

    total = unknowns(-np.inf, np.inf, -1 / hands)
    rows([(total, -np.eye(hands)), *earned(next(iter(nodes)), unknowns(1, 1))], np.inf)
    solver.run()
    return -float(solver.getObjectiveValue())


def main(count: int = 50, hands: int = 100) -> None:
    exact, slowest, total, widest, furthest = 0, 0.0, 0.0, 0.0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(count):
            file, nodes = Path(folder, f"tree-{seed}.json"), betting_tree(seed)
            game = {"kind": "tree", "hands": ["s", "t"], "nodes": nodes}
            file.write_text(json.dumps({"game": game}))
            start = time.process_time()
            answer = json.loads(eg.solve(eg.load(str(file))).render("json"))
            seconds = time.process_time() - start
            slowest, total = max(slowest, seconds), total + seconds
            low, high = map(Fraction, answer.get("bounds") or [answer["value"]] * 2)
            exact, widest = exact + (low == high), max(widest, float(high - low))
            if hands:
                furthest = max(furthest, abs(grid_value(nodes, hands) - float(low)))
    print(f"{exact} of {count} solved exactly; the widest bounds are {widest:.1e} apart")
    if hands:
        print(f"the values differ from those with {hands} hands by at most {furthest:.1e}")
    print(f"CPU seconds: {total:.1f} in all, and at most {slowest:.1f} for one tree")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
