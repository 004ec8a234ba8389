import datetime
import zipfile
from fractions import Fraction

import pytest
from openpyxl import Workbook

import exactgame as eg

HALF = Fraction(1, 2)
PAYOFFS = ((3, -HALF), (Fraction(-1, 4), 2))


@pytest.mark.parametrize(
    "text",
    [
        "3,-0.5\n-0.25,2\n",
        "\ufeff3,-1/2\r\n\r\n-1/4,2",
        "3;-0,5\n-0,25;2\n",
        "sep=;\n3;-0,5\n-0,25;2\n",
        '"3","-0,5"\n"-0,25","2"\n',
        "3\t−0.5\n−¼\t2\n",
        "  3   -.5\n-25e-2  +2\n",
        "3 -0.5;\n-0.25 2;\n",
        "3,-50%,\n-25%,2,\n",
        "$3,-$0.50\n-$0.25,$2\n",
        "# a comment\n3,-0.5\n-0.25,2\n",
        "My game,,\n,,\n,left,right\nup,3,-0.5\ndown,-0.25,2\nSource: a book,,\n",
        ",,Player 2,\n,,L,R\nPlayer 1,T,3,-0.5\n,B,-0.25,2\n",
        "P1\\P2,10,20\n10,3,-0.5\n20,-0.25,2\n",
        "strategy,1,2\n1,3,-0.5\n2,-0.25,2\n",
        ",0,1\n0,3,-0.5\n1,-0.25,2\n",
        "left,right\n3,-0.5\n-0.25,2\n",
        "L,R\n3,-0.5\n-0.25,2\n",
        "up,3,-0.5\ndown,-0.25,2\n",
        "   L    R\nT  3  -0.5\nB -0.25  2\n",
        ",L,R,Row min\nT,3,-0.5,-0.5\nB,-0.25,2,-0.25\n",
        "(3, -3),(-0.5, 0.5)\n(-1/4,1/4),(2,-2)\n",
        "(3, -3) (-0.5, 0.5)\n(-1/4, 1/4) (2, -2)\n",
        '"3,-3","-0.5,0.5"\n"-0.25,0.25","2,-2"\n',
        "2 2\n\n3 -1/2\n-1/4 2\n\n-3 1/2\n1/4 -2\n",
        "2 2\n3 -1/2\n-1/4 2\n-3 1/2\n1/4 -2\n",
        "A = \\begin{pmatrix} 3 & -\\frac{1}{2} \\\\ -\\tfrac14 & 2 \\end{pmatrix}",
        "\\begin{tabular}{l|rr}\n & L & R \\\\ \\hline\nT & $3$ & $-0.5$ \\\\\nB & $-1/4$ & $2$\n"
        "\\end{tabular}",
        "\\left(\\begin{array}{cc} {3} & -0.5 \\\\[2pt] -0.25 & 2 \\\\ \\end{array}\\right)",
        "3 & -0.5 \\\\\n-0.25 & 2",
        "A = np.array([[3, -0.5],\n  [-0.25, 2.]])",
        "[[3, Fraction(-1, 2)], ['-1/4', 2]]",
        "[[ 3.   -0.5 ]\n [-0.25  2.  ]]",
        "[3 -0.5; -0.25 2]",
        "{{3, -1/2}, {-1/4, 2}}",
        "| | L | R |\n|--|--:|--:|\n| T | 3 | -1/2 |\n| B | -1/4 | 2 |\n",
        "strategy,10,20\n10,3,-0.5\n20,-0.25,2\n",
        "Strategy,low,high\n10,3,-0.5\n20,-0.25,2\n",
        ",L,R,min\nT,3,-0.5,-0.5\nB,-0.25,2,-0.25\nmax,3,2,\n",
        "      [,1] [,2]\n[1,]  3.00 -0.5\n[2,] -0.25  2.0\n",
        '"V1" "V2"\n"1" 3 -0.5\n"2" -0.25 2\n',
        "Table 1\n3 -0.5\n-0.25 2\n",
        "3,-0.5;\n-0.25,2;\n",
        "((3, -0.5), (-0.25, 2))",
        "((1 + 2)*1),-0.5\n-0.25,((3 + 1)/2)\n",
        "[[np.int64(3), -0.5], [-0.25, Fraction(2)]]",
        "| | L | R |\n|-|-|-|\n| T | 3 | $-\\frac12$ |\n| B | -1/4 | 2 |\n",
        "\\bordermatrix{ & L & R \\cr T & 3 & -0.5 \\cr B & -0.25 & 2 }",
        "\\begin{tabular}{lrr} & \\multicolumn{2}{c}{Player 2} \\\\\n & L & R \\\\\n"
        "T & 3 & -0.5 \\\\\nB & -0.25 & 2 \\end{tabular}",
        "```csv\n3,-0.5\n-0.25,2\n```\n",
        "3,-0.5\n-0.25,2\n".encode("utf-16"),
        ",côté,là\nhaut,3,-0.5\nbas,-0.25,2\n".encode("cp1252"),
    ],
)
def test_a_matrix_as_people_save_it(write, text):
    assert eg.load(write("game.txt", text)).payoffs == PAYOFFS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3\n", "line 2: it has 1 cell, but line 1 has 2"),
        ("1,2\n,4\n", "line 2, column 1: the cell is empty"),
        (",2\n3,4\n", "line 1, column 1: the cell is empty"),
        ("1,3-Jan\n2,4\n", "line 1, column 2: '3-Jan' is a date"),
        ("1,2024-01-03\n2,4\n", "is a date"),
        ("1,2\n1/3/2024,4\n", "line 2, column 1: '1/3/2024' is a date"),
        ("1,(2)\n3,4\n", "ambiguous"),
        ("1;1,234\n3;4\n", "'1,234' is ambiguous"),
        ("1,5;2.5\n3;4\n", "decimal comma"),
        ("1,1;2,0\n0,2;1,1\n", "a decimal or a pair"),
        ("1,NaN\n3,4\n", "not a payoff"),
        ("1,#DIV/0!\n3,4\n", "not a payoff"),
        ("1,1/0\n3,4\n", "zero"),
        ("(1,-1),(2,0)\n(0,0),(3,-3)\n", "0 at line 1, column 1, but to 2 at line 1, column 2"),
        ("(1,-1),2\n(0,0),(3,-3)\n", "not a pair"),
        ("2 2\n\n1 2\n3 4\n\n-1 -2\n-3 0\n", "not constant-sum"),
        ("1 2\n3 4\n\n-1 -2\n-3 -4\n", "player 2's matrix"),
        ("\\frac{1}{6} \\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix}", "factor"),
        ("1,2,checked\n3,4,checked\n", "only words"),
        ('1,"2\n3,4\n', "quotes"),
        (",left,right\n", "no payoffs"),
        ("left,right\n", "no payoffs"),
        ("2 k,1\n-k,0\n", "line 1, column 1: cannot read"),
        ("1/2a,1\nb,0\n", "ambiguous"),
        ("erf(2),0\nx,1\n", "not a function"),
        ("1,-\n-,1\n", "not a payoff"),
        ("nan,nan\n1,2\n", "not a payoff"),
        ("1,0\t0,1\n0,1\t1,0\n", "a decimal or a pair"),
        ("\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix}^T", "operation"),
        ("A = c\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix}", "factor"),
        ("np.diag([1, 2, 3])", "code is not run"),
        ("-[1 2; 3 4]", "code is not run"),
        pytest.param("(" * 10_000 + "1" + ")" * 10_000 + ",2\n3,4\n", "60 deep", id="nested"),
        ("[[1,,2],[3,4,5]]", "empty"),
        ("[1//2 1; 3 4]", "one slash"),
        ("\n", "no matrix"),
        (b"\x7fELF\x02\x01\0\0", "not a text file"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_place(cli, write, text, message):
    run = cli("solve", write("game.csv", text))
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith("error: game.csv")
    assert message in run.err


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,b\nc,d\n", "abcd"),
        ("a,0\n0,b\n", "ab"),
        ("a,1\nb,2\n", "ab"),
        ("gain,-loss\n0,1\n", ["gain", "loss"]),
        ("\\left[\\begin{matrix}2 a & 1\\\\\\frac{1}{2}b(1-a) & 0\\end{matrix}\\right]", "ab"),
        ("win,lose\nlose,win\n", ["win", "lose"]),
        (",left,right\nup,max(a, b),1\ndown,0,2a\n", "ab"),
    ],
)
def test_letters_in_the_payoffs_are_parameters(write, text, names):
    game = eg.load(write("game.csv", text))
    assert (game.shape, game.parameters) == ((2, 2), set(names))


