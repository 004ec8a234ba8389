"""A Lean file as it is put together: definitions, the statement, and the proof."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from importlib.resources import files

from exactgame.lean.syntax import comment
from exactgame.version import VERSION

DEFINITIONS = [
    "game",
    "rationals",
    "ranges",
    "matrix",
    "constrained",
    "mixed",
    "tree",
    "plans",
    "board",
    "square",
    "extreme",
]
PROOFS = [
    "numbers",
    "formulas",
    "game",
    "polynomials",
    "certificates",
    "quantifiers",
    "matrix",
    "constrained",
    "mixed",
    "expected",
    "tree",
    "plans",
    "board",
    "square",
    "extreme",
    "vertices",
]
"""The parts of the library, each after those that it needs."""

_HEAD = f"""\
/-!
A proof for Lean 4, written by exactgame {VERSION}. To check it, run `lean` on this file.
It needs no library. Lean must report no error, and no axiom but its own three: `propext`,
`Classical.choice` and `Quot.sound`.

To see what is proved, read parts 1 and 2, and the last two lines. Lean checks all the rest.
-/
set_option autoImplicit false
set_option linter.all false
set_option maxHeartbeats 0
set_option maxRecDepth 100000
"""


def library(folder: str, names: Iterable[str]) -> str:
    root = files("exactgame.lean") / "library" / folder
    return "\n".join((root / f"{name}.lean").read_text("utf-8") for name in names)


class Source:
    def __init__(self) -> None:
        self.parts = {"definitions/game", "proofs/numbers", "proofs/formulas", "proofs/game"}
        self.statement: list[str] = []
        self.proof: list[str] = []
        self.theorems: list[str] = []
        self._names: dict[tuple[str, str], str] = {}

    def snapshot(self) -> dict[str, object]:
        """What `restore` needs, to forget all that is added from now on."""
        return {key: copy(value) for key, value in vars(self).items()}

    def restore(self, snapshot: dict[str, object]) -> None:
        vars(self).update(snapshot)

    def need(self, definitions: str = "", proofs: str = "") -> None:
        self.parts |= {f"definitions/{name}" for name in definitions.split()}
        self.parts |= {f"proofs/{name}" for name in proofs.split()}

    def _add(
        self, lines: list[str], keyword: str, stem: str, rest: str, notes: Iterable[str]
    ) -> str:
        if (stem, rest) not in self._names:
            name = f"{stem}{1 + sum(each == stem for each, _ in self._names)}"
            self._names[stem, rest] = name
            lines.append("\n".join([*map(comment, notes), f"{keyword} {name} {rest}\n"]))
        return self._names[stem, rest]

    def define(self, stem: str, rest: str, *notes: str) -> str:
        """Add a definition to the statement, unless it is there already, and give its name."""
        return self._add(self.statement, "noncomputable def", stem, rest, notes)

    def data(self, kind: str, text: str) -> str:
        """Add a definition to the proof."""
        return self._add(self.proof, "noncomputable def", "data", f": {kind} :=\n  {text}", ())

    def function(self, signature: str, text: str) -> str:
        return self._add(self.proof, "def", "motive", f"{signature} :=\n  {text}", ())

    def lemma(self, claim: str, proof: str, *notes: str) -> str:
        return self._add(self.proof, "theorem", "step", f": {claim} :=\n  {proof}", notes)

    def theorem(self, claim: str, proof: str, *notes: str) -> None:
        """Add to what the file states."""
        name = self.define("theorem", f": Prop :=\n  {claim}", *notes)
        self.theorems.append(f"{name} {self.lemma(name, proof)}")

    def remark(self, *notes: str) -> None:
        self.statement.append("\n".join(map(comment, notes)) + "\n")

    def text(self) -> str:
        definitions = (name for name in DEFINITIONS if f"definitions/{name}" in self.parts)
        proofs = (name for name in PROOFS if f"proofs/{name}" in self.parts)
        names, lemmas = zip(*map(str.split, self.theorems), strict=True)
        return "\n".join(
            [
                _HEAD,
                "/-! ## Part 1. Definitions -/\n",
                library("definitions", definitions),
                "/-! ## Part 2. The statement -/\n",
                *self.statement,
                f"def Statement : Prop := {' ∧ '.join(names)}\n",
                "/-! ## Part 3. The checkers, and why they are sound -/\n",
                library("proofs", proofs),
                "/-! ## Part 4. The certificates -/\n",
                *self.proof,
                f"theorem main : Statement := {conjunction(lemmas)}",
                "#print axioms main\n",
            ]
        )


def conjunction(proofs: Iterable[str]) -> str:
    listed = list(proofs)
    return listed[0] if len(listed) == 1 else f"⟨{', '.join(listed)}⟩"
