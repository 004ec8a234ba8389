"""Say in words what each of the further assertions asserts."""

from collections.abc import Callable

from exactgame.claims.model import Claim
from exactgame.report.document import Line, joined

_OPENINGS = {
    "payoffs": "the payoffs are ",
    "submatrix": "a submatrix has ",
    "saddle_point": "there is a saddle point at ",
    "saddle_points": "the list of saddle points is ",
    "reduces_to": "striking out what is dominated leaves ",
    "support": "the choices that {player}'s optimal strategies use are ",
    "not_optimal": "it is not optimal for {player} to play ",
    "kernel": "a kernel has ",
    "rank": "the matrix less its value has the rank ",
    "nullity": "the matrix less its value has the column nullity ",
    "in_hull": "the convex hull of the {side}s holds ",
    "in_cone": "the cone of the {side}s holds ",
}


def wording(claim: Claim, typed: Callable[[object], Line]) -> Line:
    """A clause for the assertion. `typed` sets a value of the file, formulas included."""
    data = claim.stated.data
    number = claim.table.get("player", "").data
    player = f"player {number}" if number else "each player"
    parts = {key: typed(value) for key, value in data.items()} if isinstance(data, dict) else {}
    if special := _special(claim, player, typed, parts):
        return special
    side = "column" if str(number) == "2" else "row"
    opening = _OPENINGS.get(claim.assertion, "").format(player=player, side=side)
    if not parts or claim.assertion == "not_optimal":
        return opening, typed(data)
    return opening, joined((key.replace("_", " "), " ", part) for key, part in parts.items())


def _special(
    claim: Claim, player: str, typed: Callable[[object], Line], parts: dict[str, Line]
) -> Line:
    """The clauses that do not end in what was stated; empty for the others."""
    data = claim.stated.data
    match claim.assertion, data:
        case "holds", _:
            condition = claim.stated.condition()
            return str(data) if isinstance(condition, bool) else condition
        case "equal", [left, right] if claim.stated.is_list:
            plain = all(not hasattr(side, "names") for side in claim.stated.terms())
            return joined((str(side) if plain else typed(side) for side in (left, right)), " = ")
        case "derivative", {"of": _, "by": _, "equals": _}:
            return ("the derivative of ", parts["of"], " by ", parts["by"], " is ", parts["equals"])
        case "dominates", {"better": _, "worse": _, **rest}:
            verb = " strictly dominates " if rest.get("strictly") else " dominates "
            scope = (" against ", parts["against"]) if "against" in rest else ()
            return (f"for {player}, ", parts["better"], verb, parts["worse"], scope)
        case "dominated", {"choices": _, **rest}:
            means = "a mixture of the others" if rest.get("mixtures") else "another"
            verb = "strictly dominates" if rest.get("strictly") else "dominates"
            return (f"the choices of {player} that {means} {verb} are ", parts["choices"])
        case "earns", {"strategy": _, "payoffs": _}:
            return (
                f"{player}'s ",
                parts["strategy"],
                " pays ",
                parts["payoffs"],
                " to the replies",
            )
        case "expectation", {"strategies": [first, second], "payoff": _}:
            return (typed(first), " against ", typed(second), " pays ", parts["payoff"])
        case "unique", True:
            return f"{player} has only one optimal strategy"
        case "unique", False:
            return f"{player.replace('each', 'some')} has several optimal strategies"
        case "perfect_recall", bool():
            return f"the game {'has' if data else 'lacks'} perfect recall"
        case "count", _:
            return (
                (f"for {player}, " * ("player" in claim.table))
                + "the counts are "
                + ", ".join(
                    f"{key.replace('_', ' ')} {value.data}"
                    for key, value in claim.stated.entries().items()
                )
            )
    return ""
