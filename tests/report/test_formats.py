import csv
import io
import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import exactgame as eg
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.report.document import Bullets, Cases, Heading, Paragraph, Table, Verbatim, prose
from exactgame.report.latex_math import term_latex
from exactgame.report.render import render

LABELS = [
    "50% & $x_1",
    "\\input{x}",
    "=1+1",
    "<b>|`*",
    "[a]^~#{",
    "α ≤ 日本 é",
    "a\x1b[2J\nb",
    "--",
]
FORMULAS = [
    parse_term(text)
    for text in (
        "-a*(b - a)**2/(a + b)**2",
        "sum(k % 2 for k in 1..n) + n // 2",
        "abs(γ - x_1)**(1/2) if bet_size > 0 else max(é, 2)*sign(lambda)",
    )
]
DOCUMENT = [
    Heading(LABELS[0]),
    *map(Paragraph, LABELS + FORMULAS),
    Bullets(LABELS),
    Verbatim(LABELS),
    Table(LABELS, [[label, *[Fraction(-1, 18)] * 7] for label in LABELS]),
    Table(("n", "value"), [(n, Fraction(7 ** (4 * n), 11 ** (3 * n))) for n in range(60)]),
    Table(range(40), [range(1000, 1040)]),
    Cases("v", [(formula, parse_condition("0 < a <= b or a == 2")) for formula in FORMULAS[:2]]),
]


def test_latex_compiles_and_fits_the_page(pdflatex):
    assert "Overfull" not in pdflatex(render(DOCUMENT, "latex"))


def test_labels_stay_text_in_latex():
    text = render(DOCUMENT, "latex")
    assert r"50\% \& \$x\_1" in text
    assert r"\textbackslash{}input\{x\}" in text
    assert r"\input" not in text


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-a/2", r"- \frac{a}{2}"),
        ("(a + b)**2", "(a + b)^{2}"),
        ("2*(1/a)", r"2 \cdot \frac{1}{a}"),
        ("3*2**n", r"3 \cdot 2^{n}"),
        ("1 - (a - b)", "1 - (a - b)"),
        ("(-1)**n", "(- 1)^{n}"),
        ("alpha*x1", r"\alpha x_{1}"),
    ],
)
def test_typeset_formulas_keep_their_meaning(text, latex):
    assert term_latex(parse_term(text)) == latex


def test_html_is_well_formed_and_holds_labels_as_text():
    root = ElementTree.fromstring(render(DOCUMENT, "html").replace("&nbsp;", " "))
    assert root.find(".//b") is None
    assert root.find(".//mfrac") is not None
    assert all(label in "".join(root.itertext()) for label in LABELS[:6])


def test_mathematics_within_prose():
    document = [Paragraph(prose("At $t1 - 1/2 ≥ min(c)$."))]
    assert render(document, "text") == "At t1 - 1/2 ≥ min(c).\n"
    assert r"At $t_{1} - \frac{1}{2} \ge \operatorname{min} ( c )$." in render(document, "latex")
    assert "<msub><mi>t</mi><mn>1</mn></msub><mo>−</mo><mfrac>" in render(document, "html")


def test_a_long_condition_can_break_in_html():
    condition = parse_condition("0 < a < 100*b and (a*b > 1000 or a + b < 2000) and 3000*a != b")
    root = ElementTree.fromstring(render([Paragraph(condition)], "html").replace("&nbsp;", " "))
    assert [math.tail for math in root.iter("math")] == [" and (", ") and ", None]


def test_wide_cases_are_a_table_in_html():
    condition = parse_condition(" and ".join(f"a{k} < 1000" for k in range(20)))
    assert "<table>" in render([Cases("v", [(1, condition)])], "html")


@pytest.mark.parametrize("game", ["lee", "matching"])
def test_the_conditions_of_pieces_are_typeset_in_a_report(game):
    report = eg.verify(json.loads(eg.solve(game).render("json")))
    assert any(" n >= " in claim.source for claim in report.claims)
    assert "textgreater" not in report.render("latex")
    assert "&gt;=" not in report.render("html")


def test_a_worked_solution_typesets_its_own_formulas():
    assert "t_{1} - t_{3}" in eg.explain("kuhn-example", "graphical").render("latex")


def test_a_spreadsheet_runs_no_label():
    table = Table((), [["=1+1", "@x", "-a", "+b", Fraction(-1, 18), parse_term("-A1")]])
    (row,) = csv.reader(io.StringIO(render([table], "csv")))
    assert row == ["'=1+1", "'@x", "'-a", "'+b", "-1/18", "(-A1)"]


def test_markdown_and_text_hold_labels_as_text():
    assert render([Paragraph("<b>|`*")], "markdown") == "&lt;b&gt;\\|\\`\\*\n"
    assert "\x1b" not in render(DOCUMENT, "text")


@pytest.mark.parametrize(
    ("line", "latex"),
    [("!‘", "!{}`"), ("?“", "?{}``"), ("–-", "--{}-"), (("a-", "-b"), "a-{}-b"), ("’”", "'{}''")],
)
def test_no_two_characters_join_in_a_ligature(line, latex):
    assert f"\n{latex}\n" in render([Paragraph(line)], "latex")
