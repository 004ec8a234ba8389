"""Encodings, comments, float noise, and formulas as sympy prints them."""

import random
from fractions import Fraction

import numpy
import pytest
import sympy

import exactgame as eg
from exactgame.exact.parser import parse_term
from exactgame.exact.symbolic import from_sympy, to_sympy
from exactgame.exact.terms import evaluate
from exactgame.formats.rounding import likely_fraction

LABELLED = ",côté,là\nhaut,3,–1\nbas,-2,5\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_the_usual_encodings_are_found(write, encoding):
    game = eg.load(write("game.csv", LABELLED.encode(encoding)))
    assert (game.column_labels, game.payoffs) == (("côté", "là"), ((3, -1), (-2, 5)))


def test_another_encoding_is_named(cli, write):
    name = write("game.csv", ",лево,право\nверх,3,-1\nниз,-2,5\n".encode("cp1251"))
    assert "--encoding" in cli("show", name).err
    run = cli("show", name, "--encoding", "cp1251")
    assert ("право" in run.out, run.err) == (True, "")
    referring = write("game.toml", '[game]\nfile = "game.csv"\nencoding = "cp1251"')
    assert eg.load(referring).row_labels == ("верх", "низ")
    assert "not utf-8 text" in cli("show", name, "--encoding", "utf-8").err
    assert "is no encoding" in cli("show", name, "--encoding", "klingon").err


def test_where_the_encoding_cannot_be_told_the_error_offers_the_flag(cli, write):
    name = write("game.csv", "½,1".encode("utf-16-le"))
    assert "--encoding" in cli("solve", name).err
    assert cli("solve", name, "--encoding", "utf-16-le", "--format", "json").json["value"] == "1/2"


@pytest.mark.parametrize(
    "text",
    [
        '// A game\n{"game": {"kind": "matrix", /* rows */ "payoffs": [[1, 2], [4, 3],]}} # end',
        '{\n  // A game\n  "game": {"kind": "matrix", "payoffs": [[1, 2], [4, 3]]}}',
        '{"game": {"_comment": "x", "kind": "matrix", "payoffs": [[1, 2], [4, 3]]}}',
        "[[1, 2], // the safe row\n [4, 3]]",
    ],
)
def test_comments_in_json(write, text):
    assert eg.load(write("game.json", text)).payoffs == ((1, 2), (4, 3))


def test_a_comment_sign_within_json_text_stays_and_errors_keep_their_place(write):
    text = '/* a\nb */ {"game": {"title": "a // b, ]", "kind": "matrix", "payoffs": [["7//2"%s]]}}'
    game = eg.load(write("game.json", text % ""))
    assert (game.title, game.payoffs) == ("a // b, ]", ((3,),))
    with pytest.raises(eg.InputError, match="line 2, column 76"):
        eg.load(write("game.json", text % ",,"))


def test_an_efg_file_needs_no_names_for_sets_and_outcomes(write):
    text = """EFG 2 R "" { "A" "B" }
    p "" 1 1 { "l" "r" } 0
    p "" 2 1 "guess" { "l" "r" } 0  t "" 1 { 3 -3 }  t "" 0
    p "" 2 1 { "l" "r" } 0  t "" 0  t "" 2 "" { 1 -1 }"""
    assert eg.solve(write("game.efg", text)).value == Fraction(3, 4)


