"""Claims about dominance. As in Kuhn's Definition 12, to dominate is to do at least as well."""

from collections.abc import Iterator, Sequence
from operator import ge
from typing import TypeAlias

from exactgame.answers.base import Options
from exactgame.answers.numeric import solve
from exactgame.claims.further.matrices import (
    SIDES,
    against,
    choices_text,
    matrix_of,
    mixture_steps,
    numeric_matrix_of,
    read_choices,
    read_lines,
    read_mixture,
)
from exactgame.claims.further.steps import Step, settle, tidy
from exactgame.claims.model import Claim, Finding, proved, refuted
from exactgame.exact.numbers import Rational
from exactgame.exact.terms import make
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Line, Table, joined, vector
from exactgame.running import tick
from exactgame.solvers.saddle import own_payoffs

Lines: TypeAlias = Sequence[Sequence[Rational]]


def judge_dominates(claim: Claim) -> Finding:
    """`dominates`: `better` does as well as `worse` against each reply, or strictly better."""
    game, player, table = matrix_of(claim), claim.player, claim.stated
    table.only("better", "worse", "strictly", "against")
    better, worse = (read_mixture(game, player, table[key]) for key in ("better", "worse"))
    strictly = table.get("strictly", False).flag()
    replies = read_lines(game, 1 - player, table, "against")
    relation = "><"[player] + ("" if strictly else "=")

    def steps() -> Iterator[Step]:
        yield from mixture_steps(game, player, better)
        yield from mixture_steps(game, player, worse)
        for reply in replies:
            first, second = (against(game, player, each, reply) for each in (better, worse))
            failure = (
                f"Against {game.choice_name(1 - player, reply)}, the strategy that should be ",
                ("better pays ", tidy(first), ", and the other ", tidy(second), "."),
            )
            yield Step(make(relation, first, second), failure, (first, second))

    some = choices_text(game, 1 - player, replies)
    scope = some if "against" in table else f"every {SIDES[1 - player]}"
    how = "better" if strictly else "at least as well"
    return settle(claim, steps(), f"Player {player + 1} does {how} by it against {scope}.")


def judge_dominated(claim: Claim) -> Finding:
    """`dominated`: these are all the player's pure strategies that the others dominate."""
    game, player, table = numeric_matrix_of(claim), claim.player, claim.stated
    table.only("choices", "mixtures", "strictly")
    stated = set(read_choices(game, player, table["choices"]))
    mixtures, strictly = (table.get(key, False).flag() for key in ("mixtures", "strictly"))
    lines = own_payoffs(game.numbers, player)
    found = {k: by for k in range(len(lines)) if (by := _dominator(lines, k, mixtures, strictly))}
    side = SIDES[player]
    means = "a mixture of the others" if mixtures else f"another {side}"
    verb = "strictly dominates" if strictly else "dominates"
    truth = f"{means.capitalize()} {verb} {choices_text(game, player, found)}"
    truth += ", and no other." if found else "."
    if missing := sorted(found.keys() - stated):
        name, better = (
            game.choice_name(player, missing[0]),
            _weights(game, player, found[missing[0]]),
        )
        return refuted(truth, f" The list leaves out {name}, which is dominated by ", better, ".")
    if extra := sorted(stated - found.keys()):
        return refuted(truth, f" So {game.choice_name(player, extra[0])} is not dominated.")
    rows = [(game.choice_name(player, k), _weights(game, player, by)) for k, by in found.items()]
    return proved(truth, details=[Table((side, "dominated by"), rows)] if rows else ())


def _dominator(lines: Lines, k: int, mixtures: bool, strictly: bool) -> dict[int, Rational]:
    """The weights of other lines that dominate line k; empty if there are none.

    A mixture dominates it if, in the game of their gains over it, the mixture secures zero.
    """
    tick()
    others = [i for i in range(len(lines)) if i != k]
    gains = tuple(tuple(a - b for a, b in zip(lines[i], lines[k], strict=True)) for i in others)
    options: list[tuple[Rational, dict[int, Rational]]] = [
        (min(gain), {i: 1}) for i, gain in zip(others, gains, strict=True)
    ]
    if mixtures and others:
        best = solve(MatrixGame(gains), Options())
        weights = zip(others, best.strategies[0], strict=True)
        options.append((best.value, {i: weight for i, weight in weights if weight}))
    return next((by for least, by in options if (least > 0 if strictly else least >= 0)), {})


def _weights(game: MatrixGame, player: int, weights: dict[int, Rational]) -> Line:
    names = [game.choice_name(player, k) for k in weights]
    if len(names) == 1:
        return names[0]
    return joined(names), " with the weights ", vector(weights.values())


def judge_reduces_to(claim: Claim) -> Finding:
    """`reduces_to`: striking out dominated lines, one by one, can leave these rows and columns.

    A line that is dominated stays so when others are struck out, or else has a copy that takes its
    place. So if any order of striking succeeds, every order does.
    """
    game, table = numeric_matrix_of(claim), claim.stated
    table.only("rows", "columns")
    kept = [set(read_lines(game, player, table)) for player in PLAYERS]
    left = [set(range(size)) for size in game.shape]
    views = [own_payoffs(game.numbers, player) for player in PLAYERS]
    rounds: list[tuple[Line, ...]] = []
    while left != kept:
        before = len(rounds)
        for p in PLAYERS:
            if struck := _strike(views[p], left[p], kept[p], sorted(left[1 - p])):
                rounds.append((len(rounds) + 1, choices_text(game, p, struck)))
        if len(rounds) == before:
            stuck = (
                choices_text(game, p, left[p] - kept[p]) for p in PLAYERS if left[p] != kept[p]
            )
            return refuted(
                "When all else that is dominated has been struck out, nothing that is left ",
                f"dominates {' or '.join(stuck)}.",
            )
    return proved(
        f"Striking out dominated rows and columns leaves that {len(kept[0])}×{len(kept[1])} "
        "matrix, so its value is the same.",
        details=[Table(("step", "struck out"), rounds)] if rounds else (),
    )


def _strike(view: Lines, left: set[int], kept: set[int], replies: Sequence[int]) -> list[int]:
    """Take from `left` each line, not to be kept, that one still left dominates."""
    lines = {k: [view[k][reply] for reply in replies] for k in left}
    struck = []
    for k in sorted(left - kept):
        tick()
        if any(all(map(ge, lines[other], lines[k])) for other in left if other != k):
            left.remove(k)
            struck.append(k)
    return struck
