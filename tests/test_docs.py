"""Run every example of the README and the manual, page by page, in an empty folder."""

import doctest
import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import exactgame

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def has_examples(page):
    fences = FENCE.findall(page.read_text(encoding="utf-8"))
    return any(language in ("console", "pycon", "python") for language, _, _ in fences)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, cli, write):
    names = {"__name__": __name__}
    for language, title, body in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            write(title, body)
        elif language == "python":
            exec(body, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            report = []
            doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names |= test.globs
        elif language == "console":
            for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                program, *words = shlex.split(command)
                run = cli(*words)
                assert (program, run.code != 2) == ("exactgame", True), run.err
                assert doctest.OutputChecker().check_output(expected, run.out, FLAGS), run.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_public_names_are_those_of_the_reference():
    reference = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `eg\.(\w+)", reference, re.MULTILINE)) == set(exactgame.__all__)
    assert all(getattr(exactgame, name) for name in exactgame.__all__)


def test_the_worked_study_runs_as_a_notebook_and_typesets(tmp_path, pdflatex):
    notebook = nbformat.read(ROOT / "docs/worked-study.ipynb", 4)
    fences = FENCE.findall((ROOT / "docs/worked-study.md").read_text(encoding="utf-8"))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.source for cell in cells] == [
        b.strip() for kind, _, b in fences if kind == "python"
    ]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [each.get("data", {}) for cell in cells for each in cell.outputs]
    assert sum("image/png" in data for data in shown) == 2
    assert "Output written" in pdflatex(fences[-1][2])
