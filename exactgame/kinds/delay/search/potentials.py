"""Find a gain and a bias for each node of an automaton's process, and the best choices there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from exactgame.checking.delay.endless import Potentials
from exactgame.checking.delay.process import Node, Process, Stage, mean
from exactgame.exact.numbers import Mpq
from exactgame.games.delay.automata import Automaton
from exactgame.kinds.delay.search.iteration import Precision, decimal_unit
from exactgame.polyhedra.program import LinearProgram
from exactgame.polyhedra.solving import solve_program
from exactgame.running import tick

SMALL = 120
"""The most nodes for which the potentials are exact at the first try."""
MAX_SWEEPS = 3_000
WORK = 20_000_000
"""How many transitions, in all, relative value iteration may visit in floats."""


class Evaluation(NamedTuple):
    gain: Mpq
    """At the start, for a round, to the automaton's own player."""
    potentials: Potentials
    choices: Mapping[Node, int]


class Side(NamedTuple):
    """An automaton, with what it secures for a move to its own player."""

    amount: Mpq
    automaton: Automaton
    potentials: Potentials


def _evaluation(
    process: Process, potentials: Potentials, choices: Mapping[Node, int]
) -> Evaluation:
    gain = min(mean(chances, potentials.gains) for chances in process.starts)
    return Evaluation(gain, potentials, choices)


def exact(process: Process, stages: Mapping[Node, Stage]) -> Evaluation:
    """By Hordijk and Kallenberg's linear program, whose dual gives the choices."""
    index, size = {node: k for k, node in enumerate(stages)}, len(stages)
    rows, bounds = [], []
    for node, (reward, choices) in stages.items():
        for chances in choices:
            drift = {index[target]: -chance for target, chance in chances.items()}
            drift[index[node]] = drift.get(index[node], 0) + 1
            drift = {k: entry for k, entry in drift.items() if entry}
            rows += [{index[node]: 1} | {size + k: entry for k, entry in drift.items()}, drift]
            bounds += [reward, 0]
    equations = set(range(len(rows) if len(rows) == 2 * size else 0))  # There is nothing to choose.
    objective, free = dict.fromkeys(range(size), 1), set(range(2 * size))
    found = solve_program(LinearProgram(2 * size, objective, rows, bounds, equations, free))
    prices = zip(found.dual[::2], found.dual[1::2], strict=True)
    best = {}
    for node, stage in stages.items():
        own = list(islice(prices, len(stage.choices)))
        best[node] = own.index(max(own))
    gains, biases = (dict(zip(stages, found.primal[k:], strict=False)) for k in (0, size))
    return _evaluation(process, Potentials(gains, biases), best)


def approximate(
    process: Process,
    stages: Mapping[Node, Stage],
    span: Mpq,
    precision: Precision,
    guess: Callable[[Node], Any] = lambda node: 0,
) -> Evaluation:
    """By relative value iteration, damped against cycles, in units of the labels' span."""
    index = {node: k for k, node in enumerate(stages)}
    rows = [chances for stage in stages.values() for chances in stage.choices]
    targets = np.array([index[node] for chances in rows for node in chances])
    weights = precision.array([chance for chances in rows for chance in chances.values()])
    firsts = np.cumsum([0, *map(len, rows[:-1])])
    least = min(stage.reward for stage in stages.values())
    rewards = precision.array([(stage.reward - least) / span for stage in stages.values()])
    biases = precision.array(list(map(guess, stages)))
    slack = 0 * biases
    for _ in range(min(MAX_SWEEPS, WORK // len(targets) // (1 if precision.is_float else 30)) + 1):
        tick()
        means = np.add.reduceat(weights * biases[targets], firsts).reshape(len(stages), -1)
        before, slack = slack, rewards + means.min(axis=1) - biases
        biases = precision.array(biases + (slack - slack[-1]) * 3 / 4)
        if abs(slack - before).max() <= precision.margin / 256:
            break
    unit = decimal_unit(precision.loss * span / 256)
    found = {x: mpq(h) * span // unit * unit for x, h in zip(stages, biases.tolist(), strict=True)}
    choices = dict(zip(stages, means.argmin(axis=1).tolist(), strict=True))
    return _evaluation(process, _with_gains(stages, found, unit), choices)


def _with_gains(stages: Mapping[Node, Stage], biases: dict[Node, Mpq], unit: Mpq) -> Potentials:
    """The best gains that these biases prove, with one gain for each strongly connected part.

    A node to which play cannot return is given whatever bias it needs.
    """
    import networkx

    graph = networkx.DiGraph()
    graph.add_edges_from((x, y) for x, stage in stages.items() for c in stage.choices for y in c)
    gains: dict[Node, Mpq] = {}
    parts = networkx.condensation(graph)
    for k in reversed(list(networkx.topological_sort(parts))):
        tick()
        part = parts.nodes[k]["members"]
        limits, slacks = [], []
        for node in part:
            reward, choices = stages[node]
            for chances in choices:
                slacks.append(reward + mean(chances, biases) - biases[node])
                if exits := {x: chance for x, chance in chances.items() if x not in part}:
                    limits.append(mean(exits, gains) / sum(exits.values()))
        is_passing = len(part) == 1 and not graph.has_edge(node, node)
        gain = min(limits if is_passing else limits + slacks) // unit * unit
        if is_passing:
            biases[node] += (min(slacks) - gain) // unit * unit
        gains |= dict.fromkeys(part, gain)
    return Potentials({node: gains[node] for node in stages}, biases)
