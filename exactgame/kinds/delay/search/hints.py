"""What proves or refutes a claim about an automaton, on a board with no last round."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from exactgame.checking.delay.endless import Rebuttal
from exactgame.checking.delay.inference import behavioural
from exactgame.checking.delay.process import Node, Process, Stage, mean
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Steps
from exactgame.games.delay.automata import Automaton, Lottery, State
from exactgame.games.delay.game import EndlessGame
from exactgame.kinds.delay.automata import steps_text
from exactgame.kinds.delay.search.endless import pieces_of
from exactgame.kinds.delay.search.iteration import FINEST_FLOAT, Iteration, Precision
from exactgame.kinds.delay.search.potentials import SMALL, Evaluation, approximate, exact
from exactgame.report.document import counted
from exactgame.running import unless_undecided
from exactgame.solvers.options import Options

MAX_EXACT = 1_000
MAX_PAIRS = 20_000
"""The most nodes of a process for exact potentials, and of a process of two automata."""
MAX_REPLIES = 5
"""How many of the search's ever finer automata are tried as replies."""
SHOWN_CHOICES = 8


def hints_for(game: EndlessGame, player: int, strategy: Automaton) -> Iterator[object]:
    """Its own potentials; then the reply that they suggest; then the opponent's best automata."""
    board = game.board
    for form in _forms(board, player, strategy):
        process = Process(board, player, form)
        for found in _evaluations(process, process.stages()):
            yield replace(found.potentials, inferred=form is not strategy)
            yield from _rebuttals(board, player, strategy, *_tracking(process, player, found))
    with unless_undecided():
        for piece in islice(pieces_of(game, Options(for_claims=True)), MAX_REPLIES):
            reply = piece.strategies[1 - player]
            name = f"an automaton of {counted(len(reply.states), 'state')}"
            yield from _rebuttals(board, player, strategy, reply, name)
            yield Rebuttal(reply, name, piece.hints[1 - player], against_all=True)


def _forms(board: BoardGame, player: int, strategy: Automaton) -> Iterator[Automaton]:
    yield strategy
    with unless_undecided():
        yield behavioural(board, player, strategy, None, SMALL)


def _evaluations(process: Process, stages: Mapping[Node, Stage]) -> Iterator[Evaluation]:
    if len(stages) > SMALL:
        span = Iteration(process.board).span
        yield approximate(process, stages, span, Precision(FINEST_FLOAT, floats=True))
    if len(stages) <= MAX_EXACT:
        yield exact(process, stages)


def _rebuttals(
    board: BoardGame, player: int, strategy: Automaton, reply: Automaton, name: str
) -> Iterator[Rebuttal]:
    process = Process(board, 1 - player, reply, strategy)
    with unless_undecided():
        found = next(_evaluations(process, process.stages(MAX_PAIRS)))
        yield Rebuttal(reply, name, found.potentials)


def _tracking(process: Process, player: int, found: Evaluation) -> tuple[Automaton, str]:
    """The reply that follows the automaton's states, by a guess where those are drawn by lot."""
    names = {node: str(k) for k, node in enumerate(found.choices)}
    board, automaton = process.board, process.automaton
    states = {}
    for node, name in names.items():
        reply = process.replies[found.choices[node]]
        rules: dict[Steps, Lottery] = {}
        for step, chance in automaton.states[node.state].steps.items():
            there = (node.displacement + step + reply) % board.nodes
            lottery = automaton.after(node.state, node.told, step) if chance else {}
            if after := {names[Node(s, there, reply)]: p for s, p in lottery.items() if p}:
                rules[step, reply] = after
        states[name] = State({reply: 1}, rules)
    gains = [mean(chances, found.potentials.gains) for chances in process.starts]
    k = gains.index(min(gains))
    start = {names[node]: chance for node, chance in process.starts[k].items()}
    if player:
        states["first"], start = State({process.replies[k]: 1}, {(): start}), {"first": 1}
    if len(steps := {step for state in states.values() for step in state.steps}) == 1:
        return Automaton(start, states), f"the path ({steps_text(board, tuple(steps))})"
    choices = [
        f"state {x.state} at {x.displacement}"
        + ("" if x.told is None else f" after {steps_text(board, (x.told,))}")
        + f": {steps_text(board, (process.replies[k],))}"
        for x, k in islice(found.choices.items(), SHOWN_CHOICES)
    ]
    listed = "; ".join([*choices, *["…"] * (len(names) > SHOWN_CHOICES)])
    by = "by its last state, the displacement there and the reply's own last step"
    return Automaton(start, states), f"the reply that steps {by} ({listed})"
