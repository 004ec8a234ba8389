"""Claims about how the value depends on a parameter, and about another game's value."""

from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Compared, End, Extremum, Monotone, Tends
from exactgame.checking.trends import require_variation
from exactgame.claims.model import Claim, Question
from exactgame.claims.reading.steps import ask
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field, suggestion
from exactgame.games.base import Game


def _parameter(claim: Claim, field: Field) -> str:
    if (name := field.name()) not in claim.game.parameters:
        raise field.error(
            f"{name} is not a free parameter; {suggestion(name, sorted(claim.game.parameters))}"
        )
    require_variation(checker_of(claim.game), name)
    return name


def _amount(field: Field) -> Term | str:
    """`inf` is infinity, unless the game has a parameter of that name."""
    text = str(field.data).replace(" ", "").replace("∞", "inf").removeprefix("+")
    return text if text in ("inf", "-inf") and "inf" not in (field.known or ()) else field.term()


def read_monotone(claim: Claim) -> Question:
    """`increasing_in` and `decreasing_in`: the value never falls, or never rises."""
    op = ">=" if claim.assertion == "increasing_in" else "<="
    return ask(claim, Monotone(_parameter(claim, claim.stated), op))


def read_extremum(claim: Claim) -> Question:
    """`maximum` and `minimum`, `over` one parameter."""
    table, op = claim.stated, ">=" if claim.assertion == "maximum" else "<="
    table.only("over", "value", "at", "attained")
    attained = table.get("attained", True).flag()
    if "at" in table and not attained:
        raise table["at"].error("what is not attained has no place; claim a 'limit' there")
    at = table["at"].term() if "at" in table else None
    return ask(
        claim, Extremum(_parameter(claim, table["over"]), op, _amount(table["value"]), at, attained)
    )


def read_limit(claim: Claim) -> Question:
    """`limit`: the value tends to `value` as `over` tends `to` a number or infinity."""
    table = claim.stated
    table.only("over", "to", "from", "value")
    if isinstance(to := _amount(table["to"]), str):
        end = End(None, -1 if to == "inf" else 1)
    elif table["from"].text() in ("above", "below"):
        end = End(to, 1 if table["from"].text() == "above" else -1)
    else:
        raise table["from"].error("expected 'above' or 'below'")
    return ask(claim, Tends(_parameter(claim, table["over"]), end, _amount(table["value"])))


def other_game(claim: Claim) -> Game:
    """The game that an assertion names, which may have only the claim's own free names."""
    other = claim.load(claim.stated)
    if extra := other.parameters - (claim.stated.known or frozenset()):
        raise claim.stated.error(f"the other game's {min(extra)} is free; set it")
    return other


def read_comparison(claim: Claim, op: str) -> Question:
    claim.stated.only("game", "set")
    return ask(claim, Compared(other_game(claim), op))
