"""Say why a statement is proved, or what is known of one that is undecided."""

from dataclasses import replace

from exactgame.answers.solving import excluded_part
from exactgame.checking.base import BestReply
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    Bound,
    Excludes,
    Extreme,
    Family,
    Holds,
    Multiple,
    Optimal,
    Secures,
    Statement,
    Unique,
    Value,
)
from exactgame.checking.theorems import Theorem
from exactgame.claims.judging.judge import Judge
from exactgame.claims.judging.premises import known_value, leaves_of
from exactgame.claims.judging.refutations import SECURES, refutation
from exactgame.claims.model import Finding, Question
from exactgame.errors import OutOfTimeError
from exactgame.exact.leaves import leaves
from exactgame.exact.terms import all_of, free_names, pinned_in, whole_in
from exactgame.games.base import Game, point_text
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Line, Paragraph, counted, joined, sentence
from exactgame.running import unless_undecided

_RELATIONS = {None: "", 0: "at least ", 1: "at most "}
_SETTLE = (
    "To settle it, state a strategy for each player in claims of the same file, "
    "or claim what a strategy guarantees."
)


def explained(question: Question, judge: Judge, theorem: Theorem | None) -> Finding:
    game = question.statement.game
    if theorem is None:
        return Finding(None, _undecided(judge))
    try:
        if theorem.statement.denied:
            finding = refutation(question, judge, theorem)
        else:
            finding = _proved(question, judge, theorem)
    except OutOfTimeError:
        return Finding(theorem, "It is false." if theorem.statement.denied else "It is true.")
    if (
        (caveat := kind_of(game).caveat(game))
        and not isinstance(theorem.statement.fact, Holds | Excludes)
        and not question.stored
    ):
        details = [*kind_of(game).remarks(game).document, *finding.details]
        return replace(finding, reason=(finding.reason, " ", caveat), details=details)
    return finding


def _undecided(judge: Judge) -> Line:
    known, reasons = judge.known, [*judge.reasons, judge.known.reason]
    lines: list[Line] = [
        sentence(each) for each in dict.fromkeys(reasons[:1] + reasons[-1:]) if each
    ]
    bounds = [piece.bounds for piece in known.found if piece.bounds and piece.where is True]
    if bounds:
        low, high = bounds[-1]
        lines.append(("The value, if there is one, lies between ", low, " and ", high, "."))
    sizes = [*judge.singly] or [
        point for part in judge.parts if (point := pinned_in(part.statement.where))
    ]
    if sizes and judge.game.integers:
        lines.append(f"It holds in every case up to {point_text(sizes[-1])}, which is no proof.")
    elif isinstance(judge.statement.fact, Value | Bound | Optimal) and known.reason:
        lines.append(_SETTLE)
    return joined(lines or ["No method here settles it."], " ")


def _proved(question: Question, judge: Judge, theorem: Theorem) -> Finding:
    game, fact = theorem.statement.game, theorem.statement.fact
    if isinstance(fact, Holds | Excludes):
        names = free_names(*fact.conditions) if isinstance(fact, Holds) else frozenset()
        is_cover = isinstance(question.success, str)
        if not question.success:
            return Finding(theorem, ())
        ending = _holding(theorem.statement, names) if names and not is_cover else ()
        return Finding(theorem, (question.success, ending))
    if question.success:
        return Finding(theorem, (question.success, exclusion(game)))
    details = list(kind_of(game).proof(_needed(fact, leaves_of(theorem, game))))
    if judge.singly:
        details.append(Paragraph(f"Checked singly: {'; '.join(map(point_text, judge.singly))}."))
    if (
        question.stored
        and theorem.statement.where is not True
        and isinstance(fact, Secures | Bound)
    ):
        return Finding(
            theorem,
            f"Player {fact.player + 1} secures the stated amount, throughout its region.",
            details,
        )
    return Finding(theorem, (_success(theorem), _scope(theorem.statement)), details)


def _needed(fact: object, theorems: list[Theorem]) -> list[Theorem]:
    """Without the search's strategy for a player whose own is proved to secure the value."""
    if not isinstance(fact, Optimal):
        return theorems
    return [
        each
        for each in theorems
        if not isinstance(own := each.statement.fact, Secures)
        or own.player != fact.player
        or own.strategy == fact.strategy
    ]


def _success(theorem: Theorem) -> Line:
    game = theorem.statement.game
    value = None if game.parameters else known_value(theorem)
    match theorem.statement.fact:
        case Value() | Bound() if value is not None:
            return ("The value is ", value, ": each player has a strategy that secures it")
        case Value(amount):
            return ("The value is ", amount)
        case Bound(player, amount) if (
            all(isinstance(p.statement.fact, Secures) for p in theorem.premises)
            and theorem.premises
        ):
            return (SECURES[player].capitalize(), amount)
        case Bound(player, amount):
            return ("The value is ", _RELATIONS[player], amount)
        case Optimal():
            secured = (", ", value, ",") if value is not None else ()
            return ("It secures the value", secured, " against every reply")
        case Secures(player, strategy, amount):
            best = theorem.working.payoff if isinstance(theorem.working, BestReply) else amount
            if isinstance(strategy, Family):
                return ("Against every reply, its members come as near as one likes to ", amount)
            return (
                ("It earns at least ", "It concedes at most ")[player],
                best,
                " against every reply",
            )
        case Unique(player):
            return f"By complementary slackness, player {player + 1} has just one optimal strategy"
        case Extreme(_, listed, complete):
            number = theorem.working if isinstance(theorem.working, int) else len(listed)
            size = counted(number, "strategy", "strategies")
            each = f"The list has {size}, each optimal and extreme"
            return each + (", and there is no other" if complete else "; it may lack some")
        case Multiple(_, factor):
            return ("Every payoff is ", factor, " times the other game's")
    return "It holds"


def _holding(statement: Statement, names: frozenset[str]) -> Line:
    """A sentence on where conditions in these names hold."""
    if excluded := exclusion(statement.game):
        return (" This holds wherever the game is defined.", excluded)
    return (" This holds ", _points(statement, names), ".")


def _scope(statement: Statement) -> Line:
    """The points of which it speaks, with the full stop."""
    game = statement.game
    terms = () if isinstance(statement.fact, Multiple) else leaves(statement.fact)
    if not (names := (game.parameters | free_names(*terms)) - game.variables):
        return "."
    return (", ", _points(statement, names), ".", exclusion(game))


def _points(statement: Statement, names: frozenset[str]) -> Line:
    game = statement.game
    scope = all_of(checker_of(game).scope, statement.where)
    with unless_undecided():
        if game.integers:
            from exactgame.solvers.whole_conditions import tidy

            scope = tidy(scope, game.integers)
    if scope is True:
        sorts = {"whole": names & game.integers, "real": names - game.integers}
        listed = (f"all {sort} {', '.join(sorted(own))}" for sort, own in sorts.items() if own)
        return f"for {' and '.join(listed)}"
    if declared := sorted(whole_in(game.where) & game.integers):
        return (f"for whole {', '.join(declared)} with ", scope)
    return ("for " if game.integers else "wherever ", scope)


def exclusion(game: Game) -> Line:
    """A sentence on the points of which no statement about the game speaks, if there are any."""
    excluded = excluded_part(game)
    return () if excluded is False else (" The game is not defined where ", excluded, ".")
