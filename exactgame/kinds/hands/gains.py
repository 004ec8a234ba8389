"""The hands with which the opponent gains against a strategy that is not optimal."""

from collections.abc import Sequence
from itertools import groupby
from operator import mul
from typing import NamedTuple

from exactgame.checking.hands.amounts import Amount
from exactgame.checking.hands.cells import Cell, spans
from exactgame.checking.hands.replies import Plan, Reply, integral, weights
from exactgame.checking.hands.signs import Case, at_sample
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, Term, make, substitute
from exactgame.games.hands import HandsGame, Strategy
from exactgame.kinds.base import Details
from exactgame.kinds.hands.search.strategies import tidy
from exactgame.kinds.hands.showing import MAX_ROWS, hands_between
from exactgame.report.document import Block, Paragraph, Table


class Gain(NamedTuple):
    start: Term
    end: Term
    plan: Plan
    amount: Term


def gains(
    game: HandsGame, player: int, strategy: Strategy, usual: Strategy, point: Point
) -> list[Gain]:
    """Where a best reply to the player's strategy beats the opponent's usual one, and by what."""

    def work(case: Case) -> list[Gain]:
        reply, reach = Reply(case, game, player, strategy), weights(game, 1 - player, usual)

        def gain(cell: Cell) -> tuple[Plan | None, Amount]:
            worth, plan = reply.best_on(cell)
            more = worth - sum(map(mul, reach(cell), reply.gains(cell)), case.zero)
            return plan if cell.sign(more) else None, more if player else -more

        def number(amount: Amount) -> Term:
            return tidy(substitute(case.term(amount), point))

        found = []
        for plan, group in groupby(spans(case, 1 - player, gain), lambda span: span.result[0]):
            run = list(group)
            total = sum((integral(x[1], 1 - player, a, b) for a, b, x in run), case.zero)
            if plan is not None:
                found.append(Gain(number(run[0].start), number(run[-1].end), plan, number(total)))
        return found

    return at_sample(game.hands, point, work)


def describe_gains(game: HandsGame, player: int, found: Sequence[Gain], total: Term) -> Details:
    """`total` is all that a best reply gets beyond the value."""
    hand, opponent = game.hands[1 - player], f"Player {2 - player}"
    rows = [
        (
            hands_between(start, end, hand),
            ", ".join(f"{a} at {name}" for name, a in plan.items()),
            amount,
        )
        for start, end, plan, amount in found[:MAX_ROWS]
    ]
    blocks: list[Block] = []
    if rows:
        lead = f"{opponent} gains by leaving an optimal strategy with these hands:"
        blocks += [Paragraph(lead), Table(("hands", "play instead", "gain"), rows)]
    if (rest := tidy(make("+", total, *(-each.amount for each in found)))) != 0:
        lead = (
            "That optimal strategy itself gains "
            if rows
            else f"{opponent}'s optimal strategy gains "
        )
        blocks.append(Paragraph((lead, rest, " against this one, with no change of play.")))
    data = [
        {"from": term_text(a), "to": term_text(b), "play": dict(plan), "gain": term_text(amount)}
        for a, b, plan, amount in found
    ]
    return Details(blocks, {"gains": data})
