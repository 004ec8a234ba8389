"""The referee's report on a list of claims."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from exactgame.answers.base import Result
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
)
from exactgame.report.text import line_text

_LONGEST_WITHOUT_INDEX = 8
_LONGEST_NUMBER = 30_000


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """The verdict on one claim."""

    source: str
    _finding: Finding
    _statement: Line = ""
    _subject: Line = ""
    """The source with its formulas as mathematics, if it has any."""

    @staticmethod
    def about(subject: Line, finding: Finding) -> "Verdict":
        """The verdict on a part of a stored answer."""
        return Verdict(line_text(subject), finding, _subject=subject)

    @property
    def verdict(self) -> str:
        """`proved`, `refuted` or `undecided`."""
        return self._finding.verdict

    @property
    def reason(self) -> str:
        return line_text(self._reason)

    @property
    def _reason(self) -> Line:
        return tuple(map(_readable, inlines(self._finding.reason)))

    def _document(self) -> Document:
        claim = [Paragraph(("Claim. ", self._statement))] if self._statement else []
        heading = Heading((f"{self.verdict.capitalize()}: ", self._subject or self.source), 2)
        return [heading, *claim, Paragraph(self._reason), *self._finding.details]

    def _data(self) -> dict[str, Json]:
        witness = {"witness": dict(self._finding.witness)} if self._finding.witness else {}
        return {"source": self.source, "verdict": self.verdict, "reason": self.reason, **witness}


def _readable(part: Inline) -> Inline:
    """A number that would fill pages is only described. The witness holds it in full."""
    if isinstance(part, int | Fraction) and (digits := len(number_text(part))) > _LONGEST_NUMBER:
        return f"a number of about {round(digits, -3):,} digits"
    return part


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """The verdicts on a file's claims, in the file's order."""

    _title: Line
    claims: tuple[Verdict, ...]

    @property
    def verdict(self) -> str:
        """`refuted` if any claim is, else `undecided` if any claim is, and else `proved`."""
        found = {claim.verdict for claim in self.claims} or {"undecided"}
        return next(verdict for verdict in ("refuted", "undecided", "proved") if verdict in found)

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
        blocks: list[Block] = [Heading(self._title), summary]
        failed = [
            (claim.verdict, claim._subject or claim.source)
            for claim in self.claims
            if claim.verdict != "proved"
        ]
        if failed and len(self.claims) > _LONGEST_WITHOUT_INDEX:
            blocks.append(Table(("verdict", "claim"), failed))
        return blocks + [block for claim in self.claims for block in claim._document()]

    def _data(self) -> dict[str, Json]:
        return {"verdict": self.verdict, "claims": [claim._data() for claim in self.claims]}

    def _sheet(self) -> Table:
        rows = [(claim.source, claim.verdict, claim.reason) for claim in self.claims]
        return Table(("source", "verdict", "reason"), rows)