def test_a_stray_word_is_pointed_out(cli, write):
    assert "oops at line 2, column 2" in cli("show", write("game.csv", "1,2\n3,oops\n")).err


@pytest.mark.parametrize(
    "text", ["0,1\n-3,-1\n-2,-4\n", "0,5,6\n1,7,8\n", "Bid,low,high\n0.5,5,6\n1,7,8\n"]
)
def test_numbers_that_may_be_labels_are_pointed_out(cli, write, text):
    assert "is read as payoffs" in cli("show", write("game.csv", text)).err


def test_a_claim_says_which_letters_are_parameters(write):
    game = {"file": write("game.csv", "a,b\n1,2\n3,4\n")}
    claim = {"set": {"a": 5, "b": 6}, "value": 5}
    assert eg.verify({"game": game, "claim": [claim]}).verdict == "proved"


def test_a_name_that_is_set_is_no_label(write):
    assert eg.load(write("game.csv", "a,b\n1,2\n"), a=5, b=6).payoffs == ((5, 6), (1, 2))


def test_a_rounded_decimal_is_read_as_typed_until_asked(cli, write):
    name = write("game.csv", "0.3333333333333333\n")
    run = cli("solve", name, "--format", "json")
    assert run.json["value"] == "3333333333333333/10000000000000000"
    assert "--rationalize" in run.err
    assert cli("solve", name, "--rationalize", "--format", "json").json["value"] == "1/3"


