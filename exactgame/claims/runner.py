"""Verify a claims file, a stored answer, or one of the audits that ship with the package.

This is the one place where a verdict is given. It comes from `checking.theorems.verdict`, on the
statement that was read here, whatever the referee says.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from exactgame.catalog import index
from exactgame.checking.theorems import verdict
from exactgame.claims.model import Entry, Finding, Question, Referee
from exactgame.claims.reading.answers import answer_entries
from exactgame.claims.reading.assertions import questions
from exactgame.claims.reading.files import Context, read_claims
from exactgame.claims.reading.subjects import answer_game, family_of, parameter_questions
from exactgame.claims.reading.tables import table_entries
from exactgame.claims.report import Judged, Verdict, Verification
from exactgame.errors import UndecidedError
from exactgame.formats.fields import Field
from exactgame.formats.files import decode, display_name, read_bytes
from exactgame.formats.json_text import read_json
from exactgame.formats.toml_text import read_toml
from exactgame.kinds.display import game_name
from exactgame.loading.tables import check_format
from exactgame.report.document import Line, sentence
from exactgame.running import STOPPED, checkpoint, checkpoints, expire, progress, tick

_STOPPED = "The run was stopped before this was settled."
_UNCHECKED = (
    "The answer does not say what the game was before its parameters were set, so the key "
    "'parameters' is not checked. The verdicts are about the game that the answer holds."
)


def read_source(source: str, encoding: str = "") -> Field:
    """The parsed claims file, answer or audit."""
    if source in index.names("audits") and not os.path.isfile(source):
        return index.entry("audits", source)
    name = display_name(source)
    text = decode(read_bytes(source), name, encoding)
    is_json = text.lstrip().startswith(("{", "/")) or source.lower().endswith(".json")
    return read_json(text, name) if is_json else read_toml(text, name)


def verify(root: Field, context: Context, referee: Referee) -> Verification:
    check_format(root)
    title, entries, remark = _entries(root, context, referee)
    subjects = tuple(entry.subject for entry in entries)
    verdicts: list[Verdict] = []
    for k, entry in enumerate(entries, 1):
        progress("claims", k - 1, len(entries))
        checkpoint(partial(_stopped, title, tuple(verdicts), subjects))
        with checkpoints(None):
            judged = [each for ask in entry.asks for each in _judged(ask, referee)]
        if judged:
            verdicts.append(Verdict.of(entry.subject, judged, referee.wording(entry.claims)))
        else:
            subjects = subjects[: len(verdicts)] + subjects[len(verdicts) + 1 :]
    return Verification(title, tuple(verdicts), remark)


def _stopped(title: Line, verdicts: Sequence[Verdict], subjects: Sequence[Line]) -> Verification:
    judged = [Judged("undecided", Finding(None, _STOPPED))]
    rest = (Verdict.of(subject, judged) for subject in subjects[len(verdicts) :])
    return Verification(title, (*verdicts, *rest))


def _entries(root: Field, context: Context, referee: Referee) -> tuple[Line, list[Entry], str]:
    """The report's title, its entries, and a remark on what they leave out."""
    if "rows" in root and "value" not in root:
        own = context.open_game is None and any("game" in row for row in root["rows"].items())
        entries = list(table_entries(root, context, referee))
        return f"The table in {root.file}", entries, _UNCHECKED.replace("answer", "table") * own
    if "claim" in root or root.entries().keys() <= {"format", "title", "game", "claims"}:
        if root.file in index.names("audits") and not os.path.isfile(root.file):
            context = replace(context, reading=replace(context.reading, verbatim=True))
        entries = [
            Entry(source, [partial(questions, claim) for claim in claims], claims)
            for source, claims in read_claims(root, context)
        ]
        return root.get("title", f"Claims in {root.file}").text(), entries, ""
    if not {"pieces", "bounds", "strategies"} & root.entries().keys():
        raise root.error("it holds no [[claim]], and no strategies as an answer of `solve` does")
    game = answer_game(root, context)
    entries, remark = list(answer_entries(game, replace(root, known=game.parameters), referee)), ""
    if (root.get("parameters", {}).entries() or "family" in root) and context.open_game is None:
        if (table := family_of(game, root)) is None:
            remark = _UNCHECKED
        else:
            entries.append(Entry("parameters", [partial(parameter_questions, game, root, table)]))
    subject = game_name(game) if game.title or game.origin.name else "the game in " + root.file
    domain: Line = () if game.where is True else (", where ", game.where)
    return ("The answer for ", subject, domain), entries, remark


def _judged(ask: Callable[[], Sequence[Question]], referee: Referee) -> Iterator[Judged]:
    """The verdict on each statement of an assertion. One that cannot be judged is undecided."""
    try:
        tick()
        for question in ask():
            finding = referee.finding(question)
            yield Judged(verdict(question.statement, finding.theorem), finding)
    except STOPPED:
        expire()
        yield Judged("undecided", Finding(None, _STOPPED))
    except UndecidedError as error:
        yield Judged("undecided", Finding(None, sentence(str(error))))
