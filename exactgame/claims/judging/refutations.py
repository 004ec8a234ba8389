"""Say where and how a statement fails, and give the right answer where it is known."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import cast

from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    Bound,
    Ceiling,
    Excludes,
    Extreme,
    Family,
    Holds,
    Multiple,
    Optimal,
    Secures,
    Value,
)
from exactgame.checking.theorems import Theorem, instance
from exactgame.claims.judging.judge import Judge
from exactgame.claims.judging.knowledge import Knowledge, attempt
from exactgame.claims.judging.premises import known_value, premises_of
from exactgame.claims.model import Finding, Question, Step
from exactgame.errors import InputError, TooLargeError, UndecidedError, UndefinedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.numbers import to_fraction
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Point, Term, free_names, make, subterms
from exactgame.formats.fields import Json
from exactgame.games.base import FiniteGame, Game
from exactgame.kinds.base import Details
from exactgame.kinds.registry import kind_of
from exactgame.report.document import (
    Document,
    Line,
    Paragraph,
    counted,
    inlines,
    joined,
    point_line,
)
from exactgame.running import unless_undecided

SECURES = ("player 1 can make sure of ", "player 2 can hold the payoff to ")

_LARGEST_REPLAYED = 20_000
_LONGEST_BITS = 1_000


def refutation(question: Question, judge: Judge, theorem: Theorem) -> Finding:
    """With the point put in, a small finite game tells more, such as the harmful reply."""
    found: Counterexample = theorem.working
    game, point = judge.game, dict(found.at)
    if isinstance(theorem.statement.fact, Holds):
        return _broken_step(theorem, question.steps[found.found["condition"]], point)
    if point and not isinstance(theorem.statement.fact, Excludes):
        point = dict.fromkeys(sorted(game.parameters), 0) | point
        point = {
            name: point[name] for name in sorted(point, key=lambda x: (x not in game.integers, x))
        }
    finding = _replayed(judge, point) or _described(judge, theorem, point)
    if (
        question.stored
        and isinstance(fact := theorem.statement.fact, Secures | Extreme)
        and theorem.statement.where is not True
    ):
        finding = replace(finding, reason=(f"For player {fact.player + 1}: ", finding.reason))
    is_about_value = isinstance(fact := theorem.statement.fact, Value | Bound) or (
        question.stored
        and isinstance(fact, Secures)
        and isinstance(game, FiniteGame)
        and game.is_numeric
    )
    if is_about_value and "value" not in finding.witness:
        finding = replace(finding, witness={**finding.witness, **_value_witness(judge, point)})
    if not point:
        return replace(finding, theorem=theorem)
    lead: Line = ("It fails at ", point_line(point), ". ")
    if game.integers and not isinstance(theorem.statement.fact, Excludes):
        lead = ("It first fails at ", point_line(point), ". ")
        if not judge.is_least:
            lead = ("It fails at ", point_line(point), ", and perhaps earlier. ")
    witness = {**finding.witness, "at": {name: term_text(x) for name, x in point.items()}}
    return Finding(theorem, (lead, finding.reason), finding.details, witness)


def _value_witness(judge: Judge, point: Point) -> dict[str, Json]:
    """The true value at the point, if it is at hand or the game there is small and finite."""
    from exactgame.exact.points import holds_at

    game = judge.game
    with suppress(InputError), unless_undecided():
        is_small = kind_of(game).cost(game, point) <= _LARGEST_REPLAYED
        if not (is_small or judge.known.found):
            return {}
        at_hand = judge.known.found or islice(judge.known.pieces(), not game.parameters)
        pieces = [p for p in at_hand if p.value is not None and holds_at(p.where, point)]
        if not pieces and is_small and not has_formulas(point):
            there = game.substitute(point)
            if isinstance(there, FiniteGame) and there.is_numeric:
                pieces = [Knowledge(there).solution()]
        for piece in pieces:
            if not isinstance(true := value_there(piece.value, point), str):
                return {"value": term_text(true)}
    return {}


def _replayed(judge: Judge, point: Point) -> Finding | None:
    game = judge.game
    if not point or has_formulas(point) or isinstance(judge.statement.fact, Multiple | Excludes):
        return None
    with suppress(InputError), unless_undecided():
        if kind_of(game).cost(game, point) <= _LARGEST_REPLAYED:
            there = instance(judge.statement, point)
            if isinstance(there.game, FiniteGame) and there.game.is_numeric:
                again = Judge(there, Knowledge(there.game))
                if (theorem := again.theorem()) and theorem.statement.denied:
                    return _described(again, theorem, {})
    return None


def _described(judge: Judge, theorem: Theorem, point: Point) -> Finding:
    fact, found = theorem.statement.fact, theorem.working
    if isinstance(fact, Value | Bound) and not found.cause:
        return _wrong_amount(judge, theorem, point)
    if isinstance(fact, Extreme):
        return _wrong_list(judge, fact, found, point)
    if not isinstance(fact, Secures | Optimal) or (found.cause and not found.reply):
        return Finding(None, capitalized((found.cause or "it is false", ".")))
    details = _right_strategy(judge, fact.player) if isinstance(fact, Optimal) else ()
    tried = next(
        each.statement
        for each in premises_of(theorem)
        if isinstance(each.statement.fact, Secures) and each.statement.denied
    )
    if point and not (found.flaw or found.reply):
        with suppress(InputError), unless_undecided():
            played = attempt(replace(instance(tried, point), denied=False))
            found = played.working if played and played.statement.denied else found
    if found.flaw:
        return Finding(None, ("This is not a strategy: ", found.flaw, "."), details)
    witness = _reply_witness(found)
    amount = value_there(cast("Secures", tried.fact).amount, point)
    if isinstance(fact, Secures):
        reason: Line = ("It does not secure ", amount, _outcome(fact.player, found, ": "), ".")
        return Finding(None, reason, (), witness)
    if known_value(theorem) is None:
        better: Line = (", and ", _secured(theorem, fact.player, amount), ".")
        if any(each.rule == "symmetry" for each in premises_of(theorem)):
            better = ", and in this symmetric game the value can only be 0."
        return Finding(
            None,
            ("It is not optimal", _outcome(fact.player, found, ": "), better),
            details,
            witness,
        )
    gain: Line = ()
    if (
        found.payoff is not None
        and not isinstance(amount, str)
        and not has_formulas((found.payoff, amount))
    ):
        gain = (", so it can be exploited by ", abs(to_fraction(found.payoff - amount)))
    witness |= {} if isinstance(amount, str) else {"value": term_text(amount)}
    reason = (
        "It is not optimal",
        _outcome(fact.player, found, ": "),
        ", and the value is ",
        amount,
    )
    more = _exploitation(judge.game, theorem, cast("Secures", tried.fact), found)
    return Finding(None, (reason, gain, "."), [*more.document, *details], witness | more.data)


def _exploitation(game: Game, theorem: Theorem, tried: Secures, found: Counterexample) -> Details:
    for each in premises_of(theorem):
        best = each.statement.fact
        if (
            isinstance(best, Secures)
            and best.player != tried.player
            and each.statement.game is game
        ):
            with unless_undecided():
                return kind_of(game).exploitation(game, tried, best, found)
    return Details()


def _outcome(player: int, found: Counterexample, lead: str) -> Line:
    if not found.reply:
        return ()
    verb = (" it earns only ", " it concedes ")[player]
    short = (" it earns less", " it concedes more")[player]
    return (lead, f"against {found.reply}", short if found.payoff is None else (verb, found.payoff))


def _reply_witness(found: Counterexample) -> dict[str, Json]:
    payoff = {} if found.payoff is None else {"payoff": term_text(found.payoff)}
    return ({"reply": found.reply} if found.reply else {}) | payoff


def value_there(term: Term, point: Point) -> Term | str:
    """The term's value; the term itself if that is too long to read."""
    if not isinstance(term, Expr):
        return term
    from exactgame.exact.points import value_at

    is_far = any(isinstance(x, int) and x > _LARGEST_REPLAYED for x in point.values())
    if is_far and any(part.op == "sum" for part in subterms(term)):
        return term
    try:
        number = value_at(term, dict.fromkeys(term.names, 0) | dict(point))
    except TooLargeError:
        return term
    except UndefinedError:
        return "undefined"
    long = not isinstance(number, Expr) and number.denominator.bit_length() > _LONGEST_BITS
    return term if long else number