def test_rationalizing_spares_decimals_that_are_meant(write):
    name = write("game.csv", f"1.0001,0.1234,-3.20481937,1.{'0' * 39}1,1e-40\n")
    assert eg.load(name, rationalize=True).payoffs == eg.load(name).payoffs


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for k, rows in enumerate(sheets):
        sheet = book.create_sheet(f"sheet{k}")
        for row in rows:
            sheet.append(row)
    book.save("game.xlsx")
    return "game.xlsx"


def test_a_workbook():
    rows = [["Title"], [], [None, "L", "R"], ["T", 3, "=-1/2"], ["B", -0.25, "2"]]
    game = eg.load(workbook([["Read me first"]], rows))
    assert (game.payoffs, game.title, game.row_labels) == (PAYOFFS, "Title", ("T", "B"))


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (datetime.datetime(2024, 1, 3), "cell B2: '2024-01-03' is a date"),
        ("=A1+1", "cell B2: the formula has no saved result"),
        (True, "cell B2: 'True' is not a payoff"),
    ],
)
def test_a_bad_cell_of_a_workbook_is_named(cell, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(workbook([[1, 2], [3, cell]]))


def test_two_tables_need_a_choice_of_sheet():
    name = workbook([[1, 2]], [[3, 4]])
    with pytest.raises(eg.InputError, match="--sheet"):
        eg.load(name)
    assert eg.load(name, sheet="sheet1").payoffs == ((3, 4),)


def test_a_workbook_that_unpacks_to_too_much(monkeypatch):
    monkeypatch.setattr("exactgame.formats.grids.workbook.MAX_UNPACKED_BYTES", 10**5)
    with zipfile.ZipFile(workbook([[1]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 10**6)
    with pytest.raises(eg.InputError, match="unpacks"):
        eg.load("game.xlsx")
