"""The checker's inductions, written out for a referee."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from exactgame.checking.board.guarantees import formulas
from exactgame.checking.board.induction import Induction, Stride
from exactgame.checking.board.outcomes import Bounded, Case, Exact, Faded, Outcome
from exactgame.checking.board.rounds import Rounds
from exactgame.checking.statements import Secures
from exactgame.checking.theorems import Theorem
from exactgame.exact.numbers import to_rational
from exactgame.exact.terms import Term, make, pinned_in, symbol
from exactgame.games.board.fading import FadingFlow
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.fading import fades, rounds_text
from exactgame.kinds.board.spans import joined_spans
from exactgame.report.document import (
    Block,
    Bullets,
    Cases,
    Document,
    Line,
    Math,
    Paragraph,
    Table,
    counted,
    joined,
    prose,
    vector,
)

MAX_ROWS = 60
MAX_LISTED = 12
MAX_PROOFS = 4
"""With more strategies than this, the proofs are left to the stored answer of `solve`."""


def _f(at: object = "t", of: str = "") -> Math:
    """f(t), or with `of` its component f(t)[d]."""
    return Math(f"f({at})" + (f"[{of}]" if of else ""))


def proofs(
    theorems: Sequence[Theorem], describe: Callable[[BoardGame, int, Any], Document]
) -> Document:
    """The inductions, each after its strategy if there are several. Small cases go unsaid."""
    inductions = [each for each in theorems if each.rule == "induction" and each.working]
    if len(theorems) == 1 and inductions:
        game, outcome = inductions[0].working
        return proof(game, outcome.player, outcome)
    endless = [
        each for each in inductions if each.working[1].name not in pinned_in(each.statement.where)
    ]
    if len(endless) > MAX_PROOFS:
        return [Paragraph("For the strategies and their proofs, verify the JSON answer of solve.")]
    blocks: list[Block] = []
    if len(endless) < len(inductions):
        blocks.append(Paragraph("Each small case is solved exactly, and checked by best replies."))
    for theorem in endless:
        (game, outcome), fact = theorem.working, theorem.statement.fact
        assert isinstance(fact, Secures)
        shown = describe(game, fact.player, fact.strategy)
        scope = () if theorem.statement.where is True else (", where ", theorem.statement.where)
        blocks.append(Paragraph((f"Player {fact.player + 1}'s strategy", scope, ":")))
        blocks += shown if isinstance(fact.strategy, FadingFlow) else shown[:1]
        blocks += proof(game, fact.player, outcome)
    return blocks


def proof(game: BoardGame, player: int, outcome: Outcome) -> Document:
    """Why the strategy secures the amount: the base cases, the step and its table."""
    rounds = Rounds.of(game)
    exact: dict[int, list[Exact]] = {}
    for argument in outcome.arguments:
        if isinstance(argument, Exact):
            exact.setdefault(id(argument.induction), []).append(argument)
    cases = {case.n: case for case in outcome.arguments if isinstance(case, Case)}
    bounded = [argument for argument in outcome.arguments if isinstance(argument, Bounded)]
    blocks: list[Block] = [_setting(player)] if exact or bounded else []
    blocks += _cases(rounds, player, [cases[n] for n in sorted(cases)], bool(exact or bounded))
    for uses in exact.values():
        blocks += _exact(rounds, player, uses, len(exact) > 1)
    for argument in bounded:
        blocks += _bounded(rounds, player, argument)
    for faded in (argument for argument in outcome.arguments if isinstance(argument, Faded)):
        blocks += _faded(game, player, faded)
    return blocks


def _setting(player: int) -> Paragraph:
    best, replier = ("least", "greatest")[player], 2 - player
    return Paragraph(
        (
            f"Proof. Player {replier} sees nothing, so a best reply is one path. Let ",
            (_f(of="d"), f" be the {best} expected payoff of the first ", Math("t"), " rounds, "),
            ("over the replies whose steps add up to ", Math("d"), " round the board. Then "),
            (
                _f(),
                " follows from ",
                _f("t - 1"),
                f" by adding a round's payoffs and taking the {best}, ",
            ),
            ("and what the strategy secures in ", Math("t"), " rounds, ", Math("g(t)"), ", "),
            (f"is the {best} component of ", _f(), "."),
        )
    )


def _cases(rounds: Rounds, player: int, cases: Sequence[Case], as_base: bool) -> Iterator[Block]:
    if not cases:
        return
    lead = "Base cases" if as_base else "Proof. The best reply is worked out round by round"
    yield Paragraph(f"{lead}:")
    relation = ("at least", "at most")[player]
    rows = [(case.n, case.payoff, case.amount) for case in cases[:MAX_ROWS]]
    yield Table((symbol(rounds.name), "payoff against a best reply", f"which is {relation}"), rows)


def _exact(rounds: Rounds, player: int, uses: Sequence[Exact], several: bool) -> Iterator[Block]:
    induction, name = uses[0].induction, rounds.name
    replies = induction.replies
    if several:
        weights = joined([(text, ": ", weight) for text, weight in uses[0].mixture.items()])
        scope = joined([use.cell.condition(name) for use in uses[:MAX_LISTED]], " or ")
        yield Paragraph(("Where ", scope, ", the strategy is {", weights, "}."))
    yield Paragraph("Base cases (a dash marks a sum that no reply has):")
    yield _table(induction)
    if replies.ending:
        yield Paragraph(
            (
                (
                    "Here ",
                    _f(),
                    " leaves the paths' endings out, and ",
                    Math("g(t)"),
                    " is found ",
                ),
                ("from ", _f(f"t - {replies.ending}"), " by playing them."),
            )
        )
    for stride in induction.strides:
        yield _step(induction, stride)
    cases = _closed_form(induction, rounds)
    if len(cases) == 1:
        yield Paragraph(
            ("So the strategy secures exactly ", cases[0][0], ", for ", cases[0][1], ".")
        )
    elif len(cases) <= MAX_LISTED:
        yield Cases(prose("So the strategy secures exactly $g$"), cases)
    relation = ("at least ", "at most ")[player]
    parts = joined_spans([(use.cell, use.amount) for use in uses], name)
    claims: list[Line] = [
        (relation, amount, " for ", span.condition(name)) for span, amount in parts
    ]
    if len(claims) <= 2:
        yield Paragraph(("That is ", joined(claims, ", and "), ", as claimed."))
    else:
        yield Paragraph("That is, as claimed:")
        yield Bullets(claims[:MAX_ROWS])


def _table(induction: Induction) -> Table:
    replies = induction.replies
    rows: list[Sequence[Line]] = []
    for t, totals in list(induction.rows.items())[:MAX_ROWS]:
        entries = [
            to_rational(replies.sign * totals[d]) if d in totals else "–"
            for d in range(replies.nodes)
        ]
        rows.append((t, *entries, induction.payoff(t) if t >= replies.ending else "–"))
    if len(induction.rows) > MAX_ROWS:
        rows.append(("…",) * (replies.nodes + 2))
    header = (Math("t"), *(_f(of=str(d)) for d in range(replies.nodes)), Math("g(t)"))
    return Table(header, rows)


def _step(induction: Induction, stride: Stride) -> Paragraph:
    replies, start, period = induction.replies, stride.start, stride.period
    places = sorted(stride.totals)
    rises = [to_rational(replies.sign * stride.rises[d]) for d in places]
    if stride.laps is not None:
        totals = [to_rational(replies.sign * stride.totals[d]) for d in places]
        return Paragraph(
            (
                ("A stride. ", _f(f"{start} + {period}k"), " is ", vector(totals), " plus "),
                (Math("k"), " times ", vector(rises), ", for ", Math(f"0 ≤ k ≤ {stride.laps}")),
                prose(": a period's recursion is piecewise linear in $k$ and bends one way only, "),
                "and it is checked to give this in the first two periods and the last.",
            )
        )
    rise = rises[0]
    gain: Line = (" + ", rise) if rise > 0 else (" − ", -rise) if rise else ()
    after = f"After round {replies.settled}" if replies.settled else "From the start"
    return Paragraph(
        (
            f"Induction step. {after}, the paths' positions repeat every "
            f"{counted(replies.period, 'round').removeprefix('1 ')}, and so does the recursion. ",
            ("Now ", _f(start + period), " = ", _f(start), gain, " in every component, and the "),
            ("recursion commutes with adding a constant. Hence ", _f(f"t + {period}"), " = ", _f()),
            (gain, " for all ", Math(f"t ≥ {start}"), ", and the same holds for ", Math("g")),
            (f" from {start + replies.ending} on." if replies.ending else "."),
        )
    )


def _closed_form(induction: Induction, rounds: Rounds) -> list[tuple[Term, Term]]:
    """The exact payoff by cases in n."""
    if len(induction.runs) > 1_000:
        return [(0, False)] * (MAX_LISTED + 1)
    runs = [(span.meet(rounds.span), payoff) for span, payoff in formulas(induction.runs, rounds)]
    parts = joined_spans([(span, payoff) for span, payoff in runs if span], rounds.name)
    return [(payoff, span.condition(rounds.name)) for span, payoff in parts]


def _bounded(rounds: Rounds, player: int, argument: Bounded) -> Iterator[Block]:
    step, symbolic = argument.step, argument.replies
    replies, end = symbolic.replies, step.start + step.laps * step.period
    best, relation = ("min", "max")[player], ("≥", "≤")[player]
    rows = [
        (t, d, symbolic.payoff_of(least))
        for t in range(step.start, end + 1, step.period)
        for d, least in sorted(symbolic.totals(t).items())
    ]
    rise = make("*", replies.sign, step.rise)
    earlier = ", ".join(
        f"f({end - j * step.period}) + {j if j > 1 else ''}c" for j in range(1, step.laps + 1)
    )
    floor = earlier if step.laps == 1 else f"{best}({earlier})"
    yield Paragraph(
        (
            f"Induction step. After round {replies.settled}, the recursion repeats every "
            f"{counted(step.period, 'round').removeprefix('1 ')}, in which the amount changes by ",
            (Math("c"), " = ", rise, ". For all the parameters, this table has "),
            (Math(f"f({end}) {relation} {floor}"), " in every component:"),
        )
    )
    yield Table((Math("t"), Math("d"), _f(of="d")), rows)
    yield Paragraph(
        (
            f"The recursion is monotone, and commutes with {best} and with adding a constant. So ",
            (
                "the same holds in every later round, and for ",
                Math("g"),
                ". With the base cases, ",
            ),
            ("the strategy ", ("earns at least ", "concedes at most ")[player], argument.amount),
            (" for ", argument.cell.condition(rounds.name), "."),
        )
    )


def _faded(game: BoardGame, player: int, argument: Faded) -> Iterator[Block]:
    flow, relation = argument.flow, ("at least ", "at most ")[player]
    yield Paragraph(
        (
            ("Proof. Write, ", fades(game, flow), ". Against a reply whose steps add up to "),
            (Math("d"), " after that round, the expected payoff so far is ", relation, flow.rise),
            " a round, plus this potential:",
        )
    )
    rows = [
        (rounds_text(flow, k), d, potential)
        for k, layer in enumerate(flow.potentials)
        for d, potential in layer.items()
    ]
    yield Table(("rounds", Math("d"), "potential"), rows)
    yield Paragraph(
        (
            "This follows by induction on the round. That the chances are a strategy, and that "
            "each step of the reply keeps the bound, are equations and inequalities, linear in ",
            (Math("u"), " and in ", Math("w"), ". They hold at the corners of the rectangle in "),
            "which these two lie, and so throughout it. After the last round the payoff is ",
            (relation, argument.payoff, ", and so ", relation, argument.amount, "."),
        )
    )
