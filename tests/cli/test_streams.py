"""The command inside a program whose standard streams hold only text, as a notebook's do."""

import io
from contextlib import redirect_stdout

from exactgame.cli.main import main


def test_text_streams(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2,-1\n-1,1\n"))
    with redirect_stdout(io.StringIO()) as out:
        assert main(["solve", "-"]) == 0
    assert "2×2" in out.getvalue() and "Value: 1/5" in out.getvalue()


def test_a_picture_needs_a_file(capsys):
    with redirect_stdout(io.StringIO()) as out:
        assert main(["plot", "kuhn-example", "--format", "png"]) == 2
    assert (out.getvalue(), "name a file with -o" in capsys.readouterr().err) == ("", True)
