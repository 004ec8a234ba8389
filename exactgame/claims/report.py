"""The referee's report on a list of claims."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from exactgame.answers.base import Result
from exactgame.checking.theorems import Theorem
from exactgame.claims.model import Finding
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.report.document import (
    Block,
    Document,
    Heading,
    Inline,
    Line,
    Paragraph,
    Table,
    counted,
    inlines,
    joined,
)
from exactgame.report.text import line_text

_LONGEST_WITHOUT_INDEX = 8
_LONGEST_NUMBER = 30_000


_ORDER = ("refuted", "undecided", "proved")


class Judged(NamedTuple):
    verdict: str
    finding: Finding


def _worst(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=_ORDER.index, default="undecided")


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Result):
    """The verdict on one claim."""

    _type = "verdict"
    source: str
    """What names the claim."""
    verdict: str
    """`proved`, `refuted` or `undecided`."""
    _finding: Finding
    _statement: Document
    _subject: Line
    """The source, with any formulas as mathematics."""
    _theorems: tuple[Theorem, ...]
    """Those on which the verdict rests."""

    @staticmethod
    def of(subject: Line, judged: Sequence[Judged], statement: Document = ()) -> "Verdict":
        """Several statements hold if they all do. The report gives the reasons that decide."""
        worst = _worst(each.verdict for each in judged)
        deciding = [each.finding for each in judged if each.verdict == worst]
        combined = replace(
            deciding[0],
            reason=joined((each.reason for each in deciding if each.reason), " "),
            details=[block for each in deciding for block in each.details],
        )
        theorems = tuple(each.theorem for each in deciding if each.theorem and worst != "undecided")
        return Verdict(line_text(subject), worst, combined, statement, subject, theorems)

    @property
    def reason(self) -> str:
        return line_text(self._reason)

    @property
    def _reason(self) -> Line:
        return tuple(map(_readable, inlines(self._finding.reason)))

    def _document(self) -> Document:
        heading = Heading((f"{self.verdict.capitalize()}: ", self._subject), 2)
        return [heading, *self._statement, Paragraph(self._reason), *self._finding.details]

    def _data(self) -> dict[str, Json]:
        witness = {"witness": dict(self._finding.witness)} if self._finding.witness else {}
        return {"source": self.source, "verdict": self.verdict, "reason": self.reason, **witness}


def _readable(part: Inline) -> Inline:
    """A number that would fill pages is only described. The witness holds it in full."""
    if isinstance(part, int | Fraction) and (digits := len(number_text(part))) > _LONGEST_NUMBER:
        return f"a number of about {round(digits, -3):,} digits"
    return part


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Result):
    """The verdicts on a file's claims, in the file's order."""

    _type = "verification"
    _title: Line
    claims: tuple[Verdict, ...]
    _remark: str = ""

    @property
    def verdict(self) -> str:
        """`refuted` if any claim is, else `undecided` if any claim is, and else `proved`."""
        return _worst(claim.verdict for claim in self.claims)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    @property
    def exit_code(self) -> int:
        return {"proved": 0, "refuted": 1, "undecided": 3}[self.verdict]

    def _document(self) -> Document:
        counts = Counter(claim.verdict for claim in self.claims)
        tally = ", ".join(
            f"{counts[v]} {v}" for v in ("proved", "refuted", "undecided") if counts[v]
        )
        summary = Paragraph(f"{counted(len(self.claims), 'claim')}: {tally}.")
        blocks: list[Block] = [
            Heading(self._title),
            summary,
            *map(Paragraph, filter(None, [self._remark])),
        ]
        failed = [
            (claim.verdict, claim._subject) for claim in self.claims if claim.verdict != "proved"
        ]
        if failed and len(self.claims) > _LONGEST_WITHOUT_INDEX:
            blocks.append(Table(("verdict", "claim"), failed))
        return blocks + [block for claim in self.claims for block in claim._document()]

    def _brief(self) -> Document:
        verdicts = [(claim.verdict, claim._subject) for claim in self.claims]
        return [*self._document()[:2], Table(("verdict", "claim"), verdicts)]

    def _shortened(self, text: str, cure: str) -> str:
        """A referee reads all of a report."""
        return text

    def _data(self) -> dict[str, Json]:
        claims, remark = [claim._data() for claim in self.claims], self._remark
        return {"verdict": self.verdict, "claims": claims} | ({"remark": remark} if remark else {})

    def _sheet(self) -> Table:
        rows = [(claim.source, claim.verdict, claim.reason) for claim in self.claims]
        return Table(("source", "verdict", "reason"), rows)
