"""Each solution carries a proof, which these tests check from the definitions."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import highspy
import numpy as np
import pytest
import sympy
from gmpy2 import mpq

from exactgame.errors import OutOfTimeError
from exactgame.polyhedra import highs, pivot_rule, solving
from exactgame.polyhedra.dense import DenseTableau
from exactgame.polyhedra.lu import SparseLU
from exactgame.polyhedra.program import Basis, LinearProgram, Status
from exactgame.polyhedra.simplex import Simplex
from exactgame.polyhedra.solving import solve_program
from exactgame.running import time_limit


def primal_value(program, x, bounds):
    assert all(entry >= 0 or j in program.free for j, entry in enumerate(x))
    for i, (row, bound) in enumerate(zip(program.rows, bounds, strict=True)):
        total = sum(a * x[j] for j, a in row.items())
        assert total == bound if i in program.equalities else total <= bound
    return sum(cost * x[j] for j, cost in program.objective.items())


def dual_value(program, y, objective):
    assert all(entry >= 0 or i in program.equalities for i, entry in enumerate(y))
    for j in range(program.size):
        total = sum(price * row.get(j, 0) for price, row in zip(y, program.rows, strict=True))
        assert total == objective.get(j, 0) if j in program.free else total >= objective.get(j, 0)
    return sum(price * bound for price, bound in zip(y, program.bounds, strict=True))


def check(program, solution):
    if solution.status is Status.OPTIMAL:
        assert primal_value(program, solution.primal, program.bounds) == solution.value
        assert dual_value(program, solution.dual, program.objective) == solution.value
    elif solution.status is Status.INFEASIBLE:
        assert dual_value(program, solution.ray, {}) < 0
    else:
        primal_value(program, solution.primal, program.bounds)
        assert primal_value(program, solution.ray, [0] * len(program.rows)) > 0
    return solution.status


def some(random, count, share):
    return tuple(k for k in range(count) if random.random() < share)


def any_program(random, least=0):
    size, height = random.randint(least, 7), random.randint(least, 7)
    rows = [{j: random.randint(-2, 2) for j in some(random, size, 0.7)} for _ in range(height)]
    bounds = [random.choice([0, 0, 0, 1, 2, Fraction(-1, 2)]) for _ in rows]
    objective = {j: Fraction(random.randint(-4, 2), 3) for j in range(size)}
    equalities, free = set(some(random, height, 0.2)), set(some(random, size, 0.2))
    return LinearProgram(size, objective, rows, bounds, equalities, free)


def any_basis(random, program):
    return Basis(some(random, len(program.rows), 0.6), some(random, program.size, 0.6))


def packing(seed, size=90, share=0.12, change=lambda random, entry: entry):
    """A feasible, bounded and degenerate program that is large enough to go to HiGHS."""
    random = Random(seed)
    rows = [
        {j: change(random, random.choice([-1, 1, 1, 2])) for j in some(random, size, share)}
        for _ in range(size)
    ]
    bounds = [random.choice([0, 1, 1, 1]) for _ in rows]
    objective = {j: change(random, random.randint(1, 2)) for j in range(size)}
    total = dict.fromkeys(range(size), 1)
    program = LinearProgram(size, objective, [*rows, total], [*bounds, size])
    assert sum(map(len, rows)) * size > solving.SMALL
    return program


def test_every_ending_is_proved_from_any_start():
    endings = Counter()
    for seed in range(900):
        random = Random(seed)
        program = any_program(random)
        start = any_basis(random, program) if seed % 3 else None
        endings[check(program, solve_program(program, start=start))] += 1
    assert min(endings[status] for status in Status) > 200


def test_the_dense_tableau_gives_proved_endings():
    for seed in range(250):
        random = Random(seed)
        program = any_program(random, least=1)
        program = replace(
            program, rows=[{j: Fraction(a, j + 1) for j, a in r.items()} for r in program.rows]
        )
        tableau = DenseTableau([[r.get(j, 0) for j in range(program.size)] for r in program.rows])
        check(program, Simplex(program, any_basis(random, program), tableau).maximise())


def test_the_optimal_basis_is_nonsingular_and_needs_no_pivot():
    for seed in range(150):
        program = any_program(Random(seed))
        solution = solve_program(program)
        rows, columns = solution.basis.rows, solution.basis.columns
        kernel = [[program.rows[i].get(j, 0) for j in columns] for i in rows]
        assert sympy.Matrix(kernel).det() != 0
        if solution.status is Status.OPTIMAL:
            again = Simplex(program, solution.basis)
            assert again.maximise() == solution
            assert again.pivots == 0


def test_one_basis_serves_many_objectives():
    for seed in range(60):
        random = Random(seed)
        program = any_program(random)
        solver = Simplex(program)
        for _ in range(6):
            objective = {j: random.randint(-2, 2) for j in range(program.size)}
            check(replace(program, objective=objective), solver.maximise(objective))


CYCLING = LinearProgram(
    4,
    {0: 10, 1: -57, 2: -9, 3: -24},
    [
        {0: Fraction(1, 2), 1: Fraction(-11, 2), 2: Fraction(-5, 2), 3: 9},
        {0: Fraction(1, 2), 1: Fraction(-3, 2), 2: Fraction(-1, 2), 3: 1},
        {0: 1},
    ],
    [0, 0, 1],
)


def test_a_program_on_which_the_largest_cost_rule_cycles():
    assert solve_program(CYCLING).value == 1


def test_blands_rule_ends_the_search_if_the_nudges_break_no_tie(monkeypatch):
    monkeypatch.setattr(pivot_rule, "Random", lambda _: SimpleNamespace(randrange=lambda *_: 0))
    pivot = Simplex._pivot

    def counted(self, *arguments):
        assert self.pivots < 200
        pivot(self, *arguments)

    monkeypatch.setattr(Simplex, "_pivot", counted)
    assert solve_program(CYCLING).value == 1
    for seed in range(200):
        program = any_program(Random(seed))
        check(program, solve_program(program))


@pytest.mark.parametrize("seed", range(30))
def test_the_factors_reveal_the_rank_and_solve_both_ways(seed):
    random = Random(seed)
    matrix = sympy.Matrix(7, 6, lambda *_: random.choice([0, 0, 0, 1, -1, 2]))
    matrix[seed % 7, :] = matrix[0, :] - matrix[1, :]
    entries = {i: {j: mpq(int(a)) for j, a in enumerate(matrix[i, :]) if a} for i in range(7)}
    factors = SparseLU({i: dict(row) for i, row in entries.items()})
    assert len(factors.pivots) == matrix.rank()
    rows, columns, _ = zip(*factors.pivots, strict=True)
    x = factors.solve({i: mpq(i + 1) for i in range(7)})
    y = factors.solve_transposed({j: mpq(j + 1) for j in range(6)})
    assert all(sum(entries[i].get(j, 0) * v for j, v in x.items()) == i + 1 for i in rows)
    assert all(sum(entries[i].get(j, 0) * v for i, v in y.items()) == j + 1 for j in columns)


@pytest.fixture
def pivots(monkeypatch):
    """The exact pivots that have been made."""
    made, pivot = [], Simplex._pivot
    monkeypatch.setattr(Simplex, "_pivot", lambda *given: (made.append(given), pivot(*given)))
    return made


@pytest.mark.parametrize(
    "change",
    [
        lambda random, entry: entry,
        lambda random, entry: entry * 10**400,
        lambda random, entry: Fraction(entry, 10**400),
        lambda random, entry: entry + Fraction(random.randint(-9, 9), 10**40),
    ],
    ids=["plain", "huge", "tiny", "near ties"],
)
def test_floats_lead_to_an_optimal_basis(change, pivots):
    program = packing(1, change=change)
    assert check(program, solve_program(program)) is Status.OPTIMAL
    assert not pivots


def test_a_poor_start_is_refined_in_floats(pivots):
    program = packing(2)
    assert check(program, solve_program(program, start=any_basis(Random(1), program)))
    assert not pivots


@pytest.mark.parametrize("seed", range(4))
def test_a_large_program_without_floats(seed, monkeypatch):
    monkeypatch.setattr(highs, "basic_variables", lambda *_: pytest.fail("HiGHS was run"))
    program = packing(seed, size=130, share=0.03)
    program = replace(program, equalities={0, 5, 130}, free={1, 7, 9})
    check(program, solve_program(program, floats=False))


def test_a_large_dense_program():
    program = packing(3, size=45, share=0.9)
    assert check(program, solve_program(program)) is Status.OPTIMAL


def test_large_programs_without_an_optimum():
    program = packing(4)
    impossible = replace(program, bounds=[*program.bounds[:-1], -1])
    assert check(impossible, solve_program(impossible)) is Status.INFEASIBLE
    endless = replace(program, size=program.size + 1, objective={program.size: 1})
    assert check(endless, solve_program(endless)) is Status.UNBOUNDED


def _random_marks(costs, columns, matrix, rows, *_):
    return np.random.default_rng(0).random(len(costs) + len(rows[0])) < 0.5


def _not_numbers(numbers):
    return np.full(len(numbers), np.nan), np.zeros(len(numbers), int)


SABOTAGE = {
    "a wrong basis": (highs, "basic_variables", _random_marks),
    "no basis": (highs, "basic_variables", lambda *_: None),
    "NaN": (highs, "_split", _not_numbers),
    "a refused model": (highspy.Highs, "passModel", lambda *_: highspy.HighsStatus.kError),
    "a failed run": (highspy.Highs, "run", lambda *_: highspy.HighsStatus.kError),
    "an early stop": (highs, "seconds_left", lambda: 0.0),
}


@pytest.mark.parametrize("fault", SABOTAGE)
def test_a_wrong_hint_changes_no_answer(fault, monkeypatch, pivots):
    monkeypatch.setattr(*SABOTAGE[fault])
    program = packing(5, size=130, share=0.03)
    assert check(program, solve_program(program)) is Status.OPTIMAL
    assert pivots


@pytest.mark.parametrize("floats", [True, False])
def test_the_time_limit_stops_the_search(floats):
    with time_limit(0), pytest.raises(OutOfTimeError):
        solve_program(packing(6), floats=floats)
