"""The mechanisms behind the lessons' figures, explorers and exercises."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from facecore.teaching import plots, text
from facecore.teaching.checker import RIGHT, UNANSWERED, exercise
from facecore.teaching.explorer import Explorer, Menu, Slider


@pytest.fixture
def shown(monkeypatch):
    """The (data, metadata) of everything that is displayed."""
    outputs = []
    for module in (plots, text):
        monkeypatch.setattr(
            module, "display", lambda data, raw, metadata=None: outputs.append((data, metadata))
        )
    return outputs


def test_a_figure_carries_its_origin_and_alt_text_and_captions_stay_text(shown):
    figure = plots.photo_sheet(np.zeros((2, 12, 10)), [r"$\nonsense{$", "007"])
    plots.show(figure, "Two faces.", r"real: $\mine$")
    [(data, metadata)] = shown
    assert figure.texts[0].get_text() == r"Data: real: $\mine$"
    assert data["image/jpeg"].startswith(b"\xff\xd8")
    assert metadata == {"image/jpeg": {"alt": "Two faces."}, "facecore": {"real_faces": True}}


def test_shading_lights_slopes_that_face_up_and_left():
    rows, columns = np.mgrid[-5:6, -5:6]
    dome = plots.shade(-(rows**2 + columns**2) / 10)
    assert dome[2, 5] > dome[8, 5] and dome[5, 2] > dome[5, 8]


def test_a_table_escapes_names_and_has_no_negative_zero(shown):
    text.table(pd.DataFrame({"<i>": [-1e-9, 0.25]}, index=["<b>", "a"]))
    html = shown[0][0]["text/html"]
    assert "<b>" not in html and "<i>" not in html
    assert ">0.0%<" in html and ">25.0%<" in html


def waves(start=1, top=2):
    figure, axes = plt.subplots()
    axes.set_xlim(0, 9)

    def draw(k, top):
        axes.plot(np.sin(k * np.arange(10)))
        axes.set(title=f"{k}", ylim=(-top, top))
        return f"{1 / k}"

    controls = {"k": Slider("k", range(4), start), "top": Menu("top", [2, 3], top)}
    return Explorer(figure, draw, "A wave.", "toy example", **controls)


@pytest.mark.parametrize("top", [2, 3])
def test_a_move_gives_the_picture_of_an_explorer_that_started_there(top):
    moved = waves()
    assert not np.array_equal(moved.pixels(), moved.pixels(k=2))
    assert np.array_equal(moved.pixels(k=3, top=top), waves(3, top).pixels())


def test_an_error_in_a_callback_is_shown_until_the_next_good_move():
    controls, error, image = waves().widget().children
    first, slider = image.value, controls.children[0]
    slider.value = 0
    assert "ZeroDivisionError" in error.value and image.layout.visibility == "hidden"
    slider.value = 2
    assert image.value != first
    slider.value = 1
    assert (error.value, image.value, image.layout.visibility) == ("", first, "visible")


@exercise("Use a star.", {"You squared.": lambda x: x**2}, [(np.array([1.0, 3.0]),)])
def double(x):
    """Twice is two times."""
    return 2 * x


def stub(x):
    return ...


def forgetful(x):
    x * 2


def in_place(x):
    x *= 2
    return x


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: list(x + x), RIGHT),
        (in_place, RIGHT),
        (stub, UNANSWERED),
        (..., UNANSWERED),
        (forgetful, "no `return`"),
        (lambda x: x * x, "You squared."),
        (lambda x: 2 * x[:, None], "shape (2, 1), and should have shape (2,)"),
        (lambda x: x + 1, "1 of the 2 values"),
        (lambda x: x * np.nan, "NaN"),
        (lambda x: ["a", "b"], "should be a number"),
        (lambda x: x[5], "raised IndexError"),
    ],
)
def test_the_checker_says_what_is_wrong(answer, words):
    assert words in double.verdict(answer)


def test_the_hint_and_solution_are_folded_away(shown):
    double.check(stub)
    visible, hint, solution = shown[0][0]["text/markdown"].split("<details>")
    assert UNANSWERED in visible and "Use a star." in hint
    assert "def double(x):\n    return 2 * x\n```\n\nTwice is two times." in solution
