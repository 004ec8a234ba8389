"""Free names: products that are run together, the note on names, and marks for no value."""

import json
from fractions import Fraction
from pathlib import Path

import numpy
import pytest
import sympy

import exactgame as eg

SQUARE = {"kind": "square"}
FORMULA = {"kind": "matrix", "rows": "i in 1..3", "columns": "j in 1..3"}


@pytest.fixture
def load(write):
    def make(table, **keywords):
        return eg.load(write("game.json", json.dumps({"game": table})), **keywords)

    return make


@pytest.mark.parametrize(
    ("table", "glued", "meant"),
    [
        (SQUARE, "2 + 3x + 2y - 7xy", "2 + 3*x + 2*y - 7*x*y"),
        (SQUARE, "xy^2 - yx² + x^2y", "x*y^2 - y*x^2 + x^2*y"),
        (SQUARE, "1e2xy/2 + xxy", "100*x*y/2 + x*x*y"),
        (SQUARE | {"variables": [["x1", "x2"], "y"]}, "x1x2 - x2y", "x1*x2 - x2*y"),
        (SQUARE | {"let": {"c": "1 - xy"}}, "c^2", "(1 - x*y)^2"),
        (FORMULA, "2ij - i^2 if ij < 6 else 0", "2*i*j - i^2 if i*j < 6 else 0"),
    ],
)
def test_variables_that_are_run_together_are_a_product(load, caplog, table, glued, meant):
    game = load(table | {"payoff": glued})
    assert "is read as" in caplog.text
    assert (game, game.parameters) == (load(table | {"payoff": meant}), set())


def test_a_product_in_a_filter(load):
    game = load(FORMULA | {"rows": "h in 1..3, k in 1..3 if hk == 3", "payoff": "h"})
    assert game.row_labels == ("(1, 3)", "(3, 1)")


@pytest.mark.parametrize("payoff", ["1/ij", "(-1)^ij", "2**-ij", "5 % ij"])
def test_a_product_that_could_be_bracketed_two_ways_is_refused(load, payoff):
    with pytest.raises(eg.InputError, match="payoff: ij is ambiguous"):
        load(FORMULA | {"payoff": payoff})


def test_a_declared_name_is_no_product(load, caplog):
    table = SQUARE | {"payoff": "xy*x"}
    assert load(table | {"where": "xy > 0"}).parameters == {"xy"}
    assert eg.solve(load(table | {"defaults": {"xy": 3}})).value == 3
    assert eg.solve(load(table, xy=5)).value == 5
    assert caplog.messages == []


def test_a_stored_answer_means_what_it_says(load, write, caplog):
    table = {"kind": "matrix", "payoffs": [["u/a"]]}
    for game in (load(SQUARE | {"payoff": "c + x"}, c="xy"), load(table, u="n")):
        name = write("answer.json", eg.solve(game).render("json"))
        caplog.clear()
        assert eg.verify(name).verdict == "proved"
        assert eg.load(name).parameters == game.parameters
        assert caplog.messages == []


@pytest.mark.parametrize(
    ("table", "place"),
    [
        ({"kind": "matrix", "payoffs": [[1, "oops"]]}, "payoffs[1][2]"),
        ({"kind": "constrained", "payoffs": [[1, "2*oops"]]}, "payoffs[1][2]"),
        (FORMULA | {"payoff": "i + oops"}, "payoff"),
        (SQUARE | {"payoff": "c", "let": {"c": "x*oops"}}, "let.c"),
        (
            {"kind": "tree", "nodes": {"top": {"player": 1, "actions": {"go": "-oops"}}}},
            "nodes.top",
        ),
    ],
    ids=lambda each: each["kind"] if isinstance(each, dict) else "",
)
def test_every_kind_lists_the_names_that_nothing_declares(load, caplog, table, place):
    load(table)
    assert f"free parameters: oops at game.{place}" in caplog.text
    caplog.clear()
    for declared in ({"where": "oops > 0"}, {"set": {"oops": 1}}, {"defaults": {"oops": 1}}):
        load(table | declared)
    load(table, where="oops > 0")
    assert caplog.messages == []


def test_strings_in_python_get_the_note_and_symbols_do_not(caplog):
    class Rules:
        player = actions = play = lambda *_: None

        def payoff(self):
            return "win"

    eg.load([[sympy.Symbol("a"), "b", "c"]], c=1)
    eg.from_rules(Rules())
    eg.load("la-relance")
    assert caplog.messages == [
        "the game: these names are read as free parameters: b at row 1, column 2",
        "the rules: these names are read as free parameters: win",
    ]


def test_pi_and_e_get_a_hint_in_every_reader(load, write, caplog):
    eg.load(write("game.csv", "1,pi\n2,3\n"))
    load(SQUARE | {"payoff": "e*x"})
    eg.load([["π"]])
    hints = [message for message in caplog.messages if "not the number" in message]
    assert [hint.partition("number ")[2][:4] for hint in hints] == ["3.14", "2.71", "3.14"]


