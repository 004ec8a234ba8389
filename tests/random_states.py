"""Seeded games with states, and floating-point solvers that share no code with the package."""

import json
import random
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import numpy as np

import exactgame as eg


def table(*states, **keys):
    """A `[game]` table. Each state is a name, its payoffs and perhaps a `when`."""
    listed = [dict(zip(("name", "payoffs", "when"), state, strict=False)) for state in states]
    return {"kind": "stochastic", "state": listed, **keys}


def load(game, **parameters):
    Path("game.json").write_text(json.dumps({"game": game}))
    return eg.load("game.json", **parameters)


def judged(game, **claim):
    """The claim's entry in the JSON report."""
    return json.loads(eg.verify({"game": game, "claim": [claim]}).render("json"))["claims"][0]


def verdict(game, **claim):
    return judged(game, **claim)["verdict"]


def stored(answer):
    return json.loads(answer.render("json"))


def random_stages(seed, count, shape, stopping=0.0, paying=1.0):
    """Each state's matrix. A cell stops with the chance `stopping`, and else pays with `paying`."""
    rng = random.Random(seed)

    def cell():
        if rng.random() < stopping:
            return rng.randint(-5, 5), {}
        weights = {k: rng.randint(1, 4) for k in rng.sample(range(count), rng.randint(1, 2))}
        chances = {k: Fraction(weight, sum(weights.values())) for k, weight in weights.items()}
        return rng.randint(-5, 5) * (rng.random() < paying), chances

    shapes = [shape or ((2, 1), (1, 2))[k % 2] for k in range(count)]
    return [[[cell() for _ in range(width)] for _ in range(height)] for height, width in shapes]


def matrix_value(matrix):
    """The most that the equalising mixture of any square submatrix secures."""
    best = matrix.min(axis=1).max()
    for size in range(2, min(matrix.shape) + 1):
        for rows, columns in product(*(combinations(range(n), size) for n in matrix.shape)):
            kernel = matrix[np.ix_(rows, columns)] + 1000
            if abs(np.linalg.det(kernel)) > 1e-9:
                weights = np.linalg.solve(kernel.T, np.ones(size))
                if (weights >= 0).all():
                    best = max(best, (weights / weights.sum() @ matrix[list(rows)]).min())
    return best


def value_iteration(stages, discount, rounds):
    values = [0.0] * len(stages)
    for _ in range(rounds):
        values = [
            matrix_value(
                np.array(
                    [
                        [x + discount * sum(p * values[k] for k, p in ps.items()) for x, ps in row]
                        for row in stage
                    ]
                )
            )
            for stage in stages
        ]
    return values


def by_enumeration(stages, discount):
    """The value at the first state, where the players take turns, from all pure strategies."""

    def total(rows, columns):
        cells = [stage[i][j] for stage, i, j in zip(stages, rows, columns, strict=True)]
        chances = np.array([[float(ps.get(k, 0)) for k in range(len(cells))] for _, ps in cells])
        return np.linalg.solve(np.eye(len(cells)) - discount * chances, [x for x, _ in cells])[0]

    return max(
        min(total(rows, columns) for columns in product(*(range(len(s[0])) for s in stages)))
        for rows in product(*(range(len(stage)) for stage in stages))
    )
