"""Lower bounds on a decision process: what is left of a game when one strategy is fixed.

The opponent minimises, and may use any strategy, with memory and chance. Write X(n) for the state
after n stages and S(n) for their expected payoff. Every function is 0 once play has stopped.

A comparison that is false is never relied on, so the arguments hold where it means "not proved".
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from exactgame.exact.ordered import Number, Rationals
from exactgame.games.stochastic.game import State
from exactgame.games.stochastic.graphs import parts
from exactgame.running import tick

Amounts: TypeAlias = Mapping[int, Number]


class Move(NamedTuple):
    reward: Number
    chances: Mapping[int, Number]

    def expected(self, amounts: Amounts) -> Number:
        """The mean of a function of the next state."""
        return sum(chance * amounts[state] for state, chance in self.chances.items())

    def worth(self, amounts: Amounts) -> Number:
        total = self.reward
        for state, chance in self.chances.items():
            total = total + chance * amounts[state]
        return total


Stage: TypeAlias = Sequence[Sequence[Move]]
Process: TypeAlias = Mapping[int, Sequence[Move]]


def stage_of(state: State, field: Rationals, discount: Number, scale: Number = 1) -> Stage:
    """The state's matrix, with each chance times `discount` and each payoff times `scale`."""
    number = field.number
    return [
        [Move(number(x) * scale, {k: number(p) * discount for k, p in moves}) for x, moves in row]
        for row in state.cells
    ]


def mixed(moves: Iterable[Move], mix: Iterable[Number], sign: int = 1) -> Move:
    """The lottery over some moves, with the reward times `sign`."""
    reward, chances = 0, dict[int, Number]()
    for move, weight in zip(moves, mix, strict=True):
        if weight:
            reward = reward + weight * move.reward
            for state, chance in move.chances.items():
                more = weight * chance
                chances[state] = chances[state] + more if state in chances else more
    return Move(sign * reward, chances)


def replies(stage: Stage, player: int, mix: Sequence[Number]) -> list[Move]:
    """The opponent's choices against a mixture. Rewards are the player's own."""
    return [
        mixed(line, mix, 1 - 2 * player) for line in (stage if player else zip(*stage, strict=True))
    ]


def end_components(process: Process) -> dict[int, list[Move]]:
    """Among them are all moves that can be repeated for ever, by state (de Alfaro, 1997).

    Such a move never leaves its strongly connected part, so it is never struck out.
    """
    kept = {state: list(moves) for state, moves in process.items()}
    while True:
        tick()
        arcs = {s: {t for move in moves for t in move.chances} for s, moves in kept.items()}
        staying = {}
        for part in map(set, parts(arcs)):
            for state in part if len(part) > 1 or part <= arcs[min(part)] else ():
                if moves := [move for move in kept[state] if not _leaves(move, part)]:
                    staying[state] = moves
        if sum(map(len, staying.values())) == sum(map(len, kept.values())):
            return staying
        kept = staying


def _leaves(move: Move, part: set[int]) -> bool:
    return bool(sum(chance for state, chance in move.chances.items() if state in part) < 1)


def bounds_total(process: Process, amounts: Amounts) -> bool:
    """True proves lim inf S(n) >= u(X(0)), where u is `amounts`.

    Each move must have a slack, its reward plus the next u less the present u, of at least 0. Then
    S(n) = u(X(0)) - E u(X(n)) + E(the slacks so far). If the last term grows without bound, so does
    S(n). Otherwise, almost surely, play stops or settles among moves without slack that can be
    repeated for ever. There u must be at most 0, so that lim sup E u(X(n)) <= 0.

    So a solution of Shapley's equation bounds the total only with that second condition.
    """

    def slack(state: int, move: Move) -> Number:
        return move.worth(amounts) - amounts[state]

    if not _every(process, lambda state, move: slack(state, move) >= 0):
        return False
    endless = end_components(process)
    tight = {s: [move for move in moves if not slack(s, move) > 0] for s, moves in endless.items()}
    return all(amounts[s] <= 0 for s in endless) or all(
        amounts[s] <= 0 for s in end_components(tight)
    )


def bounds_average(process: Process, gains: Amounts, biases: Amounts) -> bool:
    """True proves lim inf S(n)/n >= g(X(0)), for the gains g and the biases h (Howard, 1960).

    No move lowers the expected g. One that does not raise it has r + E h' >= g + h. With a large
    multiple of g added to h, that holds for every move, and summing gives S(n) >= n·g(X(0)) - O(1).
    """

    def fits(state: int, move: Move) -> bool:
        rise = move.expected(gains) - gains[state]
        return bool(rise >= 0 and (move.worth(biases) >= gains[state] + biases[state] or rise > 0))

    return _every(process, fits)


def _every(process: Process, test: Callable[[int, Move], bool]) -> bool:
    for state, moves in process.items():
        tick()
        if not all(test(state, move) for move in moves):
            return False
    return True
