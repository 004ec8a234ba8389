"""Verify a claims file, a stored answer, or one of the audits that ship with the package."""

import os
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from exactgame.answers.regimes import Regime, regime_of
from exactgame.catalog import index
from exactgame.claims.model import ASSERTIONS, Claim, Finding, undecided
from exactgame.claims.reading import Context, further_assertions, read_claims
from exactgame.claims.report import Verdict, Verification
from exactgame.claims.statements import statement
from exactgame.errors import InputError, TooLargeError, UndecidedError
from exactgame.formats.fields import Field
from exactgame.formats.files import decode, display_name, read_bytes
from exactgame.formats.json_text import read_json
from exactgame.formats.toml_text import read_toml
from exactgame.games.base import Game
from exactgame.kinds.display import game_name
from exactgame.loading.games import mentioned_names, read_settings, table_family
from exactgame.loading.tables import check_format
from exactgame.running import STOPPED, expire, progress, tick


def read_source(source: str, encoding: str = "") -> Field:
    """The parsed claims file, answer or audit."""
    if source in index.names("audits") and not os.path.isfile(source):
        return index.entry("audits", source)
    name = display_name(source)
    text = decode(read_bytes(source), name, encoding)
    is_json = text.lstrip().startswith(("{", "/")) or source.lower().endswith(".json")
    return read_json(text, name) if is_json else read_toml(text, name)


def verify(root: Field, context: Context) -> Verification:
    check_format(root)
    if "rows" in root and "value" not in root:
        from exactgame.claims.tables import recheck_table

        family = table_family(root["game"], os.path.dirname(root.file))
        verdicts = [Verdict.about(*judged) for judged in recheck_table(family, root, _guarded)]
        return Verification(f"The table in {root.file}", tuple(verdicts))
    if "claim" in root or root.entries().keys() <= {"format", "title", "game", "claims"}:
        claims = read_claims(root, context)
        title = root.get("title", f"Claims in {root.file}").text()
        verdicts = []
        for k, (source, assertions) in enumerate(claims, 1):
            progress(f"claim {k} of {len(claims)}")
            verdicts.append(_verdict(source, assertions))
        return Verification(title, tuple(verdicts))
    if not {"pieces", "bounds", "strategies"} & root.entries().keys():
        raise root.error("it holds no [[claim]], and no strategies as an answer of `solve` does")
    game = _answer_game(root, context)
    subject = game_name(game) if game.title or game.origin.name else "the game in " + root.file
    return Verification(("The answer for ", subject), tuple(_recheck(game, root)))


def _verdict(source: str, claims: list[Claim]) -> Verdict:
    findings = list(map(_guarded, claims))
    worst = next(
        verdict
        for verdict in ("refuted", "undecided", "proved")
        if any(finding.verdict == verdict for finding in findings)
    )
    deciding = [finding for finding in findings if finding.verdict == worst]
    combined = replace(
        deciding[0],
        reason=tuple(part for finding in deciding for part in (" ", finding.reason))[1:],
        details=[block for finding in deciding for block in finding.details],
    )
    return Verdict(source, combined, statement(claims))


def _judge(claim: Claim) -> Finding:
    tick()
    if claim.assertion not in ASSERTIONS:
        return further_assertions()[claim.assertion](claim)
    if claim.assertion == "same_as":
        claim.stated.only("game", "set", "factor")
    regime = regime_of(claim.game, claim.for_all | (claim.table.known or frozenset()))
    if regime == "numeric" and claim.assertion == "same_as":
        regime = "parametric"  # The factor or the other game may hold formulas.
    finding: Finding = import_module(f"exactgame.claims.{regime}").judge(claim)
    return finding


def _guarded(claim: Claim) -> Finding:
    try:
        return _judge(claim)
    except TooLargeError as error:
        if not claim.game.integers and claim.game.kind != "lazy":
            raise
        return _given_up(error)  # The search, and not the user, has asked for too much.
    except (UndecidedError, KeyboardInterrupt) as error:
        return _given_up(error)


def _given_up(error: BaseException) -> Finding:
    if isinstance(error, STOPPED):
        expire()
        return undecided("The run was stopped before this was settled.")
    reason = str(error).rstrip(".")
    return undecided(f"{reason[:1].upper()}{reason[1:]}.")


def _answer_game(root: Field, context: Context) -> Game:
    if context.where is not True or (context.settings and context.open_game is None):
        raise InputError(f"{root.file}: an answer holds its own parameters and conditions")
    if context.open_game is None:
        return table_family(root["game"], os.path.dirname(root.file)).game({})
    stored = root.get("game", {})
    settings = read_settings(root.get("parameters", {}))
    family = context.open_game(context.knowing([*settings, *mentioned_names(stored)]))
    settings = {name: settings[name] for name in family.settable(settings) & settings.keys()}
    return family.game(settings | dict(context.settings), stored.get("where", True).condition())


def _recheck(game: Game, root: Field) -> Iterator[Verdict]:
    module = import_module(f"exactgame.claims.{regime_of(game)}")
    try:
        for source, finding in module.recheck(game, replace(root, known=game.parameters)):
            yield Verdict.about(source, finding)
    except (UndecidedError, KeyboardInterrupt) as error:
        yield Verdict("the rest of the answer", _given_up(error))
    for key in _foreign_keys(root, regime_of(game)):
        yield Verdict(key, undecided("This has no place in such an answer, and was not checked."))


def _foreign_keys(root: Field, regime: Regime) -> list[str]:
    """Keys that assert something in other answers, and that this regime's check passes over."""
    pieces = root["pieces"].items() if "pieces" in root and regime != "numeric" else []
    lists = {"extreme", "complete"}
    top, inner = {
        "numeric": (lists | {"dimensions"} | ({"bounds"} if "method" in root else set()), set()),
        "parametric": (lists | {"pieces"}, lists),
        "square": ({"bounds", "pieces"}, set()),
    }.get(regime, ({"pieces"}, set[str]()))
    assertive = lists | {"dimensions", "bounds", "pieces"}
    plain = {"value", "strategies"} if regime.startswith("all_n") else set()
    found = (root.entries().keys() & (assertive | plain)) - top
    for part in pieces:
        found |= (part.entries().keys() & assertive) - inner
    if pieces and "complete" in root and not all("extreme" in part for part in pieces):
        found.add("complete")
    return sorted(found)
