"""Strategies that no sampling of sizes would suggest: combs, and weights from a sequence."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from exactgame.checking.cases.steps import Step, examine, is_proved
from exactgame.checking.mixtures import (
    MAX_CHOICES,
    Mixture,
    choices_at,
    expectation,
    guarantee_steps,
    membership,
    side,
    whole_names,
    with_conditions,
)
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.errors import UndecidedError
from exactgame.exact.linear import solve
from exactgame.exact.numbers import to_rational
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.printing import is_negative, negated
from exactgame.exact.ranges import Range
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    ceiling_of,
    evaluate,
    floor_of,
    make,
    substitute,
    substitute_branch,
    symbol,
)
from exactgame.games.base import PLAYERS
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.candidates import Hints, secures
from exactgame.kinds.formula.search.samples import Sample
from exactgame.running import tick

_SIZES = ((11, 2), (16, 2), (13, 3), (18, 4))
"""The sizes and the windows at which a comb is tried."""


def is_proved_piece(game: FormulaGame, piece: Piece) -> bool:
    return all(
        is_proved(
            guarantee_steps(game, piece.where, p, piece.strategies[p], piece.value),
            whole_names(game),
        )
        for p in PLAYERS
    )


def comb_piece(game: FormulaGame, domain: Term, floats: bool) -> Piece | None:
    """Each player spreads evenly over every m-th choice, where m turns on a whole parameter."""
    sets = game.rows, game.columns
    windows = game.integers - game.rows.parameters - game.columns.parameters
    if game.parameters != game.integers or len(windows) != 1:
        return None
    if any(len(over.ranges) > 1 or over.filter is not True for over in sets):
        return None
    (name,) = windows
    points = [dict.fromkeys(game.integers, n) | {name: k} for n, k in _SIZES]
    if not all(holds_at(domain, p) and choices_at(game, p) <= MAX_CHOICES for p in points):
        return None
    values = [Sample(game, point, floats).value for point in points]
    for times, shift in product((1, 2), (0, 1, -1, 2)):
        step = times * symbol(name) + shift
        offers = [
            [
                (comb, count)
                for comb, count in _combs(over.ranges[0], step)
                if all(map(partial(secures, game, p, comb), values, points))
            ]
            for p, over in enumerate(sets)
        ]
        for (first, count), (second, _) in product(*offers):
            shares = [Fraction(1, evaluate(count, point)) for point in points]
            if line := solve([[1, share] for share in shares], values):
                base, gain = map(to_rational, line)
                piece = Piece(domain, base + make("/", gain, count), (first, second))
                if is_proved_piece(game, piece):
                    return piece
    return None


def _combs(own: Range, step: Term) -> Iterator[tuple[Term, Term]]:
    """Combs with as many teeth as fit, and their number: from an end, or near the middle."""
    index, span = symbol(own.name), simplified(own.last - own.first)
    count, spare = ceiling_of(make("/", simplified(span + 1), step)), make("%", span, step)
    halves = (simplified(make("/", step - k, 2)) for k in (0, 1))
    middles = (make("min", h if _is_whole(h) else floor_of(h), spare) for h in halves)
    for offset in (0, spare, *sorted(middles, key=lambda term: len(str(term)))):
        tooth = make("==", make("%", index - own.first, step), offset)
        yield make("if", tooth, make("/", 1, count), 0), count


def _is_whole(term: Term) -> bool:
    return all(c.q == 1 for c in Ring.of(term).polynomial(term).coeffs())


def sequence_pieces(game: FormulaGame, stated: Hints, plain: Hints) -> Iterator[Piece]:
    """Try the stated strategies, those of a diagonal matrix, and plain ones."""
    domain = checker_of(game).domain
    offers = [[*stated[p], *_diagonal(game, p), *plain[p]] for p in PLAYERS]
    for first, second in product(*offers):
        tick()
        for value in _values(game, domain, first, second):
            if is_proved_piece(game, piece := Piece(domain, value, (first, second))):
                yield piece
                return
    raise UndecidedError("No pattern that is known here fits every such sequence.")


def _diagonal(game: FormulaGame, player: int) -> Iterator[Mixture]:
    """Each choice in inverse proportion to what it gains by meeting its like."""
    own, other = side(game, player), side(game, 1 - player)
    if len(own.ranges) == len(other.ranges) == 1:
        index, (name,) = symbol(own.indices[0]), other.indices
        on, off = (substitute_branch(game.payoff, {name: index + k}) for k in (0, 1))
        gain = Step("identity", membership(own), on - off, "==", 0)
        forms = (each.left for each in examine(with_conditions(game, gain), whole_names(game)))
        for form in dict.fromkeys(form for form in forms if form != 0):
            share = simplified(make("/", 1, form))
            share = negated(share) if is_negative(share) else share
            bound = symbol(next(x for x in "kmrstuv" if x not in game.parameters | game.variables))
            ends = own.ranges[0].first, own.ranges[0].last
            total = Expr("sum", (substitute(share, {index.name: bound}), bound, *ends))
            yield make("/", share, total)


def _values(game: FormulaGame, domain: Term, first: Mixture, second: Mixture) -> Sequence[Term]:
    """What the first mixture earns against a column that the second uses, longest formula first."""
    label = (
        second[0][0] if isinstance(second, tuple) else tuple(e.first for e in game.columns.ranges)
    )
    given = all_of(
        domain,
        *(make("==", symbol(x), k) for x, k in zip(game.columns.indices, label, strict=True)),
    )
    step = Step("identity", given, expectation(game.rows, first, game.payoff), "==", 0)
    outcomes = examine(with_conditions(game, step), whole_names(game))
    at = dict(zip(game.columns.indices, label, strict=True))
    forms = {
        simplified(substitute(e.left, at)) for e in outcomes if e.verdict in ("holds", "fails")
    }
    return sorted(forms, key=lambda form: (-len(str(form)), str(form)))[:2]
