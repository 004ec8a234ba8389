"""Propose a pair of strategies and a value for every size, from the samples of one frame."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, product
from typing import Any

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.matrix import best_reply
from exactgame.checking.mixtures import (
    MAX_CHOICES,
    Mixture,
    choices_at,
    expectation,
    matrix_at,
    weights_at,
)
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.terms import Point, Term, evaluate
from exactgame.games.base import PLAYERS
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.search.frames import Frame
from exactgame.kinds.formula.search.lifting import Lifting, form_near
from exactgame.kinds.formula.search.samples import OTHER_RULES, QUICK_RULES, Sample, Weights
from exactgame.kinds.formula.search.shapes import Block, Diagonal, Shape, Single, shapes, unknowns
from exactgame.running import tick

MAX_SHAPES = 4
SMALL_SUPPORT = 6

Hints = Sequence[Sequence[Mixture]]
"""For each player, mixtures that someone has stated."""
Candidate = tuple[tuple[Mixture, Mixture], Term]
_Match = tuple[tuple[Shape, ...], list[Weights]]
"""Shapes of the same forms, one for each sample, and the strategies that they describe."""


def hinted(game: FormulaGame, frame: Frame, hints: Hints) -> Iterator[Candidate]:
    """Each pair of hints, with the payoff when they meet."""
    for first, second in product(*hints):
        payoff = expectation(game.rows, first, expectation(game.columns, second, game.payoff))
        with _failing_quietly():
            yield (first, second), form_near(game, payoff, frame.base)


def sampled(
    game: FormulaGame, frame: Frame, samples: list[Sample], hints: Hints
) -> Iterator[Candidate]:
    """The simplest strategies that the samples suggest; a hint may stand in for one of them."""
    lifted = [list(islice(_lifted(game, frame, samples, player), 1)) for player in PLAYERS]
    offers = [[*(mixture for mixture, _ in lifted[p]), *hints[p]] for p in PLAYERS]
    for value in dict.fromkeys(value for each in lifted for _, value in each):
        good = [[m for m in offers[p] if secures(game, p, m, value, frame.beyond)] for p in PLAYERS]
        yield from (((first, second), value) for first, second in product(*good))


def _lifted(
    game: FormulaGame, frame: Frame, samples: list[Sample], player: int
) -> Iterator[tuple[Mixture, Term]]:
    """Mixtures, each with an amount that it also secures at sizes that were not sampled."""
    lifting = Lifting(game, player, samples)
    tests = [p for p in (frame.beyond, frame.far) if choices_at(game, p) <= MAX_CHOICES]
    for match in _matches(samples, player):
        with _failing_quietly():
            result = lifting.lift(*match)
            if result is None or evaluate(result[1], frame.base) != samples[0].value:
                continue
            if all(secures(game, player, *result, p) for p in tests):
                yield result


def _matches(samples: list[Sample], player: int) -> Iterator[_Match]:
    """What the rules pick, the quick rules first, and then the simplest shapes first."""
    seen: list[list[Weights]] = []
    rows, columns = samples[0].members
    for rules in (QUICK_RULES, OTHER_RULES):
        found: dict[tuple[Shape, ...], list[Weights]] = {}
        for rule in rules:
            weights = [sample.pick(player, rule) or {} for sample in samples]
            if all(weights) and weights not in seen:
                seen.append(weights)
                found = dict.fromkeys(_alike(samples, player, weights), weights) | found
        if (
            rules == OTHER_RULES
            and rows == columns
            and len(seen[-1][0]) == len(rows) > SMALL_SUPPORT
        ):
            yield ((Block(Diagonal(), ()),),) * len(samples), seen[-1]
        yield from sorted(
            found.items(), key=lambda match: (_cost(match[0][0]), seen.index(match[1]))
        )[:MAX_SHAPES]


def _alike(
    samples: list[Sample], player: int, weights: list[Weights]
) -> Iterator[tuple[Shape, ...]]:
    found = [shapes(w, sample.members[player]) for w, sample in zip(weights, samples, strict=True)]
    for key in found[0]:
        alike = tuple(each.get(key, ()) for each in found)
        if len({tuple(block.form for block in shape) for shape in alike}) == 1:
            yield alike


def _cost(shape: Shape) -> tuple[bool, int]:
    """A support of fixed size is the simplest to read, if it is small."""
    fixed = len(shape) <= SMALL_SUPPORT and all(isinstance(block.form, Single) for block in shape)
    return not fixed, unknowns(shape)


@contextmanager
def _failing_quietly() -> Iterator[None]:
    """Drop a candidate that has no closed form, or no value."""
    try:
        yield
    except (UndecidedError, InputError):
        tick()


def secures(game: FormulaGame, player: int, mixture: Mixture, value: Term, point: Point) -> bool:
    """Whether a best reply to the mixture, at the point, earns just the value."""
    try:
        matrix = matrix_at(game, point)
        weights: Any = weights_at(matrix, player, mixture, point)
        return not has_formulas(weights) and best_reply(matrix, player, weights).payoff == evaluate(
            value, point
        )
    except (NotAStrategyError, InputError):
        return False
