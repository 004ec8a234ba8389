"""Closed forms are found just as far as the limits say, and in no more cases than they need."""

import pytest

from exactgame.checking.cases import closed_forms, feasible, sums
from exactgame.checking.cases.cases import split
from exactgame.errors import UndecidedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.terms import all_of, make, symbol

WHOLE = frozenset("n")


def forms(text, given="n >= 1"):
    """Each case's condition and closed form."""

    def work(case):
        if not closed_forms.ClosedForms(case, {}).holds(parse_condition(given)):
            return None
        form = closed_forms.ClosedForms(case, {}).value(parse_term(text))
        classes = (make("==", make("%", symbol(x), d), r) for x, (d, r) in case.classes.items())
        return all_of(*classes, *map(case.unscaled, case.conditions)), case.unscaled(form)

    return list(filter(None, split(work, WHOLE)))


def check(text, given="n >= 1", sizes=(1, 2, 13, 30)):
    found = forms(text, given)
    for point in ({"n": n} for n in sizes):
        values = [value_at(form, point) for where, form in found if holds_at(where, point)]
        assert values == [value_at(parse_term(text), point)]


def refused(text, reason, given="n >= 1"):
    with pytest.raises(UndecidedError, match=reason):
        forms(text, given)


def test_an_index_is_split_by_residue_up_to_12():
    check("sum(i//12 for i in 1..12*n)")
    refused("sum(i//13 for i in 1..13*n)", "no residue class")


def test_up_to_eight_terms_are_written_out():
    check("sum(i*i//1000 for i in n..n + 7)", sizes=(1, 40))
    refused("sum(i*i//1000 for i in n..n + 8)", "no residue class|not linear")


def test_the_limit_on_the_splits_of_a_sum(monkeypatch):
    monkeypatch.setattr(closed_forms, "MAX_SPLITS", 1)
    check("sum(abs(i - n) for i in 0..3*n)")
    refused("sum(abs(i - n) + abs(i - 2*n) for i in 0..3*n)", "too many runs")


def test_the_limit_on_the_step_of_a_sum(monkeypatch):
    monkeypatch.setattr(closed_forms, "MAX_MODULUS", 2)
    check("sum(i % 4 for i in 1..4*n)")
    refused("sum(i % 5 for i in 1..5*n)", "too many runs")


def test_the_limit_on_a_summands_degree(monkeypatch):
    monkeypatch.setattr(sums, "MAX_DEGREE", 3)
    ((_, form),) = forms("sum(i**3 for i in 1..n)")
    assert sums.normal(form - parse_term("(n*(n + 1)/2)**2")) == 0
    refused("sum(i**4 - i**3 - 9 for i in 1..n)", "no closed form|not linear", "n >= 9")


def test_the_limit_on_terms_that_are_added_one_by_one(monkeypatch):
    monkeypatch.setattr(sums, "MAX_ADDED", 10)
    check("sum(n/(k*k + 1) for k in n - n + 1..n - n + 10)")
    refused("sum(n/(k*k + 1) for k in n - n + 1..n - n + 11)", "too long")


def test_harmonic_sums_cancel_up_to_the_limit_on_their_distance(monkeypatch):
    monkeypatch.setattr(sums, "MAX_PEELED", 2)
    text = "sum(1/k for k in 1..n + {}) - sum(1/k for k in 1..n)"
    check(text.format(2))
    near, far = ([form for _, form in forms(text.format(k), "n >= 2")] for k in (2, 3))
    assert ["sum" in str(sums.normal(form)) for form in (*near, *far)] == [False, True]


def test_a_base_is_factored_up_to_a_trillion():
    ((_, form),) = forms("(10**12)**n - 2**(12*n)*5**(12*n)")
    assert sums.normal(form) == 0


def test_a_polynomial_needs_no_case_for_a_single_term():
    ((_, form),) = forms("sum(i for i in 1..n)")
    assert sums.normal(form - parse_term("n*(n + 1)/2")) == 0


@pytest.mark.parametrize(
    ("text", "asked"), [("2*n > 7", [WHOLE]), ("2*n*n > 7", [frozenset(), WHOLE])]
)
def test_only_what_is_not_linear_is_first_tried_over_the_reals(text, asked, monkeypatch):
    wholes = []

    def is_satisfiable(condition, whole, budget):
        wholes.append(whole)
        return True

    monkeypatch.setattr(feasible, "is_satisfiable", is_satisfiable)
    assert feasible.possible.__wrapped__(parse_condition(text), WHOLE)
    assert wholes == asked


def test_a_small_quotient_of_two_formulas_is_a_number():
    assert [form for _, form in forms("(n + 1)//(n + 2) + (n + 2)//(n + 1)")] == [1]


def test_a_quotient_by_a_large_number_needs_no_cases():
    assert [form for _, form in forms("n//20")] == [parse_term("n//20")]
