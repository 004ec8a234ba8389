"""Write findings.md from the verdicts of the four audits: `python docs/findings.py`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import exactgame as eg
from exactgame.claims.report import Verdict, Verification
from exactgame.report.text import line_text

SOURCES = {
    "kuhn": "Kuhn, Lectures on the Theory of Games",
    "johnson": "Johnson, Some Investigations in Game Theory",
    "romanovskii": "Romanovskii, On reducing a game with perfect recall to a matrix game",
    "lee": "Lee, On some variations of Gleason's game",
}

OPENING = """\
# Findings

What the audits of [the four sources](sources.md) correct, and what they add. The texts we have are
scans, so the corrections are in two lists. In the first, one wrong or missing sign, digit or letter
explains the fault, which may well be the scanner's. In the second, it does not. The count of
kernels in Kuhn's section 2.8 is [told with the census](extreme.md#486-or-494). "New" means that the
source does not state the result; we have not searched the literature for it.

`python docs/findings.py` writes this page from the verdicts. `exactgame verify NAME` prints an
audit in full, with its proofs."""

GUESSING = """\
## Number guessing

The catalog's `number-guessing` is the game of finding a number in 1..n from the answers "higher"
and "lower", at 1 for each guess. OEIS A286676 lists its value up to n = 52. Each value below is a
checked answer of `exactgame solve number-guessing --set n=N`, and is kept in
`number-guessing.txt`. The whole table takes ten minutes of CPU time."""

NOTES = {
    "lee": "In Ω the chip starts unseen on the label 1, 2 or -3, with the chances a, b and "
    "1 - a - b. Then p, q and r are the expected labels 0, 1 and 2 places clockwise from the start."
}

SLIPS, ERRORS, NEW = "Likely slips of the scan", "Errors in the text that we have", "New results"
OF_SUBSTANCE = (
    "the chance of passing with the highest card",
    "chances of dropping out",
    "Exercise 13",
    "some row is dominated",
    "Game One, four cents",
    "Game Three, rule a",
)
"""Words in the source of each refuted claim that no slip of the scanner explains."""
TOLD_ELSEWHERE = "the number of kernels"


def page(audits: Mapping[str, Verification]) -> str:
    return "\n\n".join(_blocks(audits)) + "\n"


def _blocks(audits: Mapping[str, Verification]) -> Iterator[str]:
    yield OPENING
    yield _summary(audits)
    for title in (SLIPS, ERRORS, NEW):
        yield f"## {title}"
        for name, audit in audits.items():
            if chosen := [claim for claim, section in _sections(audit) if section == title]:
                yield f"### {SOURCES[name]}"
                yield from [NOTES[name]] if name in NOTES and title == NEW else []
                yield from map(_entry, chosen)
    yield GUESSING
    lines = Path(__file__).with_name("number-guessing.txt").read_text(encoding="utf-8").splitlines()
    rows = (f"| {' | '.join(line.split())} |" for line in lines)
    yield "\n".join(["| n | Value |", "|--:|---|", *rows])


def _sections(audit: Verification) -> Iterator[tuple[Verdict, str]]:
    """A correction goes with the refuted claim before it."""
    section = ""
    for claim in audit.claims:
        if claim.verdict == "refuted":
            is_error = any(words in claim.source for words in OF_SUBSTANCE)
            section = "" if TOLD_ELSEWHERE in claim.source else ERRORS if is_error else SLIPS
        if claim.source.endswith("(new)"):
            yield claim, NEW
        elif claim.verdict == "refuted" or claim.source.endswith("correction)"):
            yield claim, section


def _summary(audits: Mapping[str, Verification]) -> str:
    lines = ["| Audit | Claims | Proved | Refuted | Undecided |", "|---|--:|--:|--:|--:|"]
    for name, audit in audits.items():
        counts = Counter(claim.verdict for claim in audit.claims)
        cells = (len(audit.claims), counts["proved"], counts["refuted"], counts["undecided"])
        lines.append(f"| `{name}` | {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def _entry(claim: Verdict) -> str:
    """The claim, and for a refuted one the witness. Formulas keep the spelling of a claims file."""
    place = claim.source.removesuffix(" (new)")
    said, *tables = claim._statement
    lines = [f"**{claim.verdict.capitalize()}.** {place}.", f"- {line_text(said.text[1:])}"]
    for table in tables:
        lines.append("- " + "; ".join(f"{label} = {line_text(w)}" for label, w in table.rows))
    if claim.verdict != "proved":
        lines.append(f"- {claim.reason}")
    return "\n".join([lines[0], "", *(line.replace("*", r"\*") for line in lines[1:])])


if __name__ == "__main__":
    text = page({name: eg.verify(name) for name in SOURCES})
    Path(__file__).with_suffix(".md").write_text(text, encoding="utf-8")
