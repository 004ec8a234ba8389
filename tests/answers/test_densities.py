"""Games on the square whose solutions have densities, or whose values no strategy attains."""

import json
import math
from fractions import Fraction

import pytest
import sympy

import exactgame as eg

pytestmark = pytest.mark.slow

TRAIN = "y - x if x < y else 1 - x if x > y else (1 - x)/2"
NOISY = "2*x - 1 if x < y else 1 - 2*y^2 if x > y else 0"
X, K = sympy.symbols("x k")


@pytest.fixture
def square(write):
    def written(payoff, more=""):
        return write("game.toml", f'[game]\nkind = "square"\npayoff = "{payoff}"\n{more}\n')

    return written


def verdicts(path):
    return [claim.verdict for claim in eg.verify(path).claims]


def duel(p, q, heard=False):
    after = f"1 - 2*({q})" if heard else f"({p})*(1 - ({q})) - ({q})"
    return f"({p}) - (1 - ({p}))*({q}) if x < y else {after} if x > y else ({p}) - ({q})"


def grid_value(payoff, size=60):
    """The matrix game on a grid, in which Python itself reads the payoff."""
    function = eval(f"lambda x, y: {payoff.replace('^', '**')}", {"exp": math.exp})
    marks = [k / size for k in range(size + 1)]
    rows = [[round(10**4 * function(x, y)) for y in marks] for x in marks]
    return eg.solve(rows, select="any").value / 10**4


@pytest.mark.parametrize(
    ("payoff", "value"),
    [
        (duel("x", "y", heard=True), 5 - 2 * sympy.sqrt(6)),
        (TRAIN, 1 / sympy.E),
        ("exp(-abs(x - y))", sympy.Rational(2, 3)),
    ],
)
def test_published_values_are_found_and_their_answers_verify(square, write, cli, payoff, value):
    stored = cli("solve", square(payoff), "--format", "json").json
    assert sympy.sympify(stored["value"]) == value
    assert cli("verify", write("answer.json", json.dumps(stored))).code == 0
    stored["value"] += " + 10^-40"
    assert cli("verify", write("answer.json", json.dumps(stored))).code == 1


def test_the_silent_duel_has_the_published_density():
    answer = eg.solve("silent-duel")
    assert answer.value == 0
    assert answer.strategies[0] == {sympy.Interval(sympy.Rational(1, 3), 1): 1 / (4 * X**3)}


@pytest.mark.parametrize(
    "payoff", [duel("(x + x^2)/2", "y"), duel("x", "y^2", heard=True), "exp(-3*abs(x - y)) + x/5"]
)
def test_other_games_agree_with_a_grid(square, payoff):
    assert float(eg.solve(square(payoff)).value) == pytest.approx(
        float(grid_value(payoff)), abs=0.012
    )


def test_densities_in_a_parameter_and_on_an_interval(square):
    answer = eg.solve(square("exp(-k*abs(x - y))", 'where = "k > 0"'))
    assert answer.complete and answer.pieces[0].value == 2 / (K + 2)
    quarter = Fraction(1, 4)
    assert answer.at(k=2).strategies[0] == {
        0: quarter,
        1: quarter,
        sympy.Interval(0, 1): 2 * quarter,
    }
    wide = eg.solve(square("exp(-abs(x - y))", "intervals = {x = [-1, 1], y = [-1, 1]}"))
    assert wide.strategies[1] == {-1: quarter, 1: quarter, sympy.Interval(-1, 1): quarter}


def test_a_saddle_point_in_closed_form(square):
    answer = eg.solve(square("log(1 + x) - 2x/3 + exp(y) - 2y"))
    assert answer.strategies == ({Fraction(1, 2): 1}, {sympy.log(2): 1})


def test_glicksberg_and_gross(square):
    claims = "".join(
        f'[[claim]]\nplayer = {player}\noptimal.density = [{{from = 0, to = 1, formula = "{f}"}}]\n'
        for player, f in ((1, "2/(pi*sqrt(x)*(1 + x))"), (2, "2/(pi*sqrt(y)*(1 + y))"), (1, "1"))
    )
    claims += '[[claim]]\nvalue = "4/pi"\n[[claim]]\nvalue = "1.27323954473516268615107010698"'
    path = square("(1 + x)*(1 + y)*(1 - x*y)/(1 + x*y)^2", claims)
    assert verdicts(path) == ["proved", "proved", "refuted", "proved", "refuted"]


