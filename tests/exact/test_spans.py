import random
from itertools import takewhile

import pytest

from exactgame.exact.spans import Span
from exactgame.exact.terms import evaluate, symbol
from exactgame.kinds.board.spans import joined_spans

NUMBERS = range(-20, 200)


def members(span):
    return set(takewhile(NUMBERS.__contains__, span or ()))


def random_span(rng):
    first, step = rng.randint(-5, 12), rng.randint(1, 4)
    return Span(first, rng.choice([None, first + step * rng.randint(0, 6)]), step)


@pytest.mark.parametrize("seed", range(40))
def test_spans_are_sets(seed):
    rng = random.Random(seed)
    one, other = random_span(rng), random_span(rng)
    condition = one.condition("n")
    assert members(one) & set(range(-9, 45)) == {
        n for n in range(-9, 45) if evaluate(condition, {"n": n})
    }
    assert members(one.meet(other)) == members(one) & members(other)
    assert members(one.between(3, 17)) == members(one) & set(range(3, 18))
    assert set().union(*map(members, one.classes(6))) == members(one)
    halved = {n for n in members(one.preimage(2, 1)) if n < 99}
    assert halved == {n for n in range(-9, 99) if 2 * n + 1 in members(one)}
    joined = joined_spans([(one, 5), (other, 5)], "n")
    assert set().union(*(members(span) for span, _ in joined)) == members(one) | members(other)


def test_a_small_case_joins_the_formula_that_gives_it():
    n = symbol("n")
    parts = [(Span(1, 1), 7), (Span(2, 2), 4), (Span(3, None, 2), 2 * n), (Span(4, None, 2), 2 * n)]
    assert joined_spans(parts, "n") == [(Span(1, 1), 7), (Span(2), 2 * n)]
