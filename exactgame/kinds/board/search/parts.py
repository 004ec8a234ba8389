"""What can be found of a board whose number of rounds is free. None of it is checked here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from exactgame import running
from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import fixed
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, parts_of, substitute, symbol
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.search.discovery import Discovery, Plan, solve_flows
from exactgame.kinds.board.search.quasipolynomials import QuasiPolynomial

FEW_CASES = 24
"""How many small cases are solved where the labels change with n."""
FEW_SYMBOLIC_CASES = 3


@dataclass(frozen=True, slots=True)
class Part:
    """For the n of the span and the parameters of the region, the value and optimal strategies."""

    span: Span
    region: Term
    value: Term
    strategies: tuple[Any, Any]


@dataclass
class Parts:
    """Parts, which cover every n and every value of the parameters but for `gaps`."""

    parts: list[Part] = field(default_factory=list)
    gaps: list[tuple[Span, Term]] = field(default_factory=list)
    reason: str = ""
    """Why there are gaps, in whole sentences."""


def find_parts(game: BoardGame, floats: bool = True) -> Parts:
    """As much as can be found. If time runs out, that is what was found before."""
    rounds = Rounds.of(game)
    if rounds.name in free_names(*game.rewards):
        return _small_cases_only(game, rounds, floats)
    if any(isinstance(reward, Expr) for reward in game.rewards):
        return _with_parameters(game, rounds, floats)
    return _with_numbers(game, rounds, floats)


def value_term(form: QuasiPolynomial, residue: int, rounds: Rounds) -> Term:
    """The form's value as a formula in n, for numbers of rounds with this residue."""
    constant = simplified(form.intercepts[residue % form.period] + form.rise * rounds.offset)
    n = symbol(rounds.name)
    fading = form.geometric[residue % form.period] if form.ratio else 0
    if fading and form.ratio.numerator == 1:
        power = make("**", form.ratio.denominator, rounds.slope * n + rounds.offset)
        faded = make("/", fading.numerator, fading.denominator * power)
    else:
        faded = fading and fading * make("**", form.ratio, rounds.slope * n + rounds.offset)
    return make("+", simplified(form.rise * rounds.slope) * n, constant, faded)


def _parts(
    form: QuasiPolynomial, plans: Sequence[Plan], first: int, region: Term, rounds: Rounds
) -> Iterator[Part]:
    """A part for each span of rounds in which the formula and both strategies stay the same."""
    for own, one in plans[0]:
        for theirs, other in plans[1]:
            both = own.meet(theirs)
            for span in both.classes(form.period) if both else ():
                if (late := span.between(first)) and (served := rounds.giving(late)):
                    yield Part(served, region, value_term(form, span.first, rounds), (one, other))


def _with_numbers(game: BoardGame, rounds: Rounds, floats: bool) -> Parts:
    discovery = Discovery(replace(game, where=True), floats, may_fade=True)
    found = Parts()
    try:
        discovery.search()
    except running.STOPPED:
        running.expire()
        found.reason = "The search was stopped."
    last = len(discovery.cases)
    if discovery.form is not None and discovery.is_complete:
        last = max(0, *(span.first - span.step for plan in discovery.plans for span, _ in plan))
    small = rounds.giving(Span(1, last)) if last else None
    for n in small or ():
        value, strategies = discovery.cases.get(rounds.at(n)) or discovery.case(rounds.at(n))
        found.parts.append(Part(Span(n, n), True, value, strategies))
    if discovery.form is not None and discovery.is_complete:
        parts = _parts(discovery.form, discovery.plans, last + 1, True, rounds)
        found.parts += sorted(parts, key=lambda part: part.span.first)
        return found
    found.reason = found.reason or _obstacle(discovery)
    return _left_open(found, rounds)


def _obstacle(discovery: Discovery) -> str:
    last = len(discovery.cases)
    if discovery.form is None:
        return (
            f"Up to {last} rounds the value does not become linear, as it would if repeating "
            "paths were optimal, and no fading strategies were found."
        )
    who = " or ".join(str(player + 1) for player, plan in enumerate(discovery.plans) if not plan)
    return (
        f"The value looks linear, but no repeating or fading strategy of player {who} was found "
        "that secures it for all large numbers of rounds."
    )


