"""Claims about the value of a board, and about optimal strategies, for every number of rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from exactgame.checking.board.guarantees import check_guarantee
from exactgame.checking.board.outcomes import Outcome
from exactgame.checking.board.rounds import domain_of
from exactgame.checking.cells import first_failure
from exactgame.claims.all_n_boards import strategies
from exactgame.claims.all_n_boards.knowledge import bounds_of, first_member, theorem_of, within
from exactgame.claims.all_n_boards.powers import first_wrong
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.errors import TooLargeError, UndefinedError
from exactgame.exact.points import value_at
from exactgame.exact.printing import term_text
from exactgame.exact.spans import Span, joined_spans
from exactgame.exact.terms import Expr, Term, all_of, free_names, make
from exactgame.games.base import PLAYERS
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.kinds.board.kind import KIND
from exactgame.kinds.board.proofs import proof
from exactgame.kinds.board.search.theorems import Part, Theorem
from exactgame.report.document import Block, Document, Line, Paragraph, joined

RELATIONS = {"value": "==", "value_at_least": ">=", "value_at_most": "<="}
WITNESSES = {"value": PLAYERS, "value_at_least": (0,), "value_at_most": (1,)}
"""The players whose strategies prove each kind of claim."""
DENIALS = {
    "value": "not ",
    "value_at_least": "which is less than ",
    "value_at_most": "which is more than ",
}
MAX_PROOFS = 4
"""With more strategies than this, the proofs are left to the stored answer of `solve`."""

_LONGEST_BITS = 1_000


def judge_value(game: BoardGame, assertion: str, stated: Term) -> Finding:
    theorem, name, domain = theorem_of(game), min(game.integers), domain_of(game)
    failures: list[tuple[Any, Term]] = []
    for part in theorem.parts:
        claim = make(RELATIONS[assertion], part.value, stated)
        if point := first_wrong(all_of(domain, part.region), claim, name, part.span):
            failures.append((point, part.value))
    if failures:
        point, value = min(failures, key=lambda failure: failure[0][name])
        least = all(point[name] <= span.first for span, _ in theorem.gaps)
        return _wrong(game, point, least, ("the value is ", value), DENIALS[assertion], stated)
    players = WITNESSES[assertion]
    if not theorem.gaps:
        return proved(_values(game, theorem), details=_proofs(game, theorem.parts, players))
    return _by_bounds(game, theorem, assertion, stated)


def _by_bounds(game: BoardGame, theorem: Theorem, assertion: str, stated: Term) -> Finding:
    """Where no theorem gives the value, one player's strategy may still settle a claim."""
    (name,), bounds = game.integers, bounds_of(game)
    if not bounds or len(theorem.gaps) > 1:
        return _left_open(game, theorem)
    gap = within(game, theorem.gaps[0])
    outcomes = [check_guarantee(gap, p, bounds[p].mixture, stated) for p in WITNESSES[assertion]]
    if all(outcome.is_proved for outcome in outcomes):
        details: list[Block] = []
        for player, outcome in zip(WITNESSES[assertion], outcomes, strict=True):
            details += [
                *_strategy(gap, player, bounds[player].mixture),
                *proof(gap, player, outcome),
            ]
        first = theorem.gaps[0][0].first
        reason = (
            f"Below {name} = {first} each case is solved, and from there on a strategy secures "
        )
        return proved(reason, stated, ".", details=details)
    for player in (1 - player for player in WITNESSES[assertion]):
        bound = bounds[player]
        possible = make(">=" if player else "<=", bound.amount, stated)
        if point := first_failure(domain_of(gap), possible, name, theorem.gaps[0][0]):
            outcome = check_guarantee(gap, player, bound.mixture, bound.amount)
            if outcome.is_proved:
                known = ("the value is at least ", "the value is at most ")[player], bound.amount
                least = point[name] == theorem.gaps[0][0].first
                return _wrong(game, point, least, known, "so it is not ", stated, exact=False)
    return _left_open(game, theorem)


def _wrong(
    game: BoardGame,
    point: Any,
    least: bool,
    known: tuple[str, Term],
    denial: str,
    stated: Term,
    exact: bool = True,
) -> Finding:
    point = strategies.whole_point(game, point, stated)
    value = _value_or_formula(known[1], point)
    try:
        ending: Line = (denial, _readable(_value_or_formula(stated, point), stated), ".")
    except UndefinedError:
        ending = "and the formula that is claimed has none."
    witness: dict[str, Any] = {"at": strategies.witness(point)}
    witness |= {"value": term_text(value)} if exact and not free_names(value) else {}
    shown = known[0], _readable(value, known[1]), ", "
    return refuted(strategies.place(game, point, least), shown, ending, **witness)


