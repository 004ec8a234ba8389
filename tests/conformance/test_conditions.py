"""A condition means one thing for every kind of game, also where a part of it has no value."""

import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.conformance.suite import samples

COMPARISONS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}


def conditions(names):
    leaves = st.sampled_from([*names, *names, -1, 0, 1, 2])
    plain = st.one_of(leaves, st.tuples(st.sampled_from(["-", "%", "//", "/"]), leaves, leaves))
    sides = st.one_of(plain, st.tuples(st.just("sqrt"), plain))
    comparisons = st.tuples(st.sampled_from(list(COMPARISONS)), sides, st.integers(0, 2))
    return st.recursive(
        comparisons,
        lambda inner: st.one_of(
            st.tuples(st.sampled_from(["or", "or", "and"]), inner, inner),
            st.tuples(st.just("not"), inner),
        ),
        max_leaves=4,
    )


def text(tree):
    if not isinstance(tree, tuple):
        return f"({tree})"
    op, *parts = tree
    return f"({op}{text(parts[0])})" if len(parts) == 1 else f"({f' {op} '.join(map(text, parts))})"


def number(tree, point):
    """The value of a term without roots, or None if it has none."""
    if not isinstance(tree, tuple):
        return Fraction(point.get(tree, tree))
    op, a, b = tree[0], number(tree[1], point), number(tree[2], point)
    if op == "-":
        return a - b
    return None if b == 0 else {"/": a / b, "//": Fraction(math.floor(a / b)), "%": a % b}[op]


def truth(tree, point):
    """True, False, or None for no value, by Kleene's tables."""
    op, *parts = tree
    if op in COMPARISONS:
        side, bound = parts
        rooted = isinstance(side, tuple) and side[0] == "sqrt"
        left = number(side[1] if rooted else side, point)
        if left is None or (rooted and left < 0):
            return None
        right = bound**2 if rooted else bound
        return (left > right) - (left < right) in COMPARISONS[op]
    found = [truth(part, point) for part in parts]
    if op == "not":
        return None if found[0] is None else not found[0]
    return (op == "or") if (op == "or") in found else None if None in found else op == "and"


@pytest.mark.parametrize("sample", [s for s in samples() if s.points], ids=repr)
@settings(
    max_examples=8,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
@pytest.mark.slow
def test_conditions_agree_with_brute_force(sample, data):
    condition = data.draw(conditions(list(sample.points)))
    grid = [dict(zip(sample.points, xs, strict=True)) for xs in product(*sample.points.values())]
    box = " and ".join(
        "(" + " or ".join(f"{name} == {x}" for x in xs) + ")" for name, xs in sample.points.items()
    )
    inside = [point for point in grid if truth(condition, point)]

    def verdict(wrong_at):
        pins = (" and ".join(f"{name} == {x}" for name, x in point.items()) for point in wrong_at)
        value = f"({sample.value}) + (1 if {' or '.join(pins) or 'False'} else 0)"
        where = f"{box} and {text(condition)}"
        return sample.verdict({"claim": [{"where": where, "value": value}]})

    outside = [point for point in grid if point not in inside]
    assert verdict(outside) == ("proved" if inside else "refused")
    if inside:
        assert verdict([data.draw(st.sampled_from(inside))]) == "refuted"
