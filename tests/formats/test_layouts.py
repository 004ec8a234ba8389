"""Tables that are not a bare matrix: charts, long forms, sizes, notes, workbooks and arrays."""

import io
import random
import zipfile
from fractions import Fraction
from itertools import product

import numpy
import pytest
from openpyxl import Workbook

import exactgame as eg

PAYOFFS = ((3, -1, 0), (-2, 5, 1))
CHART = ((5, 6, 3), (4, 5, 8), (7, 2, 5))


def sheet(rows, change=lambda sheet: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save("game.xlsx")
    return "game.xlsx"


def edited(name, *replacements):
    """The workbook with its XML changed, as other programs write it."""
    with zipfile.ZipFile(name) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    for old, new in replacements:
        assert any(old in data for data in members.values())
        members = {member: data.replace(old, new) for member, data in members.items()}
    with zipfile.ZipFile(name, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return name


def as_sheet(text):
    def cell(text):
        return int(text) if text.lstrip("-").isdigit() else text or None

    return sheet([list(map(cell, line.split(","))) for line in text.splitlines()])


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, write):
    return as_sheet if request.param == "xlsx" else lambda text: write("game.csv", text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("2\n3\n3,-1,0\n-2,5,1\n", "'2 3' is read as the size"),
        ("2,3\n3,-1,0\n-2,5,1\n", "'2 3' is read as the size"),
        ("2 x 3\n3,-1,0\n-2,5,1\n", "is read as the size"),
        ("# Exported: 2019-04-12\n#draft\n,L,M,R\nT,3,-1,0\n# second row\nB,-2,5,1\n", ""),
        ("3,-1,0,,see the log\n-2,5,1,,\n", "outside the table"),
        ("3,-1,0,,value,0.5\n-2,5,1,,,\n,,,,by hand,\n", "outside the table"),
        ("to do,,3,-1,0\n,,-2,5,1\n", "outside the table"),
        ("3,-1,0,the safe row\n-2,5,1\n", "outside the table"),
        (",L,M,R,Notes\nT,3,-1,0,safe\nB,-2,5,1,risky\n", "outside the table"),
        (",L,M,R,,\nT,3,-1,0,,safe\nB,-2,5,1,,risky\n", "outside the table"),
        (",defend,defend,attack\n,left,middle,right\nT,3,-1,0\nB,-2,5,1\n", ""),
        ("3,-1,0,top\n-2,5,1,bottom\n", "last column"),
        ("L,M,R,\n3,-1,0,T\n-2,5,1,B\n", "last column"),
        ("left,middle,right,name\n3,-1,0,T\n-2,5,1,B\n", "last column"),
        ("T,L,3\nT,M,-1\nT,R,0\nB,L,-2\nB,M,5\nB,R,1\n", "long form"),
        ("a,d,loss\n1,1,3\n2,1,-2\n1,2,-1\n2,2,5\n1,3,0\n2,3,1\n", "from 'a'"),
        ("col,row,u\nL,T,3\nM,T,-1\nR,T,0\nL,B,-2\nM,B,5\nR,B,1\n", "1 picks from 'row'"),
        ("u,me,you\n3,T,L\n-1,T,M\n0,T,R\n-2,B,L\n5,B,M\n1,B,R\n", "long form"),
        (",me,you,u\n0,T,L,3\n1,T,M,-1\n2,T,R,0\n3,B,L,-2\n4,B,M,5\n5,B,R,1\n", "long form"),
        ("T,L,3,-3\nT,M,-1,1\nT,R,0,0\nB,L,-2,2\nB,M,5,-5\nB,R,1,-1\n", "long form"),
        ("top,1,3\ntop,2,-1\ntop,3,0\nlow,1,-2\nlow,2,5\nlow,3,1\n", "long form"),
    ],
)
def test_the_table_is_found(saved, caplog, text, note):
    assert eg.load(saved(text)).payoffs == PAYOFFS
    assert note in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,,6,3\nB,4,,8\nC,7,2,\n",
        ",A,B,C\nA,,6,3\nB,4,,8\nC,7,2\n",
        "Deck,Ramp,Swarm,Burn\nRamp,-,6,3\nSwarm,4,-,8\nBurn,7,2,-\n",
        ",A,B,C\nA,n/a,6,3\nB,4,n/a,8\nC,7,2,n/a\n",
        ",Ra,Sw,Bu\nRamp,,6,3\nSwarm,4,,8\nBurn,7,2,\n",
        ",6,3\n4,,8\n7,2,\n",
        "-,6,3\n4,-,8\n7,2,-\n",
        "row,column,wins\nA,B,6\nA,C,3\nB,A,4\nB,C,8\nC,A,7\nC,B,2\n",
    ],
)
def test_blank_mirror_cells_get_half_of_the_constant(saved, caplog, text):
    assert eg.load(saved(text)).payoffs == CHART
    assert "opposite cells add up to 10, so the blank mirror cells are read as 5" in caplog.text


