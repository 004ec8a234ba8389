"""Check the manual's Python examples with strict mypy: `python -m tests.typed_examples`.

A misspelt attribute is added, and must be the only fault that is found.
"""

import doctest
import sys
import tempfile
from pathlib import Path

from mypy import api

from tests.test_docs import FENCE, PAGES, ROOT

MISSPELT = "import exactgame as eg\n\neg.solve([[1]]).valeu\n"


def program(page):
    """The page's examples as one module."""
    parts = ["# mypy: allow-redefinition\n"]
    for language, _, body in FENCE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            parts.append(body)
        elif language == "pycon":
            parts += [each.source for each in doctest.DocTestParser().get_examples(body)]
    return "".join(parts)


def main():
    with tempfile.TemporaryDirectory() as folder:
        sources = {f"page_{page.stem.replace('-', '_')}": program(page) for page in PAGES}
        for name, source in (sources | {"misspelt": MISSPELT}).items():
            Path(folder, f"{name}.py").write_text(source, encoding="utf-8")
        options = ["--config-file", str(ROOT / "setup.cfg"), "--no-error-summary"]
        report = api.run([*options, folder])[0]
    faults = [line for line in report.splitlines() if ": error:" in line]
    print(*(line for line in faults if "valeu" not in line), sep="\n")
    return int(len(faults) != 1 or "valeu" not in faults[0])


if __name__ == "__main__":
    sys.exit(main())
