"""Apply the induction with real parameters to one cell of n."""

from itertools import islice

from exactgame.checking.board.outcomes import Bounded, Case, Outcome
from exactgame.checking.board.parameters import Step, SymbolicReplies
from exactgame.checking.board.rounds import Rounds
from exactgame.checking.cells import fixed, hull
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import Point, Term, all_of, free_names, make, substitute, symbol
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.running import tick

MAX_CASES = 48
"""How many n are checked one by one."""
MAX_STARTS = 12
"""How many of them are tried as the start of the induction."""


def check_bound(
    outcome: Outcome, board: BoardGame, mixture: Mixture, amount: Term, cell: Span
) -> list[Point]:
    """Check the cell's n in turn, until one starts an induction. Labels and weights have no n.

    If that settles nothing, the result is some values of the parameters at which it broke down.
    """
    rounds, name = Rounds.of(board), outcome.name
    region = all_of(board.where, name not in free_names(board.where) or hull(cell, name))
    rise = _rise(amount, rounds)
    symbolic = SymbolicReplies(board, outcome.player, mixture, region, rise or 0)
    replies = symbolic.replies
    repeats = rise is not None and all(path.tail for path in replies.paths)
    # The induction may as well start early, if the cell lies far out.
    is_far = repeats and rounds.at(cell.first) > MAX_CASES
    whole_class = Span(
        cell.first - (cell.first - rounds.span.first) // cell.step * cell.step, None, cell.step
    )
    starts = MAX_STARTS if repeats and (is_far or not cell.is_single) else 0
    left: Span | None = cell
    for n in islice(whole_class if is_far else cell, MAX_CASES):
        start = rounds.at(n) - replies.ending
        if starts and start >= replies.settled:
            starts -= 1
            try:
                proof = _induction(symbolic, rounds, amount, Span(n, None, cell.step), rise or 0)
            except UndecidedError:
                tick()
                proof, starts = None, 0
            if proof is not None:
                outcome.arguments += [*proof[0], Bounded(cell, amount, symbolic, proof[1])]
                return []
        if cell.between(n, n):
            outcome.compare(board.where, n, symbolic.payoff(rounds.at(n)), amount)
            left = outcome.before_failure(cell.between(n + 1))
        if left is None:
            return []
    assert left is not None
    linear = f"with parameters, the induction needs an amount that is linear in {name}"
    outcome.stall(left.first, "no induction step was found" if repeats else linear)
    return symbolic.doubts


def _rise(amount: Term, rounds: Rounds) -> Term | None:
    """By how much the amount rises in a round; None unless it is linear in n."""
    n = symbol(rounds.name)
    rise = simplified(substitute(amount, {rounds.name: n + 1}) - amount)
    linear = rounds.name not in free_names(rise, simplified(amount - rise * n))
    return make("/", rise, rounds.slope) if linear else None


def _induction(
    symbolic: SymbolicReplies, rounds: Rounds, amount: Term, span: Span, rise: Term
) -> tuple[list[Case], Step] | None:
    """Base cases and a step, which prove the bound for an endless span in the whole region."""
    spacing = span.step * rounds.slope
    step = symbolic.step(rounds.at(span.first) - symbolic.replies.ending, spacing, rise)
    if step is None:
        return None
    cases = [
        Case(n, symbolic.payoff(rounds.at(n)), fixed(amount, rounds.name, n))
        for n in islice(span, step.laps * step.period // spacing)
    ]
    player = symbolic.replies.player
    holds = all(symbolic.proves(as_good(player, case.payoff, case.amount)) for case in cases)
    return (cases, step) if holds else None
