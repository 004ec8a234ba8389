"""Iterated dominance, and which optimal strategies it loses."""

from collections.abc import Sequence
from fractions import Fraction

from exactgame.answers.explain.lesson import SIDES, Lesson, matrix_table, require_size, spread
from exactgame.checking.extreme.optimal_set import OptimalSet
from exactgame.checking.kernels import Mixture
from exactgame.errors import CheckFailedError
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Block, Bullets, Heading, Line, Paragraph, joined
from exactgame.solvers.dominance import Removal, Round, rounds
from exactgame.solvers.optimum import solve_matrix
from exactgame.solvers.support import largest_support

MAX_ENTRIES = 10_000

_VERBS = {
    "strict": " is strictly dominated by ",
    "weak": " is weakly dominated by ",
    "equal": " is a copy of ",
}


def teach(game: MatrixGame) -> Lesson:
    require_size(game, MAX_ENTRIES, "dominance")
    payoffs = game.numbers
    steps = list(rounds(payoffs, mixtures=True))
    left: Sequence[Sequence[int]] = [range(size) for size in game.shape]
    blocks: list[Block] = [
        Heading("Dominance", 2),
        Paragraph(
            "A choice is strictly dominated if another, or a mixture of others, does better "
            "against every choice of the opponent; and weakly if it does at least as well against "
            "each, and better against one. Removing it never changes the value."
        ),
    ]
    for number, step in enumerate(steps, 1):
        for removal in step.removals:
            _check(game, removal, left)
        left = step.rows, step.columns
        blocks += [Heading(f"Step {number}", 3), *_describe(game, step)]
    reduced = [[payoffs[i][j] for j in left[1]] for i in left[0]]
    optimum = solve_matrix(reduced)
    x, y = (spread(game.shape[p], zip(left[p], optimum.vectors[p], strict=True)) for p in PLAYERS)
    lost = _lost(game, optimum.value, (x, y), left)
    blocks += [Heading("What is left", 3), Paragraph(_ending(steps, left))]
    if any(step.removals[0].strength != "strict" for step in steps):
        blocks.append(Paragraph(_losses(game, lost)))
    data = {
        "steps": [_step_data(step) for step in steps],
        "rows": [i + 1 for i in left[0]],
        "columns": [j + 1 for j in left[1]],
        "lost": [[k + 1 for k in indices] for indices in lost],
    }
    return Lesson(blocks, data, (optimum.value, (x, y)))


def _check(game: MatrixGame, removal: Removal, left: Sequence[Sequence[int]]) -> None:
    """The mixture must beat the removed line in just the way that is said."""
    player, payoffs, weights = removal.player, game.numbers, removal.weights

    def own(line: int, reply: int) -> Fraction:
        return Fraction(-payoffs[reply][line] if player else payoffs[line][reply])

    gains = [
        sum(weight * own(k, reply) for k, weight in weights.items()) - own(removal.index, reply)
        for reply in left[1 - player]
    ]
    strength = {"strict": min(gains) > 0, "weak": max(gains) > 0, "equal": max(gains) == 0}
    is_mixture = sum(weights.values()) == 1 and min(weights.values()) > 0
    if not (is_mixture and min(gains) >= 0 and strength[removal.strength]):
        raise CheckFailedError("a line that was removed is not dominated")


def _describe(game: MatrixGame, step: Round) -> list[Block]:
    if step.removals[0].strength == "strict":
        effect = "Strict dominance loses no optimal strategy."
    else:
        effect = "This is weak dominance, so optimal strategies may be lost."
    return [
        Bullets([_sentence(game, removal) for removal in step.removals]),
        Paragraph(f"{effect} That leaves a {len(step.rows)}×{len(step.columns)} game."),
        *matrix_table(game, step.rows, step.columns),
    ]


def _sentence(game: MatrixGame, removal: Removal) -> Line:
    player, weights = removal.player, removal.weights
    name = game.choice_name(player, removal.index)
    if len(weights) == 1:
        by: Line = game.choice_name(player, min(weights))
    else:
        parts = ((w, f" of {SIDES[player]} {k + 1}") for k, w in weights.items())
        by = ("the mixture ", joined(parts, " + "))
    return (name[0].upper() + name[1:], _VERBS[removal.strength], by, ".")


def _ending(steps: Sequence[Round], left: Sequence[Sequence[int]]) -> str:
    if len(left[0]) == len(left[1]) == 1:
        return "One entry is left, and it is the value."
    if not steps:
        return "No row or column is dominated, even by a mixture. Linear programming takes over."
    return (
        "Nothing more is dominated, even by a mixture. Linear programming solves the game that is "
        "left, and each choice that was removed gets probability 0."
    )


def _lost(
    game: MatrixGame, value: Fraction, mixtures: Sequence[Mixture], left: Sequence[Sequence[int]]
) -> list[list[int]]:
    """The removed lines that some optimal strategy uses."""
    constrained = game.constrained()
    widest = largest_support(constrained, value, mixtures, True)
    return [sorted(set(OptimalSet(constrained, p, widest).support) - set(left[p])) for p in PLAYERS]


def _losses(game: MatrixGame, lost: Sequence[Sequence[int]]) -> str:
    names = [game.choice_name(player, k) for player in PLAYERS for k in lost[player]]
    if not names:
        return "As it turns out, none was lost: no optimal strategy uses a choice that was removed."
    return (
        f"Optimal strategies were lost: those that use {' or '.join(names)}. "
        "`exactgame solve --all` lists every extreme one."
    )


def _step_data(step: Round) -> Json:
    removals = [
        {
            "player": removal.player + 1,
            "removed": removal.index + 1,
            "by": {str(k + 1): number_text(weight) for k, weight in removal.weights.items()},
            "dominance": removal.strength,
        }
        for removal in step.removals
    ]
    return {"removals": removals, "shape": [len(step.rows), len(step.columns)]}
