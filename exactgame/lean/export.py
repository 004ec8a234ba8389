"""The Lean file for an answer of `solve`, or for the verdicts of `verify`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from exactgame.answers.answer import Answer
from exactgame.answers.base import Result
from exactgame.answers.extreme.numeric import ExtremeAnswer
from exactgame.answers.solving import solve
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Bound, Excludes, Extreme, Holds, Optimal, Secures, Value
from exactgame.checking.theorems import Theorem
from exactgame.claims.reading.answers import COVER
from exactgame.claims.report import Verdict, Verification
from exactgame.errors import InputError, OutOfTimeError, UndecidedError
from exactgame.exact.points import complement
from exactgame.exact.printing import term_text
from exactgame.exact.terms import all_of, any_of
from exactgame.games.base import PLAYERS, Game
from exactgame.lean.cases import UnprovedError
from exactgame.lean.kinds.extreme import check_list
from exactgame.lean.refutations import Refutation
from exactgame.lean.source import Source
from exactgame.lean.syntax import NotExportedError
from exactgame.lean.theorems import UNDEFINED_CLAIM, Known, Theorems, known_in, without_repeats
from exactgame.running import note, progress
from exactgame.solvers.options import Options

_Part = tuple[str, Callable[[Source], None]]
"""What a part of the result is called, and what adds its theorems."""


class LeanFile(NamedTuple):
    text: str
    exit_code: int


def export(result: Result) -> LeanFile:
    """What is left out is named in the file and in a note. If that is all, there is no file."""
    if isinstance(result, Answer) and result._type == Answer._type:
        parts = list(_answer_parts(result))
    elif isinstance(result, Verification | Verdict):
        claims = result.claims if isinstance(result, Verification) else (result,)
        parts = [(claim.source, partial(_verdict, claim)) for claim in claims]
    else:
        raise InputError("a proof for Lean comes from solve or verify")
    source, omitted = Source(), []
    for k, (name, add) in enumerate(parts, 1):
        progress(f"writing the proof for Lean: part {k:,} of {len(parts):,}")
        before = source.snapshot()
        try:
            add(source)
        except OutOfTimeError:
            raise
        except UndecidedError as error:
            source.restore(before)
            omitted.append(f"{name}: {error}")
    if not source.theorems:
        raise NotExportedError("there is no proof for Lean of " + "; or of ".join(omitted[:3]))
    for line in omitted:
        note(f"the Lean file does not prove {line}")
    if omitted:
        source.remark("This file does NOT prove:", *(f"  {line}" for line in omitted))
    return LeanFile(source.text(), result.exit_code or (3 if omitted else 0))


def _refuse(reason: str, source: Source) -> None:
    raise NotExportedError(reason)


def _answer_parts(answer: Answer) -> Iterator[_Part]:
    game, solution = answer.game, answer._solution
    for piece in solution.pieces:
        place = f" where {term_text(piece.where)}" * (piece.where is not True)
        yield f"the solution{place}", partial(_piece, game, piece)
        for player in PLAYERS if piece.extreme or isinstance(answer, ExtremeAnswer) else ():
            name = f"the list of player {player + 1}'s extreme strategies{place}"
            yield name, partial(_listing, answer, piece, player)
    regions = [piece.where for piece in solution.pieces]
    if solution.uncovered is not False:
        reason = solution.reason or "it was not found"
        yield f"the value where {term_text(solution.uncovered)}", partial(_refuse, reason)
    elif any_of(*regions) not in (True, game.where):
        cover = Holds((any_of(*regions),))
        words = "The cases cover the whole domain."
        yield "the cover", lambda source: Theorems(source, game, True, [cover]).prove(cover, words)


def _piece(game: Game, piece: Piece, source: Source) -> None:
    known = known_in([piece])
    if len(known) < len(PLAYERS):
        raise NotExportedError("a player's amount was proved without a strategy")
    first, second = facts = [each.fact for each in known]
    theorems = Theorems(source, game, piece.where, facts, known)
    if piece.value is not None:
        words = "The game has this value, and each strategy secures it against every strategy."
        theorems.solution(first, second, words)
        return
    for fact in facts:
        theorems.prove(fact, "The strategy secures this bound against every strategy.")


def _listing(answer: Answer, piece: Piece, player: int, source: Source) -> None:
    if not piece.extreme and not answer.complete:
        raise NotExportedError("it is incomplete")
    listed = (piece.extreme or answer.extreme)[player]
    check_list(len(listed))
    fact = Extreme(player, tuple(listed))
    words = f"These are all the extreme optimal strategies of player {player + 1}."
    Theorems(source, answer.game, piece.where, [fact], known_in([piece])).prove(fact, words)


def _premises(theorem: Theorem, game: Game) -> Iterator[Known]:
    """The strategies on which a theorem rests."""
    for premise in theorem.premises:
        given = premise.statement
        if given.game == game and not given.denied:
            if isinstance(given.fact, Secures):
                yield Known(given.where, given.fact)
            yield from _premises(premise, game)


def _verdict(claim: Verdict, source: Source) -> None:
    if not claim._theorems:
        raise NotExportedError("it is undecided")
    notes = [f"{claim.verdict.capitalize()}: {claim.source}"]
    is_cover = not claim._statement and claim.source == COVER
    for theorem in claim._theorems:
        statement, witness, before = theorem.statement, theorem.working, source.snapshot()
        try:
            # Such conditions were worked out from the game, so Lean would not see the claim.
            if isinstance(statement.fact, Holds) and not is_cover:
                raise NotExportedError(UNDEFINED_CLAIM)
            if statement.denied:
                theorems = Theorems(source, statement.game, statement.where, [statement.fact])
                Refutation(theorems, witness.at, bool(witness.flaw)).prove(statement.fact, *notes)
            else:
                _proved(theorem, notes, source)
        except NotExportedError:
            if claim.verdict == "proved" or theorem is claim._theorems[-1]:
                raise
            source.restore(before)
        else:
            if claim.verdict == "refuted":
                return


def _proved(theorem: Theorem, notes: Sequence[str], source: Source) -> None:
    game, where, fact = theorem.statement.game, theorem.statement.where, theorem.statement.fact
    if isinstance(fact, Excludes):
        checker = checker_of(game)
        claims = [any_of(complement(region), checker.validity) for region in fact.regions]
        if (excluded := fact.excluded) is not None:
            claims += [
                any_of(checker.validity, excluded),
                complement(all_of(checker.validity, excluded)),
            ]
        fact = Holds(tuple(claims))
        Theorems(source, game, True, [fact], domain=checker.scope).prove(fact, *notes)
        return
    if isinstance(fact, Extreme):
        fact = without_repeats(fact)
    before, known = source.snapshot(), list(_premises(theorem, game))
    try:
        facts = [fact, *(each.fact for each in known)]
        Theorems(source, game, where, facts, known).prove(fact, *notes)
    except UnprovedError:
        if not isinstance(fact, Value | Bound | Optimal | Extreme):
            raise
        source.restore(before)
        known = known_in(solve(game.restrict(where), Options()).pieces)
        Theorems(source, game, where, [fact, *(k.fact for k in known)], known).prove(fact, *notes)
