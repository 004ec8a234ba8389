"""What a mixture of repeating paths guarantees, exactly, for every number of rounds.

Write f(t) for the reply's least costs, as in `replies`, and g(n) for the least cost of a whole
game of n rounds. Once every prefix is over, the costs repeat with the period of the paths'
positions. So over a multiple p of that period, f(t + p) = T(f(t)) for one map T, made of sums and
minima. Adding a constant to every component commutes with T. Hence, if f(N + p) = f(N) + c, then
f(t + p) = f(t) + c for every t >= N, and g rises by c every p rounds too.

Such an N can be huge, as when a reply gains a trifle in each period. The way there is then taken
in strides. Each component of T(f + k·d) is concave in k, and so is each g along the way. A
concave function that is affine at k = 0, 1 and K is affine from 0 to K.
"""

from dataclasses import dataclass, field
from typing import Any

from exactgame.checking.board.replies import Replies, Totals
from exactgame.errors import UndecidedError
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.spans import Span

MAX_ROUNDS = 20_000
"""How many rounds are worked out one by one, after the prefixes."""
LAPS_BEFORE_A_STRIDE = 48
MAX_ROWS = 200


@dataclass(frozen=True, slots=True)
class Run:
    """At the k-th number of rounds of the span, from 0, the payoff is `payoff` + k·`rise`."""

    span: Span
    payoff: Rational
    rise: Rational = 0


@dataclass(frozen=True, slots=True)
class Stride:
    """For k up to `laps`, f(start + k·period) is `totals` + k·`rises`; for ever, without `laps`."""

    start: int
    period: int
    laps: int | None
    totals: Totals
    rises: Totals


@dataclass
class Induction:
    """The payoff to player 1 against a best reply, and the work that shows it."""

    replies: Replies
    runs: list[Run] = field(default_factory=list)
    """They cover every number of rounds that the paths fit."""
    rows: dict[int, Totals] = field(default_factory=dict)
    """f(t), for the first rounds that were worked out one by one."""
    strides: list[Stride] = field(default_factory=list)

    def payoff(self, rounds: int) -> Rational:
        run = next(run for run in self.runs if run.span.between(rounds, rounds))
        return run.payoff + (rounds - run.span.first) // run.span.step * run.rise


def induct(replies: Replies) -> Induction:
    """Run the recursion until it repeats. Every path must have a tail."""
    work, period = Induction(replies), replies.period
    seen: dict[object, int] = {}
    recent: dict[int, Totals] = {}
    t, totals = 0, {0: 0}
    for _ in range(replies.settled + MAX_ROUNDS):
        if len(work.rows) < MAX_ROWS:
            work.rows[t] = totals
        if t >= replies.settled:
            recent[t], least = totals, min(totals.values())
            shape = t % period, frozenset((d, total - least) for d, total in totals.items())
            if (start := seen.setdefault(shape, t)) < t:
                _record(work, Stride(start, t - start, None, *_rises(recent[start], totals)))
                return work
            if len(recent) % (LAPS_BEFORE_A_STRIDE * period) == 0:
                stride = _stride(replies, recent, t)
                if stride is not None and stride.laps is not None:
                    _record(work, stride)
                    t, totals = t + stride.laps * stride.period, _after(stride, stride.laps)
                    seen, recent = {}, {}
                    continue
        _append(
            work.runs, t + replies.ending, to_rational(replies.sign * _finish(replies, totals, t))
        )
        t += 1
        totals = replies.advance(totals, t)
    raise UndecidedError(f"the best reply did not begin to repeat within {MAX_ROUNDS:,} rounds")


def _append(runs: list[Run], rounds: int, payoff: Rational) -> None:
    if runs and (runs[-1].payoff, runs[-1].rise, runs[-1].span.step) == (payoff, 0, 1):
        runs[-1] = Run(Span(runs[-1].span.first, rounds), payoff)
    else:
        runs.append(Run(Span(rounds, rounds), payoff))


def _finish(replies: Replies, totals: Totals, t: int) -> Any:
    """g(t + e) from f(t), where e is the length of the longest ending."""
    rounds = t + replies.ending
    for later in range(t + 1, rounds + 1):
        totals = replies.advance(totals, later, rounds)
    return min(totals.values())


def _rises(before: Totals, after: Totals) -> tuple[Totals, Totals]:
    return before, {d: after[d] - total for d, total in before.items()}


def _after(stride: Stride, laps: int) -> Totals:
    return {d: total + laps * stride.rises[d] for d, total in stride.totals.items()}


def _lap(replies: Replies, stride: Stride, k: int) -> tuple[list[Any], Totals]:
    """Each g in the k-th lap, and f at its end, if f is as the stride says at its start."""
    totals, costs = _after(stride, k), []
    for t in range(stride.start, stride.start + stride.period):
        costs.append(_finish(replies, totals, t))
        totals = replies.advance(totals, t + 1)
    return costs, totals


def _record(work: Induction, stride: Stride) -> None:
    work.strides.append(stride)
    replies = work.replies
    (now, _), (then, _) = _lap(replies, stride, 0), _lap(replies, stride, 1)
    for first, (cost, later) in enumerate(
        zip(now, then, strict=True), stride.start + replies.ending
    ):
        last = None if stride.laps is None else first + (stride.laps - 1) * stride.period
        payoff, rise = (to_rational(replies.sign * amount) for amount in (cost, later - cost))
        work.runs.append(Run(Span(first, last, stride.period), payoff, rise))


def _stride(replies: Replies, recent: dict[int, Totals], t: int) -> Stride | None:
    """A stride from round t that goes on as some recent laps did, for as long as it can."""
    for period in range(replies.period, LAPS_BEFORE_A_STRIDE * replies.period, replies.period):
        if recent[t - period].keys() == recent[t].keys():
            rises = _rises(recent[t - period], recent[t])[1]
            laps = _longest(replies, Stride(t, period, None, recent[t], rises))
            if laps >= LAPS_BEFORE_A_STRIDE:
                return Stride(t, period, laps, recent[t], rises)
    return None


def _longest(replies: Replies, stride: Stride) -> int:
    """A number of laps throughout which the stride holds."""
    now, then = _lap(replies, stride, 0)[0], _lap(replies, stride, 1)[0]

    def holds(k: int) -> bool:
        costs = [cost + k * (later - cost) for cost, later in zip(now, then, strict=True)]
        return _lap(replies, stride, k) == (costs, _after(stride, k + 1))

    if len(set(stride.rises.values())) == 1 or not (holds(0) and holds(1)):
        return 0
    good, bad = 1, None
    while bad is None or bad > good + 1:
        k = 2 * good if bad is None else (good + bad) // 2
        good, bad = (k, bad) if holds(k) else (good, k)
    return good + 1
