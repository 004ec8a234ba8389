"""Games from Python objects, other libraries' games among them."""

from collections import deque
from fractions import Fraction

import gmpy2
import mpmath
import networkx
import numpy
import pandas
import pytest
import sympy

import exactgame as eg

ROWS = [[3, -1, 0], [-2, 5, 1]]
PAYOFFS = tuple(map(tuple, ROWS))
A = numpy.array(ROWS)
NESTED = {"top": {"L": 3, "M": -1, "R": 0}, "low": {"R": 1, "M": 5, "L": -2}}
TRIPLES = [(row, column, u) for row in NESTED for column, u in NESTED[row].items()]
LONG = pandas.DataFrame(TRIPLES, columns=["me", "you", "gain"])
WIDE = pandas.DataFrame(ROWS, ["top", "low"], ["L", "M", "R"])


@pytest.mark.parametrize(
    "make",
    [
        lambda: (A, -A),
        lambda: [A, 1 - A],
        lambda: (ROWS, (-A).tolist()),
        lambda: numpy.array([A, -A]),
        lambda: [[(u, -u) for u in row] for row in ROWS],
        lambda: zip(*A.T, strict=True),
        lambda: deque(ROWS),
        lambda: (iter(row) for row in ROWS),
        lambda: pandas.Series(ROWS),
        lambda: sympy.Array(ROWS),
    ],
)
def test_objects_that_hold_rows(make):
    assert eg.load(make()).payoffs == PAYOFFS


@pytest.mark.parametrize(
    "data",
    [
        NESTED,
        {(row, column): u for row, column, u in TRIPLES},
        {row: {column: (u, -u) for column, u in NESTED[row].items()} for row in NESTED},
        TRIPLES,
        LONG,
        LONG.set_index(["me", "you"]),
        LONG.set_index(["me", "you"])["gain"],
        WIDE.reset_index(),
        (WIDE, -WIDE),
    ],
    ids=lambda data: type(data).__name__,
)
def test_objects_that_hold_labels(data):
    game = eg.load(data)
    assert (game.row_labels, game.column_labels) == (("top", "low"), ("L", "M", "R"))
    assert game.payoffs == PAYOFFS


def test_polars_frames_are_read_by_rows():
    polars = pytest.importorskip("polars")
    assert eg.load(polars.DataFrame(A)).payoffs == PAYOFFS
    game = eg.load(
        polars.DataFrame({"name": ["top", "low"], "L": [0.1, 2**60 + 0.0], "R": [2**60 + 1, 1]})
    )
    assert (game.row_labels, game.payoffs[0]) == (("top", "low"), (Fraction(1, 10), 2**60 + 1))
    with pytest.raises(eg.InputError, match="LazyFrame"):
        eg.load(polars.DataFrame(A).lazy())