def test_no_player_is_written_as_chance(cli, write):
    text = 'EFG 2 R "" { "A" "Chance" }\np "" 2 1 "" { "l" } 0\nt "" 1 "" { 3 -3 }'
    run = cli("convert", write("game.efg", text), "--format", "efg")
    assert '{ "A" "Chance #2" }' in run.out
    assert "reserves" in run.err


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (repr(0.1 + 0.2), "3/10"),
        (repr(1.1 - 1), "1/10"),
        (repr(0.3 - 0.1 - 0.2), "0"),
        (repr(1 - 0.61372849), "0.38627151"),
        (f"{1 / 3:.18e}", "1/3"),
        (f"{0.1:.18e}", "1/10"),
        (f"{0.7310585786300049:.18e}", "0.7310585786300049"),
        (repr(float(numpy.float32(0.1))), "1/10"),
        (repr(float(numpy.float32(1 / 3))), "1/3"),
    ],
)
def test_noise_is_pointed_out_and_mended(write, caplog, typed, meant):
    name = write("game.txt", typed)
    assert eg.solve(name).value == Fraction(typed)
    assert "use --rationalize" in caplog.text
    assert eg.solve(name, rationalize=True).value == Fraction(meant)


def test_every_point_of_a_linspace_is_mended():
    for k, point in enumerate(numpy.linspace(-1, 1, 141).tolist()):
        typed = Fraction(repr(point))
        simple = likely_fraction(typed)
        assert (typed if simple is None else simple) == Fraction(k - 70, 70)


def test_floats_and_fractions_that_are_meant_are_spared():
    rng = random.Random(1)
    numbers = [Fraction(repr(rng.random())) for _ in range(500)]
    numbers += [Fraction(1, 2**k) + 1 for k in range(14, 60)]
    assert [number for number in numbers if likely_fraction(number) is not None] == []


def test_noise_in_a_list_and_in_a_formula(write, caplog):
    assert eg.solve([[0.1 + 0.2]]).value != Fraction(3, 10)
    assert "if it stands for 0.3, use --rationalize" in caplog.text
    assert eg.solve([[0.1 + 0.2]], rationalize=True).value == Fraction(3, 10)
    caplog.clear()
    name = write("game.toml", '[game]\nkind = "square"\npayoff = "0.3333333333333333*x"')
    eg.load(name)
    assert "if it stands for 1/3" in caplog.text
    assert eg.solve(name, rationalize=True).value == Fraction(1, 3)


@pytest.mark.parametrize("end", ["1..inf", "1..Infinity", "-oo..0", "1..∞", "range(1, inf)"])
def test_an_infinite_range_is_not_read_as_a_finite_one(end):
    with pytest.raises(eg.InputError, match="only a player's own range may be infinite"):
        parse_term(f"sum(k for k in {end})")


a, b, k = sympy.symbols("a b k")
FORMULAS = [
    sympy.Piecewise(
        (a, (a > 0) & (b > 0) | sympy.Eq(a, b)), (sympy.Abs(b), sympy.Ne(a, 2)), (7, True)
    ),
    sympy.Piecewise((sympy.Max(a, b, 1), ~((a > 1) & (b < 2))), (sympy.Mod(a, 3), True)),
    sympy.Sum(k * sympy.Min(a, k), (k, 1, b)),
]


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_sympy_formulas_are_read_as_objects_and_as_text(formula):
    for point in ({"a": x, "b": y} for x in (-1, 0, 2, 5) for y in (0, 1, 2)):
        wanted = formula.subs(point).doit()
        assert evaluate(from_sympy(formula), point) == wanted
        assert evaluate(parse_term(str(formula)), point) == wanted


def test_roots_keep_their_number():
    for index in range(3):
        root = sympy.CRootOf(a**3 - 3 * a + 1, index)
        for term in (from_sympy(root), parse_term(str(root))):
            assert abs(to_sympy(term).n(30) - root.n(30)) < 1e-25
    with pytest.raises(eg.InputError, match="repeated"):
        parse_term("CRootOf((x - 1)^2*(x^2 - 2), 2)")
    with pytest.raises(eg.InputError, match="real CRootOf"):
        from_sympy(sympy.CRootOf(a**3 - 2, 1))


@pytest.mark.parametrize("text", ["Piecewise((a, b))", "Sum(a, (2, 1, 3))", "Eq(a)", "Abs(a, b)"])
def test_a_malformed_sympy_call_shows_its_form(text):
    with pytest.raises(eg.InputError, match="write "):
        parse_term(text)
