"""Guess strategies for an infinite matrix from finite parts of it, and keep what the kernel proves.

First come finite supports, and weights with a geometric or rational tail, from matrices that are
cut off. Then the matrix cut off at n is solved for all n. Its strategies either have a limit, or
make a family that comes as near to the value as one likes.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from typing import Any

from exactgame.checking.cases.feasible import some_point
from exactgame.checking.mixtures import (
    Mixture,
    at_label,
    expectation,
    membership,
    side,
    whole_names,
)
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Ceiling, Fact, Family, Secures, Statement, as_good
from exactgame.checking.theorems import check
from exactgame.errors import InputError, TooLargeError, UndecidedError
from exactgame.exact.leaves import has_formulas, map_leaves
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.ranges import INFINITY, MINUS_INFINITY, IndexSet, Range
from exactgame.exact.tabulation import tabulated
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    ceiling_of,
    free_names,
    make,
    parts_of,
    substitute,
    symbol,
)
from exactgame.games.base import PLAYERS
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.discovery import Discovery
from exactgame.kinds.formula.search.lifting import form_near
from exactgame.kinds.infinite.limits import limit, limit_mixture
from exactgame.running import unless_undecided
from exactgame.solvers.guessing import interpolants
from exactgame.solvers.optimum import solve_matrix
from exactgame.solvers.options import Options

CUTS = (3, 8, 16, 32)
REPLIES = 6
"""A strategy is fitted to this many times as many replies as it has choices."""
FAR_REPLIES = (10**3, 10**5)
MAX_ENTRIES = 60_000
TAIL_CUT = 48
SEEN = 12
"""How many weights, far from the cut, are taken to show a tail."""
_SIMPLE = 10**4


def cut_off(over: IndexSet, length: Term) -> IndexSet:
    ranges = []
    for each in over.ranges:
        first, last = each.first, each.last
        if first == MINUS_INFINITY:
            first = (0 if last == INFINITY else last) - length
        if last == INFINITY:
            last = length if each.first in (MINUS_INFINITY, 0, 1) else first + length
        ranges.append(Range(each.name, Expr("range", (first, last))))
    return IndexSet(tuple(ranges), over.filter)


def _simplest(number: Rational) -> Rational:
    return to_rational(Fraction(number).limit_denominator(_SIMPLE))


class Search:
    def __init__(self, game: FormulaGame, options: Options) -> None:
        self.game, self.options = game, options
        self.best: list[tuple[Any, Any] | None] = [None, None]
        """For each player of a game without parameters: the best amount so far, and how."""

    def pieces(self) -> Iterator[Piece]:
        if self.game.parameters:
            yield from self._limits()
            raise UndecidedError("No more was found from the matrices that are cut off.")
        reason = "no strategies were found that secure the same amount"
        for stage in (self._finite, self._tails, self._families):
            for _ in stage():
                if self.best[0] and self.best[1] and self.best[0][0] == self.best[1][0]:
                    yield Piece(True, self.best[0][0], (self.best[0][1], self.best[1][1]))
                    return
            if self.best[0] and self.best[1]:
                (low, first), (high, second) = self.best[0], self.best[1]
                yield Piece(True, None, (first, second), (low, high))
                if self._proves(Ceiling(0, low)) and self._proves(Ceiling(1, high)):
                    raise UndecidedError("the game has no value: neither player can secure more")
        if not all(self.best):
            reason = (
                f"no strategy of player {self.best.index(None) + 1} was found to secure a bound"
            )
        raise UndecidedError(reason)

    def _proves(self, fact: Fact, where: Term = True) -> bool:
        with unless_undecided(), suppress(TooLargeError):
            return not check(Statement(self.game, fact, where)).statement.denied
        return False

    def _offer(self, player: int, strategy: Any, *amounts: Term) -> None:
        """Keep the strategy, if it secures one of the amounts and that is news."""
        for amount in dict.fromkeys(amounts):
            known = self.best[player]
            is_news = not known or not holds_at(as_good(player, known[0], amount))
            if is_news and self._proves(Secures(player, strategy, amount)):
                self.best[player] = amount, strategy

    def _solved(
        self, player: int, own: int, other: int, far: Sequence[int] = ()
    ) -> tuple[Rational, list[tuple[tuple[Term, ...], Rational]]] | None:
        """The value of a part of the matrix, and the player's weight on each choice there."""
        game, sets = self.game, [side(self.game, p) for p in PLAYERS]
        cuts = [cut_off(over, own if p == player else other) for p, over in enumerate(sets)]
        if not 0 < cuts[0].size().number * cuts[1].size().number <= MAX_ENTRIES:
            return None
        members, replies = [over.members() for over in cuts], sets[1 - player]
        last = members[1 - player][-1]
        for point in ({**last, name: s * k} for name in last for k in far for s in (1, -1)):
            members[1 - player] += [point] * holds_at(membership(replies), point)
        try:
            payoffs: Any = tabulated(game.payoff, *members)
        except TooLargeError:
            return None
        if has_formulas(payoffs):
            return None
        if far and any(abs(x.numerator) + x.denominator > 10**300 for row in payoffs for x in row):
            return self._solved(player, own, other)
        optimum = solve_matrix(payoffs, floats=self.options.floats)
        labels = (tuple(member.values()) for member in members[player])
        weights = map(to_rational, optimum.vectors[player])
        return to_rational(optimum.value), list(zip(labels, weights, strict=True))

    def _finite(self) -> Iterator[None]:
        for cut in CUTS:
            for player in PLAYERS:
                if solved := self._solved(player, cut, REPLIES * cut, FAR_REPLIES):
                    value, weights = solved
                    entries = tuple(entry for entry in weights if entry[1])
                    rounded = to_rational(Fraction(value).limit_denominator(100))
                    if len(entries) <= SEEN or not self.best[player]:
                        self._offer(
                            player, entries, value, rounded, (math.floor, math.ceil)[player](value)
                        )
            yield

    def _tails(self) -> Iterator[None]:
        for player in PLAYERS:
            for mixture in (*self.options.stated[player], *self._tailed(player)):
                with unless_undecided():
                    self._offer(player, mixture, *self._earnings(player, mixture))
            yield

    def _tailed(self, player: int) -> Iterator[Mixture]:
        """A few weights as they are, and then a formula, fitted to the ratios of neighbours."""
        over = side(self.game, player)
        if [e.last for e in over.ranges] != [INFINITY] or over.ranges[0].first == MINUS_INFINITY:
            return
        if not (solved := self._solved(player, TAIL_CUT, TAIL_CUT)):
            return
        used: list[Any] = [(label[0], weight) for label, weight in solved[1] if weight][:SEEN]
        points: list[tuple[int, Any]] = [(k, 1) for k, _ in used[:1]]
        for (_, before), (k, weight) in pairwise(used):
            points.append((k, points[-1][1] * _simplest(Fraction(weight) / before)))
        index = symbol(over.indices[0])
        for head in range(4 if len(points) == SEEN and points[-1][1] else 0):
            if (tail := _tail(points[head:], index)) is not None:
                start = points[head][0]
                whole = [k for k, _ in points[: head + 1]] == [
                    m[0] for m, _ in solved[1][: head + 1]
                ]
                shape = tail if whole else make("if", make(">=", index, start), tail, 0)
                with unless_undecided():
                    total = form_near(
                        self.game, expectation(over, _headed(points[:head], index, shape, 1), 1), {}
                    )
                    yield _headed(points[:head], index, shape, total)
                return

    def _earnings(self, player: int, mixture: Mixture) -> list[Term]:
        """The worst payoff against the first few replies."""
        game, other = self.game, side(self.game, 1 - player)
        payoff = expectation(side(game, player), mixture, game.payoff)
        labels = (tuple(m.values()) for m in cut_off(other, SEEN).members()[: 2 * SEEN + 1])
        amounts = [form_near(game, at_label(other, label, payoff), {}) for label in labels]
        return [value_at(make(("min", "max")[player], *amounts, amounts[0]))]

    def _families(self) -> Iterator[None]:
        for piece in self._limits():
            for player in PLAYERS:
                self._offer(player, piece.strategies[player], piece.value)
            yield

    def _limits(self) -> Iterator[Piece]:
        game = self.game
        taken = game.parameters | game.variables
        name, small = (next(x for x in names if x not in taken) for names in (_SIZES, _SMALLS))
        rows, columns = (cut_off(over, symbol(name)) for over in (game.rows, game.columns))
        where = all_of(checker_of(game).domain, make(">=", symbol(name), 4))
        finite = replace(game.recast(FormulaGame), rows=rows, columns=columns, where=where)
        for piece in Discovery(finite, self.options.floats, self.options.stated).run().pieces:
            parts = parts_of(piece.where, "and")
            region = all_of(*(part for part in parts if name not in free_names(part)))
            far = all_of(piece.where, make(">=", symbol(name), 1000))
            with unless_undecided(), suppress(InputError):
                if (point := some_point(far, whole_names(finite))) is None:
                    continue
                del point[name]
                if (value := limit(piece.value, name, point)) is None:
                    continue
                found = [
                    next(
                        (
                            s
                            for s in self._offers(piece, p, name, small, point)
                            if self._proves(Secures(p, s, value), region)
                        ),
                        None,
                    )
                    for p in PLAYERS
                ]
                if found[0] is not None and found[1] is not None:
                    yield Piece(region, value, (found[0], found[1]))

    def _offers(
        self, piece: Piece, player: int, name: str, small: str, point: Point
    ) -> Iterator[Any]:
        """The limit of the player's strategies; the first of them; and then families of them."""
        mixture, over = piece.strategies[player], side(self.game, player)
        yield from self.options.stated[player]
        if (last := limit_mixture(mixture, name, point)) is not None:
            yield last
        first = tuple(each.first for each in over.ranges)
        if MINUS_INFINITY not in first and not free_names(*first) & self.game.variables:
            yield ((first, 1),)
        if not isinstance(mixture, tuple):
            cut = parts_of(membership(cut_off(over, symbol(name))), "and")
            mixture = make("if", all_of(*(p for p in cut if name in free_names(p))), mixture, 0)
        scale = simplified((piece.value - (limit(piece.value, name, point) or 0)) * symbol(name))
        rate = limit(scale, name, point) or 1
        rate = rate if holds_at(make(">", rate, 0), point) else -rate
        least = next((n for n in range(4, 40) if holds_at(piece.where, {**point, name: n})), 4)
        for times, start in product((1, 4, 60), (0, least)):
            size = times * ceiling_of(make("/", rate, symbol(small))) + start
            yield Family(map_leaves(partial(substitute, values={name: size}), mixture), small, 1)


