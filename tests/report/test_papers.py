"""Results as they go into a paper: short forms, fragments, two-way tables, frames and figures."""

import json
import shlex
import sys
from fractions import Fraction

import pytest
import sympy
from matplotlib.figure import Figure

import exactgame as eg
from exactgame.cli.arguments import _EXAMPLES

PAPER = r"""\documentclass{article}\usepackage{amsmath,array,booktabs,longtable}
\begin{document}Tables \ref{a} and \ref{b}. \input{a} \input{b} \input{c}\end{document}"""


def test_fragments_typeset_with_their_captions(cli, pdflatex):
    table = ["table", "kuhn-poker", "--caption", r"50% & \input{x} for $1 <= b$"]
    cli(*table, "--over", "cards=3..4", "--across", "bet=1..2", "--label", "a", "-o", "a.tex")
    cli(*table, "--over", "bet=1..30", "--label", "b", "-o", "b.tex")
    cli("solve", "kuhn-poker", "--set", "bet=b", "--where", "b > 0", "--fragment", "-o", "c.tex")
    pdflatex(PAPER)
    assert "undefined" not in pdflatex(PAPER)
    assert cli(*table, "--over", "bet=1", "--label", "}{").code == 2


def test_a_two_way_table_has_each_value_in_its_place():
    table = eg.table([["a", 0], [0, "b"]], {"a": [1, 2]}, across={"b": [3, 1]}, where="a <= b")
    assert table.render("csv").splitlines() == ["a,b = 3,b = 1", "1,3/4,1/2", "2,6/5,–"]
    assert eg.verify(table)


def test_columns_for_actions_and_decimals_alone():
    table = eg.table("kuhn-poker", {"bet": [1]}, columns="decimal", actions=["2:Q bet: bet"])
    assert table.render("csv").splitlines()[1] == "1,-0.0556,0.3333"
    with pytest.raises(eg.InputError, match="no choice is labelled"):
        eg.table("kuhn-poker", {"bet": [1]}, actions=["Q bet: call"])


def test_a_function_makes_the_games():
    table = eg.table(lambda n, k: [[n, 0], [0, k]], {"n": range(1, 4)}, k=1, columns="strategies")
    assert [row.value for row in table.rows] == [Fraction(n, n + 1) for n in (1, 2, 3)]
    stored = json.loads(table.render("json"))
    assert eg.verify(stored)
    stored["rows"][1]["value"] = "1/2"
    assert eg.verify(stored).verdict == "refuted"


def test_frames_of_floats():
    table = eg.table([["t", 0], [0, 1]], {"t": [1, 3]}, columns="value,strategies")
    frame = table.to_pandas(exact=False)
    assert frame["value"].tolist() == [0.5, 0.75] and frame["1:1"].tolist() == [0.5, 0.25]
    assert eg.solve([[3, 0], [0, 1]]).to_pandas()["amount"][0] == Fraction(3, 4)


def test_brief_and_decimals(cli, write):
    game = write("game.csv", "2,-1\n-1,1\n")
    assert cli("solve", game, "--brief", "--decimals", 2).out.endswith("Value: 1/5 ≈ 0.20\n")
    stored = cli("solve", game, "--decimals", 2, "--format", "json").json
    assert eg.verify(stored) and not eg.verify(stored | {"decimal": "0.21"})


def test_a_long_answer_is_cut_on_a_terminal_alone(cli, monkeypatch):
    words = ["solve", "kuhn-poker", "--set", "cards=60"]
    whole = cli(*words)
    assert "more lines" not in whole.out and whole.err == ""
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "more lines; to see them" in cli(*words).out


def test_a_case_states_only_what_sets_it_apart():
    answer = eg.solve(
        [["c", "f*p + g*p"], ["g", "g"]], where="c > 0 and f > 0 and g > 0 and 0 < p <= 1"
    )
    assert "p*(f + g)" in answer.render() and "f > 0" not in answer.render().split("Value")[1]
    assert not any("f > 0" in str(piece.where) for piece in answer.pieces)


def test_no_negative_over_a_negative():
    assert "(1 - t)/(2 - t)" in eg.solve([["(t - 1)/(t - 2)"]], where="t < 1").render()


def test_at_takes_symbols_and_some_of_the_parameters():
    s = sympy.Symbol("s", positive=True)
    answer = eg.solve([["a", 0], [0, "b"]])
    assert answer.at(a=1).at(b=3).value == Fraction(3, 4)
    assert sympy.simplify(answer.at(a=s, b=2 * s).value - 2 * s / 3) == 0
    assert eg.verify(answer.at(a=1))


def test_a_result_is_drawn_into_the_callers_axes_without_solving(monkeypatch):
    answer = eg.solve("kuhn-poker", bet="b", where="b > 0")
    table = eg.table("kuhn-poker", {"bet": [1, 2]}, columns="strategies")
    monkeypatch.setattr("exactgame.plots.choice.solve", None)
    figure = Figure()
    first, second, third = figure.subplots(3)
    assert eg.plot(answer, ax=first) is figure
    eg.plot(answer, kind="strategies", ax=second)
    eg.plot(table, ax=third)
    assert [text.get_text() for text in first.texts] == ["$0$", "$1$", "$2$"]
    assert second.lines and list(third.lines[0].get_ydata()) == [-1 / 18, 0]


@pytest.mark.parametrize(
    "command",
    ["solve", "study", "verify", "kernels", "explain", "table", "plot", "show", "convert"],
)
def test_the_example_in_each_commands_help_runs(cli, command):
    assert cli(command, *shlex.split(_EXAMPLES[command])).code in (0, 1)
