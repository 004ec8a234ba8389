"""What a stored answer says, key by key. `docs/certificates.md` is its specification."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from functools import partial

from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    Bound,
    Excludes,
    Extreme,
    Fact,
    Secures,
    Statement,
    covering,
)
from exactgame.claims.model import Entry, Question, Referee, Step
from exactgame.claims.reading.census import canonical, census_entries
from exactgame.claims.reading.steps import holds, measure
from exactgame.claims.reading.strategies import read_list, read_strategy
from exactgame.errors import UndecidedError
from exactgame.exact.numbers import Rational, parse_number
from exactgame.exact.terms import Term, all_of, any_of, make, parts_of
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS, Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Line

COVER = "the pieces cover the domain"

_PIECE_KEYS = {"value", "bounds", "strategies", "extreme", "complete", "hints", "duals"}
_PROSE_KEYS = {"format", "type", "version", "game", "parameters", "family", "reason"}


def answer_entries(game: Game, root: Field, referee: Referee) -> Iterator[Entry]:
    """Each strategy must secure the amount beside it, and the pieces must cover the domain."""
    known = _PROSE_KEYS | _PIECE_KEYS | (set() if "pieces" in root else kind_of(game).piece_keys)
    if "pieces" not in root or root.entries().keys() & {"value", "bounds", "strategies", "extreme"}:
        for key in [key for key in ("value", "bounds") if key in root] or ["value"]:
            what = "the value" if key == "value" else "its bound"
            for player in PLAYERS:
                secured = partial(_secured, game, True, root, key, [player])
                yield Entry(f"player {player + 1}'s strategy secures {what}", [secured])
        for player in PLAYERS if _has_lists(root) else ():
            listed = partial(_listed, game, True, root, [player])
            yield Entry(f"player {player + 1}'s extreme strategies", [listed])
    elif not any("extreme" in piece for piece in root["pieces"].items()):
        known -= {"complete"}
    if "pieces" in root:
        known |= {"pieces", "uncovered", "excluded"}
        yield from _piece_entries(game, root)
    elif not _has_lists(root) and root.get("complete", False).flag():
        known -= {"complete"}
    if isinstance(game, MatrixGame) and "method" not in root:
        for keys, entry in census_entries(game, root):
            known |= keys
            yield entry
    if "decimal" in root:
        known |= {"decimal"}
        yield Entry("decimal", [partial(_decimal, game, root)])
    if "dimensions" in root:
        known |= {"dimensions"}
        yield Entry("dimensions", [partial(_dimensions, game, root["dimensions"])])
    if "conjecture" in root:
        known |= {"conjecture"}
        guess = objection("the conjecture", "it is a guess, and the answer offers no proof of it")
        yield guess._replace(asks=[partial(_agreement, game, root), *guess.asks])
    yield from working_entries(game, root, known, referee)


def _piece_entries(game: Game, root: Field) -> Iterator[Entry]:
    pieces = root["pieces"].items()
    regions = [piece["where"].condition() for piece in pieces]
    for k, (piece, where) in enumerate(zip(pieces, regions, strict=True), 1):
        subject: Line = ("the piece for ", where) if game.integers else f"piece {k}"
        keys = [key for key in ("value", "bounds") if key in piece] or ["value"]
        asks = [partial(_secured, game, where, piece, key, PLAYERS) for key in keys]
        asks += [partial(_listed, game, where, piece, PLAYERS)] if _has_lists(piece) else []
        yield Entry(subject, asks)
        for key in sorted(
            piece.entries().keys() - _PIECE_KEYS - kind_of(game).piece_keys - {"where"}
        ):
            yield objection(f"{key} of piece {k}", _FOREIGN)
        if not _has_lists(piece) and piece.get("complete", False).flag():
            yield objection(f"complete of piece {k}", _FOREIGN)
    left = root["uncovered"].condition() if "uncovered" in root else False
    subject = COVER if left is False else (COVER, ", except where ", left)
    yield Entry(subject, [partial(_cover, game, root, regions)])


def _has_lists(piece: Field) -> bool:
    """After a stop, a piece may say that its extreme strategies were not listed."""
    lists = piece.get("extreme", None).data
    return lists is not None and (lists != [[], []] or piece.get("complete", True).flag())


def _secured(
    game: Game, where: Term, piece: Field, key: str, players: Sequence[int]
) -> list[Question]:
    checker = checker_of(game)
    if not checker.failure(all_of(checker.domain, where), False):
        raise UndecidedError("nothing in the game's domain satisfies its condition")
    amounts = piece[key].terms(2) if key == "bounds" else (piece[key].term(),) * 2
    fields, asked = piece["strategies"].items(2), []
    for p in players:
        fact: Fact = Bound(p, amounts[p])
        if fields[p].data is not None:
            fact = Secures(p, read_strategy(game, p, fields[p]), amounts[p])
        said = kind_of(game).stored_statements(game, where, fact, piece)
        asked += [Question(statement, stored=piece) for statement in said]
    return asked


def _listed(game: Game, where: Term, piece: Field, players: Sequence[int]) -> list[Question]:
    lists, complete = piece["extreme"].items(2), piece.get("complete", True).flag()
    facts = (Extreme(p, read_list(game, p, lists[p]), complete, distinct=True) for p in players)
    return [Question(Statement(game, fact, where), stored=piece) for fact in facts]


def rounding(decimal: Field) -> tuple[Rational, Rational]:
    """The least and the greatest number that round to this decimal."""
    text = decimal.text()
    if "/" in text or "e" in text.lower() or (number := parse_number(text)) is None:
        raise decimal.error("this is not a decimal")
    half = Fraction(5, 10 ** (len(text.partition(".")[2]) + 1))
    return number - half, number + half


def _decimal(game: Game, root: Field) -> list[Question]:
    (low, high), value = rounding(root["decimal"]), root["value"].term()
    step = Step(
        all_of(make("<=", low, value), make("<=", value, high)), "The value does not round to it."
    )
    return [holds(game, [step], "The value rounds to it.")]


def _dimensions(game: Game, stated: Field) -> list[Question]:
    return [measure(game, "dimensions", (), [item.integer() for item in stated.items(2)])]


def _cover(game: Game, root: Field, regions: Sequence[Term]) -> list[Question]:
    from exactgame.exact.points import complement

    checker, pieces = checker_of(game), root["pieces"].items()
    if not pieces:
        raise UndecidedError("the answer has no piece, so it settles nothing")
    uncovered = root["uncovered"].condition()
    excluded = root["excluded"].condition() if "excluded" in root else None
    asked = [Question(Statement(game, Excludes(tuple(regions), excluded)))]
    valued = [where for where, piece in zip(regions, pieces, strict=True) if "value" in piece]
    if root.get("complete", False).flag():
        whole = all(_has_lists(each) and each.get("complete", True).flag() for each in pieces)
        failure = "The answer is called complete, and yet leaves something open."
        asked.append(holds(game, [Step(whole and uncovered is False, failure)]))
    if uncovered is False:
        return [*asked, _covered(game, valued, "The pieces cover the whole domain.")]
    if game.integers and checker.failure(checker.domain, any_of(*valued)):
        raise UndecidedError(f"the answer leaves open {uncovered}")
    # Where no piece holds, the parts of `uncovered` that say so are true.
    outside = parts_of(all_of(*map(complement, valued)), "and")
    rest = all_of(*(part for part in parts_of(uncovered, "and") if part not in outside))
    sides = [*valued, rest] if checker.failure(checker.domain, rest) else [rest]
    but = "The pieces cover the domain, except for the part that is called uncovered."
    return [*asked, _covered(game, sides, but)]


def _agreement(game: Game, root: Field) -> list[Question]:
    """Where a conjecture is said to be checked, it is what the pieces have."""
    from exactgame.exact.points import complement

    guess = root["conjecture"]
    value, checked = guess["value"].term(), guess.get("checked", False).condition()
    steps = (
        Step(
            any_of(
                complement(all_of(checked, piece["where"].condition())),
                make("==", value, piece["value"].term()),
            ),
            "The conjecture differs from the answer's own value.",
        )
        for piece in root["pieces"].items()
    )
    return [holds(game, steps)]


def _covered(game: Game, regions: Sequence[Term], success: str) -> Question:
    statement = covering(game, regions)
    return Question(statement, success, [Step(any_of(*regions), "There is a point in no piece.")])


_FOREIGN = "this has no place in such an answer, and was not checked"


def objection(subject: Line, reason: str) -> Entry:
    """An entry that is undecided."""

    def refuse() -> Sequence[Question]:
        raise UndecidedError(reason)

    return Entry(subject, [refuse])


def working_entries(
    game: Game, stored: Field, known: Set[str], referee: Referee, about: Line = ()
) -> Iterator[Entry]:
    """Keys that only explain are worked out afresh. They can hold a verdict back, and make none."""

    def agrees(keys: Sequence[str]) -> Sequence[Question]:
        true = referee.working(game, stored)
        for key in keys:
            if key not in true:
                raise UndecidedError(f"'{key}' has no place in such an answer, and was not checked")
            if canonical(stored[key].data) != canonical(true[key]):
                raise UndecidedError(f"when it is worked out afresh, '{key}' comes out differently")
        return ()

    if rest := sorted(stored.entries().keys() - known):
        yield Entry((about, ", ".join(rest)), [partial(agrees, rest)])