_SIZES = ("n", "N", "n_1", "n_2", "n_cut")
_SMALLS = ("epsilon", "eps", "delta", "epsilon_1")


def _tail(points: Sequence[tuple[int, Any]], index: Expr) -> Term | None:
    """A geometric or rational formula through all the points, which lie equally far apart."""
    (start, first), (second, weight) = points[:2]
    stride, ratio = second - start, to_rational(Fraction(weight) / first)
    if any(k != start + stride * count for count, (k, _) in enumerate(points)):
        return None
    formula: Term | None = None
    if all(w == first * ratio**count for count, (_, w) in enumerate(points)):
        if stride == 1:
            formula = first / Fraction(ratio) ** start * make("**", ratio, index)
        else:
            formula = first * make("**", ratio, make("/", index - start, stride))
    for count in range(2, 6) if formula is None else ():
        for top, bottom in interpolants(points[:count]):
            if all(top(k) * w.denominator == bottom(k) * w.numerator for k, w in points):
                above, below = (
                    make(
                        "+",
                        *(
                            to_rational(c) * make("**", index, e) if e else to_rational(c)
                            for e, c in enumerate(p.coeffs())
                        ),
                    )
                    for p in (top, bottom)
                )
                formula = formula or make("/", above, below)
    on_stride = stride == 1 or make("==", make("%", index, stride), start % stride)
    return None if formula is None else make("if", on_stride, formula, 0)


def _headed(head: Sequence[tuple[int, Any]], index: Expr, tail: Term, total: Term) -> Term:
    """The weights of the head and then the tail, each divided by the total."""
    if isinstance(tail, Expr) and tail.op == "if":
        formula = make("if", tail.args[0], _headed((), index, tail.args[1], total), 0)
    else:
        formula = simplified(make("/", tail, total))
    for k, weight in reversed(head):
        formula = make("if", make("==", index, k), make("/", weight, total), formula)
    return formula
