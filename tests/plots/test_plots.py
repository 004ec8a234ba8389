from pathlib import Path

import pytest
from matplotlib.text import Text

import exactgame as eg


def texts(figure):
    found = figure.findobj(Text)
    return {artist.get_text() for artist in found}


def test_the_envelope_peaks_at_the_value():
    figure = eg.plot([[2, -1, 5], [-1, 1, 5]])
    envelope = max(figure.axes[0].lines, key=lambda line: len(line.get_xdata()))
    height, place = max(zip(envelope.get_ydata(), envelope.get_xdata(), strict=True))
    assert (place, height) == pytest.approx((0.4, 0.2))
    assert r"$\dfrac{2}{5}$" in texts(figure)


def test_the_triangle_lists_the_extreme_strategies():
    listed = "".join(texts(eg.plot("kuhn-example")))
    assert r"($\frac{4}{5}$, $\frac{1}{5}$, $0$)" in listed


def test_breakpoints_are_exact():
    figure = eg.plot([["a**2"], [2]], where="a >= 0")
    assert r"$\sqrt{2}$" in texts(figure)


def test_the_map_has_a_region_for_each_formula():
    legend = eg.plot([["a"], ["b"], [1]]).axes[0].get_legend()
    assert {text.get_text().split()[-1] for text in legend.get_texts()} == {"$a$", "$b$", "$1$"}


def test_the_tree_shows_optimal_play():
    assert r"bet  $\frac{1}{3}$" in texts(eg.plot("kuhn-poker"))


def test_a_character_that_no_font_has_gets_a_note(cli, write):
    run = cli("plot", write("game.csv", ",a\U0010fffd,côté\nx,1,0\ny,0,1\n"), "-o", "a.png")
    assert (run.code, run.err.count("no font"), "ô" in run.err) == (0, 1, False)


def test_a_label_gets_a_font_that_has_its_characters(cli, write):
    name = write("game.csv", ",\U0001d670,b\nx,1,0\ny,0,1\n")
    assert "no font" not in cli("plot", name, "-o", "a.png").err


def test_whole_parameters_are_dots():
    dots = [tuple(line.get_xydata()[0]) for line in eg.plot("matching").axes[0].lines]
    assert dots[:2] == [(1, 1), (2, 0.5)]


def test_the_square_marks_the_atoms():
    assert r"$\dfrac{1}{4}$" in texts(eg.plot("la-relance", a=1, b=3))


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_files_are_repeatable_whatever_the_labels(cli, write, suffix, start):
    name = write("game.csv", ",$\\bad{$,日本,c,d\n$x,1,0,0,0\ny,0,1,0,0\nz,0,0,1,0\nw,0,0,0,1\n")
    for out in "ab":
        assert cli("plot", name, "-o", f"{out}.{suffix}").code == 0
    assert Path(f"a.{suffix}").read_bytes().startswith(start)
    assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("game", "kind", "message"),
    [
        ("morra", "envelope", "two rows"),
        ("morra", "tree", "has no picture"),
        ("leduc", None, "leaves"),
    ],
)
def test_a_picture_that_does_not_suit(game, kind, message):
    with pytest.raises(eg.InputError, match=message):
        eg.plot(game, kind=kind)


def test_bars_show_irrational_weights_in_a_game_with_states():
    state = {"name": "G", "payoffs": [["1 + 3/5*G", "3 + G/5"], ["1 + 4/5*G", "2 + 2/5*G"]]}
    figure = eg.plot({"kind": "stochastic", "state": [state]})
    widths = [bar.get_width() for bar in figure.axes[1].patches]
    assert widths == pytest.approx([2**0.5 - 1, 2 - 2**0.5])
