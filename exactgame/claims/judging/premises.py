"""What a theorem rests on."""

from collections.abc import Iterator

from exactgame.checking.statements import Bound, Ceiling, Secures, Value
from exactgame.checking.theorems import Theorem
from exactgame.exact.terms import Term
from exactgame.games.base import Game


def premises_of(theorem: Theorem) -> Iterator[Theorem]:
    """The theorem and all below it, in the order of the proof."""
    for premise in theorem.premises:
        yield from premises_of(premise)
    yield theorem


def leaves_of(theorem: Theorem, game: Game) -> list[Theorem]:
    """What the checker of this game has itself proved of strategies, each once."""
    return list(
        dict.fromkeys(
            each
            for each in premises_of(theorem)
            if each.statement.game is game
            and isinstance(each.statement.fact, Secures | Bound | Ceiling)
            and not (each.premises or each.statement.denied)
        )
    )


def known_value(theorem: Theorem) -> Term | None:
    """The value that was proved on the way, if just one was."""
    facts = [each.statement.fact for each in premises_of(theorem) if each.rule == "minimax"]
    amounts = {fact.amount for fact in facts if isinstance(fact, Value)}
    return amounts.pop() if len(amounts) == 1 else None