def test_mirror_cells_are_found_by_their_labels(saved):
    game = eg.load(saved(",B,A,C\nA,6,,3\nB,,4,8\nC,2,7,\n"))
    assert game.payoffs == ((6, 5, 3), (5, 4, 8), (2, 7, 5))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,C\nA,,6,3\nB,4,,8\nC,7,1,\n", "add up to 10 at .*, but to 9 at"),
        (",L,R\nT,,6\nB,4,\n", "empty"),
        (",A,B,C\nA,,6,3\nB,4,,\nC,7,2,\n", "(line 3, column 4|D3): the cell is empty"),
        ("me,you,u\ntop,left,1\ntop,right,2\nlow,left,3\n", "no payoff is given for 'low' against"),
        ("row,col,u\nT,L,1\nT,R,2\nB,L,3\nB,R,4\nT,L,5\n", "'T' against 'L' is given twice"),
        ("T,L,1,9\nT,R,2,9\nB,L,3,9\nB,R,4,9\n", "not constant-sum"),
        ("me,you,a,b,c\nT,L,1,9,1\nT,R,2,9,1\nB,L,3,9,1\nB,R,4,9,1\n", "long form, but has 5"),
        (",1,2\n,left,right\ntop,1,2\nlow,3,4\n", "outside the table"),
        ("1,2,,-1,-2\n3,4,,-3,-4\n", "player 2's matrix"),
        ("1,2,3,,4,5\n3,4,3,,6,\n", "empty"),
    ],
)
def test_a_table_that_could_be_another_game_is_refused(saved, text, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(saved(text))


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("0,0,3\n0,1,4\n1,0,5\n1,1,6\n", (4, 3)),
        ("left,middle,right\n0,0,3\n0,1,4\n1,0,5\n1,1,6\n", (4, 3)),
        ("win,lose,0\nlose,win,0\nwin,win,1\n", (3, 3)),
        ("1,2\n\n3,4\n", (2, 2)),
        (",1,3\nup,7,7\nlow,7,8\n", (2, 2)),
        (",# wins\n1,7\n2,8\n", (2, 1)),
        ("0\n1\nTotal\n", (3, 1)),
        ("Total\n0\n1\nTotal\n", (2, 1)),
        ("Strategy 1,Strategy 2,Strategy 3\n0,0,3\n0,1,4\n1,0,5\n1,1,6\n", (4, 3)),
        ("1\n2\n3\n4\n", (4, 1)),
    ],
)
def test_a_plain_matrix_stays_one(saved, text, shape):
    assert eg.load(saved(text)).shape == shape


def test_letters_that_are_set_are_no_labels_of_a_long_form(write):
    assert eg.load(write("game.csv", "a,c,1\na,d,2\nb,c,3\nb,d,4\n"), where="a > c").shape == (4, 3)


@pytest.mark.parametrize("seed", range(10))
def test_a_shuffled_long_form_keeps_each_payoff(write, seed):
    rng = random.Random(seed)
    sides = ([f"{side}{k}" for k in range(rng.randint(2, 5))] for side in ("r", "move "))
    entries = {key: Fraction(rng.randint(-9, 9), 4) for key in product(*sides)}
    lines = rng.sample([f"{a},{b},{float(u)}\n" for (a, b), u in entries.items()], len(entries))
    game = eg.load(write("game.csv", "me,you,gain\n" + "".join(lines)))
    keys = product(game.row_labels, game.column_labels)
    assert dict(zip(keys, sum(game.payoffs, ()), strict=True)) == entries


def test_a_square_matrix_under_its_one_size(write):
    assert eg.load(write("game.txt", "2\n1 2\n3 4\n")).payoffs == ((1, 2), (3, 4))


def test_a_result_of_zero_counts_only_in_a_workbook_that_was_computed():
    name = edited(sheet([[1, "=A1-1"], [3, 4]]), (b"<v />", b"<v>0</v>"))
    with pytest.raises(eg.InputError, match="cell B1: the formula has no saved result"):
        eg.load(name)
    assert eg.load(edited(name, (b' fullCalcOnLoad="1"', b""))).payoffs == ((1, 0), (3, 4))


def test_hidden_rows_and_columns_are_pointed_out(caplog):
    def hide(sheet):
        sheet.row_dimensions[2].hidden = sheet.row_dimensions[9].hidden = True
        sheet.column_dimensions["C"].hidden = True

    assert eg.load(sheet(PAYOFFS, hide)).payoffs == PAYOFFS
    assert caplog.messages == ["game.xlsx: hidden cells are read like the others: row 2, column C"]


@pytest.mark.parametrize("dtype", ["int8", "int64", "float32", ">f8", "U5"])
def test_npy_files(dtype):
    numpy.save("game.npy", numpy.asfortranarray(PAYOFFS).astype(dtype))
    assert eg.load("game.npy").payoffs == PAYOFFS


def test_a_short_float_of_an_npy_file_is_its_own_shortest_decimal():
    numpy.save("game.npy", numpy.array([[0.1]], dtype="float32"))
    assert eg.solve("game.npy").value == Fraction(1, 10)


def test_an_npz_file_may_hold_both_players():
    matrix = numpy.array(PAYOFFS)
    numpy.savez("game.npz", A=matrix, B=1 - matrix)
    assert (eg.load("game.npz").payoffs, eg.load("game.npz").constant) == (PAYOFFS, 1)
    numpy.savez("game.npz", A=matrix, B=matrix)
    with pytest.raises(eg.InputError, match="not constant-sum"):
        eg.load("game.npz")


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (numpy.array([[Fraction(1)]]), "Python objects"),
        (numpy.arange(3), r"found \(3,\)"),
        (numpy.array([[1j]]), "complex"),
        (numpy.array([[1, numpy.inf]]), "column 2: 'inf' is not a payoff"),
    ],
)
def test_an_array_that_is_no_game(write, array, message):
    numpy.save(data := io.BytesIO(), array)
    with pytest.raises(eg.InputError, match=message):
        eg.load(write("game.npy", data.getvalue()))
    with pytest.raises(eg.InputError, match="not a readable NumPy array"):
        eg.load(write("game.npy", data.getvalue()[:40]))
