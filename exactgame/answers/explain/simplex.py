"""The simplex method, tableau by tableau."""

from collections.abc import Sequence
from fractions import Fraction

from exactgame.answers.explain.lesson import Lesson, require_size, spread
from exactgame.checking.kernels import Mixture
from exactgame.exact.numbers import Mpq, Rational, number_text, to_fraction, to_rational
from exactgame.exact.terms import symbol
from exactgame.formats.fields import Json
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import (
    Block,
    Bullets,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    joined,
    prose,
    vector,
)
from exactgame.solvers.tableaux import Tableau, positive_shift, tableaux

MAX_ENTRIES = 2_500

_SHOWN_ENTRIES = 20_000
"""Once the tableaux have held this many numbers, only the pivots and the final one are kept."""


def teach(game: MatrixGame) -> Lesson:
    require_size(game, MAX_ENTRIES, "the simplex method")
    height, width = game.shape
    shift = positive_shift(game.numbers)
    names = [
        *(symbol(f"y{j + 1}") for j in range(width)),
        *(symbol(f"s{i + 1}") for i in range(height)),
    ]
    blocks: list[Block] = [Heading("The simplex method", 2), *_setting(shift)]
    steps: list[dict[str, Json]] = []
    for number, tableau in enumerate(tableaux(game.numbers, shift), 1):
        step: dict[str, Json] = {"M": number_text(-tableau.rows[-1][-1])}
        blocks.append(Heading(f"Tableau {number}", 3))
        if number * (height + 1) * len(names) <= _SHOWN_ENTRIES or number == 1 or not tableau.pivot:
            blocks.append(_table(tableau, names))
            step["tableau"] = [list(map(number_text, row)) for row in tableau.rows]
        if tableau.pivot:
            blocks.append(_pivoting(tableau, tableau.pivot, names))
            step["pivot"] = [index + 1 for index in tableau.pivot]
        steps.append(step)
    ending, value, mixtures = _reading(tableau, width, shift)
    return Lesson(
        [*blocks, *ending], {"shift": number_text(shift), "steps": steps}, (value, mixtures)
    )


def _setting(shift: Rational) -> list[Block]:
    added: Line = prose(
        "No entry is negative and no column is all zero, so the value $v$ is positive."
    )
    if shift:
        added = (
            ("Add ", shift, " to every entry. That changes no optimal strategy, and leaves no "),
            prose(
                "entry negative and no column all zero, so the new game's value $v$ is positive."
            ),
        )
    return [
        Paragraph(added),
        Paragraph(
            prose(
                "Let $y$ be player 2's mixture divided by $v$. Player 2 maximises $M = 1/v$, the "
                "sum of the $y$, while each row of $Ay$ is at most 1. A slack $s$ makes each row "
                "an equation."
            )
        ),
        Paragraph(
            "Each column with a positive entry in the last row offers a pivot: the positive entry "
            "with the least ratio of the constant to it. Any would do; we take the largest, and "
            "mark it with brackets."
        ),
    ]


def _table(tableau: Tableau, names: Sequence[Line]) -> Table:
    rows: list[list[Line]] = [[*map(to_rational, row)] for row in tableau.rows]
    reached = -tableau.rows[-1][-1]
    rows[-1][-1] = _framed("M - ", reached, "") if reached else Math("M")
    if tableau.pivot:
        i, j = tableau.pivot
        rows[i][j] = _framed("[", tableau.rows[i][j], "]")
    basis = [*(names[k] for k in tableau.basis), ""]
    return Table(["", *names, "="], [[name, *row] for name, row in zip(basis, rows, strict=True)])


def _framed(before: str, number: Mpq, after: str) -> Math:
    """A positive number between two signs, set like the other numbers of its column."""
    return Math(before + number_text(number) + after)


def _pivoting(tableau: Tableau, pivot: tuple[int, int], names: Sequence[Line]) -> Paragraph:
    i, j = pivot
    ratios = [to_rational(row[-1] / row[j]) for row in tableau.rows[:-1] if row[j] > 0]
    test: Line = ("Its only ratio is ", ratios[0])
    if len(ratios) > 1:
        listed = ("its ratios ", joined(ratios)) if len(ratios) <= 8 else "its ratios"
        test = ("The least of ", listed, " is ", min(ratios))
    return Paragraph(
        (
            (names[j], " enters. ", test, ", so ", names[tableau.basis[i]], " leaves: "),
            f"pivot on ({i + 1}, {j + 1}).",
        )
    )


def _reading(
    final: Tableau, width: int, shift: Rational
) -> tuple[list[Block], Fraction, tuple[Mixture, Mixture]]:
    total = -to_fraction(final.rows[-1][-1])
    x = [-to_fraction(entry) for entry in final.rows[-1][width:-1]]
    y = spread(width, zip(final.basis, (to_fraction(row[-1]) for row in final.rows), strict=False))
    mixtures = tuple(a / total for a in x), tuple(b / total for b in y)
    back = (". Take ", shift, " off again for the value, ", 1 / total - shift) if shift else ()
    facts: list[Line] = [
        (prose("$M =$ "), total, prose(", so $v = 1/M =$ "), 1 / total, back, "."),
        (
            (prose("The constants give $y =$ "), vector(y)),
            prose(". Times $v$, that is player 2's strategy."),
        ),
        (
            ("The last row under the slacks, negated, is ", vector(x)),
            prose(". Times $v$, that is player 1's strategy."),
        ),
    ]
    done = Paragraph("No entry of the last row is positive, so this tableau is final.")
    return [done, Bullets(facts)], 1 / total - shift, mixtures