def test_a_value_that_no_strategy_attains(square, write, cli):
    run = cli("solve", square(NOISY), "--format", "json")
    assert (run.code, run.json["value"]) == (0, "sqrt(5) - 2")
    stored = run.json
    assert cli("verify", write("answer.json", json.dumps(stored))).code == 0
    stored["strategies"][0]["up_to"] = "1"
    assert cli("verify", write("answer.json", json.dumps(stored))).code == 1


@pytest.mark.parametrize(
    ("payoff", "more", "value"),
    [
        ("x if x < 1/2 else 0", "", Fraction(1, 2)),
        ("x + y", 'constraints = ["x < 1", "y > 1/3"]', Fraction(4, 3)),
    ],
)
def test_an_open_end_is_approached(square, payoff, more, value):
    answer = eg.solve(square(payoff, more))
    assert answer.value == value and "comes within epsilon" in str(answer)


@pytest.mark.parametrize(
    ("members", "edge", "amount", "verdict"),
    [
        ("1/2 - d", "1/4", "1/2", "proved"),
        ("1/2 - d", "1/4", "1/2 + 10^-9", "refuted"),
        ("1/2 - 2d", "1/8", "1/2", "refuted"),
        ("1/2 - d", "1", "1/2", "refuted"),
        ("1/2", "0", "7", "undecided"),
        ("1/2 - d", "1/4", "1/2 - 10^-9", "proved"),
    ],
)
def test_a_stated_family_is_judged(square, members, edge, amount, verdict):
    family = f'{{family = "{members}", within = "d", up_to = "{edge}"}}'
    claim = f'[[claim]]\nplayer = 1\nstrategy = {family}\nguarantees = "{amount}"'
    assert verdicts(square("x if x < 1/2 else 0", claim)) == [verdict]


def test_densities_prove_nothing_where_the_order_of_integration_matters(square):
    """Against each pure reply, uniform play earns 1/4 or more for either player."""
    payoff = "(y - x)/(x + y)^3 if x > 0 and y > 0 else sign(x - y)"
    uniform = "{density = [{from = 0, to = 1, formula = 1}]}"
    claim = f'[[claim]]\nplayer = 1\nstrategy = {uniform}\nguarantees = "1/4"'
    assert verdicts(square(payoff, claim)) == ["undecided"]


def test_the_covering_game(square):
    assert eg.solve(square("1 if abs(x - y) <= 1/15 else 0")).value == Fraction(1, 8)


def test_a_continuous_payoff_is_not_called_discontinuous(square):
    answer = eg.solve(square("1/(1 + 30*(x - y)^2) + x^3*y/7"), tolerance="1/100")
    low, high = answer.bounds
    assert 0 < high - low <= Fraction(1, 100) and "discontinuous" not in str(answer)


def test_pi_and_e_are_parameters_until_declared(square, write, cli):
    assert eg.load(square("pi*x*y + e")).parameters == {"pi", "e"}
    path = square("pi*(x - y)^2 + e", 'constants = ["pi", "e"]')
    stored = cli("solve", path, "--format", "json").json
    assert eg.solve(path).value == sympy.pi / 4 + sympy.E
    assert cli("verify", write("answer.json", json.dumps(stored))).code == 0
    assert verdicts(square("e + x - y", '[[claim]]\nvalue = "e"\n[[claim]]\nvalue = "exp(1)"')) == [
        "proved",
        "refuted",
    ]
    claim = '[[claim]]\nset = {a = "exp(-1)"}\nvalue = "1/e"\n'
    claim += '[[claim]]\nwhere = "a > pi"\nvalue_at_least = 3'
    assert verdicts(square("a + x - y", claim)) == ["proved", "proved"]
    with pytest.raises(eg.InputError, match="the constants are pi and e"):
        eg.load(square("x", 'constants = ["tau"]'))


def test_finite_games_take_transcendental_payoffs():
    assert eg.solve([[sympy.pi, 0], [0, sympy.E]]).value == sympy.pi * sympy.E / (
        sympy.pi + sympy.E
    )
    answer = eg.solve([["1 - exp(-t)", 0], ["1/4", "1/2"]], where="t > 0")
    assert answer.complete and answer.at(t="log(2)").value == Fraction(1, 3)