def _wrong_amount(judge: Judge, theorem: Theorem, point: Point) -> Finding:
    fact = cast("Value | Bound", theorem.statement.fact)
    comparison = next(t for t in premises_of(theorem) if t.statement.denied and t.premises)
    given = cast("Value | Secures | Bound | Ceiling", comparison.premises[0].statement.fact)
    stated, true = value_there(fact.amount, point), value_there(given.amount, point)
    if isinstance(stated, str):
        return Finding(None, "The formula that is claimed has no value there.")
    if isinstance(given, Ceiling):
        reason = ("The game is symmetric, so no player can secure more than ", true)
        if comparison.premises[0].rule != "symmetry":
            reason = (f"Player {given.player + 1} can secure nothing better than ", true)
        return Finding(None, (reason, ", which rules out ", stated, "."))
    if not isinstance(given, Value):
        contrast = (", which is more than ", ", which is less than ")[given.player]
        return Finding(
            None, capitalized((_secured(comparison, given.player, true), contrast, stated, "."))
        )
    contrast = ", not "
    if isinstance(fact, Bound):
        contrast = (", which is less than ", ", which is more than ")[fact.player]
    details: Document = ()
    if not point and not isinstance(true, str):
        is_more = not checker_of(judge.game).failure(True, make(">", true, stated))
        details = _right_strategy(judge, 0 if is_more else 1)
    witness = {} if isinstance(true, str) or free_names(true) else {"value": term_text(true)}
    return Finding(None, ("The value is ", true, contrast, stated, "."), details, witness)


