"""CPU seconds for games with states, beside plain value iteration in floats as the peer.

Usage: python -m benchmarks.states [NAME ...]

The peer solves each stage with HiGHS unless it has a saddle point, and proves nothing. The time of
exactgame includes its check. Building the game is counted for neither.
"""

import random
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import highspy
import numpy as np

import exactgame as eg

ACCURACY = 1e-9


def random_game(count: int, shapes: list[tuple[int, int]]) -> eg.Game:
    """Each cell pays from -9 to 9, and leads to three states. The discount is 9/10."""
    rng = random.Random(1)

    def cell() -> tuple[int, dict[int, Fraction]]:
        weights = {k: rng.randint(1, 9) for k in rng.sample(range(count), min(count, 3))}
        total = sum(weights.values())
        return rng.randint(-9, 9), {k: Fraction(weight, total) for k, weight in weights.items()}

    sizes = (shapes[k % len(shapes)] for k in range(count))
    stages = [[[cell() for _ in range(width)] for _ in range(height)] for height, width in sizes]
    return eg.from_states(0, stages.__getitem__, discount="9/10")


WORKLOADS: dict[str, Callable[[], eg.Game]] = {
    "mixing-50": lambda: random_game(50, [(3, 3)]),
    "in-turn-1000": lambda: random_game(1000, [(3, 1), (1, 3)]),
    "inspection-200-50": lambda: eg.load("inspection", n=200, m=50),
    "goofspiel-5": lambda: eg.load("goofspiel", cards=5),
    "goofspiel-6": lambda: eg.load("goofspiel", cards=6),
}


def stage_value(rows: list[list[float]], solver: Any) -> float:
    if (floor := max(map(min, rows))) >= min(map(max, zip(*rows, strict=True))):
        return floor
    matrix, width = np.array(rows), len(rows[0])
    shift, columns = matrix.min() - 1, np.arange(width, dtype=np.int32)
    solver.clearModel()
    solver.addVars(width, np.zeros(width), np.full(width, np.inf))
    solver.changeColsCost(width, columns, -np.ones(width))
    for row in matrix - shift:
        solver.addRow(-np.inf, 1, width, columns, row)
    solver.run()
    return float(shift - 1 / solver.getObjectiveValue())


def value_iteration(game: Any) -> float:
    """Sweeps from the last state to the first. Without a discount, these games need only one."""
    solver, discount = highspy.Highs(), float(game.discount)
    solver.setOptionValue("output_flag", False)
    stages = [
        [[(float(x), [(k, discount * p) for k, p in moves]) for x, moves in row] for row in s.cells]
        for s in game.states
    ]
    values = [0.0] * len(stages)
    while True:
        before = list(values)
        for k, stage in reversed(list(enumerate(stages))):
            rows = [[x + sum(p * values[t] for t, p in moves) for x, moves in row] for row in stage]
            values[k] = stage_value(rows, solver)
        if discount == 1 or np.abs(np.subtract(values, before)).max() < ACCURACY / 10:
            return values[game.start]


def main(names: list[str]) -> int:
    print("| Game | States | exactgame | Value iteration | Ratio |\n|---|---|---|---|---|")
    for name in names or list(WORKLOADS)[:-1]:
        game: Any = WORKLOADS[name]()
        start = time.process_time()
        low, high = eg.solve(game, tolerance="1e-30").bounds
        middle = time.process_time()
        rough = value_iteration(game)
        ours, theirs = middle - start, time.process_time() - middle
        print(
            f"| {name} | {len(game.states):,} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |"
        )
        if high - low > Fraction(1, 10**30) or abs(low - rough) > 1000 * ACCURACY:
            print(f"error: {name}: {float(low)} against {rough}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
