"""A solution's value as a few theorems, one for each formula."""

from typing import cast

from exactgame.answers.solution import Solution
from exactgame.checking.statements import Statement, Value
from exactgame.checking.theorems import Theorem, by_cases, value


def value_theorems(solution: Solution) -> list[Theorem]:
    game = solution.game
    proved = [
        cast("Theorem", value(Statement(game, Value(each.value), each.where), *each.theorems))
        for each in solution.pieces
        if each.value is not None and each.is_proved(game)
    ]
    fewer = []
    for formula, region in solution.values:
        wanted = Statement(game, Value(formula), region)
        parts = [each for each in proved if each.statement.fact == wanted.fact]
        fewer.append(by_cases(wanted, parts))
    whole = all(isinstance(each.statement.fact, Value) for each in fewer)
    return fewer if whole else proved
