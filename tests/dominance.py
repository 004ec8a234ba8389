"""What is left of a matrix after iterated dominance."""

from exactgame.solvers.dominance import rounds


def undominated(payoffs, *, weak=True, mixtures=False):
    left = tuple(range(len(payoffs))), tuple(range(len(payoffs[0])))
    for step in rounds(payoffs, weak=weak, mixtures=mixtures):
        left = step.rows, step.columns
    return left
