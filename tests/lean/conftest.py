import os
import re
import shutil
import subprocess

import pytest

from exactgame.lean.source import DEFINITIONS, PROOFS, library

AXIOMS = re.compile(r"depends on axioms: \[propext, Classical.choice, Quot.sound\]")
OPENING = """import Library
set_option autoImplicit false
set_option linter.all false
set_option maxHeartbeats 0
set_option maxRecDepth 100000
attribute [local instance] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast
open scoped Classical
noncomputable section
"""


def own_parts(text):
    """A file's statement and certificates, without its copy of the library."""
    _, _, statement, _, certificates = re.split(r"/-! ## Part \d.*\n", text)
    return statement + certificates


class Lean:
    """Runs Lean. To save time, most files are checked together, on a library compiled once."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, text, *options, name="Proof"):
        (self.folder / f"{name}.lean").write_text(text, encoding="utf-8")
        env = os.environ | {"LEAN_PATH": str(self.folder)}
        command = ["lean", *options, f"{name}.lean"]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, timeout=900)
        return done.returncode, (done.stdout + done.stderr).decode()

    def _together(self, texts):
        if not (self.folder / "Library.olean").exists():
            whole = (
                "set_option linter.all false\n"
                + library("definitions", DEFINITIONS)
                + library("proofs", PROOFS)
            )
            assert self.run(whole, "-o", "Library.olean", name="Library") == (0, "")
        parts = (f"namespace N{k}\n{text}\nend N{k}\n" for k, text in enumerate(texts))
        return self.run(OPENING + "".join(parts))

    def accepts(self, *texts):
        code, output = self._together(map(own_parts, texts))
        assert (code, len(AXIOMS.findall(output))) == (0, len(texts)), output[:3000]
        assert len(output.splitlines()) == len(texts), output[:3000]

    def rejects(self, *texts):
        """Each fails in a proof, and not because it cannot be read."""
        code, output = self._together(map(own_parts, texts))
        assert (code, AXIOMS.findall(output)) == (1, []), output[:3000]
        assert len(re.findall(r"\.main' depends on axioms: \[[^]]*sorryAx", output)) == len(texts)
        assert not re.search("unexpected|[Uu]nknown", output), output[:3000]

    def proves(self, text):
        assert self._together([text]) == (0, "")


@pytest.fixture(scope="session")
def lean(tmp_path_factory):
    if shutil.which("lean") is None:
        pytest.skip("lean is not installed")
    return Lean(tmp_path_factory.mktemp("lean"))


@pytest.fixture
def exported(cli):
    """The Lean file from a command, which must leave nothing out."""

    def run(*words, code=0):
        done = cli(*words, "--format", "lean")
        assert (done.code, "does not prove" in done.err) == (code, False), done.err
        return done.out

    return run
