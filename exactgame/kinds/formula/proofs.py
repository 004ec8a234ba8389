"""Write out, for a referee, the proofs that the templates have checked."""

from collections.abc import Iterator, Sequence

from exactgame.checking.cases.algebra import factored, fraction
from exactgame.checking.cases.cases import has_floors
from exactgame.checking.cases.feasible import possible
from exactgame.checking.cases.steps import Outcome, Step, examine
from exactgame.checking.mixtures import (
    Mixture,
    expectation,
    reply_step,
    side,
    whole_names,
    with_conditions,
)
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Secures
from exactgame.checking.theorems import Theorem
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, all_of, make, parts_of, subterms
from exactgame.games.formula import FormulaGame
from exactgame.kinds.formula.mixtures import SIDES, brief_mixture, index_label, label_line
from exactgame.report.document import (
    Block,
    Bullets,
    Heading,
    Line,
    Paragraph,
    Table,
    joined,
)
from exactgame.solvers.whole_conditions import implies, merged, tidy

_MOST_MERGED = 40
_ESCAPE = (
    "The player's gains are bounded, and no choice does better than this against the replies that "
    "lie far beyond it. So by Fatou's lemma no mixture secures more."
)


def scope(where: Term) -> Line:
    return "for all values of the parameters" if where is True else ("for ", where)


def proofs(theorems: Sequence[Theorem]) -> Iterator[Block]:
    """The base cases, and then each general statement with its proof."""
    small: dict[Term, list[Line]] = {}
    general: list[Block] = []
    told: list[object] = []
    for theorem in theorems:
        game, fact = theorem.statement.game, theorem.statement.fact
        assert isinstance(game, FormulaGame)
        where = tidy(all_of(checker_of(game).domain, theorem.statement.where), game.integers)
        if (fact, where) in told:
            continue
        told.append((fact, where))
        if theorem.rule == "escape":
            general.append(Paragraph(_ESCAPE))
        elif not isinstance(fact, Secures):
            reason = "The matrix is skew-symmetric, so any strategy earns 0 against itself."
            general[:] = [Paragraph((reason, " Hence the value is 0 ", scope(where), "."))]
        elif theorem.rule == "best reply":
            plays = brief_mixture(game, fact.player, fact.strategy)
            small.setdefault(where, []).append(
                (f"player {fact.player + 1} secures ", fact.amount, " with ", plays)
            )
        else:
            if len(theorems) > 1:
                general.append(
                    Heading(
                        (f"Player {fact.player + 1} secures ", fact.amount, " ", scope(where)), 3
                    )
                )
            general += guarantee_proof(game, where, fact.player, fact.strategy, fact.amount)
    if small and len(theorems) > 1:
        yield Heading("Base cases, each checked on its matrix", 3)
        yield Bullets(
            [("For ", where, ", ", joined(own, ", and "), ".") for where, own in small.items()]
        )
    yield from general


def guarantee_proof(
    game: FormulaGame, where: Term, player: int, mixture: Mixture, amount: Term
) -> Iterator[Block]:
    """Why the mixture is a strategy, and what it earns against each reply."""
    over, step = (
        side(game, player),
        with_conditions(game, reply_step(game, where, player, mixture, amount)),
    )
    weights: Line = ""
    payoff: Line = "the expected payoff"
    if not isinstance(mixture, tuple):
        total = make("==", expectation(over, mixture, 1), 1)
        weights = (
            " These numbers are at least 0, and ",
            total if _is_flat(total) else "add up to 1",
            ".",
        )
        payoff = (payoff, " is ", step.left, ", which") if _is_flat(step.left) else payoff
    elif len(mixture) > 1:
        weights = f" These {SIDES[player]}s exist, and the numbers are at least 0 and add up to 1."
    plays = (f"Player {player + 1} plays ", brief_mixture(game, player, mixture), ".", weights)
    reply = (f" Against {SIDES[1 - player]} ", label_line(index_label(side(game, 1 - player))))
    bound = (f"at {('least', 'most')[player]} ", amount)
    rows = _rows(step, where, whole_names(game))
    if len(rows) == 1:
        form, margin = rows[0][1], _margin(step, rows[0])
        tail = (
            ()
            if margin == 0
            else (". This is ", bound, ", since ", make(">=", margin, 0), " for every reply")
        )
        yield Paragraph((plays, reply, ", ", payoff, " equals ", form, tail, "."))
        return
    yield Paragraph((plays, reply, ", ", payoff, " has these closed forms:"))
    yield Table(("case", "payoff", "margin"), [(*row[:2], _margin(step, row)) for row in rows])
    yield Paragraph(
        (
            "The cases cover every reply, and in each the margin is at least 0. ",
            "So the payoff is ",
            bound,
            ".",
        )
    )


def _is_flat(term: Term) -> bool:
    """Whether the term has no cases, and so can stand in a sentence."""
    return all(part.op != "if" for part in subterms(term))


def _margin(step: Step, row: tuple[Term, Term, Term]) -> Term:
    _, left, right = row
    return simplified(left - right if step.op == ">=" else right - left)


def _rows(step: Step, where: Term, integers: frozenset[str]) -> list[tuple[Term, Term, Term]]:
    """The step's cases, with those joined in which the same formulas hold."""
    outcomes = list(examine(step, integers))
    if any(has_floors(*getattr(c, "args", ())) for each in outcomes for c in each.conditions):
        # To join such cases would take far longer than the proof did.
        if all(simplified(each.left - each.right) == 0 for each in outcomes):
            return [(True, step.right, step.right)]
        return [(all_of(*e.classes, *e.conditions), e.left, e.right) for e in outcomes]
    if all(_agrees(each, (each.right, each.right), integers) for each in outcomes):
        return [(True, step.right, step.right)]
    outcomes.sort(key=lambda each: _thinness(each, integers))
    groups: dict[tuple[Term, Term], list[Term]] = {}
    for each in outcomes:
        forms = [*groups, (each.right, each.right)]
        same = next((form for form in forms if _agrees(each, form, integers)), None)
        groups.setdefault(same or (each.left, each.right), []).append(each.where)
    if len(groups) == 1:
        return [(True, *next(iter(groups)))]
    return [
        (
            all_of(*(part for part in parts_of(case, "and") if not implies(where, part, integers))),
            *form,
        )
        for form, cases in groups.items()
        for case in (merged(cases, integers) if len(outcomes) <= _MOST_MERGED else cases)
    ]


def _thinness(outcome: Outcome, integers: frozenset[str]) -> int:
    """How many of the case's inequalities are in fact equations."""
    strict = (
        make(part.op[0], *part.args)  # type: ignore[union-attr]
        for part in outcome.conditions
        if getattr(part, "op", "") in ("<=", ">=")
    )
    return sum(not possible(all_of(outcome.where, part), integers) for part in strict)


def _agrees(outcome: Outcome, form: tuple[Term, Term], integers: frozenset[str]) -> bool:
    """Whether the formulas equal the case's own throughout it."""

    def everywhere(op: str, polynomial: Term) -> list[bool]:
        bases = (factor for factor, _ in factored(polynomial)[1])
        return [implies(outcome.where, make(op, base, 0), integers) for base in bases]

    def equal(own: Term, other: Term) -> bool:
        if other == outcome.right:
            return not possible(all_of(outcome.where, make("!=", own, other)), integers)
        top = fraction(own - other)[0]
        return top == 0 or (
            any(everywhere("==", top)) and all(everywhere("!=", fraction(other)[1]))
        )

    pairs = zip((outcome.left, outcome.right), form, strict=True)
    return all(own == other or equal(own, other) for own, other in pairs)