@pytest.mark.parametrize(
    "data",
    [
        [[None, 0.7, 0.2], [1 - 0.7, None, 0.9], [1 - 0.2, 1 - 0.9, None]],
        pandas.DataFrame([[None, 0.7], [0.3, None]], list("ab"), list("ab")),
        {"a": {"b": 0.7}, "b": {"a": 0.3}},
    ],
    ids=lambda data: type(data).__name__,
)
def test_charts_get_their_mirror_cells(data):
    assert eg.load(data).payoffs[1][1] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (networkx.grid_2d_graph(2, 2), "networkx.Graph is not read as a game"),
        (networkx.grid_2d_graph(2, 2).nodes, "NodeView is not read"),
        (networkx.path_graph(3).edges, "EdgeView is not read"),
        (frozenset([(1, 2), (3, 4)]), "frozenset is not read"),
        ([frozenset([1, 2])], "row 1 is a frozenset"),
        ({"top": [1, 2], "low": [3, 4]}, "rows or columns"),
        ({"top": {"L": 1, "R": 2}, "low": {"L": 3}}, "no payoff is given for 'low' against 'R'"),
        ({1: {"L": 1}, "1": {"L": 2}}, "twice"),
        ((A, A), "add up to 6 in row 1, column 1, but to -2 in row 1, column 2"),
        ((A, -A.T), "2 by 3 and 3 by 2"),
        ((WIDE, -WIDE[::-1]), "same labels"),
        (([[1, -1], [-1, 1]], [[1, -1], [-1, 1]]), "not constant-sum"),
        ([[[1, -1], [-1, 1]], [[1, -1], [-1, 1]]], "either two matrices or two rows of pairs"),
        (([[1]], [[1 - Fraction(1, 10**30)]], [[1]]), "not a pair"),
        (([[1, 1]], [[-1, Fraction(1, 10**30) - 1]]), "not constant-sum"),
        (numpy.ma.masked_equal(A, 0), "row 1, column 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_object_that_could_be_another_game_is_refused(data, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(data)


def test_floats_of_a_pair_may_miss_the_constant_by_their_rounding(caplog):
    wins = numpy.array([[0.7, 0.1], [0.2, 0.9]])
    assert eg.solve((wins, 1 - wins)).value == Fraction(61, 130)
    assert "add up to 1 only up to the rounding" in caplog.text


@pytest.mark.parametrize("kind", [sympy.Float, mpmath.mpf, gmpy2.mpfr, numpy.float64])
@pytest.mark.parametrize("number", [0.1, 0.1234567890123456, 1 + 2**-52])
def test_every_kind_of_double_is_its_shortest_decimal(kind, number):
    assert eg.load([[kind(number)]]).payoffs == ((Fraction(repr(number)),),)


def test_a_nashpy_game():
    nashpy = pytest.importorskip("nashpy")
    assert eg.load(nashpy.Game(A)).payoffs == eg.load(nashpy.Game(A, 2 - A)).payoffs == PAYOFFS
    with pytest.raises(eg.InputError, match="Nashpy game: the game is not constant-sum"):
        eg.load(nashpy.Game(A, A))


def test_pygambit_games(cli, write):
    gambit = pytest.importorskip("pygambit")
    cli("convert", "kuhn-poker", "-o", "kuhn.efg")
    tree = eg.load(gambit.read_efg("kuhn.efg"))
    assert (tree.size, eg.solve(tree).value) == (eg.load("kuhn-poker").size, Fraction(-1, 18))
    assert (
        eg.load(getattr(gambit, "StrategicGame", gambit.Game).from_arrays(A, -A)).payoffs == PAYOFFS
    )
    text = 'EFG 2 R "" { "A" "Chance" }\np "" 2 1 "" { "l" } 0\nt "" 1 "" { 3 -3 }'
    cli("convert", write("chance.efg", text), "-o", "written.efg")
    assert eg.solve(gambit.read_efg("written.efg")).value == 3


@pytest.fixture
def spiel():
    return pytest.importorskip("pyspiel")


def test_open_spiels_leduc_poker_has_the_catalogs_value(spiel):
    assert eg.solve(spiel.load_game("leduc_poker")).value == eg.solve("leduc").value


def test_one_simultaneous_move_is_a_matrix(spiel):
    game = eg.load(spiel.create_matrix_game(ROWS, (2 - A).tolist()))
    assert (game.payoffs, game.constant) == (PAYOFFS, 2)


def test_player_2_does_not_see_a_simultaneous_move(spiel):
    stage = spiel.create_matrix_game([[3, 0], [0, 1]], [[-3, 0], [0, -1]])
    twice = spiel.create_repeated_game(stage, {"num_repetitions": 2})
    assert eg.solve(twice).value == 2 * Fraction(3, 4)


@pytest.mark.parametrize(
    "name", ["goofspiel(num_cards=3,imp_info=True)", "oshi_zumo(coins=3,min_bid=1)"]
)
def test_symmetric_games_of_simultaneous_moves_are_fair(spiel, name):
    assert eg.solve(spiel.load_game(name)).value == 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("matrix_pd", "not constant-sum"),
        ("kuhn_poker(players=3)", "two players"),
        ("chess", "far past the limit"),
        ("negotiation", "samples its chance moves"),
    ],
)
def test_open_spiel_games_that_cannot_be_solved(spiel, name, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(spiel.load_game(name))
