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
scans, so a refuted claim may be the scanner's doing and not the author's. "New" means that the
source does not state the result; we have not searched the literature for it.

`python docs/findings.py` writes this page from the verdicts. `exactgame verify NAME` prints an
audit in full, with its proofs."""

NOTES = {
    "lee": "In Ω the chip starts unseen on the label 1, 2 or -3, with the chances a, b and "
    "1 - a - b. Then p, q and r are the expected labels 0, 1 and 2 places clockwise from the start."
}


def page(audits: Mapping[str, Verification]) -> str:
    return "\n\n".join(_blocks(audits)) + "\n"


def _blocks(audits: Mapping[str, Verification]) -> Iterator[str]:
    yield OPENING
    yield _summary(audits)
    for title, belongs in (("Corrections", _is_correction), ("New results", _is_new)):
        yield f"## {title}"
        for name, audit in audits.items():
            if chosen := list(filter(belongs, audit.claims)):
                yield f"### {SOURCES[name]}"
                yield from [NOTES[name]] if name in NOTES and belongs is _is_new else []
                yield from map(_entry, chosen)


def _summary(audits: Mapping[str, Verification]) -> str:
    lines = ["| Audit | Claims | Proved | Refuted | Undecided |", "|---|--:|--:|--:|--:|"]
    for name, audit in audits.items():
        counts = Counter(claim.verdict for claim in audit.claims)
        cells = (len(audit.claims), counts["proved"], counts["refuted"], counts["undecided"])
        lines.append(f"| `{name}` | {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def _is_correction(claim: Verdict) -> bool:
    return claim.verdict == "refuted" or claim.source.endswith("correction)")


def _is_new(claim: Verdict) -> bool:
    return claim.source.endswith("(new)")


def _entry(claim: Verdict) -> str:
    """The claim, and for a refuted one the witness. Formulas keep the spelling of a claims file."""
    place = claim.source.removesuffix(" (new)")
    lines = [f"**{claim.verdict.capitalize()}.** {place}.", f"- {line_text(claim._statement)}"]
    if claim.verdict != "proved":
        lines.append(f"- {claim.reason}")
    return "\n".join([lines[0], "", *(line.replace("*", r"\*") for line in lines[1:])])


if __name__ == "__main__":
    text = page({name: eg.verify(name) for name in SOURCES})
    Path(__file__).with_suffix(".md").write_text(text, encoding="utf-8")
