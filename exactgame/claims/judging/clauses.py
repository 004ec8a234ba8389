"""Say in words what each of the further assertions asserts."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from exactgame.claims.model import Claim
from exactgame.exact.terms import Expr
from exactgame.report.document import Line, joined

Typed: TypeAlias = Callable[[object], Line]
"""Sets a value of the file, with its formulas as mathematics."""

_OPENINGS = {
    "payoffs": "the payoffs are ",
    "saddle_point": "there is a saddle point at ",
    "saddle_points": "the saddle points are ",
    "reduces_to": "striking out what is dominated leaves ",
    "support": "optimal play uses just the {side}s ",
    "not_optimal": "it is not optimal for {player} to play ",
    "rank": "A - v has the rank ",
    "nullity": "A - v has the column nullity ",
    "in_hull": "the convex hull of the {side}s holds ",
    "in_cone": "the cone of the {side}s holds ",
}
_COUNTED = {
    "submatrices": "square submatrices",
    "extreme": "extreme optimal strategies",
    "singular": "singular submatrices",
    "kernels": "kernels that solve the game",
}


def clause(claim: Claim, typed: Typed) -> Line:
    """A clause for the assertion."""
    data, number = claim.stated.data, claim.table.get("player", "").data
    player = f"player {number}" if number else "each player"
    side = "column" if str(number) == "2" else "row"
    special = _of_formulas(claim, typed) or _of_choices(claim, player, side, typed)
    if found := special or _of_the_game(claim, player, typed):
        return found
    opening = _OPENINGS.get(claim.assertion, "").format(player=player, side=side)
    if isinstance(data, dict) and claim.assertion != "not_optimal":
        return opening, _parts(data, typed)
    return opening, typed(data)


def _parts(table: Mapping[str, object], typed: Typed) -> Line:
    return joined(((f"the {key} ", typed(value)) for key, value in table.items()), " and ")


def _of_formulas(claim: Claim, typed: Typed) -> Line:
    match claim.assertion, claim.stated.data:
        case "holds", text:
            condition = claim.stated.condition()
            return condition if isinstance(condition, Expr) else " ".join(str(text).split())
        case "equal", [left, right]:
            plain = not any(isinstance(side, Expr) for side in claim.stated.terms())
            return joined((str(side) if plain else typed(side) for side in (left, right)), " = ")
        case "derivative", {"of": function, "by": name, "equals": slope}:
            return (
                "the derivative of ",
                typed(function),
                " by ",
                typed(name),
                " is ",
                typed(slope),
            )
    return ""


def _of_choices(claim: Claim, player: str, side: str, typed: Typed) -> Line:
    def mixture(data: object) -> Line:
        return typed(data) if isinstance(data, list | dict) else f"{side} {data}"

    match claim.assertion, claim.stated.data:
        case "dominates", {"better": better, "worse": worse, **rest}:
            verb = " strictly dominates " if rest.get("strictly") else " dominates "
            scope = (" against the replies ", typed(rest["against"])) if "against" in rest else ()
            return (f"for {player}, ", mixture(better), verb, mixture(worse), scope)
        case "dominated", {"choices": choices, **rest}:
            means = "a mixture of the others" if rest.get("mixtures") else f"another {side}"
            verb = "strictly dominates" if rest.get("strictly") else "dominates"
            listed = choices if isinstance(choices, list) else []
            which = f"just {side}{'s' * (len(listed) > 1)} {', '.join(map(str, listed))}"
            return f"{means} {verb} {which if listed else f'no {side}'}"
        case "earns", {"strategy": strategy, "payoffs": payoffs}:
            return (f"against each reply, {player}'s ", mixture(strategy), " pays ", typed(payoffs))
        case "expectation", {"strategies": [first, second], "payoff": payoff}:
            return (typed(first), " against ", typed(second), " pays ", typed(payoff))
    return ""


def _of_the_game(claim: Claim, player: str, typed: Typed) -> Line:
    match claim.assertion, claim.stated.data:
        case "saddle_points", []:
            return "there is no saddle point"
        case "unique", True:
            return f"{player} has only one optimal strategy"
        case "unique", False:
            return f"{player.replace('each', 'some')} has several optimal strategies"
        case "perfect_recall", bool(has):
            who = player if "player" in claim.table else "the game"
            return f"{who} {'has' if has else 'lacks'} perfect recall"
        case "count", dict(table):
            counts = [(typed(n), " ", _counted(key)) for key, n in table.items() if key != "order"]
            order = f" of order {table['order']}" if "order" in table else ""
            who = f"{player} has " if "player" in claim.table else "there are "
            return (who, joined(counts, " and "), order)
        case "submatrix" | "kernel", dict(table):
            return _submatrix(table, typed)
    return ""


def _counted(key: str) -> str:
    return _COUNTED.get(key, key.replace("_", " "))


def _submatrix(table: Mapping[str, object], typed: Typed) -> Line:
    place = {key: table[key] for key in ("rows", "columns") if key in table}
    amounts = {k: v for k, v in table.items() if k not in (*place, "mixed", "optimal")}
    clauses: list[Line] = [("has ", _parts(amounts, typed))] if amounts else []
    if isinstance(mixed := table.get("mixed"), list):
        players = " and ".join(f"player {k}" for k, flag in enumerate(mixed, 1) if flag)
        clauses.append(f"gives a mixed strategy for {players or 'neither player'}")
    if "optimal" in table:
        clauses.append("solves the game" if table["optimal"] else "does not solve the game")
    subject = ("the submatrix on ", _parts(place, typed)) if place else "the whole matrix"
    return (subject, " ", joined(clauses, ", and "))