def _left_open(found: Parts, rounds: Rounds) -> Parts:
    """Name what lies beyond the small cases."""
    last = max((part.span.first for part in found.parts), default=rounds.span.first - 1)
    found.gaps.append((Span(last + 1), True))
    return found


def _small_cases_only(game: BoardGame, rounds: Rounds, floats: bool) -> Parts:
    found = Parts(reason=f"The induction needs labels that do not change with {rounds.name}.")
    domain = domain_of(game)
    count = FEW_CASES if game.parameters == {rounds.name} else FEW_SYMBOLIC_CASES
    try:
        for n in islice(rounds.span, count):
            _add_case(found, game, n, fixed(domain, rounds.name, n), floats)
    except running.STOPPED:
        running.expire()
    except UndecidedError as error:
        found.reason += f" The search stopped: {error}."
    return _left_open(found, rounds)


def solved_case(game: BoardGame, n: int, floats: bool = True) -> Part:
    """The part for one n, of a board that has no other parameter."""
    (name,) = game.integers
    board = replace(game.map_terms(lambda term: substitute(term, {name: n})), where=True)
    if not board.is_numeric:
        raise UndecidedError("the labels are not rational")
    return Part(Span(n, n), True, *solve_flows(board, floats))


def _add_case(found: Parts, game: BoardGame, n: int, domain: Term, floats: bool) -> None:
    """Solve the game for one n, throughout a domain of its parameters."""
    (name,) = game.integers
    if not free_names(domain) and not holds_at(domain):
        return
    board = replace(game.map_terms(lambda term: substitute(term, {name: n})), where=domain)
    if board.is_numeric:
        found.parts.append(solved_case(game, n, floats))
        return
    from exactgame.solvers.parametric.cells import Cover
    from exactgame.solvers.parametric.merging import in_order, merged

    cells = in_order(merged(list(Cover(board, domain, floats)), domain, board))
    found.parts += [Part(Span(n, n), cell.where, cell.value, cell.strategies) for cell in cells]


def _with_parameters(game: BoardGame, rounds: Rounds, floats: bool) -> Parts:
    from exactgame.kinds.board.search.parametric import Region, RegionSearch, needed
    from exactgame.solvers.conditions import simplified_condition

    conditions = parts_of(domain_of(game), "and")
    domain = simplified_condition(
        all_of(*(c for c in conditions if rounds.name not in free_names(c)))
    )
    search, found = RegionSearch(game, domain, floats), Parts()
    regions: list[Region] = []
    left: Term = False
    try:
        for region in search:
            regions.append(region)
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        if isinstance(error, running.STOPPED):
            running.expire()
        found.reason = f"The search stopped: {str(error) or 'interrupted'}."
        with running.unlimited():
            left = simplified_condition(search.remainder.condition)
    try:
        regions = needed(regions) if left is False else regions
    except running.STOPPED:
        running.expire()
    starts = (span.first - span.step + 1 for r in regions for plan in r.plans for span, _ in plan)
    first = max(starts, default=FEW_SYMBOLIC_CASES + 1)
    for n in (first > 1 and rounds.giving(Span(1, first - 1))) or ():
        try:
            _add_case(found, game, n, domain, floats)
        except CheckFailedError:
            raise
        except (UndecidedError, KeyboardInterrupt) as error:
            if isinstance(error, running.STOPPED):
                running.expire()
            found.gaps.append((Span(n, n), True))
            found.reason = found.reason or f"The search stopped: {str(error) or 'interrupted'}."
    for region in sorted(regions, key=lambda r: (len(text := repr(r.form.intercepts)), text)):
        found.parts += _parts(region.form, region.plans, first, region.where, rounds)
    if left is not False and (late := rounds.giving(Span(first))):
        found.gaps.append((late, left))
    return found
