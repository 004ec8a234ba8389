"""Claims about dominance. As in Kuhn's Definition 12, to dominate is to do at least as well."""

from collections.abc import Iterator

from exactgame.claims.model import Claim, Question, Step
from exactgame.claims.reading.matrices import (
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
from exactgame.claims.reading.steps import holds, measure, tidy
from exactgame.exact.terms import make
from exactgame.games.base import PLAYERS


def read_dominates(claim: Claim) -> Question:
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
    return holds(claim.game, steps(), f"Player {player + 1} does {how} by it against {scope}.")


def read_dominated(claim: Claim) -> Question:
    """`dominated`: these are all the player's pure strategies that the others dominate."""
    game, player, table = numeric_matrix_of(claim), claim.player, claim.stated
    table.only("choices", "mixtures", "strictly")
    stated = frozenset(read_choices(game, player, table["choices"]))
    mixtures, strictly = (table.get(key, False).flag() for key in ("mixtures", "strictly"))
    return measure(game, "dominated", (player, mixtures, strictly), stated)


def read_reduces_to(claim: Claim) -> Question:
    """`reduces_to`: striking out dominated lines, one by one, can leave these rows and columns."""
    game, table = numeric_matrix_of(claim), claim.stated
    table.only("rows", "columns")
    kept = tuple(frozenset(read_lines(game, player, table)) for player in PLAYERS)
    return measure(game, "reduces_to", (kept,), True)
