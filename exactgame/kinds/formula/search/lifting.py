"""Turn a strategy's shape at neighbouring sizes into formulas for every size.

The numbers of its blocks are taken to be affine in the whole parameters. Its weights and the
value are then solved for exactly: the weights add up to 1, and each tight reply earns the value.
So they may hold real parameters, harmonic sums and powers, though none of these was sampled.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from exactgame.checking.cases.cases import Case, NeedsResidue
from exactgame.checking.cases.closed_forms import ClosedForms
from exactgame.checking.mixtures import Label, Mixture, at_label, expectation, side, whole_names
from exactgame.exact.linear import solve
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Term, all_of, make, substitute, symbol
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.samples import Member, Sample, Weights
from exactgame.kinds.formula.search.shapes import Block, Diagonal, Flat, Run, Shape, Single
from exactgame.running import tick


@dataclass
class _Around(Case):
    """The one case that holds a given point."""

    point: Mapping[str, Term] = field(default_factory=dict)

    def choose(self, condition: Term, opposite: Term) -> bool:
        return holds_at(self.unscaled(condition), self.point)

    def may_hold(self, condition: Term) -> bool:
        return holds_at(self.unscaled(condition), self.point)


def form_near(game: FormulaGame, term: Term, point: Mapping[str, Term]) -> Term:
    """A closed form that equals the term at the point, and at the others of the same case."""
    classes: dict[str, tuple[int, int]] = {}
    while True:
        case = _Around(whole_names(game), classes, point=point)
        try:
            return simplified(case.unscaled(ClosedForms(case, {}).value(term)))
        except NeedsResidue as need:
            modulus = classes.get(need.name, (1, 0))[0] * need.modulus
            classes[need.name] = modulus, int(point[need.name]) % modulus  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class _Part:
    """A block for every size: a label, or else a condition on the indices, and its basis."""

    label: Label | None
    condition: Term
    basis: tuple[Term, ...] = (1,)


class Lifting:
    """One player's strategies at a base point, the first sample, and at its neighbours."""

    def __init__(self, game: FormulaGame, player: int, samples: Sequence[Sample]) -> None:
        self.game, self.player, self.samples = game, player, samples
        self.over = side(game, player)
        self.base = samples[0].point

    def affine(self, numbers: Sequence[Rational]) -> Term:
        """An affine function of the whole parameters with these values at the samples."""
        names = sorted(self.game.integers)
        rows = [[1, *(sample.point[name] for name in names)] for sample in self.samples]
        constant, *slopes = map(to_rational, solve(rows, numbers) or ())
        return make("+", *(c * symbol(x) for c, x in zip(slopes, names, strict=True)), constant)

    def lift(
        self, found: Sequence[Shape], weights: Sequence[Weights]
    ) -> tuple[Mixture, Term] | None:
        """The mixture and what it secures, from shapes of the same forms, one for each sample."""
        parts = [self._part(blocks) for blocks in zip(*found, strict=True)]
        pure: list[Mixture] = [
            make("if", part.condition, f, 0) if part.label is None else ((part.label, 1),)
            for part in parts
            for f in part.basis
        ]
        solved = _solve_near(self._equations(pure, weights), len(pure) + 1, self.base)
        if solved is None:
            return None
        *coefficients, value = solved
        remaining = iter(coefficients)
        sums = [simplified(make("+", *(next(remaining) * f for f in p.basis))) for p in parts]
        if all(part.label is not None for part in parts):
            return tuple((p.label or (), w) for p, w in zip(parts, sums, strict=True)), value
        full = len(weights[0]) == len(self.samples[0].members[self.player])
        formula: Term = sums.pop() if full else 0
        for part, weight in reversed(list(zip(parts, sums, strict=False))):
            formula = make("if", part.condition, weight, formula)
        return formula, value

    def _part(self, blocks: Sequence[Block]) -> _Part:
        form = blocks[0].form
        numbers = list(map(self.affine, zip(*(block.numbers for block in blocks), strict=True)))
        indices = list(map(symbol, self.over.indices))
        if isinstance(form, Diagonal):
            return _Part(None, True, (make("/", 1, self._gain()),))
        if isinstance(form, Flat):
            lefts = (make("+", *map(lambda a, x: a * x, law, indices)) for law in form.equations)
            return _Part(None, all_of(*map(lambda a, b: make("==", a, b), lefts, numbers)))
        label = tuple(map(simplified, numbers[: len(indices)]))
        same = [make("==", index, value) for index, value in zip(indices, label, strict=True)]
        if isinstance(form, Single):
            return _Part(label, all_of(*same))
        index, first = indices[form.axis], label[form.axis]
        last, *roots = numbers[len(indices) :]
        same[form.axis] = _between(self.over, form, first, simplified(last))
        steps = index if form.stride == 1 else make("/", index - first, form.stride)
        up, down = (1 if k == 1 else make("**", k, steps) for k in form.ratio.as_integer_ratio())
        shared = make("/", up, make("*", down, *(index - root for root in roots)))
        return _Part(None, all_of(*same), tuple(shared * index**e for e in range(form.degree + 1)))

    def _gain(self) -> Term:
        """The payoff on the diagonal, less that in a far corner."""
        own, other = self.over.indices, side(self.game, 1 - self.player).indices
        members = self.samples[0].members[self.player]
        middle = dict(zip(own, members[len(members) // 2], strict=True))
        corner = dict(zip(own + other, members[0] + members[-1], strict=True))
        same = substitute(self.game.payoff, dict(zip(other, map(symbol, own), strict=True)))
        gain = same - substitute(self.game.payoff, corner)
        return form_near(self.game, gain, {**self.base, **middle})

    def _equations(self, pure: list[Mixture], weights: Sequence[Weights]) -> Iterator[list[Term]]:
        """Coefficients for the unknown weights and the value, and then the right side."""

        def near(term: Term) -> Term:
            return form_near(self.game, term, self.base)

        yield [*(near(expectation(self.over, each, 1)) for each in pure), 0, 1]
        payoffs = [expectation(self.over, each, self.game.payoff) for each in pure]
        tight = [
            s.tight_replies(self.player, w) for s, w in zip(self.samples, weights, strict=True)
        ]
        other = side(self.game, 1 - self.player)
        for replies in dict.fromkeys(_corresponding(tight)):
            label = tuple(map(self.affine, zip(*replies, strict=True)))
            yield [*(near(at_label(other, label, payoff)) for payoff in payoffs), -1, 0]
        # A strategy that is no vertex leaves weights open: keep those that every sample has.
        if all(len(each) == len(pure) for each in weights):
            for k, seen in enumerate(zip(*(each.values() for each in weights), strict=True)):
                if len(set(seen)) == 1:
                    yield [*(int(k == other) for other in range(len(pure) + 1)), seen[0]]


def _between(over: IndexSet, run: Run, first: Term, last: Term) -> Term:
    """That an index lies on the run, without a bound that its range already sets."""
    own = over.ranges[run.axis]
    index = symbol(own.name)
    below, above = simplified(first - own.first), simplified(own.last - last)
    start, remainder = (index, first % run.stride) if isinstance(first, int) else (index - first, 0)
    return all_of(
        (isinstance(below, int) and below < run.stride) or make("<=", first, index),
        (isinstance(above, int) and above < run.stride) or make("<=", index, last),
        run.stride == 1 or make("==", make("%", start, run.stride), remainder),
    )


def _runs(members: list[Member]) -> list[list[Member]]:
    """The stretches in which only the last index moves, and by ones."""
    keyed = groupby(enumerate(members), lambda pair: (pair[1][:-1], pair[1][-1] - pair[0]))
    return [[member for _, member in run] for _, run in keyed]


def _corresponding(lists: Sequence[list[Member]]) -> Iterator[tuple[Member, ...]]:
    """Members that play the same part in each list: as far from the same end of the same run."""
    runs = list(map(_runs, lists))
    groups = [*zip(*runs, strict=True)] if len(set(map(len, runs))) == 1 else []
    for choice in (groups, [tuple(lists)]):
        for depth in range(16):
            for group in choice:
                if depth < min(map(len, group)):
                    yield tuple(each[depth] for each in group)
                    yield tuple(each[-1 - depth] for each in group)


def _solve_near(
    equations: Iterator[list[Term]], size: int, point: Mapping[str, Term]
) -> list[Term] | None:
    """Solve the first equations that are independent at the point, by Gauss-Jordan elimination."""
    pivots: dict[int, list[Term]] = {}

    def reduced(row: list[Term], column: int, by: list[Term]) -> list[Term]:
        factor = row[column]
        return (
            [simplified(a - factor * b) for a, b in zip(row, by, strict=True)]
            if factor != 0
            else row
        )

    for row in equations:
        tick()
        for column, pivot in pivots.items():
            row = reduced(row, column, pivot)
        lead = next((k for k in range(size) if value_at(row[k], point) != 0), None)
        if lead is not None:
            row = [simplified(make("/", entry, row[lead])) for entry in row]
            pivots = {k: reduced(pivot, lead, row) for k, pivot in pivots.items()} | {lead: row}
        if len(pivots) == size:
            return [pivots[k][-1] for k in range(size)]
    return None