def test_a_name_that_looks_like_a_product_gets_a_hint(load, caplog):
    assert load(SQUARE | {"payoff": "ax + y"}).parameters == {"ax"}
    eg.load([["a", "b", "ab"]])
    assert "write a*x" in caplog.text
    assert "write a*b" in caplog.text


@pytest.mark.parametrize("mark", ["n/a", "N/A", "NA", "null", "none", "nan", "-inf", "2*Infinity"])
def test_a_mark_for_no_value_is_no_formula(load, write, mark):
    rows = [[1, mark], [mark, 4]]
    toml = write("game.toml", f'[game]\nkind = "matrix"\npayoffs = {json.dumps(rows)}')
    tree = {"kind": "tree", "nodes": {"top": {"player": 1, "actions": {"go": mark}}}}
    for read in (lambda: eg.load(rows), lambda: eg.load(toml), lambda: load(tree)):
        with pytest.raises(eg.InputError, match=r"is not a (payoff|finite number)"):
            read()


def test_n_over_a_is_a_formula_in_a_game_that_has_those_names(load):
    assert load({"kind": "matrix", "payoffs": [["n/a", "n"]]}).parameters == {"n", "a"}
    assert eg.solve([["n/a"]], n=1, a=2).value == Fraction(1, 2)


def test_a_chart_in_json(load):
    game = load({"kind": "matrix", "payoffs": [[None, 6, 3], [4, None, 8], [7, 2, None]]})
    assert game.payoffs == ((5, 6, 3), (4, 5, 8), (7, 2, 5))


def test_noise_in_a_sweep_and_in_a_setting(caplog):
    over = {"a": numpy.linspace(0, 1, 11)}
    eg.table([["a"]], over)
    assert "the values of a: 0.30000000000000004 is read as typed" in caplog.text
    rows = json.loads(eg.table([["a"]], over, rationalize=True).render("json"))["rows"]
    assert [Fraction(row["value"]) for row in rows] == [Fraction(k, 10) for k in range(11)]
    assert eg.solve([["a"]], a=0.1 + 0.2, rationalize=True).value == Fraction(3, 10)
    assert eg.solve([["a"]], a=0.3333, rationalize=True).value == Fraction(3333, 10000)


def test_a_large_game_is_found_again_in_its_encoding(cli, write):
    name = write("large.csv", (("верх," + "1," * 149 + "1\n") * 150).encode("utf-16-be"))
    assert cli("solve", name, "--encoding", "utf-16-be", "-o", "answer.json").code == 0
    with open("answer.json") as file:
        assert json.load(file)["game"]["encoding"] == "utf-16-be"
    assert cli("verify", "answer.json").code == 0


def claimed(answer, game, **keywords):
    """Whether the value and both strategies, as Python gave them, are proved as claims."""
    claims = [{"value": answer.value, **keywords}]
    claims += [{"player": p, "optimal": s, **keywords} for p, s in enumerate(answer.strategies, 1)]
    return eg.verify({"claim": claims}, game).verdict == "proved"


def test_a_piecewise_value_and_its_conditions_go_back_in():
    game = eg.load([["a", 0], [0, "b"]], where="a != b")
    answer = eg.solve(game)
    assert isinstance(answer.value, sympy.Piecewise)
    for value in (answer.value, str(answer.value)):
        assert eg.verify({"claim": [{"value": value}]}, game).verdict == "proved"
        assert eg.solve([[value]], a=1, b=2).value == Fraction(2, 3)
    assert eg.verify({"claim": [{"value": 2 * answer.value}]}, game).verdict == "refuted"
    for piece in answer.pieces:
        assert claimed(piece, game, where=piece.where)
        assert claimed(piece, game, where=str(piece.where))
        assert eg.solve(game, where=piece.where).exit_code == 0


@pytest.mark.parametrize("payoff", ["(x - y)^2", "x - x^4/4 - x^2/2 + 0*y"])
def test_roots_and_strategies_on_the_square_go_back_in(load, payoff):
    game = load(SQUARE | {"payoff": payoff})
    answer = eg.solve(game)
    assert claimed(answer, game)
    assert eg.verify({"claim": [{"value": answer.value}]}, [[answer.value]]).verdict == "proved"


@pytest.mark.parametrize(
    "name",
    ["kuhn-poker", "morra", Path(__file__).parents[1] / "stored/1/imperfect-recall.json"],
    ids=["tree", "matrix", "plans"],
)
def test_strategies_of_finite_games_go_back_in(name):
    assert claimed(eg.solve(name), name)


def test_a_game_table_as_a_dictionary_is_no_matrix():
    root = sympy.CRootOf(sympy.Symbol("t") ** 3 - 2, 0)
    assert abs(eg.solve(SQUARE | {"payoff": root * sympy.Symbol("x")}).value - root).n() < 1e-20
    assert eg.load({"game": {"name": "morra"}}) == eg.load("morra")


def test_the_shipped_audits_need_no_notes(caplog):
    assert eg.verify("johnson").claims
    assert caplog.messages == []