def _right_strategy(judge: Judge, player: int) -> Document:
    game = judge.game
    if not game.parameters and (judge.known.found or isinstance(game, FiniteGame)):
        with unless_undecided():
            if not isinstance(strategy := judge.known.solution().strategies[player], Family | None):
                lead = Paragraph(f"This strategy of player {player + 1} secures the value:")
                return [lead, *kind_of(game).describe_strategy(game, player, strategy)]
    return ()


def _wrong_list(judge: Judge, fact: Extreme, found: Counterexample, point: Point) -> Finding:
    from exactgame.answers.extreme.display import strategy_line

    game, player, more = judge.game, fact.player, found.found
    line, write = (
        partial(strategy_line, game, player),
        partial(kind_of(game).write_strategy, game, player),
    )
    entry = more.get("entry")
    witness = ({"entry": entry} if entry else {}) | _reply_witness(found)
    reason = capitalized((found.cause, "."))
    if "missing" in more:
        reason = ("The list lacks the extreme optimal strategy ", line(more["missing"]), ".")
        witness["missing"] = write(more["missing"])
    elif entry and found.flaw:
        reason = (f"Entry {entry} is not a strategy: ", found.flaw, ".")
    elif entry and "between" in more:
        first, second = map(line, more["between"])
        reason = (
            (
                f"Entry {entry}, ",
                line(fact.strategies[entry - 1]),
                ", is optimal but not extreme: ",
            ),
            ("it is a mixture of the optimal strategies ", first, " and ", second, "."),
        )
        witness["between"] = list(map(write, more["between"]))
    elif entry and "value" in more:
        true = value_there(more["value"], point) if point else more["value"]
        reason = (
            (f"Entry {entry}, ", line(fact.strategies[entry - 1]), ", is not optimal"),
            (_outcome(player, found, ": "), ", and the value is ", true, "."),
        )
        witness["value"] = true if isinstance(true, str) else term_text(true)
    return Finding(None, reason, _right_list(judge, player), witness)


def _right_list(judge: Judge, player: int) -> Document:
    """The true list, if it is short."""
    if not (isinstance(game := judge.game, FiniteGame) and game.is_numeric):
        return ()
    from exactgame.answers.extreme.display import describe
    from exactgame.answers.extreme.listing import SHORT_LIST, Listing, batches, points_of
    from exactgame.solvers.extreme import searches

    with suppress(UndecidedError):
        search = searches(game, judge.known.solution())[player]
        listing = Listing(game, player, search.region.dimension)
        for theorem in filter(None, batches(game, search)):
            if len(listing.points) + len(points_of(theorem)) > SHORT_LIST:
                return ()
            listing.keep(theorem)
        listing.finish()
        count = counted(
            len(listing.points), "extreme optimal strategy", "extreme optimal strategies"
        )
        return [Paragraph(f"Player {player + 1} has {count}:"), *describe(listing, player, ())]
    return ()


def _secured(theorem: Theorem, player: int, amount: Line) -> Line:
    facts = (each.statement.fact for each in premises_of(theorem) if not each.statement.denied)
    own = (fact.strategy for fact in facts if isinstance(fact, Secures) and fact.player == player)
    if all(isinstance(strategy, Family) for strategy in own):
        return (f"player {player + 1} can come as near as one likes to ", amount)
    return (SECURES[player], amount)


def capitalized(line: Line) -> Line:
    first, *rest = (part for part in inlines(line) if part != "")
    return (first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest)


def _broken_step(theorem: Theorem, step: Step, point: Point) -> Finding:
    if not point or step.condition is False:
        return Finding(theorem, step.failure)
    witness = {"at": {name: term_text(value) for name, value in point.items()}}
    where: Line = (" It fails at ", point_line(point), ".")
    if free_names(*step.sides):
        amounts = joined((value_there(side, point) for side in step.sides), " and ")
        where = (" At ", point_line(point), " these are ", amounts, ".")
    return Finding(theorem, (step.failure, where), (), witness)