def _value_or_formula(formula: Term, point: Any) -> Term:
    try:
        return value_at(formula, point)
    except TooLargeError:
        return formula


def _readable(number: Term, formula: Term) -> Term:
    """The number, or the formula that gives it if the number is too long to read."""
    long = not isinstance(number, Expr) and number.denominator.bit_length() > _LONGEST_BITS
    return formula if long else number


def _left_open(game: BoardGame, theorem: Theorem) -> Finding:
    name, first = min(game.integers), min(span.first for span, _ in theorem.gaps)
    return undecided(
        f"Nothing fails below {name} = {first}, which is no proof. {theorem.reason.strip()}"
    )


def _cases(game: BoardGame, theorem: Theorem) -> list[tuple[Term, Term]]:
    (name,) = game.integers
    by_region: dict[Term, list[tuple[Span, Term]]] = {}
    for part in theorem.parts:
        first = first_member(game, part.span, part.region) or part.span.first
        alone = first_member(game, part.span.between(first + 1), part.region) is None
        span = part.span.between(first, first if alone else None)
        by_region.setdefault(part.region, []).append((span or part.span, part.value))
    return [
        (value, all_of(span.condition(name), region))
        for region, parts in by_region.items()
        for span, value in joined_spans(parts, name)
    ]


def _values(game: BoardGame, theorem: Theorem) -> Line:
    cases = _cases(game, theorem)
    if len(cases) > 3:
        return f"It agrees with the value, which is proved in {len(cases)} cases."
    return (
        "In this domain the value is ",
        joined([(v, " for ", where) for v, where in cases], ", and "),
        ".",
    )


def _strategy(game: BoardGame, player: int, mixture: Strategy) -> Document:
    lead = Paragraph((f"Player {player + 1}'s strategy, where ", game.where, ":"))
    blocks = KIND.describe_strategy(game, player, mixture)
    return [lead, *(blocks if isinstance(mixture, FadingFlow) else blocks[:1])]


def _proofs(game: BoardGame, parts: Sequence[Part], players: Sequence[int]) -> list[Block]:
    """The strategies that prove the value for all large n, each with its induction."""
    endless = [part for part in parts if not part.span.is_single]
    if len(endless) * len(players) > MAX_PROOFS:
        return [Paragraph("For the strategies and their proofs, verify the JSON answer of solve.")]
    blocks: list[Block] = []
    if len(endless) < len(parts):
        blocks.append(Paragraph("Each small case is solved exactly, and checked by best replies."))
    for part in endless:
        there = within(replace(game, where=True), part)
        for player in players:
            outcome = check_guarantee(
                within(game, part), player, part.strategies[player], part.value
            )
            blocks += [
                *_strategy(there, player, part.strategies[player]),
                *proof(game, player, outcome),
            ]
    return blocks


def judge_optimal(game: BoardGame, player: int, mixture: Mixture) -> Finding:
    """A strategy is optimal if it secures the value, which the opponent's strategies bound."""
    theorem, (name,) = theorem_of(game), game.integers
    whole = Outcome(name, player)
    value: Term = 0
    for there, amount in _piecewise(game, theorem):
        outcome = check_guarantee(there, player, mixture, amount)
        whole.arguments += outcome.arguments
        whole.fail(outcome.failure)
        value = amount if whole.failure is outcome.failure else value
        if outcome.obstacle is not None:
            whole.stall(*outcome.obstacle)
    if whole.failure is not None:
        for span, _ in theorem.gaps:
            whole.stall(span.first, theorem.reason)
        return strategies.refutation(game, player, mixture, value, whole, "the value, ")
    if theorem.gaps:
        return _left_open(game, theorem)
    if whole.obstacle is not None:
        return undecided(strategies.unsettled(game, *whole.obstacle))
    details = [*proof(game, player, whole), *_opponent(game, theorem, player)]
    return proved(
        "It secures the value against every reply. ", _values(game, theorem), details=details
    )


def _piecewise(game: BoardGame, theorem: Theorem) -> Iterator[tuple[BoardGame, Term]]:
    """The game on each region, with its value there as one formula in n."""
    (name,) = game.integers
    by_region: dict[Term, list[Part]] = {}
    for part in theorem.parts:
        by_region.setdefault(part.region, []).append(part)
    for region, parts in by_region.items():
        conditions = [part.span.condition(name) for part in parts]
        value = parts[-1].value
        for condition, part in zip(conditions[-2::-1], parts[-2::-1], strict=True):
            value = make("if", condition, part.value, value)
        yield game.restrict(all_of(make("or", *conditions), region)), value


def _opponent(game: BoardGame, theorem: Theorem, player: int) -> Document:
    lead = Paragraph(f"No strategy secures more, because of player {2 - player}'s.")
    return [lead, *_proofs(game, theorem.parts, [1 - player])]
