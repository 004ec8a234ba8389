import json
from fractions import Fraction

import pytest
import sympy

import exactgame as eg
from exactgame.kinds.formula.search import frames
from exactgame.kinds.formula.search import pieces as small_cases

pytestmark = pytest.mark.slow

N = sympy.Symbol("n")


@pytest.fixture
def family(write):
    def make(payoff, rows="i in 1..n", columns="j in 1..n", where="True"):
        keys = {
            "kind": "matrix",
            "rows": rows,
            "columns": columns,
            "payoff": payoff,
            "where": where,
        }
        return write("game.toml", "[game]\n" + "".join(f'{k} = "{v}"\n' for k, v in keys.items()))

    return make


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr(frames, "ATTEMPTS", frames.ATTEMPTS[:2])
    monkeypatch.setattr(small_cases, "MAX_ROWS", 12)


def agrees(answer, path, **point):
    """The answer at the point is that of the matrix, solved by itself."""
    there, matrix = answer.at(**point), eg.load(path, **point)
    x, y = there.strategies
    rows, columns = matrix.payoffs, list(zip(*matrix.payoffs, strict=True))
    low = min(sum(p * a for p, a in zip(x, column, strict=True)) for column in columns)
    high = max(sum(q * a for q, a in zip(y, row, strict=True)) for row in rows)
    assert min(x + y) >= 0
    return sum(x) == sum(y) == 1 and low == high == there.value == eg.solve(matrix).value


@pytest.mark.parametrize(
    ("name", "where", "value"), [("johnson-three", "n >= 2", "-1"), ("matching", "n >= 1", "1/n")]
)
def test_the_catalog_is_proved_and_its_answers_check_again(cli, name, where, value):
    assert cli("solve", name, "--format", "json", "-o", "answer.json").code == 0
    with open("answer.json") as file:
        answer = json.load(file)
    assert [(each["where"], each["value"]) for each in answer["pieces"]] == [(where, value)]
    assert answer["uncovered"] == "False"
    assert "conjecture" not in answer
    assert cli("verify", "answer.json").code == 0


@pytest.mark.parametrize(
    "payoff",
    [
        "abs(i - j)",
        "sign(i - j)",
        "(i - j)**2",
        "(i - j) % n",
        "i/j if i <= j else j/i",
        "i**2 + 1 if i == j else 0",
        "1 if i == j else -1 if i > j else 0",
        "2 if i == j else -1 if abs(i - j) == 1 else 0",
    ],
)
def test_a_family_is_settled(family, payoff):
    path = family(payoff)
    answer = eg.solve(eg.load(path))
    assert answer.exit_code == 0
    assert all(agrees(answer, path, n=n) for n in (1, 2, 3, 12))


def test_a_value_may_depend_on_the_residue(family):
    path = family("1 if i == j or i == j + 1 else 0", columns="j in 1..n - 1")
    answer = eg.solve(eg.load(path))
    assert [answer.at(n=n).value for n in (2, 101, 102)] == [1, Fraction(1, 50), Fraction(1, 51)]


def test_several_indices_with_a_filter(family):
    rows, columns = "h in 0..n, k in 0..n if h + k == n", "j in 0..n"
    assert eg.solve(eg.load(family("1 if k == j else 0", rows, columns))).value == 1 / (N + 1)


def test_a_real_parameter_beside_n(family):
    path = family("a*abs(i - j) + (1 if a > 5 else 0)")
    answer = eg.solve(eg.load(path))
    assert answer.exit_code == 0
    assert all(agrees(answer, path, n=n, a=a) for n in (1, 4) for a in (-2, 0, 5, 6))


def test_a_second_integer(family):
    path = family("1 if i == j else 0", columns="j in 1..m")
    answer = eg.solve(eg.load(path))
    assert answer.exit_code == 0
    assert all(agrees(answer, path, n=n, m=m) for n in (1, 3, 4) for m in (1, 3, 5))


def test_a_game_that_changes_far_beyond_any_sample(family):
    answer = eg.solve(eg.load(family("min(i, 10**6) - j")))
    assert [answer.at(n=10**6 + k).value for k in (-1, 0, 1)] == [0, 0, -1]


def test_the_result_in_python(family):
    answer = eg.solve(eg.load(family("abs(i - j)")))
    half = sympy.Rational(1, 2)
    assert sympy.simplify(answer.value - (N - 1) / 2) == 0
    assert answer.strategies == ({"1": half, "n": half}, 1 / N)
    assert (answer.uncovered, answer.conjecture) == (sympy.false, None)
    for outside in (0, Fraction(3, 2)):
        with pytest.raises(eg.ExactGameError):
            answer.at(n=outside)


def test_johnsons_first_game_is_undecided_with_a_table(cli, short_search):
    run = cli("solve", "johnson-one", "--format", "json")
    values = ["-1", "2/15", "4/21", "55/72", "55/72", "251/195", "251/195", "1657/922"]
    assert run.code == 3
    assert [piece["value"] for piece in run.json["pieces"][:8]] == values
    assert run.json["uncovered"] == "n >= 14"
    assert "conjecture" not in run.json
    text = cli("solve", "johnson-one").out
    assert "Undecided for n >= 14" in text
    assert "Proved" not in text


def test_johnsons_second_game_has_its_published_values():
    values = [eg.solve(eg.load("johnson-two", n=n)).value for n in range(2, 7)]
    assert values == [-1, -1, Fraction(-4, 5), Fraction(-427, 551), Fraction(-8861, 14305)]


def test_a_guess_without_a_proof_is_a_conjecture(cli, family, write, short_search):
    path = family("1 if i == j else 0 if i*i > j*j*j else 0")
    run = cli("solve", path, "--format", "json")
    assert run.code == 3
    assert run.json["conjecture"] == {"where": "n >= 1", "value": "1/n", "checked": "1 <= n <= 12"}
    assert all("==" in piece["where"] for piece in run.json["pieces"])
    assert cli("verify", write("answer.json", run.out)).code == 3
    assert cli("verify", write("false.json", run.out.replace('"1/n"', '"2/n"'))).code == 1


def test_all_extreme_strategies_need_one_size(cli):
    run = cli("solve", "matching", "--all")
    assert (run.code, "--set n=3" in run.err) == (2, True)


def test_a_payoff_without_a_value_is_bad_input(cli, family):
    run = cli("solve", family("1/(i - j)"))
    assert (run.code, "division by zero" in run.err) == (2, True)
